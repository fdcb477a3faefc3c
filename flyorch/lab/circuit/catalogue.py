"""The circuits that the lab knows, what has been published on them, and their cells in a given brain.

The citations come from other projects' source lists. Cells are found by type, never by id.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from flyneural import Anatomy
from flyneural.labels import find
from flyorch.lab.circuit.views import CellGroup, CellRole, Finding, MetricId, Provenance, Subject, TrialDesign
from flyorch.text import one_line

MOTOR: tuple[CellRole, ...] = ("leg", "wing", "mouth")
USUAL = TrialDesign(
    side="both", rate_hz=50, onset_ms=50, duration_ms=100, window_ms=250, replicates=12, seed=1
)


@dataclass(frozen=True)
class Circuit:
    id: Subject
    title: str
    words: str
    """This is how the words of a question about it begin."""
    weak_words: str
    metrics: tuple[MetricId, ...]
    types: Mapping[str, CellRole] = field(default_factory=dict)
    driver: CellRole = "command"
    answers: tuple[CellRole, ...] = MOTOR
    """These are the cells whose spikes are the response."""
    design: TrialDesign = USUAL
    caution: str = ""
    senses: tuple[str, ...] = ()
    """These are the cells that set it off, as one brain or another names them."""
    output: str = ""
    """These are its last cells in the head, which a brain with no nerve cord also has."""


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
    senses=("LPLC2,LC4",),
    output="DNp01",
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
    output="MDN",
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
    senses=("LB3c", "subclass=sugar/water"),
    output="MN9",
)
CIRCUITS = {circuit.id: circuit for circuit in (ESCAPE, RETREAT, READOUT, FEEDING)}
ANY_CELLS = Circuit(
    "any_cells",
    "Any cells",
    "",
    "",
    ("readout_rate", "response_probability", "latency", "left_right_bias"),
    driver="target",
    answers=("readout",),
    design=USUAL.model_copy(update={"rate_hz": 100.0, "onset_ms": 0, "duration_ms": 300, "window_ms": 300}),
)
SUBJECTS = CIRCUITS | {ANY_CELLS.id: ANY_CELLS}
NICKNAMES = {
    r"giant[ -]fib(?:er|re)s?|GFs?": ("DNp01",),
    r"moonwalkers?": ("MDN",),
    r"looming[ -](?:detectors?|neurons?|cells?)": ESCAPE.senses,
    r"sugar[ -](?:sensing[ -])?(?:neurons?|cells?|receptors?)": FEEDING.senses,
    r"kenyon[ -]cells?|KCs?": ("KC*",),
    r"DLMns?": ("DLMn*",),
    r"descending[ -](?:neurons?|cells?)": ("superclass=descending*",),
}
COMMAND, GATE = "command", "gate"  # targets that each brain names in its own way


class Source(NamedTuple):
    name: str
    doi: str | None
    provenance: Provenance = "measured"

    def says(self, id: str, text: str, **test: object) -> Finding:
        """Return a finding of this source. Without a `test`, it is background that no hypothesis can cite."""
        background: dict[str, object] = {
            "perturbation": None,
            "targets": [],
            "one_sided": False,
            "predicts": {},
        }
        return Finding.of(self, id=id, text=text, source=self.name, **background | test)


VON_REYN = Source("von Reyn 2014", "10.1038/nn.3741")
BIDAYE = Source("Bidaye 2014", "10.1126/science.1249964")
RULE = Source("The readout rule, after flycoding", None, "derived")
JUMPS = ("response_probability", "leg_recruitment", "wing_recruitment", "firing_order")
BACKS = ("backward_drive", "response_probability", "leg_recruitment")
CHOOSES = {"choice_change": "increase", "left_right_bias": "either"}

FINDINGS: dict[Subject, tuple[Finding, ...]] = {
    "giant_fiber_escape": (
        VON_REYN.says(
            "gf_activation",
            "Activating the Giant Fiber triggers short-mode escape.",
            perturbation="activate",
            targets=["DNp01"],
            predicts=dict.fromkeys(JUMPS, "increase"),
        ),
        VON_REYN.says(
            "gf_silencing",
            "Silencing the Giant Fiber reduces short-mode escape.",
            perturbation="silence",
            targets=["DNp01"],
            predicts=dict.fromkeys(JUMPS, "decrease"),
        ),
        Source("King and Wyman 1980", "10.1007/BF01205017").says(
            "gf_motor_paths", "The Giant Fiber drives TTMn for the jump, and DLMn through PSI for the wings."
        ),
        Source("Klapoetke 2017", "10.1038/nature24626").says("looming_detection", "LPLC2 detects looming."),
    ),
    "mdn_backward_walking": (
        BIDAYE.says(
            "mdn_activation",
            "Activating MDN causes backward walking.",
            perturbation="activate",
            targets=["MDN"],
            predicts=dict.fromkeys(BACKS, "increase"),
        ),
        BIDAYE.says(
            "mdn_silencing",
            "Silencing MDN impairs retreat.",
            perturbation="silence",
            targets=["MDN"],
            predicts=dict.fromkeys(BACKS, "decrease"),
        ),
        Source("Sen 2017", "10.1016/j.cub.2017.02.008").says(
            "mdn_one_side",
            "Activating MDN on one side biases backward turning.",
            perturbation="activate",
            targets=["MDN"],
            one_sided=True,
            predicts={"left_right_bias": "either"},
        ),
        Source("Feng 2020", "10.1038/s41467-020-19936-x").says(
            "mdn_leg_paths", "Under MDN, LBL40 serves the hind leg's power stroke and LUL130 its lift."
        ),
    ),
    "instruction_readout": (
        RULE.says(
            "readout_silencing",
            "Right minus left picks Fix at +2 Hz and Test at -2 Hz, so silencing a side can move the choice.",
            perturbation="silence",
            targets=[COMMAND],
            predicts=CHOOSES,
        ),
        RULE.says(
            "readout_activation",
            "Right minus left picks Fix at +2 Hz and Test at -2 Hz, so driving a side can move the choice.",
            perturbation="activate",
            targets=[COMMAND],
            predicts=CHOOSES,
        ),
        RULE.says(
            "gate_silencing",
            "With no spike in the gate, the choice is Investigate.",
            perturbation="silence",
            targets=[GATE],
            predicts={"choice_change": "increase"},
        ),
    ),
    "sugar_feeding": (
        Source("Shiu 2024", "10.1038/s41586-024-07763-9", "simulation_predicted").says(
            "sugar_activation",
            "Activating sugar neurons drives the feeding motor neuron MN9 in this neuron model.",
            perturbation="activate",
            targets=["LB3c"],
            predicts={"response_probability": "increase"},
        ),
    ),
}


def type_name(cells: Anatomy, neuron: int) -> str:
    return one_line(cells.types[cells.type_codes[neuron]], 30) or "untyped"


def group_of(cells: Anatomy, name: str, role: CellRole, neurons: ArrayLike) -> CellGroup:
    found = np.unique(neurons)
    sides = "".join(cells.sides[code] or "?" for code in cells.side_codes[found])
    return CellGroup(name=name, role=role, neurons=found.tolist(), sides=sides)


def resolve(circuit: Circuit, cells: Anatomy) -> list[CellGroup]:
    """Return the circuit's groups that this brain has."""
    if circuit is READOUT:
        return _readout(cells)
    found = {name: find(cells.columns, "type", name) for name in circuit.types}
    return [
        group_of(cells, name, circuit.types[name], np.flatnonzero(marks))
        for name, marks in found.items()
        if marks is not None
    ]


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
