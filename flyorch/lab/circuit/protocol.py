"""Turns a hypothesis and a design into arms, cells and seeds, with a sham for each perturbed cell."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from flyneural import ENGINE_VERSION
from flyneural.model import CHOICE_MILLISECONDS
from flyorch.lab.circuit.analysis import decision_rule
from flyorch.lab.circuit.catalogue import CIRCUITS, READOUT, group_of, neurons_of, resolve, type_name
from flyorch.lab.circuit.runs import TESTS
from flyorch.lab.circuit.views import (
    ENOUGH_PAIRS,
    LONGEST_MS,
    CellGroup,
    Hypothesis,
    ShamMatch,
    TrialArm,
    TrialDesign,
    TrialProtocol,
)
from flyorch.lab.circuit.wiring import Wiring
from flyorch.lab.results import ToolError
from flyorch.lab.views import LabBrain
from flyorch.text import counted

SCHEMATIC = (
    "The brain is synthetic and its circuits are a schematic, so this tests the method and not the fly."
)
UNCONNECTED = "no synapse with the circuit"


def seeds_of(design: TrialDesign) -> list[int]:
    """Their remainders take turns, so that the readout's scenes go evenly through the counts of tests."""
    digests = (hashlib.sha256(f"{design.seed}:{number}".encode()) for number in range(design.replicates))
    return [
        int(digest.hexdigest()[:7], 16) * (TESTS + 1) + number % (TESTS + 1)
        for number, digest in enumerate(digests)
    ]


def plan(lab: str, wiring: Wiring, hypothesis: Hypothesis, design: TrialDesign) -> TrialProtocol:
    circuit, brain = CIRCUITS[hypothesis.circuit], LabBrain.of(wiring.brain.info)
    _check(hypothesis, design)
    groups = resolve(circuit, wiring.cells)
    target = next((group for group in groups if group.name == hypothesis.target), None)
    if target is None:
        raise ToolError("failed", f"This brain has no {hypothesis.target}.", hint="Draft another hypothesis.")
    targets = neurons_of([target], target.role, side={"left": "L", "right": "R", "both": ""}[design.side])
    if not targets:
        message = f"No {target.name} of this brain is marked {design.side}."
        raise ToolError("invalid_input", message, field="side", allowed="both", hint="Choose another side.")
    cautions = [text for text in (SCHEMATIC if brain.synthetic else "", circuit.caution) if text]
    if design.replicates < ENOUGH_PAIRS:
        cautions.append(f"With under {ENOUGH_PAIRS} seeds this is a pilot, and cannot decide the hypothesis.")

    # Silencing shows nothing unless something evokes the behaviour.
    sees, silencing = circuit is READOUT, hypothesis.perturbation == "silence"
    evoked: list[int] = []
    context = "the eye sees a task state that the seed picks" if sees else ""
    if silencing and not sees:
        if not neurons_of(groups, "sensory") and (upstream := _strongest_input(wiring, target)):
            groups.insert(0, upstream)
        sources = [group for group in groups if group.role == "sensory"] or [target]
        evoked = neurons_of(sources, sources[0].role)
        context = f"{' and '.join(group.name for group in sources)} driven at {design.rate_hz:g} Hz"
        if sources == [target]:
            cautions.append(
                f"Nothing excites {target.name} in this brain, so it is driven itself. Silencing both sides "
                "then only takes the stimulus away and cannot decide the hypothesis; silence one side."
            )
    shams, match = _match_shams(wiring, targets, groups)
    if UNCONNECTED not in match.matched_on:
        cautions.append("Some sham cells have synapses with the circuit, as too few cells have none.")

    def arm(name: Any, cells: list[int], what: str) -> TrialArm:
        treatment = "silenced" if silencing else f"driven at {design.rate_hz:g} Hz"
        done = f"{what} {treatment}" if cells else ""
        return TrialArm(
            name=name,
            description="; ".join(filter(None, (context, done))),
            sees_task=sees,
            stimulated=evoked if silencing else cells,
            silenced=cells if silencing else [],
        )

    side = "" if design.side == "both" else f"{design.side} "
    arms = [
        TrialArm(name="baseline", description="no stimulus", sees_task=False, stimulated=[], silenced=[]),
        *([arm("intact", [], "")] if context else []),
        arm("sham", shams, counted(len(shams), "matched unrelated cell")),
        arm("perturbed", targets, counted(len(targets), f"{side}{target.name} cell")),
    ]
    return TrialProtocol(
        lab=lab,
        brain=brain,
        engine_version=ENGINE_VERSION,
        hypothesis=hypothesis,
        rule=decision_rule(hypothesis),
        design=design,
        seeds=seeds_of(design),
        arms=arms,
        groups=[*groups, group_of(wiring.cells, "sham", "sham", shams)],
        sham=match,
        cautions=cautions,
    )


