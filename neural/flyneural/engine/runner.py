"""Runs trials, one at a time, and holds the outcome of the last."""

import operator
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from flyneural.engine import slots as layout
from flyneural.engine.circuit import Circuit
from flyneural.engine.native import Kernel
from flyneural.engine.protocol import MOST_SPIKES, NO_CELLS, Drive, Input, Protocol, Silence, within
from flyneural.engine.slots import AWAKE, DRIVEN, EDGES, LINKS, STEP, UNSENT, Edges, Trial
from flyneural.errors import BrainError
from flyneural.model import STEPS_PER_MILLISECOND, STEPS_PER_SECOND, steps_in
from flyneural.progress import Cancelled, IsCancelled, never_cancelled
from flyneural.runaway import SETTLE_MILLISECONDS, WATCH_MILLISECONDS, least_cells

STEPS_AT_ONCE = STEPS_PER_SECOND  # between two looks at whether to stop
TAIL = steps_in(SETTLE_MILLISECONDS + WATCH_MILLISECONDS)
ROOM = 0.999  # of the way to the threshold; the rest covers rounding

# A step, some cells, and whether a silence of theirs begins (1) or ends (-1) there.
Switch = tuple[int, NDArray[np.uint32], int]

advance = Kernel("flyneural.engine.trial", "advance")


