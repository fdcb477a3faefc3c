"""What a caller can rely on: determinism, checkpoints, cancellation and stimulation."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from flyneural import BrainError, Cancelled, Simulation, decode_bins, stimulate
from flyneural.engine.machine import FORMAT
from tests.neural.networks import BLACK, WHITE, spikes_of


def busy(brain, threads=1):
    """A simulation with every kind of state."""
    simulation = Simulation(brain, learning=True, threads=threads)
    simulation.poisson(brain.select("Tm"), 40, seed=5)
    simulation.drive(brain.select("CB"), 6.5)
    simulation.silence(brain.select("APL"))
    simulation.run(150, WHITE)
    simulation.run(50, WHITE, "reward")
    return simulation


@pytest.mark.parametrize("threads", [2, 3, 7])
def test_threads_change_no_bit(small_brain, threads):
    one, many = busy(small_brain), busy(small_brain, threads)
    assert one.checkpoint() == many.checkpoint()
    assert spikes_of(one.run(50, spike_times=True)) == spikes_of(many.run(50, spike_times=True))


def both_engines(brain, threads):
    trial = stimulate(brain, "LPLC2,LC4", milliseconds=300, trials=1, neuron_model="flyorch").raster
    return busy(brain, threads).checkpoint() + trial.steps.tobytes() + trial.neurons.tobytes()


@pytest.mark.slow
def test_a_generic_processor_changes_no_bit(small_brain, small_brain_dir):
    code = (
        "import sys, flyneural; from tests.neural.test_simulation import both_engines; "
        "sys.stdout.buffer.write(both_engines(flyneural.load_brain(sys.argv[1]), 2))"
    )
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    output = subprocess.check_output([sys.executable, "-c", code, small_brain_dir], env=environment)
    assert output == both_engines(small_brain, 1)


def test_restoring_equals_never_having_stopped(small_brain):
    original, restored = busy(small_brain), Simulation(small_brain, learning=True, threads=2)
    restored.run(30, WHITE, "punishment")
    restored.restore(original.checkpoint())
    assert restored.checkpoint() == original.checkpoint()
    assert restored.run(200, WHITE).encode() == original.run(200, WHITE).encode()
    assert restored.checkpoint() == original.checkpoint()


def test_a_fork_is_independent(small_brain):
    original = busy(small_brain)
    before, fork = original.checkpoint(), original.fork()
    window = fork.run(100, WHITE, "reward")
    assert original.checkpoint() == before
    assert original.run(100, WHITE, "reward").spike_sha256 == window.spike_sha256


def test_how_a_run_is_divided_changes_nothing(small_brain):
    whole, parts = busy(small_brain), busy(small_brain)
    assert whole.run(60, WHITE).encode() == b"".join(parts.run(ms, WHITE).encode() for ms in (10, 30, 20))


def test_reset_leaves_nothing_but_what_is_asked(small_brain):
    simulation, fresh = busy(small_brain), Simulation(small_brain, learning=True)
    learned = simulation.weights_sha256()
    simulation.reset(keep_memory=True)
    assert simulation.changed_edges() > 0
    assert simulation.weights_sha256() == learned != fresh.weights_sha256()
    kept, blank = (FORMAT.unpack(s.checkpoint())[1] for s in (simulation, fresh))
    assert {name for name in kept if not np.array_equal(kept[name], blank[name])} == {"u", "w"}
    simulation.reset()
    assert simulation.checkpoint() == fresh.checkpoint()
    assert simulation.run(100, WHITE).spike_sha256 == fresh.run(100, WHITE).spike_sha256


def test_frozen_memory_does_not_even_decay(small_brain):
    frozen = Simulation(small_brain)
    frozen.restore(busy(small_brain).checkpoint())
    before = frozen.weights_sha256()
    frozen.run(100, WHITE, "punishment")
    assert frozen.changed_edges() > 0
    assert frozen.weights_sha256() == before


def test_bad_checkpoints_are_refused_and_change_nothing(small_brain, release_brain):
    simulation = busy(small_brain)
    good = simulation.checkpoint()
    fields, arrays = FORMAT.unpack(good)
    outside = np.full_like(arrays["spike_places"], 10**9)
    for data, cause in (
        (b"", "damaged"),
        (good[:-1], "damaged"),
        (good[:5000] + bytes([good[5000] ^ 1]) + good[5001:], "damaged"),
        (small_brain.anatomy(), "damaged"),
        (FORMAT.pack(fields, {**arrays, "spike_places": outside}), "damaged"),
        (FORMAT.pack({**fields, "engine": 0}, arrays), "engine version 0"),
        (Simulation(release_brain).checkpoint(), "another brain"),
    ):
        with pytest.raises(BrainError, match=cause):
            simulation.restore(data)
        assert simulation.checkpoint() == good


@pytest.mark.parametrize("threads", [1, 2])
def test_cancelling_stops_at_a_bin_boundary(small_brain, threads):
    simulation, bins, running = Simulation(small_brain, threads=threads), [], threading.active_count()
    with pytest.raises(Cancelled):
        simulation.run(500, WHITE, on_bin=bins.append, cancelled=lambda: len(bins) == 7)
    assert threading.active_count() == running
    assert (*bins, *simulation.run(30, WHITE).bins) == Simulation(small_brain).run(100, WHITE).bins


def test_bins_counts_and_spike_times_agree(small_brain):
    simulation = Simulation(small_brain)
    simulation.drive(small_brain.select("MN9"), 5000)  # as fast as a neuron can
    window = simulation.run(200, WHITE, spike_times=True)
    expected = np.zeros((20, small_brain.info.neurons), int)
    steps, neurons = np.array(spikes_of(window)).T
    np.add.at(expected, (steps // 100, neurons), 1)
    assert expected.max() == 5
    assert np.array_equal(window.counts, expected.sum(axis=0))
    for spike_bin, row in zip(decode_bins(window.encode()), expected, strict=True):
        assert np.array_equal(spike_bin.neurons, np.flatnonzero(row))
        assert np.array_equal(spike_bin.counts, row[row > 0])
    assert window.spike_table()["id"].to_pylist() == small_brain.cells.ids[neurons].tolist()


def test_a_driven_neuron_follows_the_closed_forms(small_brain):
    simulation, cells = Simulation(small_brain), small_brain.select("MN9")
    simulation.drive(cells, [5, 14])
    window = simulation.run(500, record=cells, spike_times=True)
    charging = -52 + 5 * (1 - np.exp(-np.arange(1, 5001) / 200))
    np.testing.assert_allclose(window.voltages[:, 0], charging, atol=1e-4)
    steps = [step for step, cell in spikes_of(window) if cell == cells[1]]
    assert set(np.diff(steps)) == {int(np.ceil(200 * np.log(2))) + 21}


def test_poisson_input_has_its_rate_and_its_seed(small_brain):
    cells = small_brain.select("KCg-m")[:100]

    def counts(chosen, seed):
        simulation = Simulation(small_brain)
        simulation.poisson(chosen, 20, seed, millivolts=1000)
        return simulation.run(2000).counts[cells]

    first = counts(cells, seed=1)
    assert first.mean() == pytest.approx(40 / (1 + 20 * 0.0022), rel=0.05)  # events are lost while refractory
    assert 0.6 < first.var() / first.mean() < 1.3
    assert not np.array_equal(first, counts(cells, seed=2))
    assert np.array_equal(first[:10], counts(cells[:10], seed=1)[:10])


def test_release_ends_all_stimulation(small_brain):
    simulation, (driven, kicked), tonic = (
        Simulation(small_brain),
        small_brain.select("MN9"),
        small_brain.select("L1"),
    )
    simulation.drive(driven, 30)
    simulation.poisson(kicked, 200, seed=0)
    simulation.silence(tonic)
    counts = simulation.run(100).counts
    assert counts[driven] and counts[kicked] and not counts[tonic].any()
    simulation.release()
    simulation.run(10)
    counts = simulation.run(100).counts
    assert not counts[driven] and not counts[kicked] and counts[tonic].all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: s.run(20, on_bin=lambda _: s.reset()), "running a window"),
        (lambda s: s.run(15), "multiple of 10"),
        (lambda s: s.run(10, BLACK[:90]), "shape"),
        (lambda s: s.run(10, BLACK / 255), "uint8"),
        (lambda s: s.run(10, teacher="praise"), "reward"),
        (lambda s: s.run(10).spike_table(), "spike_times=True"),
        (lambda s: s.drive([2_000_000_005], 1), "Plain numbers are ids"),
        (lambda s: s.silence("DNp20"), "select"),
        (lambda s: s.drive([1], float("nan")), "millivolts"),
        (lambda s: s.poisson([1, 2], [1, 2, 3], seed=0), "for each cell"),
        (lambda s: s.brain.select("DNp2"), "Near matches: DNp20"),
        (lambda s: Simulation(s.brain, threads=0), "threads"),
    ],
)
def test_misuse_is_named(small_brain, call, cause):
    with pytest.raises(BrainError, match=cause):
        call(Simulation(small_brain))
