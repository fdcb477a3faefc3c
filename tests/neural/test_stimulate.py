"""What `stimulate` promises about rates, doses, controls and limits."""

import json
import tracemalloc

import numpy as np
import pytest

from flyneural import BrainError, Cancelled, Group, find_cells, stimulate
from flyneural.prepare import import_folder
from tests.neural.flywire import CELLS, write, write_codex, write_shiu
from tests.neural.networks import Network


def without_time(result):
    return {**result.as_json(), "compute_seconds": None}


@pytest.mark.parametrize("hertz", [10, 100, 200])
def test_driven_cells_fire_at_the_rate_asked(tangled, hertz):
    result = stimulate(tangled, "idle", hertz=hertz, trials=100)
    # As in Brian2, an event that comes in the step of a spike is lost.
    expected = hertz / (1 + hertz / 10_000)
    assert result.last.hz.mean() == pytest.approx(expected, abs=4 * np.sqrt(hertz / 4000))
    assert result.last.sd.mean() == pytest.approx(np.sqrt(hertz), rel=0.1)
    assert len(result.rates) == 40


def test_results_depend_on_the_seed_and_not_on_the_workers(tangled):
    def run(**options):
        return without_time(stimulate(tangled, "input", milliseconds=200, trials=9, shuffled=1, **options))

    assert run(workers=1) == run(workers=4)
    assert run(workers=1)["rates"] != run(seed=1)["rates"]


def test_nothing_fires_without_input(small_brain):
    for neuron_model in ("shiu", "flyorch"):
        result = stimulate(small_brain, "LC4", hertz=0, trials=2, neuron_model=neuron_model)
        assert (result.total_spikes, result.rates, result.types()) == (0, [], [])


def test_each_result_names_its_brain_and_its_model(codex_brain):
    result = stimulate(codex_brain, "LPLC2,LC4", trials=np.int64(3), readout="GF")
    record = json.loads(json.dumps(result.as_json()))
    assert (record["neuron_model"], record["brain"]["sha256"]) == ("shiu", codex_brain.info.sha256)
    assert record["total_spikes"] == round(3 * sum(row["hz"] for row in record["rates"]))
    giant = [row for row in record["rates"] if row["type"] == "DNp01"]
    assert [row["id"] for row in sorted(giant, key=lambda row: row["id"])] == record["readout"]["ids"]
    assert record["conditions"][0]["readout_hz"] == pytest.approx(np.mean([row["hz"] for row in giant]))


def test_the_models_differ_in_signs_and_kenyon_cells(tmp_path):
    network = Network()
    for transmitter in ("dopamine", "histamine", "gaba"):
        network.join(network.add("sender", transmitter), network.add(f"after_{transmitter}"), 200)
    network.join(network.add("sender"), network.kenyon, 20)
    brain = network.compile(tmp_path)

    def active(neuron_model):
        result = stimulate(brain, "sender", hertz=300, trials=2, neuron_model=neuron_model)
        return {row["type"] for row in result.rates} - {"sender"}

    assert active("shiu") == {"after_dopamine", "after_histamine", "KCab"}
    assert active("flyorch") == set()


def test_the_signs_in_shius_table_outrank_the_transmitters(tmp_path):
    folder = write_shiu(write_codex(tmp_path / "tables"))
    (folder / "connections.csv.gz").unlink()
    write(folder / "neurons.csv.gz", "root_id,nt_type", [(cell["id"], "GABA") for cell in CELLS])
    brain = import_folder(folder, tmp_path)
    assert stimulate(brain, "LC4", readout="DNp01", trials=1).last.readout_hz.mean() > 0


def test_a_silenced_cell_sends_nothing_but_still_spikes_in_shius_model(codex_brain):
    def active(**options):
        return {row["type"] for row in stimulate(codex_brain, "LC10a", trials=2, **options).rates}

    assert active() == {"LC10a", "AOTU025", "DNa02"}
    assert active(silence="AOTU025") == {"LC10a", "AOTU025"}
    assert active(silence="AOTU025", neuron_model="flyorch") == {"LC10a"}


