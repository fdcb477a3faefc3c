"""The engine of `stimulate`, which skips most of its work, against Brian2, which skips none."""

import hashlib
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from flyneural import BrainError, Simulation, stimulate
from flyneural.engine.circuit import circuit_of
from flyneural.engine.native import Kernel
from flyneural.engine.protocol import ALWAYS, Drive, Protocol, Silence, Train
from flyneural.engine.runner import Runner
from flyneural.model import CONSTANTS, FLYORCH, MODELS, SHIU, TRIAL_CONSTANTS, TRIAL_VERSION
from tests.neural.networks import Network
from tests.neural.trials import poisson_events

STEPS = 600
# The values tried for each constant that is no sign or switch.
VALUES = {
    "rest_mv": [-60, -50.5],
    "threshold_mv": [-48, -41],
    "reset_mv": [-65, -49],
    "membrane_ms": [3, 5.1, 45],
    "synapse_ms": [0.8, 19.9, 30],
    "refractory_ms": [0, 0.1, 0.7, 6],
    "delay_ms": [0.1, 0.5, 4.3],
    "synapse_mv": [0.2, 0.6],
    "weight_scale": [0.53, 1.9],
    "input_mv": [-5, 4, 9],
    "kenyon_offset_mv": [0, 3],
    "kenyon_adaptation_mv": [0, 20],
    "adaptation_ms": [2, 21],
}


def places(brain, type):
    return brain.places[brain.select(type)]


def run(circuit, protocol, steps=STEPS):
    runner = Runner(circuit, steps)
    runner.run(protocol, 0, 0)
    return runner


def spikes(runner):
    return set(zip(*(column.tolist() for column in runner.spikes()), strict=True))


def weights_of(brain, model, scalings=(), signs=(), min_synapses=1, resample=None):
    """The millivolts between each two places, worked out from the transmitters."""
    size, order = brain.info.neurons, brain.arrays["order"]
    pre, post, _ = brain.graph.leaving(np.arange(size))
    counts = np.zeros((size, size))
    counts[pre, post] = np.abs(circuit_of(brain, SHIU, resample=resample).weights)
    counts[counts < min_synapses] = 0
    for sources, targets, factor in scalings:
        counts[np.ix_(sources, targets)] *= factor
    by_code = np.array([getattr(model, f"{name}_sign", 1) for name in brain.cells.transmitters])
    sign = by_code[brain.cells.transmitter_codes[order]]
    for cells, value in signs:
        sign[cells] = value
    return counts * sign[:, None] * model.synapse_mv * (model.weight_scale or 1)


