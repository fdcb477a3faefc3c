"""Turns a hypothesis and a design into a protocol, with its arms and its sham cells."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from flyneural import Brain, BrainError
from flyneural.cell_names import describe_cells
from flyneural.model import TRIAL_VERSION
from flyorch.lab.cells import missing, neurons_in, neurons_named, sides_of
from flyorch.lab.circuit.claims import ENOUGH_PAIRS, SCREEN_RULE, decision_rule
from flyorch.lab.circuit.presets import KNOWN_TYPES
from flyorch.lab.circuit.views import Arm, ArmName, CellGroup, Hypothesis, Protocol, Role, Screening
from flyorch.lab.results import ToolError, invalid, refusal
from flyorch.lab.trial import METRICS, Conditions, Design
from flyorch.lab.views import JsonObject, LabBrain
from flyorch.text import counted, one_line, some_of

SCHEMATIC = "The brain is synthetic and its circuits are designed, so this tests the method and not the fly."
UNCONNECTED = "no synapse with the circuit"


def group_of(brain: Brain, role: Role, name: str, neurons: list[int] | None = None) -> CellGroup:
    neurons = neurons or neurons_named(brain, role, name)
    return CellGroup(name=describe_cells(name), role=role, neurons=neurons, sides=sides_of(brain, neurons))


def check_design(design: Conditions) -> None:
    if not design.rate_hz:
        raise invalid("rate_hz", "rate_hz must be above 0, or nothing would be driven.")
    for name in ("onset_ms", "silence_onset_ms"):
        if getattr(design, name) >= design.window_ms:
            raise invalid(name, f"{name} must be before the end of the run.", f"0 to {design.window_ms - 1}")
    if (design.duration_ms or 0) > (room := design.window_ms - design.onset_ms):
        raise invalid("duration_ms", "The input would end after the run.", f"1 to {room}, or a longer run")
    try:
        design.experiment([0])
    except BrainError as error:
        raise invalid("constants", one_line(str(error), 300)) from None


def check_cells(silences: bool, treated: set[int], driven: set[int], read: set[int]) -> None:
    """Refuse cells with which a trial could show nothing."""
    if read & treated:
        raise refusal("cannot_test", "The readout holds cells of the target. Read others.", field="readout")
    if driven and (driven <= treated if silences else treated <= driven):
        why = "is all silenced, which only takes it away" if silences else "already drives the target"
        raise refusal("cannot_test", f"The stimulus {why}. Name another, or none.", field="stimulus")


def plan(lab: str, brain: Brain, hypothesis: Hypothesis, design: Design) -> Protocol:
    groups = [group_of(brain, "stimulus", hypothesis.stimulus)] if hypothesis.stimulus else []
    groups += [group_of(brain, "target", hypothesis.target), group_of(brain, "readout", hypothesis.readout)]
    targets, readout = neurons_named(brain, "side", hypothesis.target, design.side), groups[-1]
    driven, silences = neurons_in(brain, hypothesis.stimulus), hypothesis.perturbation == "silence"
    check_design(design)
    check_cells(silences, set(targets), driven, set(readout.neurons))
    metrics = [one for one in METRICS.values() if one.id != "left_right_bias" or {*"LR"} <= {*readout.sides}]
    if hypothesis.metric not in metrics:
        raise invalid("primary_metric", "A bias needs a readout with cells on both sides.")
    shams, match = _match_shams(brain, targets, [neuron for group in groups for neuron in group.neurons])
    cautions = list(hypothesis.cautions)
    if design.replicates < ENOUGH_PAIRS:
        cautions.append(f"With under {ENOUGH_PAIRS} runs in an arm, this cannot decide.")
    if UNCONNECTED not in match:
        cautions.append("Some sham cells have synapses with the circuit, as too few cells have none.")

    def arm(name: ArmName, cells: list[int], what: str) -> Arm:
        done = f"{counted(len(cells), what)} {'silenced' if silences else 'driven'}" * bool(cells)
        said = f"{groups[0].name} driven" * bool(driven), done, "in shuffled wiring" * ("shuffled" in name)
        stimulated, silenced = (driven, cells) if silences else (driven | set(cells), [])
        description = "; ".join(filter(None, said))
        return Arm(name=name, description=description, stimulated=sorted(stimulated), silenced=silenced)

    sham = shams, "matched unrelated cell"
    perturbed = targets, f"{design.side} " * (design.side != "both") + f"{groups[-2].name} cell"
    arms = [Arm(name="baseline", description="no stimulus", stimulated=[], silenced=[])]
    arms += [arm("intact", [], "")] * bool(driven) + [arm("sham", *sham), arm("perturbed", *perturbed)]
    arms += [arm("shuffled_sham", *sham), arm("shuffled", *perturbed)] * design.shuffled
    groups.append(group_of(brain, "sham", "sham", shams))
    protocol = _protocol(lab, brain, design, groups, cautions, decision_rule(hypothesis, design.shuffled))
    return protocol.but(hypothesis=hypothesis, arms=arms, sham=match, metrics=metrics)


def plan_screen(lab: str, brain: Brain, screening: Screening, design: Design) -> Protocol:
    groups = [group_of(brain, "stimulus", screening.stimulus), group_of(brain, "readout", screening.readout)]
    cautions = [*filter(None, [missing(brain)]), "Cells that matter only together are not found."]
    return _protocol(lab, brain, design, groups, cautions, SCREEN_RULE).but(screening=screening)


def _protocol(
    lab: str, brain: Brain, design: Design, groups: list[CellGroup], cautions: list[str], rule: list[str]
) -> Protocol:
    origin: JsonObject = {"lab": lab, "brain": LabBrain.of(brain.info), "trial_version": TRIAL_VERSION}
    cautions = [SCHEMATIC] * brain.info.synthetic + cautions
    return Protocol(**origin, design=design, groups=groups, rule=rule, cautions=cautions)


def _match_shams(brain: Brain, targets: list[int], circuit: list[int]) -> tuple[list[int], str]:
    """Find, for each target, a similar cell that has nothing to do with this circuit or a known one."""
    cells, graph, places = brain.cells, brain.graph, brain.places
    free, inside, touching = np.ones(len(places), bool), *np.zeros((2, len(places)), bool)
    free[[*circuit, *neurons_in(brain, *KNOWN_TYPES), *np.concatenate([*cells.roles.values()])]] = False
    if free.sum() < len(targets):
        message = f"This brain has too few unrelated cells to match {len(targets)}."
        raise ToolError("no_sham", message, field="side", hint="Perturb one side, or use a larger brain.")
    inside[places[circuit]] = touching[graph.leaving(places[circuit])[1]] = True
    touching[np.searchsorted(graph.offsets, np.flatnonzero(inside[graph.targets]), "right") - 1] = True
    senders, sent = np.flatnonzero(np.diff(graph.offsets)), np.zeros(len(places), np.int64)
    firsts = graph.offsets[senders].astype(np.intp)
    sent[senders] = np.add.reduceat(np.abs(graph.weights), firsts, dtype=np.int32)
    output, touching = sent[places], touching[places]
    traits = np.stack([cells.side_codes, cells.superclass_codes, cells.transmitter_codes], axis=1)
    pools, shams = dict[bytes, NDArray[np.intp]](), list[int]()
    for target in targets:
        pool = pools.get(key := traits[target].tobytes(), np.zeros(0, np.intp))
        if not len(pool := pool[free[pool]]):
            # Each wish outweighs all that follow it. Like targets share a pool until it is empty.
            faults = np.where(free, 8 * touching + (traits != traits[target]) @ [4, 2, 1], 16)
            pool = pools[key] = np.flatnonzero(faults == faults.min())
        shams.append(int(pool[np.abs(output[pool] - output[target]).argmin()]))
        free[shams[-1]] = False
    kept = [not touching[shams].any(), *(traits[shams] == traits[targets]).all(axis=0)]
    met = ", ".join(compress([UNCONNECTED, "side", "superclass", "transmitter"], kept)) or "nothing else"
    types = some_of(sorted({cells.types[code] or "untyped" for code in cells.type_codes[shams]}), 6)
    synapses = f"{output[shams].sum():,} output synapses against the target's {output[targets].sum():,}"
    return sorted(shams), f"{types}, with {synapses}, and matched on {met}."
