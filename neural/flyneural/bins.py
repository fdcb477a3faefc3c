"""Which neurons spiked in each 10 ms of a window, and the bytes that say so."""

import hashlib
import struct
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import Anatomy
from flyneural.container import decode_ascending, encode_ascending
from flyneural.errors import BrainError
from flyneural.indices import Indices
from flyneural.model import BIN_MILLISECONDS, STEPS_PER_MILLISECOND

if TYPE_CHECKING:
    import pyarrow as pa


BIN_VERSION = 1
PREFIX = struct.Struct("<BI")  # version, length of the payload
PACKED_VERSION = 2
PACKED_PREFIX = struct.Struct("<BH")  # version, number of bins
MOST_PACKED_BINS = 1000  # so that a spike's key has 32 bits in the largest brain
MOST_PACKED_BYTES = 4_000_000  # so that a small file from a stranger cannot fill the memory
DAMAGED = "The spike bins are damaged or cut off. Use an intact copy."


@dataclass(frozen=True)
class Bin:
    """This is the spikes of one bin. It holds them encoded, and decodes them when asked."""

    payload: bytes = field(repr=False)

    @property
    def neurons(self) -> NDArray[np.int64]:
        """Return indices of the neurons that spiked, ascending."""
        return Indices(self._sparse[0])

    @property
    def counts(self) -> NDArray[np.int64]:
        """Return how often each of `neurons` spiked."""
        return self._sparse[1]

    @property
    def total_spikes(self) -> int:
        return int(np.count_nonzero(np.frombuffer(self.payload, np.uint8) < 128))

    def encode(self) -> bytes:
        return PREFIX.pack(BIN_VERSION, len(self.payload)) + self.payload

    @cached_property
    def _sparse(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        try:
            spikes = decode_ascending(self.payload)
        except ValueError as error:
            raise BrainError(DAMAGED) from error
        firsts = np.flatnonzero(np.diff(spikes, prepend=-1))
        return spikes[firsts], np.diff(firsts, append=len(spikes))


def decode_bins(data: bytes, partial: bool = False) -> list[Bin]:
    """`data` may be packed. With `partial`, a last bin that is still being written is left out."""
    if data[:1] == bytes([PACKED_VERSION]):
        return _unpack(data)
    bins, position = [], 0
    while position + PREFIX.size <= len(data):
        version, length = PREFIX.unpack_from(data, position)
        if version != BIN_VERSION:
            raise BrainError(
                f"The spike bins are damaged, or have format version {version} where this flyorch reads "
                f"versions {BIN_VERSION} and {PACKED_VERSION}. Use an intact copy, or upgrade flyorch."
            )
        end = position + PREFIX.size + length
        if end > len(data):
            break
        if length and data[end - 1] > 127:
            raise BrainError(DAMAGED)
        bins.append(Bin(bytes(data[end - length : end])))
        position = end
    if position != len(data) and not partial:
        raise BrainError(DAMAGED)
    return bins


def _unpack(data: bytes) -> list[Bin]:
    unpacker = zlib.decompressobj()
    try:
        _, count = PACKED_PREFIX.unpack_from(data)
        keys = decode_ascending(unpacker.decompress(data[PACKED_PREFIX.size :], MOST_PACKED_BYTES))
    except (struct.error, zlib.error, ValueError) as error:
        raise BrainError(DAMAGED) from error
    if not unpacker.eof or unpacker.unused_data or count > MOST_PACKED_BINS or (len(keys) and not count):
        raise BrainError(DAMAGED)
    neurons, places = np.divmod(keys, max(1, count))
    by_bin = neurons[np.argsort(places.astype(np.uint16), kind="stable")]
    ends = np.cumsum(np.bincount(places, minlength=count))
    return [Bin(encode_ascending(spikes)) for spikes in np.split(by_bin, ends)[:-1]]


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