def random_experiment(brain, seed, changes):
    random, size = np.random.default_rng(seed), brain.info.neurons

    def some(count):
        return random.choice(size, count, replace=False).astype(np.uint32)

    def windows():
        onset, width = random.integers(20, 150, 2).tolist()
        pulses = tuple((start, start + width // 4 + 1) for start in range(onset, STEPS, width))
        return (ALWAYS, ((onset, onset + 3 * width),), pulses)[random.integers(3)]

    inputs = places(brain, "input")
    protocol = Protocol(
        [
            Drive(inputs, random.choice([60.0, 200, 900])),
            Drive(np.union1d(some(20), inputs[:5]), 300.0, windows()),
            Drive(some(30), random.choice([0.0, 5, 150], 30), windows()),
        ],
        [Train(random.choice(some(4), 40), np.append(random.integers(0, STEPS, 37), [0, 1, STEPS - 1]))],
        [Silence(some(25), windows()), Silence(some(25), windows())],
        np.append(some(8), inputs[0]),
    )
    edits = {
        "scalings": [(some(100), some(100), factor) for factor in (0, 0.3, 1.7)],
        "signs": [(some(10), sign) for sign in (-1, 0, 1)],
        "min_synapses": 12,
        "resample": seed,
    }
    chosen = {name: edit for name, edit in edits.items() if random.random() < 0.4}
    return brain, (SHIU, FLYORCH)[seed % 2].changed(changes), protocol, chosen


def grazing(folder):
    """One source, and a cell for each weight. A peak that barely passes is what sleep could miss."""
    network = Network()
    source = network.add("source")
    for synapses in range(1, 180):
        network.join(source, network.add("ordinary"), synapses)
        network.join(source, network.add("KCg"), 2 * synapses)
    brain = network.compile(folder)
    source = places(brain, "source")
    once = Train(source, np.zeros(1, int))
    return [(brain, FLYORCH, Protocol([Drive(source, hertz)], [once]), {}) for hertz in (0, 200, 1000)]


@pytest.mark.slow
def test_brian2_fires_the_same_spikes_under_any_protocol_constant_and_change(tangled, tmp_path):
    from tests.neural.brian_protocols import Case, run_cases

    values = {name: VALUES.get(name) or range(one.low, one.high + 1) for name, one in CONSTANTS.items()}
    random = np.random.default_rng(0)
    changes = [{}, {}, *({name: value} for name in VALUES for value in VALUES[name])]
    changes += [
        {name: random.choice(values[name]) for name in values if random.random() < 0.6} for _ in range(12)
    ]
    experiments = [random_experiment(tangled, *one) for one in enumerate(changes)] + grazing(tmp_path)
    cases = [
        Case(
            model,
            protocol,
            weights_of(brain, model, **edits),
            np.isin(brain.arrays["order"], brain.cells.roles["kenyon"]),
        )
        for brain, model, protocol, edits in experiments
    ]
    for (brain, model, protocol, edits), (expected, voltages) in zip(
        experiments, run_cases(cases, STEPS), strict=True
    ):
        runner = run(circuit_of(brain, model, **edits), protocol)
        assert spikes(runner) == expected and len(expected) > 20, model
        np.testing.assert_allclose(runner.voltages(), voltages, atol=1e-3)


@pytest.mark.slow
def test_a_switch_gives_shius_own_program_spike_for_spike(tangled):
    import brian2

    from tests.neural.brian_trials import Peer
    from tests.neural.trials import input_times

    brian2.prefs.codegen.target = "numpy"
    driven = tangled.select("input")
    peer = Peer(tangled, "shiu", driven)
    peer.drive_with(*input_times(tangled, driven, 150, 60))
    peer.run(60)
    ours = run(
        circuit_of(tangled, replace(SHIU, driven_refractory=0)),
        Protocol([Drive(tangled.places[driven], 150)]),
        600,
    )
    assert {(step, tangled.arrays["order"][place]) for step, place in spikes(ours)} == peer.spikes()


@pytest.mark.parametrize("model", MODELS)
def test_a_cell_is_an_ordinary_one_until_its_input_comes(tangled, model):
    circuit, base = circuit_of(tangled, model), Drive(places(tangled, "input"), 200)
    others = np.concatenate([places(tangled, "middle"), places(tangled, "KCg")])
    alone = spikes(run(circuit, Protocol([base])))
    for nothing in (Drive(others, 0), Drive(others, 0.001), Drive(others, 500, ((STEPS - 1, STEPS),))):
        assert spikes(run(circuit, Protocol([base, nothing]))) == alone


def test_a_cell_that_only_its_input_fires_is_that_of_shius_program(tangled):
    protocol = Protocol([Drive(places(tangled, "idle"), 900)])
    assert spikes(run(circuit_of(tangled, SHIU), protocol)) == spikes(
        run(circuit_of(tangled, SHIU.changed(TRIAL_CONSTANTS[1])), protocol)
    )


def test_equal_time_constants_give_the_limit_of_unequal_ones(tangled):
    protocol = Protocol([Drive(places(tangled, "input"), 200)], recorded=places(tangled, "KCg"))
    equal, near = (
        run(circuit_of(tangled, replace(FLYORCH, synapse_ms=one, adaptation_ms=one)), protocol).voltages()
        for one in (20, 20 + 1e-9)
    )
    assert np.allclose(equal, near) and equal.std() > 1


def test_events_come_within_their_windows_at_each_cells_rate():
    cells, pulses = (
        np.arange(2, dtype=np.uint32),
        tuple((start, start + 50) for start in range(0, 400_000, 100)),
    )
    drives = [Drive(cells, np.array([100.0, 400]), pulses), Drive(cells[:1], 100, ((0, 200_000),))]
    steps, drawn = poisson_events(drives, 400_000)
    counts = np.bincount(4 * drawn + 2 * (steps >= 200_000) + (steps % 100 >= 50), minlength=8)
    np.testing.assert_allclose(counts, [2000, 1000, 1000, 0, 4000, 0, 4000, 0], rtol=0.1)
    assert len(np.unique(steps[drawn == 0])) > 0.98 * (drawn == 0).sum()  # the two drives are independent


def test_resampled_counts_are_poisson_draws(small_brain):
    stored = small_brain.graph.weights.astype(float)
    one, same, other = (circuit_of(small_brain, SHIU, resample=seed).weights for seed in (1, 1, 2))
    assert (one == same).all() and (one != other).any() and (one * stored >= 0).all()
    scores = (np.abs(one) - np.abs(stored)) / np.sqrt(np.abs(stored))
    for part in (scores, scores[np.abs(stored) > 64]):
        assert abs(part.mean()) < 4 / np.sqrt(len(part)) and abs(part.std() - 1) < 4 / np.sqrt(len(part))


@pytest.mark.parametrize("model", MODELS)
def test_a_trial_that_branches_off_is_the_whole_trial_with_that_silence(tangled, model):
    _, _, protocol, _ = random_experiment(tangled, 5, {})
    circuit, middle = circuit_of(tangled, model), places(tangled, "middle")
    silences = [
        Silence(places(tangled, "idle")[:0]),
        Silence(middle[:9]),
        Silence(middle, ((200, 300), (450, 480))),
    ]
    found = {
        number: (
            spikes(branch),
            dict(zip(*branch.counts(), strict=True)),
            branch.voltages().tolist(),
            branch.ran_away(),
        )
        for number, branch in run(circuit, protocol).each_silenced(silences)
    }
    for number, silence in enumerate(silences):
        whole = run(circuit, protocol._replace(silences=[*protocol.silences, silence]))
        assert found[number] == (
            spikes(whole),
            dict(zip(*whole.counts(), strict=True)),
            whole.voltages().tolist(),
            whole.ran_away(),
        )


@pytest.mark.parametrize(("scale", "ran_away"), [(0.3, False), (3, True)])
def test_activity_that_outlasts_its_input_ran_away_at_the_brains_own_scale(tangled, scale, ran_away):
    runner = run(circuit_of(tangled.scaled(scale), SHIU), Protocol([Drive(places(tangled, "input"), 300)]))
    before = spikes(runner), runner.counts()[1].tolist()
    assert len(before[1]) > 20 and runner.ran_away() is ran_away
    assert (spikes(runner), runner.counts()[1].tolist()) == before


@pytest.mark.parametrize("model", MODELS)
def test_a_simulation_runs_the_same_named_models_at_the_brains_scale(tangled, model):
    brain, cells = tangled.scaled(1.5), tangled.select("input")
    simulation = Simulation(brain, neuron_model=model).fork()
    simulation.drive(cells, 9)
    table = simulation.run(80, tonic=False, spike_times=True).spike_table()
    steps, fired = table["step"].to_numpy(), brain.places[table["neuron"].to_numpy()]
    given = np.isin(fired, brain.places[cells])
    # The cells with a current get the same spikes as a train, and no synapses.
    deaf = (brain.places, brain.places[cells], 0)
    trial = run(
        circuit_of(brain, model, scalings=[deaf]), Protocol(trains=[Train(fired[given], steps[given])]), 800
    )
    assert spikes(trial) == set(zip(steps.tolist(), fired.tolist(), strict=True)) and (~given).sum() > 100
    with pytest.raises(BrainError, match="neuron model"):
        Simulation(brain, neuron_model=next(name for name in MODELS if name != model)).restore(
            simulation.checkpoint()
        )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"tau": 5}, "no constant 'tau'. It has rest_mv"),
        ({"name": "mine"}, "no constant"),
        ({"delay_ms": 1.85}, "0.1 to 100 in steps of 0.1"),
        ({"membrane_ms": np.nan}, "from 0.1 to 1,000"),
        ({"synapse_mv": "strong"}, "not 'strong'"),
        ({"gaba_sign": 0.5}, "from -1 to 1"),
        ({"rest_mv": -40}, "must be above"),
    ],
)
def test_a_constant_out_of_its_range_is_refused(values, message):
    with pytest.raises(BrainError, match=message):
        SHIU.changed(values)