class Runner:
    """This has memory for one trial on any circuit of one size. Only what is used is paged in."""

    def __init__(self, circuit: Circuit, steps: int, cancelled: IsCancelled = never_cancelled) -> None:
        self.circuit, self.steps, self.cancelled = circuit, steps, cancelled
        self._trial = layout.new_trial(len(circuit.kenyon), len(circuit.targets), steps + TAIL)
        self._bound: tuple[object, ...] = (None,) * 3  # the circuit, protocol and events that `_kernel` has

    def run(self, protocol: Protocol, seed: int, trial: int) -> None:
        if protocol is not self._bound[1]:
            self._input, self._silences = Input(protocol, self.steps), self._switches_of(protocol.silences)
            recorded, self._columns = np.unique(protocol.recorded, return_inverse=True)
            self._recorded = np.searchsorted(self._input.places, recorded)
        self._input.draw(seed, trial)
        if not all(map(operator.is_, self._bound, (self.circuit, protocol, self._input.events))):
            self._bound = self.circuit, protocol, self._input.events
            self._neuron = layout.neuron_of(self.circuit.model, self.steps + TAIL)
            self._voltages = np.zeros((self.steps, len(self._recorded)), np.float32)
            self._bind()
        self._begin()
        self._finish()

    def counts(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """Return the places that spiked, and how often."""
        slots = np.flatnonzero(self._counts)
        return self._trial.places[slots], self._counts[slots]

    def spikes(self) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
        """Return the step and the place of each spike, in the order of time."""
        starts = self._trial.starts[: self.steps + 1]
        steps = np.repeat(np.arange(self.steps, dtype=np.int32), np.diff(starts))
        return steps, self._trial.places[self._trial.log[: starts[-1]] & (UNSENT - 1)]

    def voltages(self) -> NDArray[np.float32]:
        """Return the millivolts of each recorded cell after each step, before that step's Poisson event."""
        model, kenyon = self.circuit.model, self.circuit.kenyon[self._input.places[self._recorded]]
        rests = (model.rest_mv - model.kenyon_offset_mv * kenyon).astype(np.float32)
        return np.asarray((self._voltages * self._neuron.millivolts + rests)[:, self._columns])

    def ran_away(self) -> bool:
        """Apply the measure of `runaway` to the trial, which goes on without input. Silencing stays."""
        trial, least = self._trial, least_cells(len(self.circuit.kenyon))
        if np.count_nonzero(self._counts) < least:
            return False
        if not self._advance(self.steps + TAIL):
            return True
        watched = trial.log[trial.starts[-1 - steps_in(WATCH_MILLISECONDS)] : trial.starts[-1]]
        return bool(np.count_nonzero(np.bincount(watched[watched < UNSENT])) >= least)

    def each_silenced(self, silences: Sequence[Silence]) -> Iterator[tuple[int, "Runner"]]:
        """Yield the number of each silence, with a runner that holds the last trial with that silence added.

        Such a trial is the same until the first spike that is silenced, so it branches off there.
        """
        (steps, places), partings = self.spikes(), []
        first_spikes = np.full(len(self.circuit.kenyon), self.steps, np.int32)
        np.minimum.at(first_spikes, places, steps)
        for number, (cells, windows) in enumerate(silences):
            first = int(first_spikes[cells].min(initial=self.steps))
            if len(later := np.flatnonzero(within(windows, self.steps)[first:])):
                partings.append((first + int(later[0]), number))
            else:
                yield number, self
        branch = Runner(self.circuit, self.steps, self.cancelled)
        self._begin()
        for step, number in sorted(partings):
            self._run_until(step)
            branch._copy(self, silences[number])
            branch._finish()
            yield number, branch

    def _begin(self) -> None:
        circuit, trial, driven = self.circuit, self._trial, self._input.places
        neuron, self._switches = self._neuron, deque(self._silences)
        trial.sizes[:] = trial.silenced[:] = 0
        trial.sizes[[DRIVEN, AWAKE]] = len(driven)
        trial.cells.view(np.int64)[:] = np.array((~0, ROOM * neuron.threshold), layout.CELL).view(np.int64)
        trial.cells["room"][circuit.kenyon] = ROOM * neuron.kenyon_threshold
        trial.cells["room"][driven] = np.inf
        trial.places[: len(driven)], trial.recovery[: len(driven)] = driven, neuron.recovery
        trial.recovery[np.searchsorted(driven, self._input.poisson)] *= circuit.model.driven_refractory

    def _bind(self) -> None:
        edges = Edges._make(self.circuit[: len(Edges._fields)])
        parts = (self._neuron, edges, self._trial, self._input.events, self._recorded, self._voltages)
        self._kernel = advance.bind(*parts, later=1)

    def _switches_of(self, silences: Sequence[Silence], others: Sequence[Switch] = ()) -> list[Switch]:
        switches = list(others)
        for places, windows in silences:
            changes = np.diff(within(windows, self.steps).view(np.int8), prepend=np.int8(0))
            switches += [(step, places, int(changes[step])) for step in np.flatnonzero(changes).tolist()]
        return sorted(switches, key=lambda switch: switch[0])

    def _copy(self, other: "Runner", silence: Silence) -> None:
        """Take the other's state and input, and add a silence that has not yet held back a spike."""
        ours, theirs = self._trial, other._trial
        vars(self).update(vars(other), _trial=ours, _voltages=other._voltages.copy())
        self._switches = deque(self._switches_of([silence], other._switches))
        self._bind()
        step, awake, edges, links = theirs.sizes[[STEP, AWAKE, EDGES, LINKS]]
        used = {"links": links + layout.CHUNK, "edges": edges, "log": theirs.starts[step], "starts": step + 1}
        used |= dict.fromkeys(("sizes", "cells", "silenced"), None)
        for name in Trial._fields[: Trial._fields.index("input")]:
            part = slice(used.get(name, awake + layout.WIDTH))
            getattr(ours, name)[part].view(np.uint8)[:] = getattr(theirs, name)[part].view(np.uint8)

    def _finish(self) -> None:
        self._run_until(self.steps)
        self._counts = self._trial.spikes[: self._trial.sizes[AWAKE]].astype(np.int64)

    def _run_until(self, end: int) -> None:
        trial = self._trial
        while True:
            switching = self._switches and self._switches[0][0] < end
            if not self._advance(self._switches[0][0] if switching else end):
                raise BrainError(
                    f"A trial passed the limit of {MOST_SPIKES:,} spikes after "
                    f"{trial.sizes[STEP] // STEPS_PER_MILLISECOND:,} ms. "
                    "Use shorter trials, or a weaker stimulus."
                )
            if not switching:
                return
            _, places, change = self._switches.popleft()
            trial.silenced[places] += change
            slots = trial.cells["slot"][places]
            trial.mute[slots[slots >= 0]] = trial.silenced[places[slots >= 0]] != 0

    def _advance(self, end: int) -> bool:
        while (step := int(self._trial.sizes[STEP])) < end:
            if self.cancelled():
                raise Cancelled
            if not self._kernel(min(end, step + STEPS_AT_ONCE)):
                return False
        return True


def load_engine(circuit: Circuit) -> None:
    """Compile or load the kernels, which is no part of an experiment's time."""
    empty = circuit._replace(targets=circuit.targets[:0], kenyon=circuit.kenyon[:0])
    Runner(empty, 1).run(Protocol([Drive(NO_CELLS, 0)]), 0, 0)
