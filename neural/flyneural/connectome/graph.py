"""Edges, from a stream of rows to compressed sparse rows."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.connectome.ids import IdIndex
from flyneural.errors import BrainError

Rows = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]  # pre id, post id, synapses

MOST_NEURONS = 4_000_000
MOST_ROWS = 400_000_000
MOST_SYNAPSES = 32_767
# A row is packed into one number, so that a plain sort orders the edges by source and target.
SOURCE_SHIFT, TARGET_SHIFT = 40, 16
TARGET_MASK, SYNAPSE_MASK = (1 << 24) - 1, (1 << 16) - 1
SLICE = 1 << 18


class Graph(NamedTuple):
    offsets: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]

    def edges_of(self, sources: NDArray[np.integer[Any]]) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """The source and the number of each edge that leaves these places."""
        starts = self.offsets[sources].astype(np.int64)
        degrees = self.offsets[sources + 1] - starts
        edges = np.arange(degrees.sum()) + np.repeat(starts - (np.cumsum(degrees) - degrees), degrees)
        return np.repeat(sources, degrees), edges

    def leaving(self, sources: NDArray[np.integer[Any]]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """The source, target and weight of each edge that leaves these places."""
        pre, edges = self.edges_of(sources)
        return pre, self.targets[edges], self.weights[edges]


def build_graph(ids: NDArray[np.int64], batches: Iterable[Rows]) -> tuple[Graph, int]:
    """The graph over `ids`, in their order, and the number of rows with an end that is not among them."""
    index, rows, skipped = IdIndex(ids), 0, 0
    packed: list[NDArray[Any]] = [np.zeros(0, np.int64)]
    for pre_ids, post_ids, synapses in batches:
        post = index.find(post_ids)
        kept = np.flatnonzero(post >= 0)
        pre = index.find(pre_ids[kept])
        kept, pre = kept[pre >= 0], pre[pre >= 0]
        skipped += len(post) - len(kept)
        counts = synapses[kept]
        if counts.min(initial=0) < 0 or counts.max(initial=0) > MOST_SYNAPSES:
            row = kept[np.argmax((counts < 0) | (counts > MOST_SYNAPSES))]
            raise out_of_range(pre_ids[row], post_ids[row], synapses[row])
        keys = pre.astype(np.int64) << SOURCE_SHIFT | post[kept].astype(np.int64) << TARGET_SHIFT | counts
        packed.append(keys[counts > 0])
        rows += len(packed[-1])
        if rows > MOST_ROWS:
            raise BrainError(
                f"Over {MOST_ROWS:,} rows join two neurons, which is the limit. Sum repeated pairs."
            )
    keys = np.concatenate(packed)
    del packed
    keys.sort()
    return merge_pairs(ids, keys), skipped


def merge_pairs(ids: NDArray[np.int64], keys: NDArray[np.int64]) -> Graph:
    targets, weights = np.empty(len(keys), np.uint32), np.empty(len(keys), np.int16)
    degrees = np.zeros(len(ids) + 1, np.int64)
    start = edges = 0
    while start < len(keys):  # in slices that end with a whole pair, to need little memory
        end = int(np.searchsorted(keys, keys[min(start + SLICE, len(keys)) - 1] | SYNAPSE_MASK, "right"))
        part = keys[start:end]
        firsts = np.flatnonzero(np.diff(part >> TARGET_SHIFT, prepend=-1))
        synapses = np.add.reduceat(part & SYNAPSE_MASK, firsts)
        pre, post = part[firsts] >> SOURCE_SHIFT, part[firsts] >> TARGET_SHIFT & TARGET_MASK
        if synapses[heaviest := synapses.argmax()] > MOST_SYNAPSES:
            raise out_of_range(ids[pre[heaviest]], ids[post[heaviest]], synapses[heaviest])
        targets[edges : edges + len(post)], weights[edges : edges + len(post)] = post, synapses
        degrees[pre[0] + 1 : pre[-1] + 2] += np.bincount(pre - pre[0])
        start, edges = end, edges + len(post)
    return Graph(np.cumsum(degrees).astype(np.uint32), targets[:edges], weights[:edges])


def out_of_range(pre: int, post: int, synapses: int) -> BrainError:
    return BrainError(
        f"The edge from {pre} to {post} has {synapses:,} synapses, and the range is 0 to {MOST_SYNAPSES:,}. "
        "Give synapse counts as weights; signs come from transmitters or the profile."
    )
