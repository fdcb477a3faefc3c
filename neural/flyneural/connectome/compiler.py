"""The one compiler: cells, edges and a profile in, a brain out."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import SIDES, Anatomy
from flyneural.brain import Brain
from flyneural.connectome.cells import Cells, Labels
from flyneural.connectome.graph import MOST_NEURONS, Graph, Rows, build_graph
from flyneural.connectome.plasticity import plastic_arrays
from flyneural.connectome.profile import Population, Profile, Signs
from flyneural.connectome.progress import Progress
from flyneural.connectome.retina import map_retina
from flyneural.errors import BrainError

INHIBITORY = ("gaba", "glutamate", "histamine")
MODULATORY = ("dopamine", "octopamine", "serotonin")


def compile_brain(
    table: Cells, batches: Iterable[Rows], profile: Profile, progress: Progress
) -> tuple[Brain, int]:
    """Also gives the number of rows that were left out, as one of their ends is no neuron."""
    cells = table.kept(profile.neurons)
    # Whatever can be wrong with the cells or the profile shows before the long read of the edges.
    check_limits(cells)
    roles = find_roles(cells, profile, progress)
    signs = find_signs(cells, profile.signs, progress)
    cells.population(profile.eye.receptors[0].cells, "eye.receptors", Quiet())

    order = engine_order(cells)
    graph, skipped = build_graph(cells.ids[order], batches)
    synapses = int(graph.weights.sum(dtype=np.int64))
    if not synapses:
        raise BrainError("No edge joins two neurons of the neuron table. Check that both use the same ids.")
    apply_signs(cells, graph, order, signs, profile.signs, progress)
    roles["eye"], pixels, channels = map_retina(cells, graph, order, profile.eye, progress)

    anatomy = describe(cells, roles)
    label = profile.label or f"{profile.name} (imported)"
    fields = {
        "name": profile.name,
        "label": f"{label}, synthetic" if profile.synthetic and "synthetic" not in label else label,
        "synthetic": profile.synthetic,
        "neurons": len(order),
        "edges": len(graph.targets),
        "synapses": synapses,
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
    return Brain(fields, arrays), skipped


class Quiet(Progress):
    def warn(self, message: str) -> None:
        pass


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
    """Left before right, as most edges stay on their side, and so with their thread; then by type, as
    cells of one type tend to be awake together."""
    side = np.array([1, 0, 2, 1])[side_codes(cells)]
    return np.asarray(np.lexsort((cells.text("type").codes, cells.text("superclass").codes, side)))


def side_codes(cells: Cells) -> NDArray[np.uint8]:
    """The side of the soma, or else of the root."""
    soma, root = (codes_among(cells.text(column), SIDES) for column in ("side", "root_side"))
    return np.where(soma > 0, soma, root)


def codes_among(labels: Labels, names: tuple[str, ...]) -> NDArray[np.uint8]:
    return np.array([names.index(name) for name in labels.names], np.uint8)[labels.codes]


def find_roles(cells: Cells, profile: Profile, progress: Progress) -> dict[str, NDArray[np.intp]]:
    def find(population: Population | None, role: str) -> NDArray[np.intp]:
        return cells.population(population, role, progress)

    memory = profile.memory
    readout = find(profile.readout.cells, "readout.cells")
    roles = {
        "gate": find(profile.readout.gate, "readout.gate"),
        "tonic": cells.population(profile.eye.tonic, "eye.tonic", progress, required=False),
        "kenyon": find(memory.kenyon if memory else None, "memory.kenyon"),
    }
    for role, side in (("left", "L"), ("right", "R")):
        roles[role] = readout[cells.text("side").matches(side)[readout]]
        if not len(roles[role]):
            raise BrainError(
                f"The profile's readout.cells has no cell on the {role}, and the readout compares the two "
                "sides. Check the neuron table's side column (L and R, or left and right)."
            )
    for group in ("reward", "punishment"):
        compartment = getattr(memory, group, None)
        roles[group] = find(compartment and compartment.teachers, f"memory.{group}.teachers")
        roles[f"{group}_outputs"] = find(compartment and compartment.outputs, f"memory.{group}.outputs")
    if len(np.intersect1d(roles["reward_outputs"], roles["punishment_outputs"])):
        raise BrainError("In the profile, reward and punishment share an output cell. Give each its own.")
    return roles


def find_signs(cells: Cells, rule: Signs, progress: Progress) -> NDArray[np.int8]:
    signs = np.ones(len(cells.ids), np.int8)
    transmitters = cells.text("transmitter")
    for sign, population, role, usual in (
        (-1, rule.inhibitory, "signs.inhibitory", INHIBITORY),
        (0, rule.modulatory, "signs.modulatory", MODULATORY),
    ):
        if population:
            signs[cells.population(population, role, progress)] = sign
        else:
            signs[np.isin(transmitters.names, usual)[transmitters.codes]] = sign
    if (signs >= 0).all():
        progress.warn(
            "No neuron is inhibitory. Add a transmitter column, or signs.inhibitory to the profile."
        )
    return signs


def apply_signs(
    cells: Cells,
    graph: Graph,
    order: NDArray[np.intp],
    signs: NDArray[np.int8],
    rule: Signs,
    progress: Progress,
) -> None:
    inhibitory = np.repeat(signs[order] < 0, np.diff(graph.offsets))
    np.negative(graph.weights, out=graph.weights, where=inhibitory)
    places = np.argsort(order)
    for exception in rule.excitatory_edges:
        pre, post = (
            places[cells.population(end, "signs.excitatory_edges", progress, required=False)]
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
