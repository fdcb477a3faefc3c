"""The fly picks by reflex: the task's state stimulates its senses, and the strongest answer wins."""

from dataclasses import replace
from functools import partial

import flyneural
from flyneural.active_circuit import trace_circuit
from flyneural.connectome.profile import built_in_profile
from flyneural.reflexes import Cue, Reflex, Reflexes
from flyneural.runaway import ran_away
from flyorch.instructions import Instruction
from flyorch.journal.records import ReflexAnswer
from flyorch.selectors.brainless import FixedPolicy
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.selector import Decision, Observation, OnBin, activity_of, forecast

FIXES_AN_INVESTIGATE = 3
IN_WORK: dict[str, tuple[str, dict[Cue, float]]] = {
    "chase": (
        "Failing tests, or a Fix that was cut short, are a target to chase.",
        {"failing": 0.5, "failing_share": 0.15, "urgency": 0.3, "cut_short": 0.3, "unproven": -0.3},
    ),
    "escape": (
        "A Fix that broke tests, or two in a row that gained nothing, are a looming threat.",
        {"regressed": 1, "fruitless": 1, "too_soon": -2, "last_call": -2},
    ),
    "walk": (
        "A goal with no test, or a patch to challenge, is a reason to walk on and look for a fault.",
        {"unproven": 1, "solved": 3, "untestable": -1, "cut_short": -1, "last_call": -1},
    ),
}
"""The built-in reflexes have these meanings and strengths in work. A run pins those it began with."""


def in_work(reflexes: Reflexes) -> Reflexes:
    """Return the same cells and calibration, mapped for work. A reflex that the user has mapped stays so."""
    built_in = built_in_profile("flywire").reflexes

    def mapped(reflex: Reflex) -> Reflex:
        usual = built_in.get(reflex.name)
        if usual is None or (usual.instruction, usual.strength) != (reflex.instruction, reflex.strength):
            return reflex
        meaning, strength = IN_WORK[reflex.name]
        return Reflex.model_validate({**dict(reflex), "meaning": meaning, "strength": strength})

    return reflexes.model_copy(update={"pathways": list(map(mapped, reflexes.pathways))})


def cues_of(seen: Observation) -> dict[Cue, float]:
    """Runs are replayed by these, so a cue's meaning may not change. Add another instead."""
    failing = seen.passed < seen.total
    before_fix = seen.previous if seen.last_instruction is Instruction.FIX else None
    change = 0 if before_fix is None else seen.passed - before_fix
    latest = seen.history[-2:]
    fixes = sum(event in ("gained", "stalled", "broke", "cut_short") for event in seen.history)
    return {
        "failing": failing,
        "failing_share": 1 - seen.passed / seen.total if failing else 0,
        "solved": not failing,
        "broke": change < 0,
        "broken_share": -change / before_fix if before_fix and change < 0 else 0,
        "stalled": failing and seen.passed == before_fix,
        "gained": change > 0,
        "urgency": 1 / max(1, seen.calls_left) if failing else 0,
        "last_call": seen.calls_left <= 1,
        "unproven": seen.wants == "proof",
        "untestable": seen.wants == "proof" and latest == ("tested", "tested"),
        "regressed": latest[-1:] == ("broke",),
        "fruitless": sum(event in ("stalled", "broke") for event in latest) == 2,
        "cut_short": latest[-1:] == ("cut_short",),
        # Both sides count what would come next: an Investigate, and the Fix that uses its notes.
        "too_soon": fixes + 1 < FIXES_AN_INVESTIGATE * (seen.history.count("investigated") + 1),
    }


class ReflexSelector(FixedPolicy):
    keeps = ()  # every decision starts from rest, and a score reaches the brain as the next stimulus

    def __init__(self, options: SelectorOptions) -> None:
        assert options.parts.reflexes, "a kind is given the parts that it needs"
        self._brain, self._reflexes = options.wired_brain(), options.parts.reflexes
        self._simulation = flyneural.Simulation(self._brain, threads=options.threads)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        from flyneural.pathways import output_hz, stimulate  # a run without a brain never loads the compiler

        pathways, cues = self._reflexes.pathways, cues_of(observation)
        strengths = [reflex.strength_at(cues) for reflex in pathways]
        doses = [reflex.dose_for(strength) for reflex, strength in zip(pathways, strengths, strict=True)]
        window = stimulate(self._simulation, self._reflexes, doses, on_bin)
        rates = [output_hz(reflex, window) for reflex in pathways]
        winner = self._reflexes.strongest(rates)
        answers = [
            ReflexAnswer(
                name=reflex.name,
                instruction=Instruction(reflex.instruction),
                strength=strength,
                stimulus_hz=dose,
                output_hz=rate,
                share=round(reflex.share_of(rate), 3),
            )
            for reflex, strength, dose, rate in zip(pathways, strengths, doses, rates, strict=True)
        ]
        senses = [(reflex.sense, reflex.sense_cells) for reflex in pathways]
        outputs = [(reflex.output, reflex.output_cells) for reflex in pathways]
        trace = partial(trace_circuit, self._brain, window.counts, senses, outputs)
        activity = replace(activity_of(self._simulation, window), trace=trace)
        instruction = Instruction(winner.action)
        away = partial(ran_away, self._simulation, window)
        return Decision(
            instruction,
            winner.reason,
            forecast(instruction),
            activity=activity,
            reflexes=answers,
            ran_away=away,
        )