def test_groups_have_their_own_rates_and_lists_make_a_curve(codex_brain):
    result = stimulate(codex_brain, Group("LC9", 30), Group("LC4", [0, 50, 200]), readout="GF", trials=10)
    assert [one.hertz for one in result.conditions] == [(30, 0), (30, 50), (30, 200)]
    none, some, most = (one.readout_hz.mean() for one in result.conditions)
    assert 0 == none < some < most
    walking = {one.hz_of(find_cells(codex_brain, "LC9")) for one in result.conditions}
    assert len(walking) == 1 and walking.pop() == pytest.approx(30, rel=0.1)


def test_shuffled_wiring_gets_the_same_input_and_loses_the_reflex(codex_brain):
    result = stimulate(codex_brain, "LC10a", side="R", readout="DNa02:R", shuffled=2, trials=3, seed=4)
    real, *shuffled = result.conditions
    assert [one.shuffle_seed for one in result.conditions] == [None, 5, 6]
    assert all(one.readout_hz.mean() < real.readout_hz.mean() for one in shuffled)
    alone = stimulate(codex_brain.shuffled(6), "LC10a:R", trials=3, seed=4)
    assert alone.rates == result.rates_in(shuffled[1])


def test_memory_does_not_grow_with_the_trials(tangled):
    def peak(trials):
        tracemalloc.start()
        try:
            stimulate(tangled, "input", milliseconds=100, trials=trials, workers=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(300) - peak(100) < 50_000


def test_progress_is_reported_and_work_can_be_cancelled(tangled):
    seen = []
    with pytest.raises(Cancelled):
        stimulate(
            tangled,
            "input",
            milliseconds=50,
            trials=1000,
            on_progress=lambda *counts: seen.append(counts),
            cancelled=lambda: len(seen) == 3,
        )
    assert seen == [(1, 1000), (2, 1000), (3, 1000)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trials": 10_001}, "from 1 to 10,000"),
        ({"trials": 2.5}, "whole number"),
        ({"milliseconds": 60_001}, "from 1 to 60,000"),
        ({"milliseconds": 60_000, "trials": 10_000, "hertz": [1, 2]}, "1,200,000 simulated seconds"),
        ({"hertz": -1}, "from 0 to 1,000 Hz"),
        ({"hertz": float("nan")}, "from 0 to 1,000 Hz"),
        ({"hertz": "fast"}, "from 0 to 1,000 Hz"),
        ({"hertz": []}, "from 0 to 1,000 Hz"),
        ({"hertz": range(201)}, "201 combinations"),
        ({"hertz": 1000, "milliseconds": 60_000}, "driven cells alone"),
        ({"seed": -1}, "`seed`"),
        ({"workers": 0}, "`workers`"),
        ({"shuffled": 101}, "`shuffled`"),
        ({"neuron_model": "hodgkin"}, "shiu or flyorch"),
        ({"side": "up"}, "L, R or M"),
        ({"silence": "nobody"}, "no type or alias 'nobody'"),
    ],
)
def test_what_is_past_a_limit_is_refused_before_any_trial(small_brain, options, message):
    seen = []
    with pytest.raises(BrainError, match=message):
        stimulate(small_brain, "*", on_progress=lambda *counts: seen.append(counts), **options)
    assert seen == []


def test_a_trial_stops_at_the_limit_on_spikes(tmp_path):
    network = Network()
    driver = network.add("driver")
    for follower in network.add_idle(2000):
        network.join(driver, follower, 30_000)
    with pytest.raises(BrainError, match=r"passed the limit of 20,000,000 spikes after \d\d,\d\d\d ms"):
        stimulate(network.compile(tmp_path), "driver", hertz=1000, milliseconds=60_000, trials=1)
