"""What a learner gets to see of a frame: descending spikes, or pixels."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from flyneural.model import CHOICE_MILLISECONDS, FRAME_HEIGHT, FRAME_WIDTH
from flyorch.selectors.seeing.frame import Frame
from flyorch.selectors.seeing.neural import FEEDBACK_MILLISECONDS
from flyorch.selectors.seeing.windows import Windows, descending_neurons
from flyorch.selectors.selector import Activity, OnBin

BLOCK = 10  # pixels


class Sense(Protocol):
    size: int

    def look(self, frame: Frame, on_bin: OnBin) -> tuple[NDArray[np.uint8], Activity | None]: ...

    def linger(self, frame: Frame, on_bin: OnBin) -> Activity | None:
        """Go on looking for the time after a score."""

    def save(self) -> bytes: ...

    def restore(self, state: bytes) -> None:
        """No bytes mean at rest."""


class Spikes:
    def __init__(self, windows: Windows) -> None:
        self._windows, self._at_rest = windows, True
        self.size = len(descending_neurons(windows.brain))

    def look(self, frame: Frame, on_bin: OnBin) -> tuple[NDArray[np.uint8], Activity]:
        self._at_rest = False
        response = self._windows.run(CHOICE_MILLISECONDS, frame, None, on_bin)
        # The refractory period keeps a count under 256.
        return response.descending_counts.astype(np.uint8), response.activity

    def linger(self, frame: Frame, on_bin: OnBin) -> Activity:
        return self._windows.run(FEEDBACK_MILLISECONDS, frame, None, on_bin).activity

    def save(self) -> bytes:
        return b"" if self._at_rest else self._windows.checkpoint()

    def restore(self, state: bytes) -> None:
        if state:
            self._windows.restore(state)
        else:
            self._windows.reset(keep_memory=False)
        self._at_rest = not state


class Pixels:
    size = FRAME_HEIGHT * FRAME_WIDTH * 3 // BLOCK**2

    def look(self, frame: Frame, on_bin: OnBin) -> tuple[NDArray[np.uint8], None]:
        blocks = frame.reshape(FRAME_HEIGHT // BLOCK, BLOCK, FRAME_WIDTH // BLOCK, BLOCK, 3)
        return (blocks.sum(axis=(1, 3)) // BLOCK**2).astype(np.uint8).reshape(-1), None

    def linger(self, frame: Frame, on_bin: OnBin) -> None:
        return None

    def save(self) -> bytes:
        return b""

    def restore(self, state: bytes) -> None:
        return None
