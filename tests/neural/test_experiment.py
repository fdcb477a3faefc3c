"""Protocols, changes to the model, tables and robustness, as `stimulate` offers them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest

from flyneural import (
    BrainError,
    BrainWarning,
    Cut,
    Experiment,
    Group,
    Silence,
    plot,
    robustness,
    screen,
    stimulate,
)
from flyneural.experiments.robustness import variants
from tests.neural.networks import Network


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    """Four sources drive a relay, which drives a follower. One spike is enough through 162 synapses."""
    network = Network()
    sources = [network.add("source", somaSide="LR"[number % 2]) for number in range(4)]
    relay, follower = network.add("relay"), network.add("follower")
    for source in sources:
        network.join(source, relay, 200)
    network.join(relay, follower, 200)
    network.join(network.add("brake", "glutamate"), follower, 400)
    weak = network.add("weak")
    for _ in range(30):
        network.join(network.add("many"), weak, 6)
    loop = [network.add("loop") for _ in range(12)]
    for number, cell in enumerate(loop):
        for distance in (1, 2, 3):
            network.join(cell, loop[number - distance], 150)
    return network.compile(tmp_path_factory.mktemp("chain"))


def times_of(result, type):
    spikes = result.spike_table().to_pandas()
    return (1000 * spikes[spikes["type"] == type]["t"]).round(1)


def followers_spikes(brain, **settings):
    """Count the answers to one spike of a source."""
    once = Group(brain.select("source")[0], spike_times=[5])
    return (
        stimulate(brain, once, readout="follower", milliseconds=100, trials=1, **settings).last.readout_hz[0]
        / 10
    )


def test_a_cell_at_0_hz_is_undriven(tangled):
    options = {"readout": "middle", "milliseconds": 200, "trials": 3}
    alone = stimulate(tangled, "input", **options)
    assert alone.last.readout_hz.mean() > 30
    for idle in (Group("middle", 0), Group("middle", rates=[0])):
        beside = stimulate(tangled, "input", idle, **options)
        assert (beside.rates, beside.types()) == (alone.rates, alone.types())


def test_input_comes_only_in_its_pulses_and_its_window(chain):
    timing = {"onset": 100, "duration": 225, "pulse_ms": 50, "pulse_hz": 10}
    result = stimulate(chain, "source", hertz=300, record="source", bin_ms=25, milliseconds=410, **timing)
    course = result.time_course().to_pandas()
    assert course[course["hz"] > 50]["start_ms"].tolist() == [100, 125, 200, 225, 300]
    assert course[course["hz"] > 50]["hz"].mean() == pytest.approx(291, rel=0.05)
    times = times_of(result, "source") - 0.1  # a cell spikes in the step after its event
    assert times.between(99.95, 324.95).all() and ((times + 0.05) % 100 < 50).all()
    inside = stimulate(chain, result.experiment, window=(200, 250), readout={"all": "source"})
    assert inside.last.hz_of("source") == pytest.approx(course["hz"][8:10].mean())
    assert inside.last.readout_hz.mean() == pytest.approx(course["hz"][8:10].mean())
    assert inside.total_spikes == result.total_spikes


def test_each_cell_gets_its_own_rate_in_the_order_given(chain):
    ids = pd.Series(chain.cells.ids[chain.select("source")][::-1])
    result = stimulate(chain, Group(ids, rates=pd.Series([10, 20, 40, 80])), trials=50)
    assert [result.last.hz_of(one) for one in ids] == pytest.approx([10, 20, 40, 80], rel=0.15)
    left = stimulate(chain, ids, rates=[10, 20, 40, 80], side="L", trials=50)
    assert [left.last.hz_of(one) for one in ids] == [
        0,
        result.last.hz_of(ids[1]),
        0,
        result.last.hz_of(ids[3]),
    ]


def test_numbers_that_could_be_one_for_each_cell_are_never_taken_for_doses(chain):
    four = chain.select("source")
    for cells in (four, chain.cells.ids[four].tolist(), list(map(str, chain.cells.ids[four]))):
        with pytest.raises(BrainError, match=r"can be read two ways. Write rates=.* or doses="):
            Group(cells, [10, 20, 40, 80])
    with pytest.raises(BrainError, match="can be read two ways"):
        stimulate(chain, four, hertz=np.array([10, 20, 40, 80]))
    with pytest.raises(BrainError, match="can be read two ways"):
        Group(four, spike_times=[10, 20, 40, 80])
    assert Group(four, doses=[1, 2, 3, 4]).doses == Group("source", [1, 2, 3, 4]).doses == (1, 2, 3, 4)
    assert Group(["LC4", "LPLC2"], [10, 100]).doses == (10, 100)


def test_given_spikes_pass_except_while_the_relay_is_silenced(chain):
    first, second = chain.select("source")[:2]
    given = Group([second, first], spike_times=[[0, 200], [100.5]])
    result = stimulate(
        chain, given, silence=Silence("relay", 90, 50), record="source,relay,follower", trials=1
    )
    assert times_of(result, "source").tolist() == [0, 100.5, 200] and len(times_of(result, "relay")) == 3
    assert (times_of(result, "follower") // 100).tolist() == [0, 2]
    assert result.spike_table().to_pandas().query("t == 0")["id"].tolist() == [chain.cells.ids[second]]


def test_the_voltage_is_that_of_the_equations(chain):
    result = stimulate(chain, "brake", spike_times=[10], voltage="follower,relay", milliseconds=60, trials=2)
    table = result.voltage_table().to_pandas().query("trial == 1")
    relay, follower = (
        table[table["id"] == chain.cells.ids[chain.select(name)[0]]] for name in ("relay", "follower")
    )
    since = (follower["time_ms"] - 11.8).clip(0)
    expected = -52 - 400 * 0.275 / 3 * (np.exp(-since / 20) - np.exp(-since / 5))
    np.testing.assert_allclose(follower["mv"], expected, atol=1e-3)
    assert set(relay["mv"]) == {-52}


@pytest.mark.parametrize(
    ("settings", "spikes"),
    [
        ({}, 1),
        ({"weight_scale": 0.8}, 0),
        ({"weight_scale": 0.8, "constants": {"threshold_mv": -46}}, 1),
        ({"cuts": Cut("relay", "follower")}, 0),
        ({"cuts": Cut("source:R", "relay")}, 1),
        ({"cuts": [Cut("relay", "follower", 0.82)]}, 1),
        ({"cuts": [Cut("relay", "follower", 0.8)]}, 0),
        ({"signs": {"relay": -1}}, 0),
        ({"signs": {"relay,source": 0, "source": 1, "relay": 1}}, 1),
        ({"min_synapses": 201}, 0),
    ],
)
def test_changes_to_the_model_and_the_wiring(chain, settings, spikes):
    assert followers_spikes(chain, **settings) == spikes


def test_a_weight_scale_replaces_the_brains_own(chain):
    weak = chain.scaled(0.5)
    assert (followers_spikes(weak), followers_spikes(weak, weight_scale=1)) == (0, 1)
    assert stimulate(weak, "source", trials=1).as_json()["constants"]["weight_scale"] == 0.5


def test_every_result_and_file_records_an_experiment_that_runs_again(chain, tmp_path):
    (tmp_path / "ids.txt").write_text(str(chain.cells.ids[chain.select("brake")[0]]))
    sources = chain.select("source")
    result = stimulate(
        chain,
        Group(sources, doses=[20, 200], onset=5, side="L"),
        Group(sources[::-1], rates=[1, 2, 3, 400]),
        Group(tmp_path / "ids.txt", spike_times=np.array([7, 9])),
        silence=sources[:1],
        silence_onset=np.float32(30),
        readout=chain.select("follower"),
        cuts=Cut(sources[1:], "relay", 0.9),
        signs={sources[2]: -1},
        constants={"membrane_ms": 15},
        resample=3,
        milliseconds=100,
        trials=np.int64(3),
        exp_name="mine",
        output=tmp_path / "spikes.parquet",
    )
    spikes = pyarrow.parquet.read_table(tmp_path / "spikes.parquet")
    assert set(spikes["exp_name"].to_pylist()) == {"mine at 20 + own + own Hz", "mine at 200 + own + own Hz"}
    records = [json.loads(table.schema.metadata[b"flyorch"]) for table in (spikes, result.table())]
    for record in (json.loads(json.dumps(result.as_json())), *records):
        assert (record["constants"]["membrane_ms"], record["cut_edges"], record["ran_away"]) == (
            15,
            [3],
            False,
        )
        assert Experiment.from_json(record["experiment"]) == result.experiment
    assert stimulate(chain, result.experiment).table().equals(result.table())
    assert str(tmp_path) not in json.dumps(result.as_json())
    with pytest.raises(BrainError, match="cannot be stored"):
        Experiment(sources).as_json()
    with pytest.raises(BrainError, match="newer flyorch"):
        Experiment.from_json({"format": 2})


def test_tables_agree_with_the_spikes(chain):
    readouts = {"left": "source:L", "out": "follower"}
    result = stimulate(
        chain, "source", hertz=[0, 40], readout=readouts, record="*", milliseconds=500, trials=6
    )
    spikes = result.spike_table().to_pandas()
    each_trial = spikes.query("type == 'source' and side == 'L'").groupby("trial").size() / 2 / 0.5
    expected = pytest.approx([each_trial.mean(), each_trial.sem()])
    grouped = result.table("type,side").to_pandas().query("type == 'source' and side == 'L'")
    assert grouped[["hertz", "cells", "hz"]].iloc[0].tolist() == [0, 2, 0]
    assert grouped[["hz", "sem"]].iloc[1].tolist() == expected
    read = result.readout_table().to_pandas().query("hertz == 40 and readout == 'left'")
    assert read["hz"].tolist() == each_trial.tolist()
    cells = result.table(annotations=True, silent=True).to_pandas().query("hertz == 40").set_index("id")
    assert len(cells) == chain.info.neurons and set(cells.query("type == 'brake'")["transmitter"]) == {
        "glutamate"
    }
    assert cells["hz"][cells["hz"] > 0].to_dict() == pytest.approx(
        (spikes.groupby("id").size() / 3).to_dict()
    )
    assert len(result.table()) == 2 * 6


def test_every_result_says_when_its_activity_ran_away(chain, tmp_path):
    options = {"milliseconds": 50, "trials": 2, "readout": "follower"}
    with pytest.warns(BrainWarning, match="Activity ran away"):
        result = stimulate(chain, "loop", hertz=[0, 100], output=tmp_path / "spikes.parquet", **options)
    assert [one["ran_away"] for one in result.as_json()["conditions"]] == [False, True]
    record = json.loads(pyarrow.parquet.read_schema(tmp_path / "spikes.parquet").metadata[b"flyorch"])
    assert record["ran_away_in"] == ["loop at 100 Hz"] and "ran away" in plot(result).get_supxlabel()
    assert not stimulate(chain, "many,source", hertz=300, **options).ran_away
    with pytest.warns(BrainWarning, match="only with 1 of the candidates: b"):
        screened = screen(chain, groups={"a": "source", "b": "loop"}, **options)
    assert {one.name: one.ran_away for one in screened.effects} == {"a": False, "b": True}


def verdicts(result, **options):
    return {row.variant: row.verdict for row in robustness(result, **options).rows if row.kind != "counts"}


def test_robustness_says_where_a_result_holds(chain):
    result = stimulate(chain, "many", hertz=200, readout="weak", milliseconds=300, trials=5)
    found = verdicts(result)
    assert [found[f"{count} or more synapses"] for count in (7, 10)] == ["lost", "lost"]
    assert (found["weight scale 0.85"], found["glutamate excites"]) == ("holds", "holds")
    tested = robustness(result)
    for row, changes in ((0, {}), (1, {"weight_scale": 0.7}), (7, {"resample": 1})):
        by_hand = stimulate(chain, result.experiment, **changes).last.readout_hz.mean()
        assert tested.rows[row].change_hz == pytest.approx(by_hand)
    assert tested.summary()[0].endswith(
        "holds in 10 of 12 variants. Lost: 7 or more synapses, 10 or more synapses."
    )


def test_robustness_tests_the_manipulation_and_not_just_the_stimulus(chain):
    options = {"readout": "follower", "milliseconds": 300, "trials": 6}
    dosed = stimulate(chain, "source", Group("brake", [0, 100]), **options)
    silenced = stimulate(chain, "source", "brake", silence="brake", **options)
    screened = screen(chain, "source", groups={"brake": "brake"}, activate=100, **options)
    for result in (dosed, silenced, screened):
        assert verdicts(result)["glutamate excites"] == "reversed"
    unbraked = robustness(dosed, control=replace(dosed.experiment, signs={"brake": 0})).rows
    assert unbraked[-1].control_hz == unbraked[0].control_hz and unbraked[-1].verdict == "reversed"


def test_a_variant_of_glutamate_is_one_that_changes_its_edges(chain):
    def tried(**settings):
        design = stimulate(chain, "source", milliseconds=10, trials=1, **settings).design
        return [one.name for one in variants(design) if one.kind == "glutamate"]

    assert tried() == ["glutamate excites"]
    assert tried(constants={"glutamate_sign": 1}) == ["glutamate inhibits"]
    assert tried(signs={"transmitter=glutamate": 1}) == ["glutamate inhibits"]
    assert tried(signs={"brake": 1}) == []


def test_a_cell_whose_id_is_the_name_of_a_type_is_driven_itself(tmp_path):
    def compiled(name, folder):
        network = Network()
        network.join(network.add("wanted"), network.add(name), 5)
        (tmp_path / folder).mkdir()
        return network.compile(tmp_path / folder)

    plain = compiled("other", "plain")
    brain = compiled(str(plain.cells.ids[plain.select("wanted")[0]]), "numbered")
    result = stimulate(brain, brain.select("wanted"), milliseconds=100, trials=1)
    assert [row["type"] for row in result.rates] == ["wanted"]


def test_a_variant_that_runs_away_says_so_after_a_few_trials(chain):
    calm = stimulate(chain, "loop", weight_scale=0.36, readout="loop", hertz=30, milliseconds=100, trials=11)
    found = {row.variant: (row.verdict, row.trials) for row in robustness(calm).rows}
    assert (found["as run"], found["glutamate excites"]) == (("as run", 11), ("holds", 11))
    assert found["weight scale 0.468"] == ("ran away", 5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"onset": 1000}, "past the end of a trial"),
        ({"duration": 0}, "from 0.1 to 60,000 ms"),
        ({"pulse_ms": 5}, "need both"),
        ({"pulse_ms": 50, "pulse_hz": 40}, "overlap"),
        ({"spike_times": [1000]}, "past the end of a trial"),
        ({"spike_times": [5], "onset": 9}, "`onset` applies to no cells"),
        ({"rates": [1, 2]}, "lists 1 cells or names, and has 2"),
        ({"hertz": {"source": 5}}, "a dict was given"),
        ({"hertz": 5, "doses": [1, 2, 3]}, "only one of"),
        ({"weight_scale": 1, "constants": {"weight_scale": 0.5}}, "another weight scale"),
        ({"silence_onset": 5}, "a window, but no cells"),
        ({"window": (500, 1001)}, "within 1,000 ms"),
        ({"cuts": Cut("source", "follower")}, "No connection leads straight"),
        ({"cuts": [("source", "relay")]}, "flyneural.Cut"),
        ({"signs": {"relay": 2}}, "1 to excite"),
        ({"constants": {"v_th": 1}}, "no constant 'v_th'"),
        ({"weight_scales": 1}, "Near matches: weight_scale"),
        ({"voltage": "*", "trials": 1000}, "Record fewer cells"),
    ],
)
def test_what_cannot_be_meant_is_refused(chain, settings, message):
    with pytest.raises(BrainError, match=message):
        stimulate(chain, "source", **settings)
