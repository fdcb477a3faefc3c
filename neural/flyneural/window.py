"""What one stretch of simulation gave."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import Anatomy
from flyneural.bins import Bin
from flyneural.errors import BrainError
from flyneural.model import BIN_MILLISECONDS, STEPS_PER_MILLISECOND

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, eq=False)
class Window:
    bins: tuple[Bin, ...] = field(repr=False)
    counts: NDArray[np.int32]  # spikes of each neuron
    voltages: NDArray[np.float32] = field(repr=False)  # mV after each step, a column for each recorded cell
    _cells: Anatomy = field(repr=False)
    _spikes: NDArray[np.int64] | None = field(repr=False)  # a row of steps and a row of neurons

    @property
    def milliseconds(self) -> int:
        return len(self.bins) * BIN_MILLISECONDS

    @property
    def total_spikes(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def spike_sha256(self) -> str:
        """Return the SHA-256 of `encode()`, which holds every neuron's count in every bin."""
        return hashlib.sha256(self.encode()).hexdigest()

    def encode(self) -> bytes:
        return b"".join(spike_bin.encode() for spike_bin in self.bins)

    def spike_table(self) -> "pa.Table":
        """Return a row for each spike, by time and then by neuron. Times count from the window's start."""
        import pyarrow as pa

        if self._spikes is None:
            raise BrainError("This window kept no spike times. Run it with spike_times=True.")
        steps, neurons = self._spikes[:, np.lexsort(self._spikes[::-1])]
        types = self._cells.type_codes[neurons].astype(np.int32)
        return pa.table(
            {
                "time_ms": steps / STEPS_PER_MILLISECOND,
                "step": steps,
                "neuron": neurons,
                "id": self._cells.ids[neurons],
                "type": pa.DictionaryArray.from_arrays(types, self._cells.types),
            }
        )
