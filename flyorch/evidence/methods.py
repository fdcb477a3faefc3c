"""What a report says about how its run was made, and what it cannot show."""

from collections.abc import Iterable, Iterator, Sequence

from flyorch.agents.registry import stand_in_named
from flyorch.evidence.facts import RunFacts
from flyorch.journal.records import BrainInfo, Software
from flyorch.selectors.registry import BUILT_IN, MUSHROOM, REFLEXES, needs_part
from flyorch.text import counted

MODEL_DOI = "10.1038/s41586-024-07763-9"
WORK = (
    "The run followed the work policy: each prompt also told the agent what failed, changes that were not "
    "allowed were undone, and a call that went wrong did not end the attempt. A Test had a Fix's "
    "permissions if it was to write tests of a goal, or to challenge a patch. Otherwise the runner answered "
    "it, with no call."
)
OUR_MAPPING = (
    "Which sense stands for which state of the task, and which reflex for which instruction, is our choice. "
    "The wiring only carries the signal from one to the other: no fly understands code."
)
OUR_CODES = (
    "The codes on the Kenyon cells, the memory rule and the teaching signal are our design, and the signal "
    "is worked out from the outputs' spikes outside the brain. This is not how a fly is known to learn."
)


def describe_selectors(names: Iterable[str]) -> str:
    return "; ".join(
        f"{name} ({BUILT_IN[name].description if name in BUILT_IN else 'a plug-in'})" for name in names
    )


def describe_software(software: Software) -> str:
    return f"flyorch {software.version}" + (f" (revision {software.revision})" if software.revision else "")


def methods(facts: RunFacts) -> Iterator[str]:
    task, backend, selectors = facts.task, facts.backend, [one.name for one in facts.conditions]
    yield (
        f"{describe_software(facts.software)} ran {counted(len(facts.attempts), 'attempt')} at the "
        f"{'built-in ' if task.built_in else ''}task {task.name}, starting on {facts.started[:10]}."
    )
    yield "In each turn a selector chose one of three instructions: Investigate, Fix or Test."
    yield f"The selectors were {describe_selectors(selectors)}."
    if seeds := ", ".join(str(attempt.seed) for attempt in facts.attempts if attempt.condition == "random"):
        yield f"The random seeds were {seeds}."
    yield from brain_methods(facts.brain, selectors)
    for one in facts.pathways:
        yield f"{one.meaning} It stimulates {one.sense}, and {one.output} means {one.instruction.label}."
    if facts.setup.memory:
        yield "A learner started from a saved memory, which is in the archive."
    if not facts.setup.learning:
        yield "Learning was off, so no memory changed."
    permissions = "; ".join(f"{name.label}: {allowed}" for name, allowed in backend.permissions.items())
    yield f"The agent was {backend.label}, with these permissions. {permissions}."
    if changed := ", ".join(facts.changed):
        yield f"The run was resumed with another {changed}. This report gives the last values."
    if facts.models[1:]:
        yield f"Its calls went to these models in turn: {', '.join(one.model for one in facts.models)}."
    yield "Each attempt had a fresh workspace and session, and only a Fix could change the code."
    yield "Tests outside the workspace scored each turn, and an attempt succeeded when all passed."
    if facts.policy == "work":
        yield WORK
    yield f"The limits were {'; '.join(map(str, facts.limits))}."


def brain_methods(brain: BrainInfo | None, selectors: Sequence[str]) -> Iterator[str]:
    if brain:
        yield (
            f"The brain was the {brain.label} ({brain.neurons:,} neurons, SHA-256 {brain.sha256}), simulated "
            f"as leaky integrate-and-fire neurons after Shiu et al. 2024 (doi:{MODEL_DOI}) "
            f"in steps of 0.1 ms, by version {brain.engine_version} of the engine."
        )
    if any(name in BUILT_IN and "eye" in BUILT_IN[name].brain_parts for name in selectors):
        yield (
            "It saw the task's state as a 320x180 frame for 500 ms. Under the fixed readout, a right rate at "
            "least 2 Hz above the left chose Fix, and one at least 2 Hz below chose Test; otherwise, or with "
            "a silent gate, Investigate. After each valid score it ran 200 ms more, under that readout with "
            "a reward or punishment current if the passing count had risen or fallen."
        )
    if needs_part(selectors, REFLEXES):
        yield (
            "For the reflex selectors, the task's state set the rates of Poisson input to the senses that "
            "the brain's profile names, for 500 ms from rest. The instruction was that of the reflex whose "
            "output cells came nearest to their calibrated ceiling, or Investigate if none reached 5 Hz."
        )
    if needs_part(selectors, MUSHROOM):
        yield (
            "For the mushroom selectors, the situation and each instruction in turn drove 3% of the Kenyon "
            "cells for 100 ms from rest, and the balance of approach and avoidance output spikes was its "
            "value. The error in the chosen one's value then drove the dopamine neurons, which changed the "
            "Kenyon cells' synapses onto the outputs and nothing else."
        )


def limits_of_setup(brain: BrainInfo | None, selectors: Sequence[str]) -> Iterator[str]:
    yield "The agent does the coding. The selector only picks one of three fixed instructions."
    if needs_part(selectors, REFLEXES):
        yield OUR_MAPPING
    if "reflex-shuffled" in selectors:
        yield (
            "Where no reflex answers, the instruction is Investigate, which edits nothing. So what "
            "reflex-shuffled loses is the signal; with Fix as that default it would equal always-fix."
        )
    if needs_part(selectors, MUSHROOM):
        yield OUR_CODES
    if brain:
        yield "Spikes are simulated, and activity is not understanding."
    if "adaptive" in selectors:
        yield "The memory rule of adaptive is unvalidated."


def limits_of(facts: RunFacts) -> Iterator[str]:
    if facts.brain and facts.brain.synthetic:
        yield "The brain is synthetic and its wiring was made up, so this run says nothing about flies."
    if agent := stand_in_named(facts.backend.name):
        yield f"This run used {agent}, so it says nothing about language models."
    yield from limits_of_setup(facts.brain, [one.name for one in facts.conditions])
    if any(turn.wants == "proof" for attempt in facts.attempts for turn in attempt.turns):
        yield "The tests of the goal are the agent's own, and may ask for less than the goal does."
    yield "One run on one task is not a controlled study: it cannot show that one selector beats another."
    yield "Passing tests does not show that a patch is right, and only a learned readout fits its forecasts."
    yield "The hashes detect change. They are no signature, and do not show who made the run."
