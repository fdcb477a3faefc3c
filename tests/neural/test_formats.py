"""Bins, anatomy and the readout rule: what playback uses."""

import subprocess
import sys
import zlib
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import feather

from flyneural import Bin, BrainError, decode_anatomy, decode_bins
from flyneural.connectome.graph import MOST_NEURONS
from flyneural.connectome.malecns import FILES
from flyneural.container import Container, decode_ascending, encode_ascending
from flyneural.engine.packing import pack_bins
from flyneural.readout import choose


def bin_of(neurons, counts):
    return Bin(encode_ascending(np.sort(np.repeat(np.asarray(neurons, int), np.asarray(counts, int)))))


def test_the_bytes_of_a_bin_are_fixed():
    data = bytes([1, 5, 0, 0, 0, 3, 0, 1, 0xA8, 0x02])
    assert bin_of([3, 4, 300], [2, 1, 1]).encode() == data
    first, empty = decode_bins(data + bytes([1, 0, 0, 0, 0]))
    assert (first.neurons.tolist(), first.counts.tolist(), first.total_spikes) == ([3, 4, 300], [2, 1, 1], 4)
    assert (empty.neurons.tolist(), empty.counts.tolist()) == ([], [])


def test_a_file_that_is_being_written_gives_its_whole_bins():
    spike_bin = bin_of([5, 100_000], [1, 3])
    data = spike_bin.encode() * 2
    for length in range(len(data) // 2 + 1, len(data)):
        assert decode_bins(data[:length], partial=True) == [spike_bin]
        with pytest.raises(BrainError, match="cut off"):
            decode_bins(data[:length])
    with pytest.raises(BrainError, match="version 3"):
        decode_bins(b"\3" + data[1:])


def test_the_bytes_of_a_packed_window_are_fixed():
    bins = [bin_of([3, 100], [2, 1]), Bin(b""), bin_of([3], [1])]
    gaps = bytes([9, 0, 2, 0xA1, 0x02])
    packed = pack_bins(b"".join(one.encode() for one in bins))
    assert (packed[:3], zlib.decompress(packed[3:])) == (bytes([2, 3, 0]), gaps)
    assert decode_bins(bytes([2, 3, 0]) + zlib.compress(gaps, 9)) == bins


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.dictionaries(st.integers(0, MOST_NEURONS - 1), st.integers(1, 5)), max_size=6))
def test_packing_loses_no_spike(counts):
    bins = [bin_of(list(one), list(one.values())) for one in counts]
    assert decode_bins(pack_bins(b"".join(one.encode() for one in bins))) == bins


def test_a_window_past_the_limits_of_packing_stays_whole():
    last = bin_of([MOST_NEURONS - 1], [1])
    for bins in ([last] * 1000, [last] * 1100, [Bin(bytes(4_000_001))]):
        assert decode_bins(pack_bins(b"".join(one.encode() for one in bins))) == bins


def test_a_damaged_packed_window_is_refused():
    packed = pack_bins(bin_of([5, 100_000], [1, 3]).encode())
    cut = (packed[:length] for length in range(1, len(packed)))
    no_bins, too_many_bins = (b"\2" + count + packed[3:] for count in (b"\0\0", b"\xff\xff"))
    huge = packed[:3] + zlib.compress(bytes(10_000_000))
    for data in (*cut, packed + b"\0", no_bins, too_many_bins, huge):
        with pytest.raises(BrainError, match="damaged"):
            decode_bins(data)


def test_the_worst_spread_of_400_000_spikes_fits_in_600_kb():
    neurons = np.r_[np.arange(0, 160_000, 128), np.arange(160_000, 166_700)]  # as many long gaps as fit
    counts = np.ones(len(neurons), int)
    counts[: 8000 - len(neurons)] += 1
    assert 50 * len(bin_of(neurons, counts).encode()) < 600_000


def test_the_largest_ids_survive():
    ids = np.array([0, 127, 255, 720575940621039145, 2**63 - 1])
    assert np.array_equal(decode_ascending(encode_ascending(ids)), ids)


def test_anatomy_holds_the_annotations(release_dir, release_brain):
    cells = decode_anatomy(release_brain.anatomy())
    rows = {row["bodyId"]: row for row in feather.read_table(release_dir / FILES[0].name).to_pylist()}
    for neuron, body in enumerate(cells.ids.tolist()):
        row, described = rows[body], cells.describe(neuron)
        assert (described["type"], described["superclass"]) == (row["type"] or "", row["superclass"])
        assert described["side"] == (row["somaSide"] or row["rootSide"])
    somas = [rows[body]["somaLocation"] or [np.nan] * 3 for body in cells.ids.tolist()]
    np.testing.assert_allclose(cells.positions, somas, atol=1, rtol=0)
    assert np.array_equal(cells.roles["right"], cells.select("DNp20", "R"))
    assert cells.encode() == release_brain.anatomy()


def test_anatomy_of_a_later_version_or_with_damage_is_refused(small_brain):
    with pytest.raises(BrainError, match="Upgrade"):
        decode_anatomy(Container(b"FLYCELLS", 2, "anatomy").pack({}, {}))
    with pytest.raises(BrainError, match="damaged"):
        decode_anatomy(small_brain.anatomy()[1:])


def test_playback_loads_neither_the_compiler_nor_arrow():
    code = (
        "import sys, flyneural; assert 'numpy' not in sys.modules; "
        "flyneural.decode_bins, flyneural.decode_anatomy, flyneural.load_brain, flyneural.read_out; "
        "assert not {'numba', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("difference", "gate", "expected"),
    [
        (50, 0, ("investigate", "gate_inactive")),
        (2, 1, ("fix", "right_threshold")),
        (-2, 1, ("test", "left_threshold")),
        (1.99, 1, ("investigate", "difference_below_threshold")),
        (-1.99, 1, ("investigate", "difference_below_threshold")),
    ],
)
def test_the_readout_rule(difference, gate, expected):
    assert choose(Fraction(difference), gate) == expected
