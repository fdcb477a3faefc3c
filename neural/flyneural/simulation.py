"""A brain in motion."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flyneural import model
from flyneural.bins import Bin, Window
from flyneural.brain import Brain
from flyneural.draws import GOLDEN, scramble, stream_key
from flyneural.engine.machine import CURRENT, EVENTS, Machine
from flyneural.engine.modes import thresholds
from flyneural.engine.team import HISTORY, logged_spikes
from flyneural.errors import BrainError, check_range
from flyneural.model import FLYORCH, LESSONS, STEPS_PER_SECOND, Lesson, model_named
from flyneural.progress import Cancelled, IsCancelled

MOST_THREADS = 64
MOST_MILLIVOLTS = 10_000


class Simulation:
    """A simulation starts at rest, keeps its state between windows, and serves one caller at a time."""

    def __init__(
        self, brain: Brain, learning: bool = False, threads: int = 1, neuron_model: str = "flyorch"
    ) -> None:
        check_range("threads", threads, 1, MOST_THREADS)
        self.brain = brain
        self.learning = learning
        self.threads = threads
        self.neuron_model = model_named(neuron_model).name
        self._machine = Machine(brain, threads, neuron_model)
        self._in_use = threading.Lock()

    def run(
        self,
        milliseconds: int,
        frame: NDArray[np.uint8] | None = None,
        teacher: Lesson | None = None,
        on_bin: Callable[[Bin], None] | None = None,
        cancelled: IsCancelled | None = None,
        *,
        spike_times: bool = False,
        record: ArrayLike = (),
        tonic: bool = True,
    ) -> Window:
        """Run with the eye on `frame` (default: black), and keep the voltage of the cells in `record`.

        Without `tonic`, the cells behind the eye lose the steady drive that makes them spike in the dark.
        """
        if milliseconds <= 0 or milliseconds % model.BIN_MILLISECONDS:
            raise BrainError(f"A window lasts a positive multiple of 10 ms, not {milliseconds}.")
        if teacher not in (None, *LESSONS):
            raise BrainError(f"The teacher is 'reward', 'punishment' or None, not {teacher!r}.")
        machine = self._machine
        stimulus = machine.stimulus(frame, teacher, self.brain.locate(record), tonic)
        bins, spikes, voltages = [], [], []
        with self._alone(), machine.running(stimulus, bool(self.learning)) as run_bin:
            for number in range(int(milliseconds) // model.BIN_MILLISECONDS):
                if cancelled and cancelled():
                    raise Cancelled
                bins.append(Bin(run_bin()))
                voltages.append(stimulus.voltages.copy())
                if spike_times:
                    steps, places = logged_spikes(machine.team, HISTORY, HISTORY + model.BIN_STEPS)
                    spikes.append(np.stack([steps + number * model.BIN_STEPS, machine.tally.order[places]]))
                if on_bin:
                    on_bin(bins[-1])
        rests = FLYORCH.threshold_mv - thresholds(machine.state)[stimulus.recorded]
        return Window(
            tuple(bins),
            machine.tally.totals.take(self.brain.places),
            (np.concatenate(voltages) + rests).astype(np.float32),
            self.brain.cells,
            np.concatenate(spikes, axis=1) if spike_times else None,
        )

    def drive(self, cells: ArrayLike, millivolts: ArrayLike) -> None:
        """Give the cells a steady current, as the voltage that it would add. 0 takes it away."""
        entries = self._entries(cells, CURRENT)
        entries["millivolts"] = within(millivolts, -MOST_MILLIVOLTS, MOST_MILLIVOLTS, "millivolts", entries)
        currents = latest(self._machine.currents, entries)
        self._machine.currents = currents[currents["millivolts"] != 0]

    def poisson(
        self, cells: ArrayLike, hertz: ArrayLike, seed: int, millivolts: ArrayLike = FLYORCH.input_mv
    ) -> None:
        """Give each cell its own random events. By default, one is enough for a spike. 0 Hz ends them."""
        entries = self._entries(cells, EVENTS)
        neurons = self.brain.arrays["order"][entries["place"]].astype(np.uint64)
        entries["key"] = scramble(neurons * GOLDEN + stream_key(seed, "poisson"))
        entries["quiet"] = 1 - within(hertz, 0, STEPS_PER_SECOND, "hertz", entries) / STEPS_PER_SECOND
        entries["kick"] = within(millivolts, -MOST_MILLIVOLTS, MOST_MILLIVOLTS, "millivolts", entries)
        events = latest(self._machine.events, entries)
        self._machine.events = events[events["quiet"] < 1]

    def silence(self, cells: ArrayLike) -> None:
        """Keep the cells from spiking. Their spikes in flight still arrive."""
        self._machine.set_silenced(np.append(self._machine.silenced(), self.brain.locate(cells)))

    def release(self) -> None:
        """End all currents, Poisson input and silencing, and keep the state."""
        machine = self._machine
        machine.currents, machine.events = machine.currents[:0], machine.events[:0]
        machine.set_silenced(np.zeros(0, np.intp))

    def reset(self, keep_memory: bool = False) -> None:
        """Go to rest at time 0, with no traces, spikes in flight, currents, Poisson input or silencing."""
        with self._alone():
            self._machine.reset(keep_memory)

    def checkpoint(self) -> bytes:
        return self._machine.save()

    def restore(self, data: bytes) -> None:
        """Continue from a checkpoint of the same brain. `learning` and `threads` stay as they are."""
        with self._alone():
            self._machine.load(data)

    def fork(self) -> "Simulation":
        """Return an independent simulation in the same state."""
        twin = Simulation(self.brain, self.learning, self.threads, self.neuron_model)
        twin.restore(self.checkpoint())
        return twin

    def weights_sha256(self) -> str:
        """Identify the wiring together with its memory."""
        memory = self._machine.memory
        wiring = bytes.fromhex(self.brain.info.sha256)
        return hashlib.sha256(wiring + memory.u.tobytes() + memory.w.tobytes()).hexdigest()

    def changed_edges(self) -> int:
        """Count the plastic edges whose weight is not the original one."""
        return int(np.count_nonzero(self._machine.memory.w))

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Moving the clock under a running window would leave its threads waiting for ever."""
        if not self._in_use.acquire(blocking=False):
            raise BrainError("This simulation is running a window. Wait for its end, or use a fork.")
        try:
            yield
        finally:
            self._in_use.release()

    def _entries(self, cells: ArrayLike, kind: np.dtype[np.void]) -> NDArray[np.void]:
        places = self.brain.locate(cells)
        entries = np.zeros(len(places), kind)
        entries["place"] = places
        return entries


def within(values: ArrayLike, low: float, high: float, name: str, cells: NDArray[Any]) -> NDArray[np.float64]:
    numbers = np.asarray(values, np.float64)
    if numbers.shape not in ((), cells.shape) or not ((numbers >= low) & (numbers <= high)).all():
        raise BrainError(f"`{name}` is a number from {low} to {high}, or one such number for each cell.")
    return numbers


def latest(earlier: NDArray[np.void], later: NDArray[np.void]) -> NDArray[np.void]:
    """Return the last entry for each place, by place."""
    entries = np.concatenate([earlier, later])[::-1]
    return np.asarray(entries[np.unique(entries["place"], return_index=True)[1]])
