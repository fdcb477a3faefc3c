"""The one compiler: cells, edges and a profile in, a brain out."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import SIDES, Anatomy
from flyneural.brain import Brain, Notes
from flyneural.connectome.cells import Cells, Missing
from flyneural.connectome.graph import MOST_NEURONS, MOST_UNMATCHED, Graph, Rows, Tally, build_graph
from flyneural.connectome.naming import name_and_label
from flyneural.connectome.plasticity import plastic_arrays
from flyneural.connectome.profile import Population, Profile, Signs
from flyneural.connectome.retina import map_retina
from flyneural.container import read_only
from flyneural.errors import BrainError, warn
from flyneural.labels import Labels
from flyneural.model import INHIBITORY, LESSONS, MODULATORY

IN_ANATOMY = ("type", "superclass", "transmitter", "side")
MOST_ANNOTATION_CHARACTERS = 8_000_000  # every command loads them


@dataclass(frozen=True)
class Wiring:
    batches: Iterable[Rows]
    signed: bool = False
    """Whether the rows have signs of their own, which take the place of the transmitters'."""
    min_synapses: int = 1


def compile_brain(cells: Cells, wiring: Wiring, profile: Profile) -> tuple[Brain, Tally]:
    """Compile the cells that `neurons_of` gives. The brain has no reflexes yet."""
    # Whatever can be wrong with the cells or the profile shows before the long read of the edges.
    roles = find_roles(cells, profile)
    signs = find_signs(cells, profile.signs, wiring.signed)

    order = engine_order(cells)
    graph, tally = build_graph(cells.ids[order], wiring.batches, wiring.min_synapses)
    check_match(graph, tally, profile, wiring.min_synapses)
    apply_signs(cells, graph, order, signs, profile.signs)
    roles["eye"], pixels, channels = map_retina(cells, graph, order, profile.eye)

    anatomy = describe(cells, roles)
    name, label = name_and_label(profile, anatomy, graph, order, wiring.min_synapses)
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
    arrays = {name: read_only(array) for name, array in arrays.items()}
    return Brain(fields, arrays, notes=Notes(annotations_of(cells))), tally


def neurons_of(table: Cells, profile: Profile) -> Cells:
    cells = table.kept(profile.neurons).corrected(profile)
    check_limits(cells)
    return cells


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


def check_match(graph: Graph, tally: Tally, profile: Profile, min_synapses: int) -> None:
    if tally.unmatched == tally.rows or (not len(graph.targets) and min_synapses == 1):
        raise BrainError("No edge joins two neurons of the neuron table. Check that both use the same ids.")
    if profile.neurons.complete and tally.unmatched > MOST_UNMATCHED * tally.rows:
        raise BrainError(
            f"{tally.unmatched:,} of the {tally.rows:,} rows of edges name an id that is not in the neuron "
            "table. Take all the tables from one release."
        )
    if not len(graph.targets):
        raise BrainError(f"No pair of neurons has {min_synapses:,} synapses. Lower --min-synapses.")


def annotations_of(cells: Cells) -> dict[str, Labels]:
    kept = {}
    for column, labels in cells.labels.items():
        if sum(map(len, labels.names)) > MOST_ANNOTATION_CHARACTERS:
            warn(f"The column {column} was not kept, as its distinct values take over 8 MB.")
        elif column not in IN_ANATOMY:
            kept[column] = labels
    return kept


def check_limits(cells: Cells) -> None:
    for noun, count, limit in (
        ("neurons", len(cells.ids), MOST_NEURONS),
        ("types", len(cells.text("type").names) - 1, 65_535),
        ("superclasses", len(cells.text("superclass").names) - 1, 255),
        ("transmitters", len(cells.text("transmitter").names) - 1, 255),
    ):
        if count > limit:
            raise BrainError(f"The neuron table has {count:,} {noun}, and the limit is {limit:,}.")


def engine_order(cells: Cells) -> NDArray[np.intp]:
    """Order left before right, as most edges stay on their side, and so with their thread; then by type, as
    cells of one type tend to be awake together."""
    side = np.array([1, 0, 2, 1])[side_codes(cells)]
    return np.asarray(np.lexsort((cells.text("type").codes, cells.text("superclass").codes, side)))


def side_codes(cells: Cells) -> NDArray[np.uint8]:
    """Return the side of the soma, or else of the root."""
    soma, root = (codes_among(cells.text(column), SIDES) for column in ("side", "root_side"))
    return np.where(soma > 0, soma, root)


def codes_among(labels: Labels, names: tuple[str, ...]) -> NDArray[np.uint8]:
    return np.array([names.index(name) for name in labels.names], np.uint8).take(labels.codes)


def find_roles(cells: Cells, profile: Profile) -> dict[str, NDArray[np.intp]]:
    def find(population: Population | None, role: str) -> NDArray[np.intp]:
        return cells.population(population, role)

    eye, readout, memory = profile.eye, profile.readout, profile.memory
    compared = find(readout.cells if readout else None, "readout.cells")
    roles = {
        "gate": find(readout.gate if readout else None, "readout.gate"),
        "tonic": cells.population(eye.tonic if eye else None, "eye.tonic", required=False),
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
            cells.population(eye.receptors[0].cells, "eye.receptors")
    for group in LESSONS:
        compartment = getattr(memory, group, None)
        roles[group] = find(compartment and compartment.teachers, f"memory.{group}.teachers")
        roles[f"{group}_outputs"] = find(compartment and compartment.outputs, f"memory.{group}.outputs")
    if len(np.intersect1d(roles["reward_outputs"], roles["punishment_outputs"])):
        raise BrainError("In the profile, reward and punishment share an output cell. Give each its own.")
    return roles


def find_signs(cells: Cells, rule: Signs, signed: bool) -> NDArray[np.int8]:
    signs = np.ones(len(cells.ids), np.int8)
    transmitters = cells.text("transmitter")
    for sign, population, role, usual in (
        (-1, rule.inhibitory, "signs.inhibitory", INHIBITORY),
        (0, rule.modulatory, "signs.modulatory", MODULATORY),
    ):
        if population:
            signs[cells.population(population, role)] = sign
        elif population is None and not signed:
            signs[np.isin(transmitters.names, usual)[transmitters.codes]] = sign
    if (signs >= 0).all() and not signed and rule.inhibitory is None:
        warn("No neuron is inhibitory. Add a transmitter column, or signs.inhibitory to the profile.")
    return signs


def apply_signs(
    cells: Cells,
    graph: Graph,
    order: NDArray[np.intp],
    signs: NDArray[np.int8],
    rule: Signs,
) -> None:
    inhibitory = np.repeat(signs[order] < 0, np.diff(graph.offsets))
    np.negative(graph.weights, out=graph.weights, where=inhibitory & (graph.weights > 0))
    places = np.argsort(order)
    for exception in rule.excitatory_edges:
        pre, post = (
            places[cells.population(end, "signs.excitatory_edges", required=False)]
            for end in (exception.pre, exception.post)
        )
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
