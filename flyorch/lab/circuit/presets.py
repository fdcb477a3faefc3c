"""The circuits that the lab knows, what has been published on them, and the trial that each finding suggests.

The citations come from other projects' source lists. Each trial is our own reading of its finding.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import flyneural
from flyneural import Brain, Indices
from flyneural.labels import names_in
from flyneural.model import CHOICE_THRESHOLD_HZ
from flyorch.lab.cells import first_present, name_of, neurons_in
from flyorch.lab.circuit.views import Finding, Preset
from flyorch.lab.views import JsonObject, Provenance

LOOMING = "LPLC2,LC4"
SUGAR = ("LB3c", "subclass=sugar/water")  # as one brain or another names them
FLEXORS = "Ti flexor MN,Tr flexor MN"
PARTS = ("target", "stimulus", "readout")
BRIEF = {"rate_hz": 50, "onset_ms": 50, "duration_ms": 100, "window_ms": 250}
LONGER = BRIEF | {"duration_ms": 200, "window_ms": 350}
JUMP = {"readout": "TTMn", "primary_metric": "response_probability", "minimum_effect": 0.3, **BRIEF}
BACKING = {"target": "MDN", "readout": FLEXORS, "minimum_effect": 2, **LONGER}
TASTING = {"target": SUGAR, "readout": "MN9"}
SEEING = {"target": "LPLC2", "readout": "DNp01", **BRIEF}
ON_THE_LEFT = {"side": "left"}
RAISES = {"perturbation": "activate", "direction": "increase"}
LOWERS = {"perturbation": "silence", "direction": "decrease"}


@dataclass(frozen=True)
class Circuit:
    title: str
    keywords: str
    """A search finds the circuit by any word that begins with one of these."""
    types: tuple[str, ...]
    output: str
    """These are its last cells in the head, which a brain with no nerve cord also has."""
    caution: str
    findings: Mapping[Finding, JsonObject]
    """Each finding has the fields of its hypothesis, or none if it is only background."""


def _cited(id: str, text: str, source: str, doi: str | None, label: Provenance = "measured") -> Finding:
    return Finding(id=id, text=text, source=source, doi=doi, provenance=label)


VON_REYN = "von Reyn 2014", "10.1038/nn.3741"
KLAPOETKE = "Klapoetke 2017", "10.1038/nature24626"
KING = "King and Wyman 1980", "10.1007/BF01205017"
BIDAYE = "Bidaye 2014", "10.1126/science.1249964"
SEN = "Sen 2017", "10.1016/j.cub.2017.02.008"
FENG = "Feng 2020", "10.1038/s41467-020-19936-x"
SHIU: tuple[str, str, Provenance] = "Shiu 2024", "10.1038/s41586-024-07763-9", "simulation_predicted"

ESCAPE = Circuit(
    "Giant Fiber escape",
    "escap giant gf jump takeoff loom startl flee predator threat swat wing",
    ("LPLC2", "LC4", "DNp01", "TTMn", "PSI", "DLMn*"),
    "DNp01",
    "The real path is partly electrical and the model has no gap junctions: "
    "firing order means something, absolute latency does not.",
    {
        _cited("looming_detection", "LPLC2 detects looming.", *KLAPOETKE): RAISES | SEEING,
        _cited("gf_activation", "Activating the Giant Fiber triggers short-mode escape.", *VON_REYN): (
            RAISES | {"target": "DNp01"} | JUMP
        ),
        _cited("gf_silencing", "Silencing the Giant Fiber reduces short-mode escape.", *VON_REYN): (
            LOWERS | {"target": "DNp01", "stimulus": LOOMING} | JUMP
        ),
        _cited("gf_motor_paths", "The Giant Fiber drives TTMn, and DLMn through PSI.", *KING): {},
    },
)
RETREAT = Circuit(
    "MDN backward walking",
    "backward moonwalk retreat revers walk",
    ("MDN", "LBL40", "LUL130", *FLEXORS.split(",")),
    "MDN",
    "No leg is simulated: the rate of the flexor motor neurons stands for backward drive.",
    {
        _cited("mdn_activation", "Activating MDN causes backward walking.", *BIDAYE): RAISES | BACKING,
        _cited("mdn_silencing", "Silencing MDN impairs retreat.", *BIDAYE): LOWERS | BACKING | ON_THE_LEFT,
        _cited("mdn_one_side", "Activating MDN on one side biases backward turning.", *SEN): (
            RAISES | BACKING | {"side": "right", "primary_metric": "left_right_bias"}
        ),
        _cited("mdn_leg_paths", "LBL40 serves the hind leg's power stroke, and LUL130 its lift.", *FENG): {},
    },
)
FEEDING = Circuit(
    "Sugar and feeding",
    "sugar feed sweet proboscis tast eat food",
    ("LB3c", "MN9"),
    "MN9",
    "",
    {_cited("sugar_activation", "In this model, sugar neurons drive MN9.", *SHIU): RAISES | TASTING},
)
RULE = "Right minus left picks Fix at +2 Hz and Test at -2 Hz, so input to one side can move the choice."
READOUT = Circuit(
    "The readout that picks instructions",
    "readout instruct choice choos decision decid dnp20",
    (),  # each brain names its own
    "",
    "The readout is a rule of this program, not a behaviour of flies.",
    {
        _cited("readout_activation", RULE, "The readout rule, after flycoding", None, "derived"): (
            RAISES | {"primary_metric": "left_right_bias", "minimum_effect": CHOICE_THRESHOLD_HZ}
        )
    },
)
CIRCUITS = (ESCAPE, RETREAT, FEEDING, READOUT)
KNOWN_TYPES = [name for circuit in CIRCUITS for name in circuit.types]


def _readout_cells(brain: Brain) -> JsonObject:
    """Name the readout's cells, and that side of a type which most excites the right ones."""
    left, right = (brain.cells.roles[side].tolist() for side in ("left", "right"))
    inputs = flyneural.partners(brain, Indices(right))[0] if left and right else []
    sided = [f"{partner.type}:{side}" for partner in inputs if partner.sign > 0 for side in "RL"]

    def synapses(name: str) -> int:
        cells = brain.places[list(neurons_in(brain, name) - {*left, *right})]
        return int(brain.graph.between(cells, brain.places[right])[2].sum())

    target = max(sided, key=synapses, default="input to a readout")
    return {"target": target, "readout": name_of(brain, left + right) or "readout"}


