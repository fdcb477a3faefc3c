"""The circuits that the lab knows, and their cells in a given brain. Cells are found by type, never by id."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from flyneural import Anatomy, BrainError
from flyorch.lab.circuit.views import CellGroup, CellRole, CircuitId, Hypothesis, MetricId, TrialDesign
from flyorch.text import one_line

MOTOR: tuple[CellRole, ...] = ("leg", "wing", "mouth")
USUAL = TrialDesign(
    side="both", rate_hz=50, onset_ms=50, duration_ms=100, window_ms=250, replicates=12, seed=1
)


@dataclass(frozen=True)
class Circuit:
    id: CircuitId
    title: str
    words: str
    """How the words of a question about it begin."""
    weak_words: str
    metrics: tuple[MetricId, ...]
    types: Mapping[str, CellRole] = field(default_factory=dict)
    driver: CellRole = "command"
    answers: tuple[CellRole, ...] = MOTOR
    """The cells whose spikes are the response."""
    design: TrialDesign = USUAL
    caution: str = ""


ESCAPE = Circuit(
    "giant_fiber_escape",
    "Giant Fiber escape",
    "escap giant gf jump takeoff loom startl flee predator threat swat",
    "leg wing rapid fast flight fiber fibre take",
    (
        "response_probability",
        "latency",
        "leg_recruitment",
        "wing_recruitment",
        "firing_order",
        "left_right_bias",
    ),
    {
        "LPLC2": "sensory",
        "LC4": "sensory",
        "DNp01": "command",
        "TTMn": "leg",
        "PSI": "relay",
        "DLMn*": "wing",
    },
    caution="The real path is partly electrical and the model has no gap junctions: "
    "firing order means something, absolute latency does not.",
)
RETREAT = Circuit(
    "mdn_backward_walking",
    "MDN backward walking",
    "backward moonwalk retreat revers backing",
    "leg walk turn back step locomot",
    (
        "backward_drive",
        "response_probability",
        "latency",
        "leg_recruitment",
        "firing_order",
        "left_right_bias",
    ),
    {"MDN": "command", "LBL40": "relay", "LUL130": "relay", "Ti flexor MN": "leg", "Tr flexor MN": "leg"},
    design=USUAL.model_copy(update={"duration_ms": 200, "window_ms": 350}),
    caution="No leg is simulated: the rate of the flexor motor neurons stands for backward drive.",
)
READOUT = Circuit(
    "instruction_readout",
    "The readout that picks instructions",
    "readout instruct choice choos chose decision decid pick dnp20 dnpe017",
    "fix investigat gate prompt task",
    ("choice_change", "left_right_bias", "response_probability", "latency"),
    answers=("gate",),
    design=USUAL.model_copy(update={"onset_ms": 0, "duration_ms": 500, "window_ms": 500, "replicates": 24}),
    caution="The readout is a rule of this program, not a behaviour of flies.",
)
FEEDING = Circuit(
    "sugar_feeding",
    "Sugar and feeding",
    "sugar feed sweet proboscis tast",
    "eat food hung",
    ("response_probability", "latency", "left_right_bias"),
    {"LB3c": "sensory", "MN9": "mouth"},
    driver="sensory",
    design=USUAL.model_copy(update={"rate_hz": 100.0}),
)
CIRCUITS = {circuit.id: circuit for circuit in (ESCAPE, RETREAT, READOUT, FEEDING)}


def usual_design(hypothesis: Hypothesis) -> TrialDesign:
    design = CIRCUITS[hypothesis.circuit].design
    if hypothesis.finding.one_sided:
        return design.model_copy(update={"side": "right" if hypothesis.direction == "increase" else "left"})
    return design


def type_name(cells: Anatomy, neuron: int) -> str:
    return one_line(cells.types[cells.type_codes[neuron]], 30) or "untyped"


def group_of(cells: Anatomy, name: str, role: CellRole, neurons: ArrayLike) -> CellGroup:
    found = np.unique(neurons)
    sides = "".join(cells.sides[code] or "?" for code in cells.side_codes[found])
    return CellGroup(name=name, role=role, neurons=found.tolist(), sides=sides)


def resolve(circuit: Circuit, cells: Anatomy) -> list[CellGroup]:
    """The circuit's groups that this brain has."""
    if circuit is READOUT:
        return _readout(cells)
    groups = []
    for name, role in circuit.types.items():
        try:
            groups.append(group_of(cells, name, role, cells.select(name)))
        except BrainError:
            continue
    return groups


def _readout(cells: Anatomy) -> list[CellGroup]:
    """A brain's profile names these cells, and says which count as left and right."""
    if not len(cells.roles["gate"]):
        return []
    sides = {int(cell): side for role, side in (("left", "L"), ("right", "R")) for cell in cells.roles[role]}
    neurons, gate = sorted(sides), cells.roles["gate"]
    name, gate_name = type_name(cells, neurons[0]), type_name(cells, gate[0])
    return [
        CellGroup(name=name, role="command", neurons=neurons, sides="".join(sides[cell] for cell in neurons)),
        group_of(cells, f"{gate_name} gate" if gate_name == name else gate_name, "gate", gate),
    ]


def neurons_of(groups: Sequence[CellGroup], *roles: CellRole, side: str = "") -> list[int]:
    return sorted(
        {
            neuron
            for group in groups
            for neuron, letter in zip(group.neurons, group.sides, strict=True)
            if group.role in roles and side in ("", letter)
        }
    )
