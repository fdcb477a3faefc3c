"""Running trials: one at a time in a `Runner`, and side by side on threads."""

import math
import mmap
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from flyneural import model
from flyneural.draws import stream_key
from flyneural.engine import trial as engine
from flyneural.engine.circuit import Circuit
from flyneural.engine.intrinsics import LANES
from flyneural.engine.jit import specialised
from flyneural.engine.trial import MOST_SPIKES, Events, Trial
from flyneural.errors import BrainError, check_range
from flyneural.experiments.design import Drive
from flyneural.model import STEPS_PER_SECOND
from flyneural.progress import Cancelled, IsCancelled, never_cancelled

MOST_WORKERS = 256
STEPS_AT_ONCE = STEPS_PER_SECOND  # between two looks at whether to stop
PATIENCE_SECONDS = 0.1

Outcome = TypeVar("Outcome")


class Spikes(NamedTuple):
    """Spikes are in the order of time."""

    steps: NDArray[np.int32]
    neurons: NDArray[np.uint32]


def pages(dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """Return zeros that cost nothing until used. np.zeros clears all of a block that malloc reuses."""
    memory = mmap.mmap(-1, max(1, math.prod(shape) * np.dtype(dtype).itemsize), flags=mmap.MAP_PRIVATE)
    return np.ndarray(shape, dtype, memory)


class Runner:
    """This has memory for one trial at a time, on any circuit of one size. Only what is used is paged in."""

    def __init__(self, circuit: Circuit, steps: int, cancelled: IsCancelled = never_cancelled) -> None:
        neurons, edges = len(circuit.adapts), len(circuit.targets)
        size = (neurons // LANES + 1) * LANES  # with at least one to spare
        self.circuit, self.steps, self.cancelled = circuit, steps, cancelled
        self.trial = Trial(
            sizes=pages(np.int64, engine.LINKS + 1),
            scales=pages(np.float64, engine.FAST_AHEAD + 1),
            slots=pages(np.int32, neurons),
            silenced=pages(np.bool_, neurons),
            rooms=pages(np.float32, neurons),
            newest=pages(np.int32, neurons),
            links=pages(np.int32, edges, 3),
            places=pages(np.uint32, size),
            modes=pages(np.float64, size, 2),
            traces=pages(np.float64, size, 3),
            limits=pages(np.float64, size),
            thresholds=pages(np.float64, size),
            tired=pages(np.float64, size),
            spans=pages(np.uint32, size, 3),
            targets=pages(np.uint32, edges),
            weights=pages(np.int16, edges),
            watched=pages(np.uint32, size),
            log=pages(np.uint32, MOST_SPIKES + size + LANES),
            starts=pages(np.int32, model.RECOVERY_STEPS + steps + 1),
        )
        self.events = Events(np.zeros(steps + 2, np.int32), np.zeros(0, np.uint32))
        self._drawn = np.zeros(0, np.int64)

    def run(self, drive: Drive, silenced: NDArray[np.uint32], seed: int, trial: int) -> None:
        self.draw(drive, seed, trial)
        self.begin(drive, silenced)
        self.advance(self.steps)

    def draw(self, drive: Drive, seed: int, trial: int) -> None:
        """Draw one trial's input. A cell at one rate gets the same events whatever else is driven."""
        key, chances = stream_key(seed, f"trial {trial}"), drive.hertz / STEPS_PER_SECOND
        count = math.ceil(drive.hertz.sum() * self.steps / STEPS_PER_SECOND)
        while True:
            if count > len(self._drawn):
                self._drawn = np.zeros(count + count // 8, np.int64)
                self.events = Events(self.events.starts, np.zeros(len(self._drawn), np.uint32))
            count = engine.draw_events(key, drive.places, chances, self._drawn, *self.events)
            if count <= len(self._drawn):
                return

    def begin(self, drive: Drive, silenced: NDArray[np.uint32]) -> None:
        self._begin(self.circuit, self.trial, drive.places)
        self.trial.silenced[:] = False
        self.trial.silenced[silenced] = True

    def advance(self, until: int) -> None:
        while (step := int(self.trial.sizes[engine.STEP])) < until:
            if self.cancelled():
                raise Cancelled
            if not self._advance(self.circuit, self.trial, self.events, min(until, step + STEPS_AT_ONCE)):
                raise BrainError(
                    f"A trial passed the limit of {MOST_SPIKES:,} spikes after "
                    f"{self.trial.sizes[engine.STEP] // model.STEPS_PER_MILLISECOND:,} ms. "
                    "Use shorter trials, or a weaker stimulus."
                )

    def branch_from(self, other: "Runner") -> None:
        """Take the other's state and input. Only its last spikes come along, so `spikes` is of no use."""
        ours, theirs = self.trial, other.trial
        step, awake, edges, links = theirs.sizes[[engine.STEP, engine.AWAKE, engine.EDGES, engine.LINKS]]
        history = slice(step, step + model.RECOVERY_STEPS + 1)
        for names, part in (
            (("sizes", "scales", "slots", "silenced", "rooms", "newest"), slice(None)),
            (
                ("places", "modes", "traces", "limits", "thresholds", "tired", "spans", "watched"),
                slice(awake),
            ),
            (("links",), slice(links)),
            (("targets", "weights"), slice(edges)),
            (("starts",), history),
            (("log",), slice(theirs.starts[history][0], theirs.starts[history][-1])),
        ):
            for name in names:
                getattr(ours, name)[part] = getattr(theirs, name)[part]
        self.events = other.events

    def counts(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """Return the places that spiked, and how often."""
        slots = np.flatnonzero(self.trial.spans[: self.trial.sizes[engine.AWAKE], engine.SPIKES])
        return self.trial.places[slots], self.trial.spans[slots, engine.SPIKES].astype(np.int64)

    def count_of(self, places: NDArray[np.uint32]) -> int:
        slots = self.trial.slots[places]
        return int(self.trial.spans[slots[slots != engine.ASLEEP], engine.SPIKES].sum())

    def spikes(self) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
        """Return the step and the place of each spike."""
        starts = self.trial.starts[model.RECOVERY_STEPS :]
        steps = np.repeat(np.arange(self.steps, dtype=np.int32), np.diff(starts))
        return steps, self.trial.places[self.trial.log[: starts[-1]]]

    # Finding the types out for each call would hold Python's lock, and keep the other threads waiting.
    @cached_property
    def _begin(self) -> Callable[..., None]:
        return specialised(engine.begin, self.circuit, self.trial, self.trial.places)

    @cached_property
    def _advance(self) -> Callable[..., bool]:
        return specialised(engine.advance, self.circuit, self.trial, self.events, 0)


def load_engine(circuit: Circuit) -> None:
    """Compile or load the kernels, which is no part of an experiment's time."""
    nothing = Drive(np.zeros(0, np.uint32), np.zeros(0))
    Runner(circuit, 1).run(nothing, nothing.places, 0, 0)


def worker_count(workers: int | None) -> int:
    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, MOST_WORKERS)
    check_range("workers", workers, 1, MOST_WORKERS)
    return workers


@dataclass
class Workers:
    """These are threads or a Dask cluster. Threads use every core, as kernels run without Python's lock."""

    executor: Executor
    ahead: int
    """So many jobs are handed out early, and no more, so that memory does not grow with their number."""
    cancelled: IsCancelled | None
    closed: threading.Event = field(default_factory=threading.Event)

    def map(self, work: Callable[..., Outcome], jobs: Iterable[object], *shared: object) -> Iterator[Outcome]:
        """Yield `work(job, *shared)` for each job, in order."""
        running: deque[Future[Outcome]] = deque()
        for job in jobs:
            running.append(self.executor.submit(work, job, *shared))
            if len(running) > self.ahead:
                yield self._outcome(running.popleft())
        while running:
            yield self._outcome(running.popleft())

    def _outcome(self, future: "Future[Outcome]") -> Outcome:
        while not (self.cancelled and self.cancelled()):
            if wait([future], PATIENCE_SECONDS).done:
                return future.result()
        raise Cancelled


@contextmanager
def open_threads(count: int, cancelled: IsCancelled | None) -> Iterator[Workers]:
    with ThreadPoolExecutor(count) as pool:
        threads = Workers(pool, 2 * count, cancelled)
        try:
            yield threads
        finally:
            threads.closed.set()
            pool.shutdown(cancel_futures=True)
