"""`screen` against plain runs of `stimulate`, and what it promises about workers, resuming and Dask."""

import pytest
from scipy import stats

from flyneural import BrainError, Cancelled, Group, screen, stimulate

SHORT = {"readout": "output", "milliseconds": 150, "trials": 4}


@pytest.fixture(scope="module")
def plain(tangled):
    return screen(tangled, "input", top=60, workers=1, **SHORT)


def interrupted(brain, folder, after, **options):
    done = [0]
    with pytest.raises(Cancelled):
        screen(
            brain,
            "input",
            resume_dir=folder,
            on_progress=lambda count, _: done.append(count),
            cancelled=lambda: done[-1] >= after,
            **{"top": 60, **SHORT, **options},
        )
    return done[-1]


@pytest.mark.parametrize(("neuron_model", "by"), [("shiu", "cell"), ("flyorch", "cell"), ("shiu", "type")])
def test_each_effect_is_that_of_a_whole_run_with_the_cell_silenced(tangled, neuron_model, by):
    options = {**SHORT, "neuron_model": neuron_model, "seed": 3}
    result = screen(tangled, "input", top=300, by=by, **options)
    control = stimulate(tangled, "input", **options).last.readout_hz
    assert result.control_hz == pytest.approx(control.mean()) and any(one.change_hz for one in result.effects)
    confidence = 1 - 0.05 / len(result.effects)
    for effect in result.effects[:: 1 if by == "type" else 4]:
        silenced = stimulate(tangled, "input", silence=effect.ids, **options).last.readout_hz
        changes = silenced - control
        assert (effect.readout_hz, effect.change_hz) == pytest.approx((silenced.mean(), changes.mean()))
        if changes.std() > 1e-9:
            interval = stats.ttest_rel(silenced, control).confidence_interval(confidence)
            assert (effect.low, effect.high) == pytest.approx(interval)
            assert effect.significant == (not interval.low <= 0 <= interval.high)


def test_the_relay_of_a_reflex_ranks_first(codex_brain):
    result = screen(
        codex_brain, "LC10a", "LC9", side="R", readout="DNa02:R", by="type", driven=False, trials=5
    )
    relay, bystander = result.effects
    assert (relay.name, relay.readout_hz, relay.significant) == ("AOTU025", 0, True)
    assert (bystander.name, bystander.change_hz, bystander.significant) == ("DNp09", 0, False)


def test_activation_adds_to_the_stimulus_or_takes_its_place(codex_brain):
    options = {"readout": "DNa02", "trials": 3}
    for alone, stimulus in ((False, ["LC10a:L"]), (True, [])):
        result = screen(
            codex_brain, "LC10a:L", among="AOTU025:R,MN9", by="type", activate=80, alone=alone, **options
        )
        relay, bystander = result.effects
        expected = stimulate(codex_brain, *stimulus, Group("AOTU025:R", 80), **options).last.readout_hz.mean()
        assert relay.readout_hz == pytest.approx(expected) and relay.change_hz > 0 == bystander.change_hz
        assert (result.control_hz == 0) == alone


def test_results_do_not_depend_on_the_workers(tangled, plain):
    assert screen(tangled, "input", top=60, workers=3, **SHORT).effects == plain.effects


def test_an_interrupted_screen_resumes_past_a_torn_line(tangled, plain, tmp_path):
    done = interrupted(tangled, tmp_path, after=100)
    (file,) = tmp_path.iterdir()
    lines = file.read_bytes()
    file.write_bytes(lines + lines + b'\n{"format":1,"trial":3,"fir')
    result = screen(tangled, "input", top=60, resume_dir=tmp_path, **SHORT)
    assert 100 <= result.resumed_runs == done < 240
    assert (result.effects, result.control_hz) == (plain.effects, plain.control_hz)
    assert not file.exists()


@pytest.mark.parametrize("other", [{"seed": 1}, {"hertz": 101}, {"readout": "output:L"}, {"activate": 50}])
def test_another_screens_work_is_not_taken(tangled, plain, tmp_path, other):
    interrupted(tangled, tmp_path, after=1, **other)
    result = screen(tangled, "input", top=60, resume_dir=tmp_path, **SHORT)
    assert (result.resumed_runs, result.effects) == (0, plain.effects)


@pytest.mark.slow
def test_dask_gives_the_same_result_and_resumes_what_threads_began(tangled, plain, tmp_path):
    from distributed import Client, Future, LocalCluster

    done = interrupted(tangled, tmp_path, after=1)
    with (
        LocalCluster(
            n_workers=2, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        result = screen(tangled, "input", top=60, client=client, resume_dir=tmp_path, **SHORT)
        assert (result.resumed_runs, result.effects) == (done, plain.effects)

        def lose_the_plan(count, total):
            client.cancel([Future(key, client) for key in list(client.futures) if key.startswith("Plan")])

        with pytest.raises(BrainError, match="connection to the cluster was lost"):
            screen(tangled, "input", top=60, client=client, on_progress=lose_the_plan, **SHORT)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trials": 1}, "from 2 to 10,000"),
        ({"top": 5001}, "from 1 to 5,000"),
        ({"top": 5000, "trials": 10_000}, "simulated seconds"),
        ({"by": "colour"}, "no column 'colour'"),
        ({"alone": True}, "nothing to silence"),
        ({"hertz": [10, 20]}, "one rate for each group"),
        ({"activate": 2000}, "from 0 to 1,000 Hz"),
        ({"hertz": 0}, "No cell that could be screened spiked"),
        ({"readout": "outptu"}, "Near matches: output"),
    ],
)
def test_bad_requests_are_refused(tangled, options, message):
    with pytest.raises(BrainError, match=message):
        screen(tangled, "input", **{**SHORT, **options})
