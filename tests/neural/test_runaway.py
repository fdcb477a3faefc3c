"""A brain whose activity runs away gets a weight scale, which is then its default everywhere."""

import numpy as np
import pytest

from flyneural import BrainError, BrainWarning, Simulation, load_brain, stimulate
from flyneural.brain import save_brain
from flyneural.connectome.calibration import WEIGHT_SCALES
from flyneural.prepare import import_connectome
from flyneural.probe import FEW_RUNAWAYS, count_runaways
from flyneural.progress import ignore_stage
from flyneural.runaway import RAN_AWAY, ran_away
from flyorch.evidence.probe import Findings
from flyorch.evidence.remarks import remarks_on
from tests.neural.flywire import write

CELLS, PARTNERS = 1000, 8
PROFILE = """
[reflexes.chase]
meaning = "A target."
sense = "in"
output = "out"
instruction = "fix"
strength = { failing = 1 }
"""


def tables(folder, synapses, loops=True):
    """Each cell excites some at random. Without loops, those are in the next of five layers."""
    pre = np.repeat(np.arange(CELLS), PARTNERS)
    post = np.random.default_rng(0).integers(CELLS, size=len(pre))
    if not loops:
        post = (pre // 200 + 1) * 200 + post % 200
    edges = [(one, other, synapses) for one, other in zip(pre, post, strict=True) if other < CELLS]
    cells = [(n, "in" if n < 30 else "out", "ACH") for n in range(CELLS)]
    neurons = write(folder / "n.csv", "id,type,nt", cells)
    (folder / "profile.toml").write_text(PROFILE)
    return neurons, write(folder / "e.csv", "pre,post,weight", edges), folder / "profile.toml"


@pytest.fixture(scope="module")
def dense(tmp_path_factory):
    return tables(tmp_path_factory.mktemp("dense"), 60)


@pytest.fixture(scope="module")
def scaled(dense, tmp_path_factory):
    with pytest.warns(BrainWarning, match="runs away .* scaled by"):
        return import_connectome(*dense, tmp_path_factory.mktemp("scaled"))


def stimulated(brain):
    simulation = Simulation(brain)
    simulation.poisson(brain.select("in"), 100, seed=1)
    return simulation, simulation.run(200)


def test_the_largest_calm_scale_is_chosen_and_recorded(scaled):
    scale = scaled.info.weight_scale
    larger = WEIGHT_SCALES[WEIGHT_SCALES.index(scale) - 1]
    assert count_runaways(scaled) <= FEW_RUNAWAYS < count_runaways(scaled, larger, FEW_RUNAWAYS + 1)
    assert scaled.info.label.endswith(f", weight scale {scale}") and scale < 1
    assert scaled.scaled(1).info.sha256 != scaled.info.sha256 == scaled.scaled(1).scaled(scale).info.sha256
    assert scaled.shuffled(1).info.weight_scale == scale


def test_the_scale_is_the_default_and_acts_as_fewer_synapses_do(scaled, tmp_path):
    thinner = import_connectome(*tables(tmp_path, round(60 * scaled.info.weight_scale)), tmp_path)
    assert thinner.info.weight_scale == 1 and "scale" not in thinner.info.label
    ours, theirs = (
        [
            stimulated(brain)[1].total_spikes,
            stimulate(brain, "in", trials=1).total_spikes,
            max(brain.reflexes.pathways[0].responses_hz),
        ]
        for brain in (scaled, thinner)
    )
    assert ours == pytest.approx(theirs, rel=0.02)
    assert stimulated(scaled.scaled(1))[1].total_spikes > 10 * ours[0]


def test_wide_activity_that_ends_with_its_input_has_not_run_away(scaled, tmp_path):
    layered = import_connectome(*tables(tmp_path, 60, loops=False), tmp_path)
    simulation, window = stimulated(layered)
    assert np.count_nonzero(window.counts) > CELLS / 2 and layered.info.weight_scale == 1
    assert not ran_away(simulation, window)
    simulation, window = stimulated(scaled.scaled(1))
    before = simulation.checkpoint()
    assert ran_away(simulation, window) and simulation.checkpoint() == before


def test_a_prepared_brain_keeps_its_spikes_until_it_is_replaced(dense, scaled, tmp_path):
    info = import_connectome(*dense, tmp_path, weight_scale=1).info
    assert info == scaled.scaled(1).info and "weight_scale" not in load_brain(tmp_path).fields
    with pytest.warns(BrainWarning, match="runs away .* --replace"):
        assert import_connectome(*dense, tmp_path).info == info
    assert import_connectome(*dense, tmp_path, replace=True).info == scaled.info


@pytest.mark.parametrize("scale", [0, -1, 101, float("nan")])
def test_a_scale_out_of_range_is_refused_before_any_work(dense, tmp_path, scale):
    with pytest.raises(BrainError, match="weight_scale"):
        import_connectome(*dense, tmp_path / "brain", weight_scale=scale)
    assert not (tmp_path / "brain").exists()


def test_the_probe_and_a_runs_report_say_when_activity_ran_away(flyorch, scaled, tmp_path):
    brain = scaled.scaled(1)
    found = Findings(brain, ignore_stage)
    assert found.as_json(True)["runaway"]["ran_away"] == 100 and "  ran away" in "".join(found.lines())
    save_brain(brain, tmp_path)
    assert (
        "Activity ran away"
        in flyorch("demo", "--run-dir", "run", "--data-dir", tmp_path, "--no-serve").stderr
    )
    turn = flyorch.reader.state.attempts[0].turns[0]
    assert RAN_AWAY in remarks_on(turn)
