"""`screen` against plain runs of `stimulate`, and what it promises about workers, resuming and Dask."""

import pytest
from scipy import stats

from flyneural import BrainError, Cancelled, Cut, Group, Silence, screen, stimulate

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
    for effect in result.effects[:: 1 if by == "type" else 12]:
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


@pytest.mark.parametrize(
    "other",
    [
        {"seed": 1},
        {"hertz": 101},
        {"readout": "output:L"},
        {"activate": 50},
        {"weight_scale": 0.9},
        {"silence_onset": 9},
    ],
)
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
        ({"groups": {"mine": "middel"}}, "In the group 'mine': There is no type"),
        ({"groups": {"mine": "middle"}, "top": 5}, "Leave out `top`"),
        ({"groups": {"mine": "middle"}, "outcomes": {"yours": 1}}, "No outcome has the name"),
        ({"readout": None}, "needs a `readout`"),
        ({"activate": 50, "silence_onset": 20}, "a window, but no cells"),
        ({"spike_times": [5], "onset": 9}, "`onset` applies to no cells"),
        ({"outcome_column": "seen"}, "Give that table too"),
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


def test_every_setting_of_an_activation_reaches_the_candidates(tangled):
    left = screen(tangled, groups={"mine": "input"}, side="L", **SHORT).effects[0]
    assert list(map(int, left.ids)) == tangled.cells.ids[tangled.select("input", "L")].tolist()
    timed = screen(tangled, Group("input", onset=20), duration=50, activate=100, top=1, **SHORT).treatment
    assert (timed.onset, timed.duration) == (20, 50)
    with pytest.raises(BrainError, match="both give the groups' rate"):
        screen(tangled, groups={"mine": "input"}, hertz=50, activate=20, **SHORT)


def test_an_activation_measures_its_input_alone(tangled):
    """The candidates fire fast already, so they would gain much from losing their refractory period."""
    for hertz in (0, 0.001):
        result = screen(tangled, "input", top=10, driven=False, activate=hertz, **SHORT)
        assert min(one.hz for one in result.effects) > 100
        assert {(one.change_hz, one.significant) for one in result.effects} == {(0, False)}


@pytest.mark.parametrize("activate", [None, 200])
def test_a_screen_takes_a_protocol_a_changed_model_and_several_readouts(tangled, activate):
    options = {
        **SHORT,
        "readout": {"left": "output:L", "right": "output:R"},
        "window": (60, 140),
        "onset": 20,
    }
    options |= {"weight_scale": 0.7, "cuts": Cut("input", "output"), "constants": {"delay_ms": 1}}
    treatment = {"activate": activate} if activate else {"silence_onset": 50}
    result = screen(tangled, "input", top=3, by="type,side", **treatment, **options)
    control = stimulate(tangled, "input", **options).last.readouts
    assert len(result.effects) == 6 and all(one.change_hz for one in result.effects[:3])
    for effect in result.effects:
        if activate:
            treated = stimulate(tangled, "input", Group(effect.ids, activate), **options)
        else:
            treated = stimulate(tangled, "input", silence=Silence(effect.ids, onset=50), **options)
        changes = treated.last.readouts[effect.readout] - control[effect.readout]
        assert effect.change_hz == pytest.approx(changes.mean())


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("group,flies,other\nloom,0.8,0\nsteer,1,0\nrelay,0.1,0\nwalk,0,9\nnew,1,1\n", None),
        (
            "other;Group;seen\r\n0;loom;yes\r\n0;steer;Yes\r\n0;relay;0,1\r\n9;walk;no\r\n1;new;1\r\n1;taste;\r\n",
            "Seen",
        ),
    ],
)
def test_groups_of_ones_own_are_scored_against_outcomes(codex_brain, tmp_path, text, column):
    named = {"loom": "LC4", "steer": "LC10a", "relay": "LPLC2", "walk": "LC9", "taste": "MN9"}
    ids = [
        (name, one)
        for name, cells in named.items()
        for one in codex_brain.cells.ids[codex_brain.select(cells)]
    ]
    (tmp_path / "groups.csv").write_text("group,root_id\n" + "".join(f"{name},{one}\n" for name, one in ids))
    (tmp_path / "outcomes.csv").write_text(text, "utf-8-sig")
    options = {"readout": "DNp01,DNp09", "hertz": 150, "trials": 3}
    result = screen(
        codex_brain,
        groups=tmp_path / "groups.csv",
        outcomes=tmp_path / "outcomes.csv",
        outcome_column=column,
        **options,
    )
    rates = {
        name: stimulate(codex_brain, cells, **options).last.readout_hz.mean() for name, cells in named.items()
    }
    assert {one.name: one.change_hz for one in result.effects} == pytest.approx(rates)
    score = result.score
    assert (score.hits, score.misses, score.false_alarms) == (["loom", "relay"], ["steer"], ["walk"])
    assert (score.column, score.unscored) == ("seen" if column else "flies", ["new", "taste"])
    assert score.auc == pytest.approx(
        sum(rates[name] > rates["walk"] for name in ("loom", "relay", "steer")) / 3
    )


def test_under_a_stimulus_groups_are_silenced_and_scored_by_their_intervals(codex_brain):
    groups, outcomes = {"relay": "AOTU025", "other": "LC9"}, {"relay": True, "other": False}
    result = screen(codex_brain, "LC10a", groups=groups, outcomes=outcomes, readout="DNa02", trials=5)
    assert (result.score.hits, result.score.correct_rejections, result.score.auc) == (["relay"], ["other"], 1)
    assert result.table()["readout_hz"].to_pylist() == [0, pytest.approx(result.control_hz)]
