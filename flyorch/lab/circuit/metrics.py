"""What one run's motor and descending spikes come to. Each metric's formula stands beside its code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from flyneural.model import STEPS_PER_MILLISECOND
from flyorch.lab.circuit.catalogue import ANY_CELLS, MOTOR, READOUT, SUBJECTS, Circuit, neurons_of
from flyorch.lab.circuit.views import CellGroup, CellRole, MetricId, TrialProtocol

LAST_MS = 10  # a circuit that spikes this late had not finished
SHARE = "share"


@dataclass(frozen=True)
class Spikes:
    """Spikes are ordered by time, and then by neuron."""

    steps: NDArray[np.int64]
    neurons: NDArray[np.int64]

    def times(self, neurons: Sequence[int]) -> NDArray[np.float64]:
        return self.steps[np.isin(self.neurons, neurons)] / STEPS_PER_MILLISECOND

    def since(self, milliseconds: int) -> "Spikes":
        kept = self.steps >= milliseconds * STEPS_PER_MILLISECOND
        return Spikes(self.steps[kept], self.neurons[kept])


def window_of(protocol: TrialProtocol) -> list[int]:
    """A choice counts the whole run. Everything else counts from the stimulus."""
    design = protocol.design
    return [0 if protocol.hypothesis.circuit == READOUT.id else design.onset_ms, design.window_ms]


def _sided(circuit: Circuit) -> tuple[CellRole, ...]:
    return ("command",) if circuit is READOUT else circuit.answers


class Reading:
    def __init__(self, protocol: TrialProtocol, spikes: Spikes, changed: bool | None = None) -> None:
        self.circuit, self.groups = SUBJECTS[protocol.hypothesis.circuit], protocol.groups
        self.start, self.end = window_of(protocol)
        self.spikes, self.changed = spikes.since(self.start), changed

    def times(self, *roles: CellRole, side: str = "") -> NDArray[np.float64]:
        return self.spikes.times(neurons_of(self.groups, *roles, side=side))

    def latency(self) -> float | None:
        times = self.times(*self.circuit.answers)
        return float(times[0]) - self.start if len(times) else None

    def recruited(self, role: CellRole) -> float:
        return float(np.isin(neurons_of(self.groups, role), self.spikes.neurons).mean())

    def rate(self, *roles: CellRole, side: str = "") -> float:
        cells = len(neurons_of(self.groups, *roles, side=side))
        return 1000 * len(self.times(*roles, side=side)) / (cells * (self.end - self.start))

    def in_order(self) -> float:
        roles: list[CellRole] = ["command", "leg", "wing"]
        trains = [self.times(role) for role in roles if role in self.circuit.types.values()]
        return all(map(len, trains)) and all(early[0] < late[0] for early, late in pairwise(trains))

    def bias(self) -> float:
        return self.rate(*_sided(self.circuit), side="R") - self.rate(*_sided(self.circuit), side="L")


@dataclass(frozen=True)
class Metric:
    title: str
    unit: str
    formula: str
    value: Callable[[Reading], float | None]
    applies: Callable[[Circuit, Sequence[CellGroup]], bool] = lambda circuit, groups: True


METRICS: dict[MetricId, Metric] = {
    "readout_rate": Metric(
        "Rate", "Hz", "spikes of the cells that are read / (cells x window)", lambda run: run.rate("readout")
    ),
    "response_probability": Metric(
        "Response probability",
        SHARE,
        "1 if a cell that is read (in a circuit, a motor neuron or the gate) spikes in the window, else 0",
        lambda run: run.latency() is not None,
    ),
    "latency": Metric(
        "Latency", "ms", "time of the response's first spike - window start; null with none", Reading.latency
    ),
    "leg_recruitment": Metric(
        "Leg recruitment",
        SHARE,
        "leg motor neurons that spike / all of the circuit's",
        lambda run: run.recruited("leg"),
        lambda circuit, groups: bool(neurons_of(groups, "leg")),
    ),
    "wing_recruitment": Metric(
        "Wing recruitment",
        SHARE,
        "wing motor neurons that spike / all of the circuit's",
        lambda run: run.recruited("wing"),
        lambda circuit, groups: bool(neurons_of(groups, "wing")),
    ),
    "firing_order": Metric(
        "Firing order",
        SHARE,
        "1 if first spikes go descending, then leg, then wing (in escape), with none missing, else 0",
        Reading.in_order,
        lambda circuit, groups: all(
            neurons_of(groups, role) for role in circuit.types.values() if role in MOTOR
        ),
    ),
    "backward_drive": Metric(
        "Backward drive",
        "Hz",
        "spikes of the leg flexor motor neurons / (cells x window)",
        lambda run: run.rate("leg"),
    ),
    "left_right_bias": Metric(
        "Left-right bias",
        "Hz",
        "mean rate of the right cells that are read (the readout: its cells) - that of the left",
        Reading.bias,
        lambda circuit, groups: all(neurons_of(groups, *_sided(circuit), side=side) for side in "LR"),
    ),
    "choice_change": Metric(
        "Choice change",
        SHARE,
        "1 if the instruction differs from the intact arm's for that seed, else 0; null at baseline",
        lambda run: run.changed,
    ),
}


def usual_effect(metric: MetricId) -> float:
    return 0.3 if METRICS[metric].unit == SHARE else 2


def read_run(
    protocol: TrialProtocol, spikes: Spikes, changed: bool | None
) -> tuple[Literal["none", "complete", "censored"], dict[MetricId, float | None], list[str]]:
    """Return the kind of response, each metric's value, and the types by their first spike."""
    run = Reading(protocol, spikes, changed)
    circuit, values = run.circuit, {}
    for name in circuit.metrics:
        if METRICS[name].applies(circuit, run.groups):
            value = METRICS[name].value(run)
            values[name] = None if value is None else round(float(value), 4)
    trains = {group.name: run.spikes.times(group.neurons) for group in run.groups if group.role != "sham"}
    order = sorted((name for name in trains if len(trains[name])), key=lambda name: trains[name][0])
    design = protocol.design
    busy: list[CellRole] = [circuit.driver, "relay", *MOTOR]
    if protocol.hypothesis.perturbation == "silence" and design.onset_ms + design.duration_ms == run.end:
        busy.append("sensory")  # what they evoke may still be on its way
    # Where the stimulus lasts throughout, the window is part of what is measured.
    if circuit not in (READOUT, ANY_CELLS) and (run.times(*busy) >= run.end - LAST_MS).any():
        return "censored", values, order
    return "none" if run.latency() is None else "complete", values, order
