"""The fly picks by reflex: the task's state stimulates its senses, and the strongest answer wins."""

from dataclasses import replace
from functools import partial

import flyneural
from flyneural.active_circuit import trace_circuit
from flyneural.reflexes import Cue
from flyorch.instructions import Instruction
from flyorch.journal.records import ReflexAnswer
from flyorch.selectors.brainless import FixedPolicy
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.selector import Decision, Observation, OnBin, activity_of, forecast


def cues_of(seen: Observation) -> dict[Cue, float]:
    """Runs are replayed by these, so a cue's meaning may not change. Add another instead."""
    failing = seen.passed < seen.total
    before_fix = seen.previous if seen.last_instruction is Instruction.FIX else None
    change = 0 if before_fix is None else seen.passed - before_fix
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
        return Decision(
            instruction, winner.reason, forecast(instruction), activity=activity, reflexes=answers
        )
