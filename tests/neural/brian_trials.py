"""Shiu et al.'s program in Brian2, where a driven cell is never refractory. It is the benchmarks' peer."""

import itertools

import brian2 as b2
import numpy as np

from tests.neural.trials import KICK, signed_edges

PLAIN = """
dv/dt = (-52 - v + g) / (20*ms) : 1 (unless refractory)
dg/dt = -g / (5*ms) : 1 (unless refractory)
"""
ADAPTING = """
dv/dt = (-60 - v + g - a) / (20*ms) : 1 (unless refractory)
dg/dt = -g / (5*ms) : 1 (unless refractory)
da/dt = -a / (200*ms) : 1
"""


class Peer:
    """Each sort of neuron has a group of its own, so that Brian2 computes no more than that sort needs."""

    def __init__(self, brain, neuron_model, driven, record=True):
        kenyon = np.setdiff1d(brain.cells.roles["kenyon"] if neuron_model == "flyorch" else [], driven)
        ordinary = np.setdiff1d(np.arange(brain.info.neurons), np.union1d(driven, kenyon))
        self.size, self.groups = brain.info.neurons, []
        for cells, equations, rest, reset, refractory in (
            (driven, PLAIN, -52, "g = 0", 0),
            (ordinary, PLAIN, -52, "g = 0", 2.2),
            (kenyon, ADAPTING, -60, "g = 0; a += 8", 2.2),
        ):
            if len(cells):
                group = b2.NeuronGroup(
                    len(cells),
                    equations,
                    threshold="v > -45",
                    reset=f"v = {rest}; {reset}",
                    refractory=refractory * b2.ms,
                    method="exact",
                )
                group.v = rest
                self.groups.append((np.sort(cells).astype(int), group))
        self.monitors = [b2.SpikeMonitor(group, record=record) for _, group in self.groups]
        self.network = b2.Network(*(group for _, group in self.groups), *self.monitors)
        self._connect(*signed_edges(brain, neuron_model))

    def _connect(self, pre, post, millivolts):
        for (sources, source), (targets, target) in itertools.product(self.groups, repeat=2):
            if (own := np.isin(pre, sources) & np.isin(post, targets)).any():
                synapses = b2.Synapses(source, target, "w : 1 (constant)", "g_post += w", delay=1.8 * b2.ms)
                synapses.connect(
                    i=np.searchsorted(sources, pre[own]).astype(np.int32),
                    j=np.searchsorted(targets, post[own]).astype(np.int32),
                )
                synapses.w = millivolts[own]
                self.network.add(synapses)

    def drive_at(self, hertz):
        self.network.add(b2.PoissonInput(self.groups[0][1], "v", 1, hertz * b2.Hz, KICK))

    def drive_with(self, steps, neurons):
        cells, group = self.groups[0]
        events = b2.SpikeGeneratorGroup(len(cells), np.searchsorted(cells, neurons), steps * 0.1 * b2.ms)
        kicks = b2.Synapses(events, group, on_pre=f"v += {KICK}")
        kicks.connect(i=np.arange(len(cells)), j=np.arange(len(cells)))
        self.network.add(events, kicks)

    def run(self, milliseconds):
        self.network.run(milliseconds * b2.ms, namespace={})

    def counts(self):
        counts = np.zeros(self.size, int)
        for (cells, _), monitor in zip(self.groups, self.monitors, strict=True):
            counts[cells] = monitor.count[:]
        return counts

    def spikes(self):
        """A set of (step, neuron)."""
        return {
            spike
            for (cells, _), monitor in zip(self.groups, self.monitors, strict=True)
            for spike in zip(
                np.rint(monitor.t_[:] * 10_000).astype(int).tolist(),
                cells[monitor.i[:]].tolist(),
                strict=True,
            )
        }
