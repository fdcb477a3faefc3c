"""Edges, from a stream of rows to compressed sparse rows, and which of them are plastic."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.draws import GOLDEN
from flyneural.errors import BrainError
from flyneural.model import LESSONS

# The pre id, the post id, and the synapses, which are negative where the table says that they inhibit.
Rows = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]

MOST_NEURONS = 4_000_000
MOST_ROWS = 400_000_000
MOST_SYNAPSES = 32_767
MOST_UNMATCHED = 0.1  # the share of unknown ids past which tables are taken to be of different releases
# A row is packed into one number, so that a plain sort orders the edges by source and target.
SOURCE_SHIFT, TARGET_SHIFT = 40, 16
TARGET_MASK, INHIBITS = (1 << 24) - 1, 1 << 15
SYNAPSE_MASK = INHIBITS - 1
SLICE = 1 << 18


class IdIndex:
    """This hashes the neurons' ids, to look up whole arrays. A binary search is ten times slower."""

    def __init__(self, ids: NDArray[np.int64]) -> None:
        bits = (8 * len(ids) + 1).bit_length()
        self.shift, self.mask = np.uint64(64 - bits), (1 << bits) - 1
        self.ids = np.append(ids, -1)
        self.table = np.full(1 << bits, -1, np.int32)
        waiting, slots = np.arange(len(ids)), self.slots(ids)
        while len(waiting):
            free = self.table[slots] < 0
            self.table[slots[free]] = waiting[free]
            lost = self.table[slots] != waiting
            waiting, slots = waiting[lost], (slots[lost] + 1) & self.mask

    def slots(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        return ((ids.view(np.uint64) * GOLDEN) >> self.shift).view(np.int64)

    def find(self, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """Return the position of each id, or -1."""
        slots = self.slots(ids)
        found = self.table[slots]
        wrong = np.flatnonzero((found >= 0) & (self.ids[found] != ids))
        while len(wrong):
            slots[wrong] = (slots[wrong] + 1) & self.mask
            found[wrong] = next_found = self.table[slots[wrong]]
            wrong = wrong[(next_found >= 0) & (self.ids[next_found] != ids[wrong])]
        return found


class Graph(NamedTuple):
    offsets: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]

    def edges_of(self, sources: NDArray[np.integer[Any]]) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """Return the source and the number of each edge that leaves these places."""
        starts = self.offsets[sources].astype(np.int64)
        degrees = self.offsets[sources + 1] - starts
        edges = np.arange(degrees.sum()) + np.repeat(starts - (np.cumsum(degrees) - degrees), degrees)
        return np.repeat(sources, degrees), edges

    def leaving(self, sources: NDArray[np.integer[Any]]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Return the source, target and weight of each edge that leaves these places."""
        pre, edges = self.edges_of(sources)
        return pre, self.targets[edges], self.weights[edges]

    def between(self, sources: NDArray[Any], targets: NDArray[Any]) -> list[NDArray[Any]]:
        """Return the source, target and weight of each edge from some places to others, by source."""
        edges = self.leaving(np.sort(sources))
        kept = np.isin(edges[1], targets)
        return [column[kept] for column in edges]

    def hops(
        self, sources: NDArray[Any], goals: NDArray[Any], signs: NDArray[Any] | None = None
    ) -> int | None:
        """Return the length of the shortest path, or None. A place whose sign is 0 passes nothing on."""
        reached = np.zeros(len(self.offsets) - 1, bool)
        reached[sources] = True
        front, hops = np.flatnonzero(reached), 0
        while len(front) and not reached[goals].any():
            earlier = reached.copy()
            for place in front if signs is None else front[signs[front] != 0]:
                reached[self.targets[self.offsets[place] : self.offsets[place + 1]]] = True
            front, hops = np.flatnonzero(reached & ~earlier), hops + 1
        return hops if len(front) else None


def build_graph(
    ids: NDArray[np.int64], batches: Iterable[Rows], min_synapses: int, complete: bool
) -> tuple[Graph, int]:
    """Return the graph over `ids`, in their order, and the count of rows with an end that is not a neuron.

    Repeated pairs are summed before weak ones are left out. If the ids are `complete`, few rows may miss.
    """
    index, rows, read, unmatched = IdIndex(ids), 0, 0, 0
    packed: list[NDArray[Any]] = [np.zeros(0, np.int64)]
    for pre_ids, post_ids, synapses in batches:
        post = index.find(post_ids)
        kept = np.flatnonzero(post >= 0)
        pre = index.find(pre_ids[kept])
        kept, pre = kept[pre >= 0], pre[pre >= 0]
        read, unmatched = read + len(post), unmatched + len(post) - len(kept)
        signed = synapses[kept]
        counts = np.abs(signed)
        if counts.max(initial=0) > MOST_SYNAPSES:
            row = counts.argmax()
            raise out_of_range(pre_ids[kept[row]], post_ids[kept[row]], counts[row])
        keys = pre.astype(np.int64) << SOURCE_SHIFT | post[kept].astype(np.int64) << TARGET_SHIFT | counts
        keys[signed < 0] |= INHIBITS
        packed.append(keys[counts > 0])
        rows += len(packed[-1])
        if rows > MOST_ROWS:
            raise BrainError(
                f"Over {MOST_ROWS:,} rows join two neurons, which is the limit. Sum repeated pairs."
            )
    keys = np.concatenate(packed)
    del packed
    keys.sort()
    graph = merge_pairs(ids, keys, min_synapses)
    if not read:
        raise BrainError("The table of edges has a header and no rows. Give a row for each connection.")
    if unmatched == read or (not len(graph.targets) and min_synapses == 1):
        raise BrainError("No edge joins two neurons of the neuron table. Check that both use the same ids.")
    if complete and unmatched > MOST_UNMATCHED * read:
        raise BrainError(
            f"{unmatched:,} of the {read:,} rows of edges name an id that is not in the neuron "
            "table. Take all the tables from one release."
        )
    if not len(graph.targets):
        raise BrainError(f"No pair of neurons has {min_synapses:,} synapses. Lower --min-synapses.")
    return graph, unmatched


def merge_pairs(ids: NDArray[np.int64], keys: NDArray[np.int64], min_synapses: int) -> Graph:
    targets, weights = np.empty(len(keys), np.uint32), np.empty(len(keys), np.int16)
    degrees = np.zeros(len(ids) + 1, np.int64)
    start = edges = 0
    while start < len(keys):  # in slices that end with a whole pair, to need little memory
        last_key = keys[min(start + SLICE, len(keys)) - 1] | INHIBITS | SYNAPSE_MASK
        end = int(np.searchsorted(keys, last_key, "right"))
        pre, post, synapses = sum_pairs(ids, keys[start:end])
        strong = np.abs(synapses) >= min_synapses
        added = slice(edges, edges + np.count_nonzero(strong))
        targets[added], weights[added] = post[strong], synapses[strong]
        counted = np.bincount(pre[strong] - pre[0])
        degrees[pre[0] + 1 : pre[0] + 1 + len(counted)] += counted
        start, edges = end, added.stop
    return Graph(np.cumsum(degrees).astype(np.uint32), targets[:edges], weights[:edges])


def sum_pairs(ids: NDArray[np.int64], keys: NDArray[np.int64]) -> Rows:
    """Turn sorted keys into a row for each pair, with places for ids."""
    firsts = np.flatnonzero(np.diff(keys >> TARGET_SHIFT, prepend=-1))
    synapses = np.add.reduceat(keys & SYNAPSE_MASK, firsts)
    first, last = keys[firsts], keys[np.append(firsts[1:], len(keys)) - 1]
    pre, post = first >> SOURCE_SHIFT, first >> TARGET_SHIFT & TARGET_MASK
    if synapses[heaviest := synapses.argmax()] > MOST_SYNAPSES:
        raise out_of_range(ids[pre[heaviest]], ids[post[heaviest]], synapses[heaviest])
    if len(torn := np.flatnonzero((first ^ last) & INHIBITS)):
        raise BrainError(
            f"The edge from {ids[pre[torn[0]]]} to {ids[post[torn[0]]]} has rows of both signs. "
            "Give each pair one sign."
        )
    return pre, post, np.where(first & INHIBITS, -synapses, synapses)


def out_of_range(pre: int, post: int, synapses: int) -> BrainError:
    return BrainError(
        f"The edge from {pre} to {post} has {synapses:,} synapses, and the range is 0 to {MOST_SYNAPSES:,}. "
        "Give synapse counts as weights."
    )


def plastic_arrays(
    graph: Graph, order: NDArray[np.integer[Any]], roles: Mapping[str, NDArray[np.uint32]]
) -> dict[str, NDArray[Any]]:
    """Return the arrays that say which edges are plastic, and who teaches them."""
    places = np.argsort(order)
    outputs = np.concatenate([roles["reward_outputs"], roles["punishment_outputs"]])
    output_at = np.full(len(order), -1)
    output_at[places[outputs]] = np.arange(len(outputs))
    pre, post, weights = graph.between(places[roles["kenyon"]], places[outputs])
    lessons = [graph.between(places[roles[one]], places[roles[f"{one}_outputs"]]) for one in LESSONS]
    teachers, taught, synapses = (np.concatenate(parts) for parts in zip(*lessons, strict=True))
    totals = np.bincount(output_at[taught], np.abs(synapses))
    return {
        "plastic_offsets": np.searchsorted(pre, np.arange(len(order) + 1)).astype(np.uint32),
        "plastic_targets": post,
        "plastic_weights": weights,
        "plastic_sources": order[pre].astype(np.uint32),
        "plastic_outputs": output_at[post].astype(np.uint32),
        "teachers": order[teachers].astype(np.uint32),
        "teacher_outputs": output_at[taught].astype(np.uint32),
        "teacher_shares": np.abs(synapses).astype(np.float64) / totals[output_at[taught]],
    }
