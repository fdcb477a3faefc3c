"""Runs a selector's windows, and reuses those that were already run from the same state on the same frame."""

import hashlib
import threading
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain, BrainError, Readout, decode_bins, read_out
from flyneural.container import DIGEST_BYTES
from flyneural.model import Lesson
from flyneural.runaway import ran_away
from flyorch.errors import FlyorchError
from flyorch.selectors.seeing.frame import Frame
from flyorch.selectors.selector import Activity, OnBin, activity_of

if TYPE_CHECKING:
    from flyneural import Simulation

AT_REST = b""


@dataclass(frozen=True)
class Response:
    """This is all that a selector takes from a window."""

    activity: Activity
    readout: Readout
    descending_counts: NDArray[np.int32]


class WindowCache:
    """The cache holds each response with the state that followed it. The least recently used go first."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.size = most_bytes, 0
        self._entries: OrderedDict[object, tuple[Response, bytes]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: object) -> tuple[Response, bytes] | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def put(self, key: object, response: Response, state: bytes) -> None:
        with self._lock:
            if key not in self._entries:
                self._entries[key] = (response, state)
                self.size += _size(response, state)
            while self.size > self.most_bytes:
                self.size -= _size(*self._entries.popitem(last=False)[1])


def _size(response: Response, state: bytes) -> int:
    return len(state) + len(response.activity.bins) + response.descending_counts.nbytes


@lru_cache(maxsize=2)
def descending_neurons(brain: Brain) -> NDArray[np.intp]:
    """Select cells by superclass, else by type, else take those that the profile reads out."""
    with suppress(BrainError):
        return brain.select(superclass="descending*")
    with suppress(BrainError):
        return brain.select(type="DN*")
    roles = brain.cells.roles
    return np.array(sorted({*roles["left"], *roles["right"], *roles["gate"]}), np.intp)


class Windows:
    """After a cached window the simulation lags, and catches up only when it must run."""

    def __init__(self, brain: Brain, learning: bool, threads: int, cache: WindowCache | None) -> None:
        self.brain, self._learning, self._threads, self._cache = brain, learning, threads, cache
        self._state: bytes | None = AT_REST
        """This is the present state as a checkpoint, where that is known."""
        self._lagging = False

    @cached_property
    def _simulation(self) -> "Simulation":
        # Looked up here, so that a run without a brain never loads the compiler.
        return flyneural.Simulation(self.brain, learning=self._learning, threads=self._threads)

    def reset(self, keep_memory: bool) -> None:
        if self._state == AT_REST:
            return
        if keep_memory:
            self._caught_up().reset(keep_memory=True)
            self._state = None
        else:
            self._state, self._lagging = AT_REST, True

    def run(self, milliseconds: int, frame: Frame, teacher: Lesson | None, on_bin: OnBin) -> Response:
        if self._cache is None:
            return self._simulate(milliseconds, frame, teacher, on_bin)
        before = self.state()[-DIGEST_BYTES:]
        picture = hashlib.sha256(frame.tobytes()).digest()
        key = (self.brain.info.sha256, self._learning, before, picture, milliseconds, teacher)
        if found := self._cache.get(key):
            for spike_bin in decode_bins(found[0].activity.bins):
                on_bin(spike_bin)
            self._state, self._lagging = found[1], True
            return found[0]
        response = self._simulate(milliseconds, frame, teacher, on_bin)
        self._cache.put(key, response, self.checkpoint())
        return response

    def ran_away(self) -> bool:
        return ran_away(self._caught_up())

    def state(self) -> bytes:
        """Return a checkpoint, or no bytes if the brain is at rest."""
        return AT_REST if self._state == AT_REST else self.checkpoint()

    def checkpoint(self) -> bytes:
        self._state = self._state or self._caught_up().checkpoint()
        return self._state

    def restore(self, checkpoint: bytes) -> None:
        self._simulation.restore(checkpoint)
        self._state, self._lagging = checkpoint, False

    def _caught_up(self) -> "Simulation":
        if self._lagging and self._state:
            self._simulation.restore(self._state)
        elif self._lagging:
            self._simulation.reset()
        self._lagging = False
        return self._simulation

    def _simulate(self, milliseconds: int, frame: Frame, teacher: Lesson | None, on_bin: OnBin) -> Response:
        simulation, self._state = self._caught_up(), None
        weights_before = simulation.weights_sha256()
        window = simulation.run(milliseconds, frame=frame, teacher=teacher, on_bin=on_bin)
        activity = activity_of(simulation, window)
        if not self._learning and activity.weights_sha256 != weights_before:
            raise FlyorchError(
                "The frozen brain's weights changed, which is a bug in flyorch. Please report it."
            )
        return Response(activity, read_out(self.brain, window), window.counts[descending_neurons(self.brain)])