def test_the_spikes_of_each_version_stay_as_they_are(tangled):
    digests, order = [], tangled.arrays["order"].tolist()
    for model in (SHIU.changed(TRIAL_CONSTANTS[1]), SHIU.changed(TRIAL_CONSTANTS[2]), FLYORCH):
        runner = run(circuit_of(tangled, model), Protocol([Drive(places(tangled, "input"), 100)]), 10_000)
        listed = sorted((step, order[place]) for step, place in spikes(runner))
        digests.append(hashlib.sha256(repr(listed).encode()).hexdigest()[:16])
    assert (TRIAL_VERSION, digests) == (2, ["6134ceb252bf7ccf", "f68984af0f787dda", "5bb5e11e00574f10"])


def test_machine_code_is_kept_on_disk_and_compiled_again_if_torn(tmp_path, monkeypatch):
    def drawn():
        Kernel("flyneural.engine.sampling", "draw_counts")(np.uint64(1), counts := np.full(50, 9, np.int16))
        return counts.tolist()

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    first, (file,) = drawn(), tmp_path.iterdir()
    written = file.stat().st_mtime_ns
    assert drawn() == first != [9] * 50 and file.stat().st_mtime_ns == written
    file.write_bytes(torn := file.read_bytes()[:-100])
    assert drawn() == first and file.read_bytes() != torn
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(file / "no folder"))
    assert drawn() == first


def test_a_trial_whose_code_is_on_disk_does_not_import_numba(small_brain, small_brain_dir):
    stimulate(small_brain, "LC4", trials=1)
    code = "import sys, flyneural as f; f.stimulate(f.load_brain(sys.argv[1]), 'LC4'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, small_brain_dir], text=True).split()
    assert "flyneural.engine.runner" in modules and "numba" not in modules
