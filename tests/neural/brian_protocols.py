"""Any model and protocol in Brian2. Many small trials run side by side as one network, which is quick."""

from typing import NamedTuple

import brian2 as b2
import numpy as np

from flyneural.engine.protocol import Protocol
from flyneural.model import NeuronModel
from tests.neural.trials import poisson_events

EQUATIONS = """
dv/dt = (rest - v + g - a) / membrane : 1 (unless refractory)
dg/dt = -g / synapse : 1 (unless refractory)
da/dt = -a / fading : 1
pause : second
fired_by_input : second
"""
RESET = """
own = int(abs(t - fired_by_input) > dt / 2)
v = after_spike
g = 0
a += own * adaptation
pause = own * period
"""
# An event in the step of a spike is lost, as it is to Brian2's reset. One that fires the cell frees it.
EVENT = """
kept = lastspike < t - dt / 2
frees = kept and kicks_fire > 0
v += kick * int(frees or (kept and not_refractory))
pause *= int(not frees)
fired_by_input = int(frees) * (t + dt) - int(not frees) * second
"""
GIVEN = "not_refractory = True; fired_by_input = t; v = 1e9"


class Case(NamedTuple):
    """Neurons are places. `millivolts[pre, post]` holds every weight."""

    model: NeuronModel
    protocol: Protocol
    millivolts: np.ndarray
    kenyon: np.ndarray


def constants_of(case, poisson):
    model, size = case.model, len(case.kenyon)
    lower = model.kenyon_offset_mv * case.kenyon
    after_kick = (model.reset_mv + model.input_mv - model.rest_mv) * np.exp(-0.1 / model.membrane_ms)
    refractory = model.driven_refractory | ~np.isin(np.arange(size), poisson)
    constants = {
        "rest": model.rest_mv - lower,
        "after_spike": model.reset_mv - lower,
        "level": model.threshold_mv,
        "adaptation": model.kenyon_adaptation_mv * case.kenyon,
        "kick": model.input_mv,
        "kicks_fire": model.rest_mv + after_kick > model.threshold_mv,
        "membrane_ms": model.membrane_ms,
        "synapse_ms": model.synapse_ms,
        "fading_ms": model.adaptation_ms,
        "period_ms": model.refractory_ms * refractory,
    }
    return {name: np.broadcast_to(value, size) for name, value in constants.items()}


def timetable(pairs, steps, size):
    table = np.zeros((steps, size))
    table[tuple(np.concatenate(pairs, axis=1))] = 1
    return b2.TimedArray(table, dt=0.1 * b2.ms)


def run_cases(cases, steps):
    """For each case, its set of (step, place), and its recorded voltages after each step's reset."""
    b2.prefs.codegen.target = "numpy"
    firsts = np.cumsum([0, *(len(case.kenyon) for case in cases)])
    silent = np.zeros((steps, firsts[-1]))
    constants, edges, events, given, recorded = [], [], [], [], []
    for first, case in zip(firsts, cases, strict=False):
        drives, trains, silences, cells = case.protocol
        times, places = poisson_events(drives, steps)
        events.append([times, first + places])
        given += [[train.steps, first + train.places] for train in trains]
        recorded.append(first + cells)
        driven = [drive.places[np.broadcast_to(drive.hertz, len(drive.places)) > 0] for drive in drives]
        constants.append(constants_of(case, np.concatenate(driven)))
        pre, post = np.nonzero(case.millivolts)
        edges.append([first + pre, first + post, case.millivolts[pre, post], 0 * pre + case.model.delay_ms])
        for places, windows in silences:
            for start, end in windows:
                silent[start:end, first + places] = 1

    units = {name: "second" if name.endswith("_ms") else "1" for name in constants[0]}
    declared = "\n".join(f"{name.removesuffix('_ms')} : {unit} (constant)" for name, unit in units.items())
    neurons = b2.NeuronGroup(
        firsts[-1],
        EQUATIONS + declared,
        threshold="v > level",
        reset=RESET,
        refractory="pause",
        method="exact",
        events={"poisson": "kicked(t, i) > 0", "train": "given(t, i) > 0"},
    )
    for event, code, when in (("poisson", EVENT, "end"), ("train", GIVEN, "before_thresholds")):
        neurons.set_event_schedule(event, "start")
        neurons.run_on_event(event, code, when)
    for name, unit in units.items():
        values = np.concatenate([one[name] for one in constants]) * (1.0 if unit == "1" else b2.ms)
        setattr(neurons, name.removesuffix("_ms"), values)
    neurons.v, neurons.fired_by_input = neurons.rest[:], -1 * b2.second
    pre, post, millivolts, delays = np.concatenate(edges, axis=1)
    synapses = b2.Synapses(neurons, neurons, "w : 1\nlag : second", "g += w * (1 - silent(t - lag, i))")
    synapses.connect(i=pre.astype(int), j=post.astype(int))
    synapses.w, synapses.delay, synapses.lag = millivolts, delays * b2.ms, (delays - 0.05) * b2.ms
    spikes = b2.SpikeMonitor(neurons)
    voltages = b2.StateMonitor(neurons, "v", np.concatenate(recorded), when="after_resets")
    tables = {
        "kicked": timetable(events, *silent.shape),
        "given": timetable(given, *silent.shape),
        "silent": b2.TimedArray(silent, dt=0.1 * b2.ms),
    }
    b2.Network(neurons, synapses, spikes, voltages).run(steps * 0.1 * b2.ms, namespace=tables)

    times, cells = np.rint(spikes.t_[:] * 10_000).astype(int), spikes.i[:]
    traces = np.split(voltages.v[:].T, np.cumsum([len(one) for one in recorded])[:-1], axis=1)
    for first, end, case, trace in zip(firsts, firsts[1:], cases, traces, strict=False):
        own = (first <= cells) & (cells < end) & (case.model.silenced_spike | (silent[times, cells] == 0) > 0)
        yield set(zip(times[own].tolist(), (cells[own] - first).tolist(), strict=True)), trace
