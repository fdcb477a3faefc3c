"""The same model in Brian2, as an independent check in tests and as the peer in benchmarks."""

import brian2 as b2
import numpy as np

EQUATIONS = """
dv/dt = (rest - v + g + drive - a) / (20*ms) : 1 (unless refractory)
dg/dt = -g / (5*ms) : 1 (unless refractory)
da/dt = -a / (200*ms) : 1
drive : 1
rest : 1 (constant)
adaptation : 1 (constant)
steady : 1 (constant)
light : 1 (constant)
seen : 1
"""
EYE = """
seen += (1 - exp(-1.0)) * (light - seen)
drive = steady + 30 * seen / (0.02 + seen)
"""


def build(kenyon, pre, post, millivolts, record):
    """A frozen network at rest. The caller sets `steady` and `light` on the neurons."""
    neurons = b2.NeuronGroup(
        len(kenyon),
        EQUATIONS,
        threshold="v > -45",
        reset="v = rest; g = 0; a += adaptation",
        refractory=2.2 * b2.ms,
        method="exact",
    )
    neurons.rest = neurons.v = np.where(kenyon, -60.0, -52.0)
    neurons.adaptation = np.where(kenyon, 8.0, 0.0)
    neurons.run_regularly(EYE, dt=10 * b2.ms)
    synapses = b2.Synapses(neurons, neurons, "weight : 1 (constant)", on_pre="g += weight", delay=1.8 * b2.ms)
    synapses.connect(i=pre.astype(np.int32), j=post.astype(np.int32))
    synapses.weight = millivolts
    monitor = b2.SpikeMonitor(neurons, record=record)
    return b2.Network(neurons, synapses, monitor), neurons, monitor


def wiring_of(brain):
    """The arguments of `build` for a compiled brain."""
    pre, post, synapses, sign = (column.to_numpy() for column in brain.edge_table().columns)
    kenyon = np.isin(np.arange(brain.info.neurons), brain.cells.roles["kenyon"])
    return kenyon, pre[sign != 0], post[sign != 0], (0.275 * synapses * sign)[sign != 0]


def inputs_of(brain, brightness):
    """`steady` and `light` for a frame that is all black (0) or all white (1)."""
    steady, light = np.zeros((2, brain.info.neurons))
    steady[brain.cells.roles["tonic"]] = 12
    light[brain.cells.roles["eye"]] = brightness
    return steady, light


def spikes(wiring, steady, light, milliseconds):
    """(step, neuron) for each spike, from Brian2's NumPy runtime in double precision."""
    b2.prefs.codegen.target = "numpy"
    network, neurons, monitor = build(*wiring, record=True)
    neurons.steady, neurons.light = steady, light
    network.run(milliseconds * b2.ms, namespace={})
    return sorted(
        zip(np.rint(monitor.t_[:] * 10_000).astype(int).tolist(), monitor.i[:].tolist(), strict=True)
    )
