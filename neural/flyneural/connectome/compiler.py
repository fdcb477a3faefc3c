"""The one compiler, which makes a brain of cells, edges and a profile, and names it by what it holds."""

import hashlib
import json
import warnings
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import SIDES, Anatomy
from flyneural.brain import Brain, Notes, usual_signs
from flyneural.connectome.cells import Cells, Missing
from flyneural.connectome.graph import Graph, Rows, build_graph, plastic_arrays
from flyneural.connectome.profile import Profile, Signs
from flyneural.connectome.retina import map_retina
from flyneural.container import read_only
from flyneural.errors import BrainError, warn
from flyneural.labels import Labels
from flyneural.model import LESSONS, SHIU_EXCITATORY

IN_ANATOMY = ("type", "superclass", "transmitter", "side")
MOST_ANNOTATION_CHARACTERS = 8_000_000  # every command loads them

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


def compile_brain(
    cells: Cells, edges: Iterable[Rows], profile: Profile, min_synapses: int = 1, signed: bool = False
) -> tuple[Brain, int]:
    """Return a brain without reflexes, and how many rows of edges have an end that is not a neuron.

    If the edges are `signed`, their signs take the place of the transmitters'.
    """
    # Whatever can be wrong with the cells or the profile shows before the long read of the edges.
    roles = find_roles(cells, profile)
    signs, declared = find_signs(cells, profile.signs, signed)

    order = engine_order(cells)
    graph, unmatched = build_graph(cells.ids[order], edges, min_synapses, profile.neurons.complete)
    apply_signs(cells, graph, order, signs, profile.signs)
    roles["eye"], pixels, channels = map_retina(cells, graph, order, profile.eye)

    anatomy = describe(cells, roles)
    name, label = name_and_label(profile, anatomy, graph, order, min_synapses)
    fields = {
        "name": name,
        "label": label,
        "synthetic": profile.synthetic,
        "neurons": len(order),
        "edges": len(graph.targets),
        "synapses": int(np.abs(graph.weights).sum(dtype=np.int64)),
        "positioned": int(anatomy.placed.sum()),
    }
    arrays = {
        **graph._asdict(),
        **plastic_arrays(graph, order, anatomy.roles),
        "anatomy": np.frombuffer(anatomy.encode(), np.uint8),
        "order": order.astype(np.uint32),
        "signs": signs[order],
        "eye_pixels": pixels,
        "eye_channels": channels,
    }
    # Stored only where a model would decide otherwise, so that other tables give the hash they always gave.
    disputed = declared & np.isin(anatomy.transmitters, SHIU_EXCITATORY)[anatomy.transmitter_codes]
    if disputed.any():
        arrays["declared"] = np.flatnonzero(disputed[order]).astype(np.uint32)
    arrays = {name: read_only(array) for name, array in arrays.items()}
    return Brain(fields, arrays, notes=Notes(annotations_of(cells))), unmatched


def fitting_parts(cells: Cells, profile: Profile) -> Profile:
    """A profile that the user did not ask for loses the parts whose cells are missing."""
    bare = profile.model_copy(update={"eye": None, "readout": None, "memory": None})
    if not cells.text("type").codes.any():
        warn(
            "The tables have no cell types, so the brain has no reflexes, eye or memory. For those, add "
            "FlyWire Codex's consolidated_cell_types and classification to the folder."
        )
        return bare.model_copy(update={"reflexes": {}})
    fitting, lost = bare, []
    for purpose, parts in (("eye or readout", ("eye", "readout")), ("memory", ("memory",))):
        update = {part: getattr(profile, part) for part in parts}
        try:
            with warnings.catch_warnings(action="ignore"):  # compiling gives them, of the parts that stay
                find_roles(cells, bare.model_copy(update=update))
        except Missing:
            lost.append(purpose)
        else:
            fitting = fitting.model_copy(update=update)
    if lost:
        warn(f"The tables lack FlyWire's cell types, so the brain has no {' and no '.join(lost)}.")
    return fitting


def annotations_of(cells: Cells) -> dict[str, Labels]:
    kept = {}
    for column, labels in cells.labels.items():
        if sum(map(len, labels.names)) > MOST_ANNOTATION_CHARACTERS:
            warn(f"The column {column} was not kept, as its distinct values take over 8 MB.")
        elif column not in IN_ANATOMY:
            kept[column] = labels
    return kept


def engine_order(cells: Cells) -> NDArray[np.intp]:
    """Order the cells by side, and then by type.

    Most edges stay on their side, and so with their thread. Cells of one type tend to be awake together.
    """
    side = np.array([1, 0, 2, 1])[side_codes(cells)]
    return np.asarray(np.lexsort((cells.text("type").codes, cells.text("superclass").codes, side)))