def _strongest_input(wiring: Wiring, target: CellGroup) -> CellGroup | None:
    for edges in wiring.inputs(target):
        if edges.sign[0] > 0 and wiring.cells.type_codes[edges.pre[0]]:
            return group_of(
                wiring.cells, f"{type_name(wiring.cells, edges.pre[0])} input", "sensory", edges.pre
            )
    return None


def _check(hypothesis: Hypothesis, design: TrialDesign) -> None:
    def refuse(field: str, message: str, allowed: str) -> ToolError:
        hint = "Nothing was changed. Correct it and call again."
        return ToolError("invalid_input", message, field=field, allowed=allowed, hint=hint)

    if hypothesis.finding.one_sided and design.side == "both":
        raise refuse("side", "The cited finding is about one side.", "one of left, right")
    if hypothesis.circuit == READOUT.id and design.window_ms != CHOICE_MILLISECONDS:
        raise refuse("window_ms", "A choice has a fixed window.", str(CHOICE_MILLISECONDS))
    if design.onset_ms >= design.window_ms:
        raise refuse("onset_ms", "The stimulus would begin after the run.", f"0 to {design.window_ms - 10}")
    if design.onset_ms + design.duration_ms > design.window_ms:
        allowed = (
            f"10 to {design.window_ms - design.onset_ms}, or more with a window_ms of up to {LONGEST_MS}"
        )
        raise refuse("duration_ms", "The stimulus would end after the run.", allowed)


def _match_shams(
    wiring: Wiring, targets: Sequence[int], groups: Sequence[CellGroup]
) -> tuple[list[int], ShamMatch]:
    """For each target, a like cell that has nothing to do with the circuit."""
    cells = wiring.cells
    circuit = [neuron for group in groups for neuron in group.neurons]
    free = np.ones(len(cells.ids), bool)
    known = [group.neurons for other in CIRCUITS.values() for group in resolve(other, cells)]
    for neurons in (circuit, *known, *cells.roles.values()):
        free[np.asarray(neurons, np.intp)] = False
    apart = free.copy()
    apart[wiring.entering(circuit).pre] = apart[wiring.leaving(circuit).post] = False
    if free.sum() < len(targets):
        raise ToolError(
            "no_sham",
            f"This brain has too few unrelated cells to match {len(targets)}.",
            field="side",
            hint="Perturb one side only, or use a larger brain.",
        )
    # From the most wanted to the first that is given up.
    codes = {
        "side": cells.side_codes,
        "superclass": cells.superclass_codes,
        "transmitter": cells.transmitter_codes,
    }
    met = [UNCONNECTED, *(name for name, values in codes.items() if values[targets].all())]
    shams = []
    for target in targets:
        pool = free
        for name in [UNCONNECTED, *codes]:
            narrower = pool & (apart if name == UNCONNECTED else codes[name] == codes[name][target])
            if narrower.any():
                pool = narrower
            elif name in met:
                met.remove(name)
        choices = np.flatnonzero(pool)
        shams.append(int(choices[np.abs(wiring.output[choices] - wiring.output[target]).argmin()]))
        free[shams[-1]] = False
    shams.sort()
    return shams, ShamMatch(
        types=sorted({type_name(cells, sham) for sham in shams}),
        ids=[str(cells.ids[sham]) for sham in shams],
        matched_on=[*met, "nearest count of output synapses"],
        target_synapses=int(wiring.output[targets].sum()),
        sham_synapses=int(wiring.output[shams].sum()),
    )
