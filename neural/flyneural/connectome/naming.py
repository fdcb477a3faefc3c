"""Names a brain by what was really imported."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import SIDES, Anatomy
from flyneural.connectome.graph import Graph
from flyneural.connectome.profile import Profile

# By the SHA-256 of a release's ids, ascending, as little-endian 64-bit numbers. File names prove nothing:
# Codex uses the same ones for every dataset.
RELEASES = {
    "84bc9ec32c4f797e3f6e6557b30b5fc7f447b5852aeb9553f7dd18ed6bd3321d": ("flywire-783", "FlyWire v783"),
    "70200482b9fe6656f215a97b71332dd6725b80e2cb32e0052a4d47916ca1579b": (
        "flywire-783-shiu",
        "FlyWire v783 as listed by Shiu et al.",
    ),
}
STRAY_CROSSINGS = 1e-4  # a few cells are always labelled with the wrong side


def name_and_label(
    profile: Profile, cells: Anatomy, graph: Graph, order: NDArray[np.intp], min_synapses: int
) -> tuple[str, str]:
    if profile.name:
        name, label = thinned(profile.name, profile.label or f"{profile.name} (imported)", min_synapses)
    else:
        name, label = _as_found(cells, graph, order)
        label = profile.label or label
    return name, f"{label}, synthetic" if profile.synthetic and "synthetic" not in label else label


def thinned(name: str, label: str, min_synapses: int) -> tuple[str, str]:
    """Return the name and label without weak edges, as that makes another brain."""
    if min_synapses <= 1:
        return name, label
    return f"{name}-min{min_synapses}", f"{label}, connections of {min_synapses} or more synapses"


def _as_found(cells: Anatomy, graph: Graph, order: NDArray[np.intp]) -> tuple[str, str]:
    digest = hashlib.sha256(cells.ids.astype("<i8").tobytes()).hexdigest()
    name, label = RELEASES.get(digest, (f"imported-{digest[:8]}", "imported connectome of no known release"))
    edges = f"{len(graph.targets):,} connections"
    if (weakest := int(np.abs(graph.weights).min())) > 1:
        name, edges = f"{name}-min{weakest}", f"{edges} of {weakest} or more synapses"
    if _keeps_to_hemispheres(graph, cells.side_codes[order]):
        name, edges = f"{name}-ipsi", f"{edges}, within each hemisphere only"
    return name, f"{label} ({edges})"


def _keeps_to_hemispheres(graph: Graph, sides: NDArray[np.uint8]) -> bool:
    pre, post = np.repeat(sides, np.diff(graph.offsets)), sides[graph.targets]
    left, right = SIDES.index("L"), SIDES.index("R")

    def joining(source: int, target: int) -> int:
        return int(np.count_nonzero((pre == source) & (post == target)))

    within = min(joining(left, left), joining(right, right))
    return joining(left, right) + joining(right, left) < STRAY_CROSSINGS * within