def side_codes(cells: Cells) -> NDArray[np.uint8]:
    """Return the side of the soma, or else of the root."""
    soma, root = (
        np.array([SIDES.index(name) for name in labels.names], np.uint8)[labels.codes]
        for labels in map(cells.text, ("side", "root_side"))
    )
    return np.where(soma > 0, soma, root)


def find_roles(cells: Cells, profile: Profile) -> dict[str, NDArray[np.intp]]:
    find, eye, readout, memory = cells.population, profile.eye, profile.readout, profile.memory
    compared = find(readout.cells if readout else None, "readout.cells")
    roles = {
        "gate": find(readout.gate if readout else None, "readout.gate"),
        "tonic": find(eye.tonic if eye else None, "eye.tonic", required=False),
        "kenyon": find(memory.kenyon if memory else None, "memory.kenyon"),
    }
    for role, side in (("left", "L"), ("right", "R")):
        roles[role] = compared[cells.text("side").matches(side)[compared]]
        if readout and not len(roles[role]):
            raise Missing(
                f"The profile's readout.cells has no cell on the {role}, and the readout compares the two "
                "sides. Check the neuron table's side column (L and R, or left and right)."
            )
    if eye:
        with warnings.catch_warnings(action="ignore"):  # mapping the retina gives them
            find(eye.receptors[0].cells, "eye.receptors")
    for group in LESSONS:
        compartment = getattr(memory, group, None)
        roles[group] = find(compartment and compartment.teachers, f"memory.{group}.teachers")
        roles[f"{group}_outputs"] = find(compartment and compartment.outputs, f"memory.{group}.outputs")
    if len(np.intersect1d(roles["reward_outputs"], roles["punishment_outputs"])):
        raise BrainError("In the profile, reward and punishment share an output cell. Give each its own.")
    return roles


def find_signs(cells: Cells, rule: Signs, signed: bool) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """Return each cell's sign, and whether the profile gave it. A list replaces the transmitters' rule."""
    usual = np.ones(len(cells.ids), np.int8) if signed else usual_signs(cells.text("transmitter"))
    signs, declared = np.ones_like(usual), np.zeros(len(usual), bool)
    lists = ((-1, rule.inhibitory, "signs.inhibitory"), (0, rule.modulatory, "signs.modulatory"))
    for sign, population, role in lists:
        if population is None:
            signs[(usual == sign) & ~declared] = sign
        elif population:
            listed = cells.population(population, role)
            if declared[listed].any():
                raise BrainError("In the profile, a cell is both inhibitory and modulatory. Make it one.")
            signs[listed], declared[listed] = sign, True
    for sign, population, role in lists:
        if population and (left := np.flatnonzero((usual == sign) & (signs == 1))).size:
            names = list(cells.text("transmitter").take(left).names[1:])
            warn(
                f"The profile's {role} leaves out {len(left):,} cells with {' or '.join(names)}, which now "
                f"excite. If they should not, add {{ transmitter = {json.dumps(names)} }} to its list."
            )
    if (signs >= 0).all() and not signed and rule.inhibitory is None:
        warn("No neuron is inhibitory. Add a transmitter column, or signs.inhibitory to the profile.")
    return signs, declared


def apply_signs(
    cells: Cells, graph: Graph, order: NDArray[np.intp], signs: NDArray[np.int8], rule: Signs
) -> None:
    inhibitory = np.repeat(signs[order] < 0, np.diff(graph.offsets))
    np.negative(graph.weights, out=graph.weights, where=inhibitory & (graph.weights > 0))
    places = np.argsort(order)
    for exception in rule.excitatory_edges:
        pre, post = (
            places[cells.population(end, "signs.excitatory_edges", required=False)]
            for end in (exception.pre, exception.post)
        )
        if mute := np.count_nonzero(signs[order[pre]] == 0):
            warn(f"In the profile's signs.excitatory_edges, {mute:,} cells are modulatory, and stay so.")
        edges = graph.edges_of(pre)[1]
        edges = edges[np.isin(graph.targets[edges], post)]
        graph.weights[edges] = np.abs(graph.weights[edges])


def describe(cells: Cells, roles: dict[str, NDArray[np.intp]]) -> Anatomy:
    types, superclasses, transmitters = map(cells.text, ("type", "superclass", "transmitter"))
    return Anatomy(
        ids=cells.ids,
        types=types.names,
        type_codes=types.codes.astype(np.uint16),
        superclasses=superclasses.names,
        superclass_codes=superclasses.codes.astype(np.uint8),
        transmitters=transmitters.names,
        transmitter_codes=transmitters.codes.astype(np.uint8),
        side_codes=side_codes(cells),
        positions=np.where(np.isfinite(cells.positions).all(axis=1, keepdims=True), cells.positions, np.nan),
        roles={role: neurons.astype(np.uint32) for role, neurons in roles.items()},
    )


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
