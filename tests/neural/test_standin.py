"""The synthetic brain has the real size and firing volume, and its behaviour comes from its spikes."""

import numpy as np
import pytest

from flyneural import Simulation, read_out
from flyneural.prepare import prepare_standin
from flyorch.instructions import Instruction
from flyorch.selectors.seeing.frame import draw_frame
from tests.neural.networks import BLACK, WHITE

# Recorded runs pin these. They may change only together with the engine's version or the stand-in's name.
BRAIN_SHA256 = "f03559230bbf1865296abd055d00eb2585ebcdba607638eb683f6ef9e7c3296b"
WHITE_SHA256 = "3a34f267c126811c9f862ee76ddc48ac40e5f948e3eef43b85680e5f0ed3e122"
LEARNED_SHA256 = "ef1225d88ae27db7f95167440606fbdbfe3b29bca468f2ff8328828aecc01d03"

FRAMES = [draw_frame(passed, 5, last, 4, 5) for last in (None, *Instruction) for passed in range(6)]


def choices(brain, frames, silenced=()):
    simulation, found = Simulation(brain), []
    for frame in frames:
        simulation.reset()
        simulation.silence(silenced)
        found.append(read_out(brain, simulation.run(500, frame)).action)
    return found


def test_the_bytes_and_the_spikes_are_pinned(standin):
    assert standin.info.sha256 == BRAIN_SHA256
    assert Simulation(standin, threads=2).run(500, WHITE).spike_sha256 == WHITE_SHA256
    learner = Simulation(standin, learning=True)
    learner.poisson(standin.select("LPLC2"), 50, seed=1)
    learner.run(500, FRAMES[9], "reward")
    assert learner.checkpoint()[-32:].hex() == LEARNED_SHA256
    assert len(learner.checkpoint()) < 2_000_000


def test_size_census_and_firing_volume(standin):
    info, cells = standin.info, standin.cells
    assert (info.name, info.synthetic, info.label) == ("standin", True, "synthetic stand-in")
    assert info.neurons == 166_700
    assert info.edges == pytest.approx(25e6, rel=0.03)
    assert 1 - info.positioned / info.neurons == pytest.approx(0.16, abs=0.005)
    census = {"ol_intrinsic": 89_400, "cb_intrinsic": 32_200, "descending_neuron": 1_314, "vnc_motor": 708}
    assert {name: len(cells.select(superclass=name)) for name in census} == census
    shares = dict(zip(cells.transmitters, np.bincount(cells.transmitter_codes) / info.neurons, strict=True))
    wanted = {"acetylcholine": 0.62, "glutamate": 0.18, "gaba": 0.13, "histamine": 0.05}
    assert {name: shares[name] for name in wanted} == pytest.approx(wanted, abs=0.01)
    sizes = np.abs(standin.arrays["weights"])
    assert [(sizes >= n).mean() for n in (2, 3, 5, 10)] == pytest.approx([0.6, 0.41, 0.24, 0.11], abs=0.01)
    assert Simulation(standin).run(500, BLACK).total_spikes == pytest.approx(135_000, rel=0.05)
    white = Simulation(standin).run(500, WHITE)
    assert white.total_spikes == pytest.approx(400_000, rel=0.05)
    assert len(white.encode()) < 600_000


def test_all_choices_are_reached_and_fix_needs_the_right_dnp20(standin):
    assert set(choices(standin, FRAMES[:6])) == {"investigate", "fix", "test"}
    assert "fix" not in choices(standin, FRAMES, silenced=standin.select("DNp20", "R"))


@pytest.fixture(scope="module", params=range(4))
def seeded(request, tmp_path_factory):
    return prepare_standin(tmp_path_factory.mktemp("seeded"), seed=request.param, scale=0.03)


@pytest.mark.parametrize("learning", [False, True])
def test_a_stuck_task_gets_every_instruction_within_five_turns(seeded, learning):
    simulation, last, chosen = Simulation(seeded, learning), None, []
    for calls_left in range(5, 0, -1):
        last = Instruction(
            read_out(seeded, simulation.run(500, draw_frame(1, 5, last, calls_left, 5))).action
        )
        simulation.run(200, draw_frame(1, 5, last, calls_left - 1, 5), "punishment")
        chosen.append(last)
    assert chosen == ["investigate", "fix", "test", "fix", "test"]


def test_descending_neurons_tell_frames_apart(standin):
    """A frame seen after other frames is still nearest to the same frame seen from rest."""
    cells, simulation = standin.select(superclass="descending_neuron"), Simulation(standin)
    frames = FRAMES[::2]
    from_rest = np.array([Simulation(standin).run(500, frame).counts[cells] for frame in frames])
    for number in reversed(range(len(frames))):
        counts = simulation.run(500, frames[number]).counts[cells]
        assert np.abs(from_rest - counts).sum(axis=1).argmin() == number


def stimulate(brain, cells, silenced=()):
    simulation = Simulation(brain)
    simulation.poisson(cells, 80, seed=3)
    simulation.silence(silenced)
    return simulation.run(300, spike_times=True)


def test_looming_runs_down_the_giant_fiber_in_order(standin):
    looming, motor = standin.select(["LPLC2", "LC4"]), standin.select(["TTMn", "DLMn*"])
    spikes = stimulate(standin, looming).spike_table().to_pydict()
    first = {
        name: spikes["time_ms"][spikes["type"].index(name)] for name in ("DNp01", "TTMn", "PSI", "DLMn c-f")
    }
    assert first["DNp01"] < first["TTMn"] < first["DLMn c-f"] > first["PSI"]
    assert not stimulate(standin, []).counts[motor].any()
    without = stimulate(standin, looming, silenced=standin.select("DNp01")).counts
    assert not without[standin.select("TTMn")].any()
    assert without[standin.select("DLMn*")].any()


def test_mdn_drives_the_legs_of_its_side_and_sugar_drives_mn9(standin):
    counts = stimulate(standin, standin.select("MDN", "L")).counts
    left, right = (counts[standin.select("* flexor MN", side)].sum() for side in "LR")
    assert left > 100 + 3 * right
    assert not counts[standin.select("MN9")].any()
    assert stimulate(standin, standin.select("LB3c")).counts[standin.select("MN9")].all()
