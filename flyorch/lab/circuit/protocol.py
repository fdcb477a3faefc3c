"""Turns a design into the protocol of a screen, or of a trial with its arms, seeds and sham cells."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural import ENGINE_VERSION, Brain
from flyneural.model import CHOICE_MILLISECONDS, TRIAL_VERSION
from flyorch.lab.circuit import upgrade, views
from flyorch.lab.circuit.analysis import claim_of, decision_rule
from flyorch.lab.circuit.catalogue import (
    ANY_CELLS,
    CIRCUITS,
    READOUT,
    SUBJECTS,
    group_of,
    neurons_of,
    resolve,
    type_name,
)
from flyorch.lab.circuit.cells import NEURON_MODEL, Wiring, group_named, missing
from flyorch.lab.circuit.runs import TESTS
from flyorch.lab.results import ToolError, invalid
from flyorch.lab.views import LabBrain
from flyorch.text import counted

SCHEMATIC = (
    "The brain is synthetic and its circuits are a schematic, so this tests the method and not the fly."
)
SHUFFLED = "in one shuffled wiring"
UNCONNECTED = "no synapse with the circuit"
SCREEN_RULE = [
    "A candidate is a hit if the 95% interval of the change, widened by Bonferroni's rule for all the "
    "candidates together, is clear of 0.",
    "A screen gives no verdict. Each hit can become a trial with a sham, on fresh seeds.",
]


def seeds_of(design: views.TrialDesign) -> list[int]:
    """Derive seeds whose remainders take turns, so that the scenes go evenly through the counts of tests."""
    digests = (hashlib.sha256(f"{design.seed}:{number}".encode()) for number in range(design.replicates))
    return [
        int(digest.hexdigest()[:7], 16) * (TESTS + 1) + number % (TESTS + 1)
        for number, digest in enumerate(digests)
    ]


def usual_design(wiring: Wiring, hypothesis: views.Hypothesis) -> views.TrialDesign:
    design = SUBJECTS[hypothesis.circuit].design
    if hypothesis.circuit == ANY_CELLS.id:
        return design
    if hypothesis.finding and hypothesis.finding.one_sided:
        return design.model_copy(update={"side": "right" if hypothesis.direction == "increase" else "left"})
    _, target, sources = _cast(wiring, hypothesis)
    # To silence all that is driven would decide nothing.
    return (
        design.model_copy(update={"side": "left"}) if sources == [target] and "L" in target.sides else design
    )


def _cast(
    wiring: Wiring, hypothesis: views.Hypothesis
) -> tuple[list[views.CellGroup], views.CellGroup, list[views.CellGroup]]:
    """Return the recorded groups, and among them the target and those that every treated arm drives."""
    if hypothesis.readout:
        brain = wiring.brain
        sources = [group_named(brain, "stimulus", hypothesis.stimulus)] if hypothesis.stimulus else []
        named = group_named(brain, "target", hypothesis.target)
        return [*sources, named, group_named(brain, "readout", hypothesis.readout)], named, sources
    groups = resolve(SUBJECTS[hypothesis.circuit], wiring.cells)
    target = next((group for group in groups if group.name == hypothesis.target), None)
    if target is None:
        raise ToolError("failed", f"This brain has no {hypothesis.target}.", hint="Draft another hypothesis.")
    if hypothesis.perturbation == "activate" or hypothesis.circuit == READOUT.id:
        return groups, target, []
    # Silencing shows nothing unless something evokes the behaviour.
    if not neurons_of(groups, "sensory") and (upstream := _strongest_input(wiring, target)):
        groups.insert(0, upstream)
    return groups, target, [group for group in groups if group.role == "sensory"] or [target]


def plan(
    lab: str, wiring: Wiring, hypothesis: views.Hypothesis, design: views.TrialDesign
) -> views.TrialProtocol:
    circuit, brain = SUBJECTS[hypothesis.circuit], LabBrain.of(wiring.brain.info)
    _check(hypothesis, design)
    groups, target, sources = _cast(wiring, hypothesis)
    targets = neurons_of([target], target.role, side={"left": "L", "right": "R", "both": ""}[design.side])
    if not targets:
        message = f"No {target.name} of this brain is marked {design.side}."
        raise invalid("side", message, "both", "Choose another side.")
    known = hypothesis.departure, SCHEMATIC * brain.synthetic, circuit.caution, *(hypothesis.cautions or ())
    cautions = [text for text in known if text]
    if design.replicates < views.ENOUGH_PAIRS:
        cautions.append(
            f"With under {views.ENOUGH_PAIRS} seeds this is a pilot, and cannot decide the hypothesis."
        )
    if sources == [target]:
        cautions.append(
            f"Nothing excites {target.name} in this brain, so it is driven itself. Silencing both sides "
            "would only take the stimulus away and decide nothing, so the usual design silences one."
        )

    sees, silencing = circuit is READOUT, hypothesis.perturbation == "silence"
    evoked = neurons_of(sources, *(group.role for group in sources))
    context = "the eye sees a task state that the seed picks" if sees else ""
    if sources:
        context = f"{' and '.join(group.name for group in sources)} driven at {design.rate_hz:g} Hz"
    shams, match = _match_shams(wiring, targets, groups)
    if UNCONNECTED not in match.matched_on:
        cautions.append("Some sham cells have synapses with the circuit, as too few cells have none.")

    def arm(name: Any, cells: list[int], what: str, where: str = "") -> views.TrialArm:
        treatment = "silenced" if silencing else f"driven at {design.rate_hz:g} Hz"
        done = f"{what} {treatment}" if cells else ""
        return views.TrialArm(
            name=name,
            description="; ".join(filter(None, (context, done, where))),
            sees_task=sees,
            stimulated=evoked if silencing else sorted({*evoked, *cells}),
            silenced=cells if silencing else [],
        )

    side = "" if design.side == "both" else f"{design.side} "
    sham = shams, counted(len(shams), "matched unrelated cell")
    perturbed = targets, counted(len(targets), f"{side}{target.name} cell")
    arms = [
        views.TrialArm(
            name="baseline", description="no stimulus", sees_task=False, stimulated=[], silenced=[]
        ),
        *([arm("intact", [], "")] if context else []),
        arm("sham", *sham),
        arm("perturbed", *perturbed),
    ]
    if design.shuffled:
        arms += [arm("shuffled_sham", *sham, SHUFFLED), arm("shuffled", *perturbed, SHUFFLED)]
    return views.TrialProtocol(
        lab=lab,
        brain=brain,
        engine_version=ENGINE_VERSION,
        hypothesis=hypothesis,
        rule=decision_rule(hypothesis, bool(design.shuffled)),
        design=design,
        seeds=seeds_of(design),
        arms=arms,
        groups=[*groups, group_of(wiring.cells, "sham", "sham", shams)],
        sham=match,
        cautions=cautions,
        claim=None if upgrade.is_hand_worded(hypothesis) else claim_of(hypothesis, design),
        neuron_model=NEURON_MODEL if circuit is ANY_CELLS else None,
        trial_version=TRIAL_VERSION if circuit is ANY_CELLS else None,
    )


def _strongest_input(wiring: Wiring, target: views.CellGroup) -> views.CellGroup | None:
    for edges in wiring.inputs(target):
        if edges.sign[0] > 0 and wiring.cells.type_codes[edges.pre[0]]:
            return group_of(
                wiring.cells, f"{type_name(wiring.cells, edges.pre[0])} input", "sensory", edges.pre
            )
    return None


def _check(hypothesis: views.Hypothesis, design: views.TrialDesign) -> None:
    if hypothesis.finding and hypothesis.finding.one_sided and design.side == "both":
        raise invalid("side", "The cited finding is about one side.", "one of left, right")
    if hypothesis.circuit == READOUT.id and design.window_ms != CHOICE_MILLISECONDS:
        raise invalid("window_ms", "A choice has a fixed window.", str(CHOICE_MILLISECONDS))
    if hypothesis.circuit == READOUT.id and design.shuffled:
        raise invalid("shuffled", "A change of choice is defined against the intact brain alone.", "false")
    throughout = "On cells of your choice, the stimulus lasts the whole run."
    if hypothesis.circuit == ANY_CELLS.id and design.onset_ms:
        raise invalid("onset_ms", throughout, "0")
    if hypothesis.circuit == ANY_CELLS.id and design.duration_ms != design.window_ms:
        raise invalid("duration_ms", throughout, f"{design.window_ms}, like window_ms")
    if design.onset_ms >= design.window_ms:
        raise invalid("onset_ms", "The stimulus would begin after the run.", f"0 to {design.window_ms - 10}")
    if design.onset_ms + design.duration_ms > design.window_ms:
        room = design.window_ms - design.onset_ms
        allowed = f"10 to {room}, or more with a window_ms of up to {views.LONGEST_MS}"
        raise invalid("duration_ms", "The stimulus would end after the run.", allowed)


def _match_shams(
    wiring: Wiring, targets: Sequence[int], groups: Sequence[views.CellGroup]
) -> tuple[list[int], views.ShamMatch]:
    """Find, for each target, a similar cell that has nothing to do with the circuit."""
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
    shams: list[int] = []
    pools: dict[tuple[int, ...], NDArray[np.intp]] = {}  # like targets draw on one pool, until it is empty
    for target in targets:
        traits = tuple(int(values[target]) for values in codes.values())
        choices = pools.get(traits, np.zeros(0, np.intp))
        if not len(choices := choices[free[choices]]):
            pool = free
            for name in [UNCONNECTED, *codes]:
                narrower = pool & (apart if name == UNCONNECTED else codes[name] == codes[name][target])
                if narrower.any():
                    pool = narrower
                elif name in met:
                    met.remove(name)
            choices = pools[traits] = np.flatnonzero(pool)
        shams.append(int(choices[np.abs(wiring.output[choices] - wiring.output[target]).argmin()]))
        free[shams[-1]] = False
    shams.sort()
    return shams, views.ShamMatch(
        types=sorted({type_name(cells, sham) for sham in shams}),
        ids=[str(cells.ids[sham]) for sham in shams],
        matched_on=[*met, "nearest count of output synapses"],
        target_synapses=int(wiring.output[targets].sum()),
        sham_synapses=int(wiring.output[shams].sum()),
    )


def plan_screen(
    lab: str, brain: Brain, design: views.ScreenDesign, question: views.Question | None
) -> views.ScreenProtocol:
    stimulus, readout = (
        group_named(brain, "stimulus", design.stimulus),
        group_named(brain, "readout", design.readout),
    )
    cautions = [SCHEMATIC * brain.info.synthetic, missing(brain)]
    return views.ScreenProtocol(
        lab=lab,
        brain=LabBrain.of(brain.info),
        neuron_model=NEURON_MODEL,
        trial_version=TRIAL_VERSION,
        question=question,
        claim=f"Of the {counted(design.top, 'most active ' + design.by)}, which change the rate of "
        f"{readout.name} when silenced, while driving {stimulus.name} at {design.rate_hz:g} Hz?",
        rule=SCREEN_RULE,
        design=design,
        groups=[stimulus, readout],
        cautions=[*filter(None, cautions), "Cells that matter only together are not found."],
    )