def presets_of(brain: Brain) -> Iterator[Preset]:
    """Yield each finding with the names that this brain has for its cells, and those that it lacks."""
    for circuit in CIRCUITS:
        for finding, fields in circuit.findings.items():
            draft = fields | (_readout_cells(brain) if circuit is READOUT else {})
            for part in PARTS:
                if isinstance(names := draft.get(part), tuple):
                    draft[part] = first_present(brain, names) or names[0]
            lacking = [draft[part] for part in PARTS if part in draft and not neurons_in(brain, draft[part])]
            yield Preset.of(circuit, circuit=circuit.title, finding=finding, draft=draft, lacking=lacking)


def search(brain: Brain, query: str) -> tuple[list[str], list[str]]:
    """Return the types that are words of the query, and the circuits with such a type or keyword."""
    words, names = re.findall(r"\w[\w-]*", query), names_in(brain.cells.columns, "type")
    # A name that could be an ordinary word must be given in its own case.
    known = {name.casefold() if re.search(r"\d|[A-Z]{3}", name) else name: name for name in names}
    found = (known.get(word) or known.get(word.casefold()) for word in words if len(word) > 1)
    types = list(dict.fromkeys(filter(None, found)))

    def matches(circuit: Circuit) -> int:
        stems = tuple(circuit.keywords.split())
        named = [name for name in types if neurons_in(brain, name) & neurons_in(brain, *circuit.types)]
        return len(named) + sum(word.casefold().startswith(stems) for word in words)

    return types, [one.title for one in sorted(filter(matches, CIRCUITS), key=matches, reverse=True)]
