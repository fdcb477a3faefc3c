"""Runs trials, one at a time, and holds the outcome of the last."""

import math
import mmap
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from flyneural.container import read_only
from flyneural.engine import trial as engine
from flyneural.engine.circuit import Circuit
from flyneural.engine.events import Input
from flyneural.engine.jit import specialised
from flyneural.engine.modes import PRECISE
from flyneural.engine.protocol import MOST_SPIKES, NO_CELLS, Drive, Protocol, Silence, within
from flyneural.engine.trial import AWAKE, BLOCK, STEP, UNSENT, Edges, Neuron, Trial
from flyneural.engine.vectors import WIDTH
from flyneural.errors import BrainError
from flyneural.model import STEPS_PER_MILLISECOND, STEPS_PER_SECOND, NeuronModel, steps_in
from flyneural.progress import Cancelled, IsCancelled, never_cancelled
from flyneural.runaway import SETTLE_MILLISECONDS, WATCH_MILLISECONDS, least_cells

STEPS_AT_ONCE = STEPS_PER_SECOND  # between two looks at whether to stop
TAIL = steps_in(SETTLE_MILLISECONDS + WATCH_MILLISECONDS)


def pages(dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """Return zeros that cost nothing until used. np.zeros clears all of a block that malloc reuses."""
    memory = mmap.mmap(-1, max(1, math.prod(shape) * np.dtype(dtype).itemsize), flags=mmap.MAP_PRIVATE)
    return np.ndarray(shape, dtype, memory)


@lru_cache(maxsize=8)
def in_engine_units(
    model: NeuronModel, synapse_mv: float, steps: int
) -> tuple[Neuron, NDArray[np.float64], float]:
    """Return the exact solution of one step, that of any number of steps, and the millivolts in a unit."""
    with localcontext(PRECISE):
        membrane, synapse, adaptation = (
            Decimal(one) * STEPS_PER_MILLISECOND
            for one in (model.membrane_ms, model.synapse_ms, model.adaptation_ms)
        )
        membrane += Decimal("1e-18")  # equal time constants would divide by zero
        kept = [(-1 / one).exp() for one in (membrane, synapse, adaptation)]
        from_input, from_adaptation = (
            float(one / (one - membrane) * ((-1 / one).exp() - kept[0])) for one in (synapse, adaptation)
        )
    voltage_kept, synaptic_kept, tired_kept = map(float, kept)
    decays = np.zeros((steps + 1, 3))
    peak = engine.fill_decays(decays, voltage_kept, synaptic_kept)
    unit, height = synapse_mv * from_input, model.threshold_mv - model.rest_mv
    reset = model.reset_mv - model.rest_mv
    neuron = Neuron(
        voltage_kept=voltage_kept,
        synaptic_kept=synaptic_kept,
        tired_kept=tired_kept,
        threshold=height / unit,
        kenyon_threshold=(height + model.kenyon_offset_mv) / unit,
        reset=reset / unit,
        kick=model.input_mv / unit,
        adaptation=model.kenyon_adaptation_mv * from_adaptation / unit,
        peak=peak,
        recovery=steps_in(model.refractory_ms),
        delay=steps_in(model.delay_ms),
        kicks_fire=(reset + model.input_mv) * voltage_kept > height,
        silenced_spike=bool(model.silenced_spike),
    )
    return neuron, decays, unit


def new_trial(neurons: int, edges: int, steps: int) -> Trial:
    groups = neurons // WIDTH + 1
    size = groups * WIDTH
    return Trial(
        sizes=pages(np.int64, engine.EVENT + 1),
        slots=pages(np.int32, neurons),
        silenced=pages(np.int32, neurons),
        rooms=pages(np.float32, neurons),
        newest=pages(np.int32, neurons),
        links=pages(engine.LINK, edges),
        edges=pages(engine.EDGE, edges),
        sources=pages(engine.SOURCE, size),
        voltage=pages(np.float64, size),
        synaptic=pages(np.float64, size),
        tired=pages(np.float64, size),
        adaptation=pages(np.float64, size),
        threshold=pages(np.float64, size),
        recovery=pages(np.float32, size),
        free_from=pages(np.float32, size),
        special=pages(np.bool_, groups),
        kicked=pages(np.uint32, groups),
        events=pages(np.uint32, groups * BLOCK, 2),
        input=pages(np.float32, size * BLOCK),
        hits=pages(np.int64, BLOCK, groups + 1),
        found=pages(np.int64, BLOCK),
        seen=pages(np.float64, BLOCK * WIDTH),
        log=pages(np.uint32, MOST_SPIKES + size * (BLOCK + 1)),
        starts=pages(np.int32, steps + 1),
    )


class Runner:
    """This has memory for one trial on any circuit of one size. Only what is used is paged in."""

    def __init__(self, circuit: Circuit, steps: int, cancelled: IsCancelled = never_cancelled) -> None:
        self.circuit, self.steps, self.cancelled = circuit, steps, cancelled
        self._trial = new_trial(len(circuit.kenyon), len(circuit.targets), steps + TAIL)
        self._protocol = Protocol()
        self._input = Input(self._protocol, steps)
        self._kernel: Callable[..., bool] | None = None

    def run(self, protocol: Protocol, seed: int, trial: int) -> None:
        if protocol is not self._protocol:
            self._protocol, self._input = protocol, Input(protocol, self.steps)
        self._events = self._input.draw(seed, trial)
        self._begin()
        self._finish()

    def counts(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """Return the places that spiked, and how often."""
        slots = np.flatnonzero(self._counts)
        return self._trial.sources["place"][slots], self._counts[slots]

    def count_of(self, places: NDArray[np.uint32]) -> int:
        slots = self._trial.slots[places]
        return int(self._counts[slots[(slots != engine.ASLEEP) & (slots < len(self._counts))]].sum())

    def spikes(self) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
        """Return the step and the place of each spike, in the order of time."""
        starts = self._trial.starts[: self.steps + 1]
        steps = np.repeat(np.arange(self.steps, dtype=np.int32), np.diff(starts))
        return steps, self._trial.sources["place"][self._trial.log[: starts[-1]] & (UNSENT - 1)]

    def voltages(self) -> NDArray[np.float32]:
        """Return the millivolts of each recorded cell after each step, before that step's Poisson event."""
        model, (recorded, columns) = (
            self.circuit.model,
            np.unique(self._protocol.recorded, return_inverse=True),
        )
        rests = model.rest_mv - model.kenyon_offset_mv * self.circuit.kenyon[recorded.astype(np.intp)]
        return np.asarray((self._voltages * self._unit + rests.astype(np.float32))[:, columns])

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
        self._neuron, self._decays, self._unit = in_engine_units(
            circuit.model, circuit.synapse_mv, self.steps + TAIL
        )
        self._edges = Edges(*map(read_only, circuit[: len(Edges._fields)]))
        trial.sizes[:], trial.slots[:], trial.newest[:], trial.silenced[:] = (
            0,
            engine.ASLEEP,
            engine.NO_LINK,
            0,
        )
        trial.rooms[:] = engine.ROOM * self._neuron.threshold
        trial.rooms[circuit.kenyon] = engine.ROOM * self._neuron.kenyon_threshold
        trial.sizes[[engine.DRIVEN, AWAKE]] = len(driven)
        trial.slots[driven], trial.rooms[driven] = np.arange(len(driven)), np.inf
        trial.sources["place"][: len(driven)], trial.recovery[: len(driven)] = driven, self._neuron.recovery
        trial.recovery[trial.slots[self._input.poisson]] *= circuit.model.driven_refractory
        self._recorded = np.searchsorted(driven, np.unique(self._protocol.recorded))
        self._voltages = np.zeros((self.steps, len(self._recorded)), np.float32)
        self._switches = self._switches_of(self._protocol.silences)

    def _switches_of(self, silences: Sequence[Silence]) -> deque[tuple[int, NDArray[np.uint32], int]]:
        """Return each step at which some cells' silence begins (1) or ends (-1), in the order of time."""
        switches = []
        for places, windows in silences:
            changes = np.diff(within(windows, self.steps).view(np.int8), prepend=np.int8(0))
            switches += [(step, places, int(changes[step])) for step in np.flatnonzero(changes).tolist()]
        return deque(sorted(switches, key=lambda switch: switch[0]))

    def _copy(self, other: "Runner", silence: Silence) -> None:
        """Take the other's state and input, and add a silence that has not yet held back a spike."""
        ours, theirs = self._trial, other._trial
        vars(self).update(vars(other), _trial=ours, _voltages=other._voltages.copy())
        step, awake, edges, links = theirs.sizes[[STEP, AWAKE, engine.EDGES, engine.LINKS]]
        used = {"links": links, "edges": edges, "log": theirs.starts[step], "starts": step + 1}
        used |= dict.fromkeys(
            ("sizes", "slots", "silenced", "rooms", "newest"), len(theirs.slots) + len(theirs.sizes)
        )
        used |= dict.fromkeys(("events", "input", "hits", "found", "seen"), 0)  # empty between blocks
        for name, source in theirs._asdict().items():
            length = used.get(name, awake + WIDTH)
            getattr(ours, name)[:length].view(np.uint8)[:] = source[:length].view(np.uint8)
        added = [*other._switches, *self._switches_of([silence])]
        self._switches = deque(sorted(added, key=lambda switch: switch[0]))

    def _finish(self) -> None:
        self._run_until(self.steps)
        self._counts = self._trial.sources["spikes"][: self._trial.sizes[AWAKE]].astype(np.int64)

    def _run_until(self, end: int) -> None:
        while True:
            switching = self._switches and self._switches[0][0] < end
            if not self._advance(self._switches[0][0] if switching else end):
                raise BrainError(
                    f"A trial passed the limit of {MOST_SPIKES:,} spikes after "
                    f"{self._trial.sizes[STEP] // STEPS_PER_MILLISECOND:,} ms. "
                    "Use shorter trials, or a weaker stimulus."
                )
            if not switching:
                return
            _, places, change = self._switches.popleft()
            self._trial.silenced[places] += change

    def _advance(self, end: int) -> bool:
        parts = (
            self._neuron,
            self._edges,
            self._trial,
            self._decays,
            self._events,
            self._recorded,
            self._voltages,
        )
        # Finding the types out for each call would hold Python's lock, and keep the other threads waiting.
        self._kernel = self._kernel or specialised(engine.advance, *parts, 0)
        while (step := int(self._trial.sizes[STEP])) < end:
            if self.cancelled():
                raise Cancelled
            if not self._kernel(*parts, min(end, step + STEPS_AT_ONCE)):
                return False
        return True


def load_engine(circuit: Circuit) -> None:
    """Compile or load the kernels, which is no part of an experiment's time."""
    Runner(circuit, 1).run(Protocol([Drive(NO_CELLS, 0)]), 0, 0)
