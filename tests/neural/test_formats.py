"""Bins, anatomy and the readout rule: what playback uses."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from pyarrow import feather

from flyneural import Bin, BrainError, decode_anatomy, decode_bins
from flyneural.connectome.malecns import FILES
from flyneural.container import Container, decode_ascending, encode_ascending
from flyneural.readout import choose


def test_the_bytes_of_a_bin_are_fixed():
    data = bytes([1, 5, 0, 0, 0, 3, 0, 1, 0xA8, 0x02])
    assert Bin.from_counts([3, 4, 300], [2, 1, 1]).encode() == data
    first, empty = decode_bins(data + bytes([1, 0, 0, 0, 0]))
    assert (first.neurons.tolist(), first.counts.tolist(), first.total_spikes) == ([3, 4, 300], [2, 1, 1], 4)
    assert (empty.neurons.tolist(), empty.counts.tolist()) == ([], [])


def test_a_file_that_is_being_written_gives_its_whole_bins():
    spike_bin = Bin.from_counts([5, 100_000], [1, 3])
    data = spike_bin.encode() * 2
    for length in range(len(data) // 2 + 1, len(data)):
        assert decode_bins(data[:length], partial=True) == [spike_bin]
        with pytest.raises(BrainError, match="cut off"):
            decode_bins(data[:length])
    with pytest.raises(BrainError, match="version 2"):
        decode_bins(b"\2" + data[1:])


def test_the_worst_spread_of_400_000_spikes_fits_in_600_kb():
    neurons = np.r_[np.arange(0, 160_000, 128), np.arange(160_000, 166_700)]  # as many long gaps as fit
    counts = np.ones(len(neurons), int)
    counts[: 8000 - len(neurons)] += 1
    assert 50 * len(Bin.from_counts(neurons, counts).encode()) < 600_000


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
