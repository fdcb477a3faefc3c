"""Names a brain by what it holds. File names prove nothing: Codex uses the same ones for every dataset."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import SIDES
from flyneural.connectome.graph import Graph, Rows
from flyneural.connectome.profile import Profile
from flyneural.draws import GOLDEN, scramble
from flyneural.errors import warn

UNVERIFIED = "-unverified"
SPREADSHEET_ROWS = 1 << 20
STRAY_CROSSINGS = 1e-4  # a few cells are always labelled with the wrong side


class KnownEdges(NamedTuple):
    connections: int
    synapses: int
    inhibiting: int = 0  # the synapses that the table of edges itself gives a minus sign
    checksum: int | None = None  # None where we have only the published totals
    suits_weight: bool = False  # whether Shiu et al. fitted their weight to these counts


class Release(NamedTuple):
    """Its `ids` and `signs` are digests, over the neurons in the order of their ids."""

    name: str
    label: str
    ids: str
    signs: tuple[str, ...]
    tables: tuple[KnownEdges, ...]
    needs_profile: bool = False  # its signs are assumed, so only a profile that says so names it


RELEASES = [
    Release(
        "flywire-783-shiu",
        "FlyWire v783 as listed by Shiu et al.",
        "70200482b9fe6656",
        ("4211a97893ec1ec3",),
        (KnownEdges(15_091_983, 54_492_922, 21_998_205, suits_weight=True),),
    ),
    Release(
        "flywire-783",
        "FlyWire v783",
        "84bc9ec32c4f797e",
        ("2ab5270911346b5b", "2a569bdf51ad818c"),  # with the photoreceptors corrected, and without
        (
            KnownEdges(15_091_983, 54_492_922, suits_weight=True),  # Buhmann et al.'s synapses
            KnownEdges(2_700_513, 34_153_566, suits_weight=True),
            KnownEdges(19_773_733, 76_944_499),  # Princeton's
            KnownEdges(3_732_460, 50_666_648),
            KnownEdges(2_309_630, 28_363_450, checksum=0x9759AA9DD732602F),  # the part in results.md
        ),
    ),
    Release(
        "larva",
        "the larval brain",
        "ab701079e9e9e6b1",
        ("d8450fcbdb86698f",),
        (KnownEdges(110_677, 352_611, checksum=0x4EFE79B23E400B02),),
        needs_profile=True,
    ),
]


def digest_of(values: NDArray[Any]) -> str:
    return hashlib.sha256(values.astype("<i8").tobytes()).hexdigest()[:16]


@dataclass
class Tally:
    """This sums up the rows of edges. Neither their order nor the splitting of a pair changes its sums."""

    release: Release | None
    """This is the release that has exactly these neurons."""
    rows: int = 0
    synapses: int = 0
    inhibiting: int = 0
    checksum: int = 0

    @classmethod
    def of(cls, ids: NDArray[np.int64]) -> "Tally":
        digest = digest_of(ids)
        return cls(next((release for release in RELEASES if release.ids == digest), None))

    def counting(self, batches: Iterable[Rows]) -> Iterator[Rows]:
        for pre, post, synapses in batches:
            self.rows += len(pre)
            if self.release:
                self.synapses += int(np.abs(synapses).sum())
                self.inhibiting -= int(synapses[synapses < 0].sum())
                pairs = scramble(pre.view(np.uint64) * GOLDEN + post.view(np.uint64))
                self.checksum = (self.checksum + int(pairs @ synapses.view(np.uint64))) % 2**64
            yield pre, post, synapses

    def known_edges(self, connections: int | None) -> KnownEdges | None:
        """Return the release's table that these rows are. A thinned graph has no count of `connections`."""
        for known in self.release.tables if self.release else ():
            if (
                (known.synapses, known.inhibiting) == (self.synapses, self.inhibiting)
                and known.checksum in (None, self.checksum)
                and connections in (None, known.connections)
            ):
                return known
        return None


class Naming(NamedTuple):
    name: str
    label: str
    suits_weight: bool


def name_of(
    profile: Profile,
    ids: NDArray[np.int64],
    signs: NDArray[np.int8],
    sides: NDArray[np.uint8],
    graph: Graph,
    tally: Tally,
    min_synapses: int,
) -> Naming:
    """Give a release's name only to its neurons, connections and signs. `sides` runs over the places."""
    release, known = tally.release, tally.known_edges(len(graph.targets) if min_synapses <= 1 else None)
    same_signs = release and digest_of(signs) in release.signs and not profile.signs.excitatory_edges
    other = " and ".join(what for what, same in (("connections", known), ("signs", same_signs)) if not same)
    if profile.name:
        name, label = thinned(profile.name, profile.label or f"{profile.name} (imported)", min_synapses)
        claimed = next((one for one in RELEASES if name.casefold().startswith(one.name)), None)
        if claimed and (other := other if claimed is release else "neurons"):
            warn(f"The {other} are not those known of {claimed.label}, so the name ends in {UNVERIFIED}.")
            name, label = name + UNVERIFIED, f"{label}, unverified: it has other {other}"
    else:
        name, label, caveat = f"imported-{digest_of(ids)[:8]}", "imported connectome of no known release", ""
        if release and not release.needs_profile:
            name, label = release.name, release.label
            if other:
                warn(
                    f"The neurons are those of {label}, but not the {other}, so the brain is named otherwise."
                )
                caveat = f" with the neurons of {label} but other {other}"
                name = f"imported-{digest_of(np.append(signs, np.int64(tally.checksum >> 1)))[:8]}"
                label = f"imported connectome{caveat}"
        name, label = _with_extent(name, label, graph, sides)
        label = profile.label + caveat if profile.label else label
    if tally.rows in (SPREADSHEET_ROWS - 1, SPREADSHEET_ROWS):
        warn(
            f"The table of edges has {tally.rows:,} rows, where a spreadsheet cuts one off. Use the original."
        )
        label += ", perhaps cut off by a spreadsheet"
    if profile.synthetic and "synthetic" not in label:
        label += ", synthetic"
    return Naming(name, label, bool(known and known.suits_weight))


def thinned(name: str, label: str, min_synapses: int) -> tuple[str, str]:
    """Return the name and label without weak edges, as that makes another brain."""
    if min_synapses <= 1:
        return name, label
    return f"{name}-min{min_synapses}", f"{label}, connections of {min_synapses} or more synapses"


def _with_extent(name: str, label: str, graph: Graph, sides: NDArray[np.uint8]) -> tuple[str, str]:
    edges = f"{len(graph.targets):,} connections"
    if (weakest := int(np.abs(graph.weights).min())) > 1:
        name, edges = f"{name}-min{weakest}", f"{edges} of {weakest} or more synapses"
    if _keeps_to_hemispheres(graph, sides):
        name, edges = f"{name}-ipsi", f"{edges}, within each hemisphere only"
    return name, f"{label} ({edges})"


def _keeps_to_hemispheres(graph: Graph, sides: NDArray[np.uint8]) -> bool:
    pre, post = np.repeat(sides, np.diff(graph.offsets)), sides[graph.targets]
    left, right = SIDES.index("L"), SIDES.index("R")

    def joining(source: int, target: int) -> int:
        return int(np.count_nonzero((pre == source) & (post == target)))

    within = min(joining(left, left), joining(right, right))
    return joining(left, right) + joining(right, left) < STRAY_CROSSINGS * within
