"""The engine of `stimulate`, which skips most of its work, against a plain simulation that skips none."""

import hashlib

import numpy as np
import pytest

from flyneural import model, stimulate
from tests.neural.networks import Network, tangle
from tests.neural.trials import KICK, input_times, signed_edges, spikes_of

MEMBRANE, SYNAPSE, ADAPTATION = np.exp(-0.1 / np.array([20, 5, 200]))


def plain_spikes(brain, neuron_model, driven, hertz, milliseconds):
    """Every neuron in every step, in Brian2's order: integrate, threshold, synapses and input, reset."""
    size, (pre, post, millivolts) = brain.info.neurons, signed_edges(brain, neuron_model)
    weights = np.zeros((size, size))
    np.add.at(weights, (pre, post), millivolts)
    undriven = ~np.isin(np.arange(size), driven)
    adapts = np.isin(np.arange(size), brain.cells.roles["kenyon"]) & undriven & (neuron_model == "flyorch")
    steps, kicked = input_times(brain, driven, hertz, milliseconds)
    (v, g, a, free_at), fired = np.zeros((4, size)), []
    for step in range(10 * milliseconds):
        free = step >= free_at
        moved = v * MEMBRANE + g * (MEMBRANE - SYNAPSE) / 3 - a * (ADAPTATION - MEMBRANE) * 10 / 9
        v, g, a = moved * free, g * SYNAPSE, a * ADAPTATION
        fired.append(now := np.flatnonzero(v > np.where(adapts, 15, 7)))
        if step >= 18:
            g += free * weights[fired[step - 18]].sum(axis=0)
        v[kicked[steps == step]] += KICK
        v[now], g[now], free_at[now] = 0, 0, step + 22 * undriven[now]
        a[now] += 8 * adapts[now]
    return {(step, neuron) for step, neurons in enumerate(fired) for neuron in neurons.tolist()}


def assert_same_spikes(brain, driven, hertz, milliseconds, neuron_model):
    result = stimulate(
        brain, driven, hertz=hertz, milliseconds=milliseconds, trials=1, neuron_model=neuron_model
    )
    assert spikes_of(result) == plain_spikes(brain, neuron_model, driven, hertz, milliseconds)
    return result.last


@pytest.mark.parametrize("neuron_model", ["shiu", "flyorch"])
@pytest.mark.parametrize(("seed", "hertz"), [(1, 15), (2, 120), (3, 900)])
def test_random_loops(tmp_path, seed, hertz, neuron_model):
    brain = tangle(seed).compile(tmp_path)
    assert len(assert_same_spikes(brain, brain.select("input"), hertz, 450, neuron_model).neurons) > 30


@pytest.mark.parametrize("hertz", [5, 200, 1000])
def test_cells_that_barely_reach_the_threshold_or_barely_miss_it(tmp_path, hertz):
    """One source, and a cell for each weight. A grazing peak is what sleep and the forecast could miss."""
    network = Network()
    source = network.add("source")
    for synapses in range(1, 180):
        network.join(source, network.add("ordinary"), synapses)
        network.join(source, network.add("KCg"), 2 * synapses)
    spiking = assert_same_spikes(network.compile(tmp_path), [source], hertz, 1000, "flyorch").neurons
    assert 10 < len(spiking) < 358


def test_the_spikes_of_this_version_stay_as_they_are(tangled):
    digests = [
        hashlib.sha256(repr(sorted(spikes_of(result))).encode()).hexdigest()[:16]
        for result in (
            stimulate(tangled, "input", trials=1, neuron_model=name) for name in ("shiu", "flyorch")
        )
    ]
    assert (model.TRIAL_VERSION, digests) == (1, ["6134ceb252bf7ccf", "c80526ebd8c469c0"])
