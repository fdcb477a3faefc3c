"""The one compiler, which makes a brain of cells, edges and a profile."""

import json
import warnings
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import SIDES, Anatomy
from flyneural.brain import Brain, Notes
from flyneural.connectome.cells import Cells, Missing
from flyneural.connectome.graph import Graph, Rows, build_graph, plastic_arrays
from flyneural.connectome.naming import Tally, name_of
from flyneural.connectome.profile import Profile, Signs
from flyneural.connectome.retina import map_retina
from flyneural.container import read_only
from flyneural.errors import BrainError, warn
from flyneural.labels import NO_TRANSMITTER, TRANSMITTERS, Labels
from flyneural.model import FLYORCH, LESSONS, SHIU
from flyneural.signs import usual_signs

IN_ANATOMY = ("type", "superclass", "transmitter", "side")
MOST_ANNOTATION_CHARACTERS = 8_000_000  # every command loads them


class Compiled(NamedTuple):
    brain: Brain
    unmatched: int  # the rows of edges with an end that is not a neuron
    suits_weight: bool  # whether these are the counts that Shiu et al. fitted their weight to


def compile_brain(
    cells: Cells, edges: Iterable[Rows], profile: Profile, min_synapses: int = 1, signed: bool = False
) -> Compiled:
    """Compile a brain without reflexes. If the edges are `signed`, the transmitters give no signs."""
    # Whatever can be wrong with the cells or the profile shows before the long read of the edges.
    roles = find_roles(cells, profile)
    signs, declared = find_signs(cells, profile.signs, signed)

    order, tally = engine_order(cells), Tally.of(cells.ids)
    graph, unmatched = build_graph(
        cells.ids[order], tally.counting(edges), min_synapses, profile.neurons.complete
    )
    apply_signs(cells, graph, order, signs, profile.signs)
    roles["eye"], pixels, channels = map_retina(cells, graph, order, profile.eye)

    anatomy = describe(cells, roles)
    differs = [SHIU.sign_of(name) != FLYORCH.sign_of(name) for name in anatomy.transmitters]
    disputed = np.array(differs)[anatomy.transmitter_codes] & (signs <= 0)
    in_both_models = signs + np.int8(3) * (disputed & ~declared)
    name, label, suits_weight = name_of(
        profile, cells.ids, in_both_models, anatomy.side_codes[order], graph, tally, min_synapses
    )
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
    if len(held := np.flatnonzero((disputed & declared)[order])):
        arrays["declared"] = held.astype(np.uint32)
    arrays = {name: read_only(array) for name, array in arrays.items()}
    return Compiled(Brain(fields, arrays, notes=Notes(annotations_of(cells))), unmatched, suits_weight)


def fitting_parts(cells: Cells, profile: Profile) -> Profile:
    """A profile that the user did not ask for loses the parts whose cells are missing."""
    bare = profile.model_copy(update={"eye": None, "readout": None, "memory": None, "reflexes": {}})
    if not cells.text("type").codes.any():
        warn(
            "The tables have no cell types, so the brain has no reflexes, eye or memory. For those, add "
            "FlyWire Codex's consolidated_cell_types and classification to the folder."
        )
        return bare
    fitting, lost = bare, []
    for parts in (("reflexes",), ("eye", "readout"), ("memory",)):
        update = {part: getattr(profile, part) for part in parts}
        try:
            with warnings.catch_warnings(action="ignore"):  # compiling gives them, of the parts that stay
                find_roles(cells, tried := bare.model_copy(update=update))
                for pathway in tried.reflexes.values():
                    cells.population(pathway.sense, "sense")
                    cells.population(pathway.output, "output")
        except Missing:
            lost.append(" or ".join(parts))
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
    if not signed and rule.inhibitory is None:
        refuse_strange(cells.text("transmitter").take(np.flatnonzero(~declared)))
        if ((signs >= 0) | cells.text("transmitter").matches("histamine")).all():
            but = " without histamine" * bool((signs < 0).any())
            warn(
                f"No neuron{but} is inhibitory. Add a transmitter column, or signs.inhibitory to the profile."
            )
    return signs, declared


def refuse_strange(transmitters: Labels) -> None:
    counts = Counter(transmitters.names[code] for code in transmitters.codes.tolist())
    if strange := [one for one in counts.most_common() if one[0] not in (*TRANSMITTERS, *NO_TRANSMITTER)]:
        listed = ", ".join(f"{name[:40]!r} ({count:,})" for name, count in strange[:20])
        raise BrainError(
            f"Some cells have a transmitter that flyorch does not know: {listed}"
            f"{f' and {len(strange) - 20} more' if strange[20:] else ''}. Write one of "
            f"{', '.join(TRANSMITTERS)} or unknown. Or say which in a profile, as in "
            f"transmitters.gaba = {{ transmitter = {json.dumps(strange[0][0][:40])} }}."
        )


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
