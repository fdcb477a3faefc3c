"""What a report says about how its run was made, and what it cannot show."""

from collections.abc import Iterable, Iterator, Sequence

from flyorch.agents.registry import LOCAL
from flyorch.evidence.pilot import Pilot
from flyorch.journal.records import BrainInfo, SelectorSetup
from flyorch.selectors.registry import BUILT_IN, needs_mushroom, needs_reflexes
from flyorch.text import counted

MODEL_DOI = "10.1038/s41586-024-07763-9"
WORK = (
    "The run followed the work policy: each prompt also told the agent what failed, changes that were not "
    "allowed were undone, and a call that went wrong did not end the attempt."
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


def methods(pilot: Pilot) -> str:
    software, task, backend = pilot.software, pilot.task, pilot.backend
    revision = f" (revision {software.revision})" if software.revision else ""
    conditions = describe_selectors(condition.name for condition in pilot.conditions)
    permissions = "; ".join(f"{name.label}: {allowed}" for name, allowed in backend.permissions.items())
    seeds = ", ".join(str(attempt.seed) for attempt in pilot.attempts if attempt.condition == "random")
    sentences = [
        f"flyorch {software.version}{revision} ran {counted(len(pilot.attempts), 'attempt')} at the "
        f"{'built-in ' if task.built_in else ''}task {task.name}, starting on {pilot.started[:10]}.",
        "In each turn a selector chose one of three fixed instructions: Investigate, Fix or Test.",
        f"The conditions were {conditions}." + (f" The random seeds were {seeds}." if seeds else ""),
        *brain_methods(pilot.brain, [condition.name for condition in pilot.conditions]),
        *(
            f"{one.meaning} It stimulates {one.sense}, and {one.output} means {one.instruction.label}."
            for one in pilot.pathways
        ),
        *_memory_methods(pilot.setup),
        f"The agent was {backend.label}, with these permissions. {permissions}.",
        *_change_methods(pilot),
        "Each attempt had a fresh workspace and session, and only edits made under Fix were kept.",
        "Tests outside the workspace scored each turn, and an attempt succeeded when all passed.",
        *([WORK] if pilot.policy == "work" else []),
        f"The limits were {'; '.join(map(str, pilot.limits))}.",
    ]
    return " ".join(sentences)


def _change_methods(pilot: Pilot) -> Iterator[str]:
    if pilot.changed:
        changed = ", ".join(pilot.changed)
        yield f"The run was resumed with another {changed}. This report gives the last values."


def _memory_methods(setup: SelectorSetup) -> Iterator[str]:
    if setup.memory:
        yield "A learner started from a saved memory, which is in the archive."
    if not setup.learning:
        yield "Learning was off, so no memory changed."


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
    if needs_reflexes(selectors):
        yield (
            "For the reflex selectors, the task's state set the rates of Poisson input to the senses that "
            "the brain's profile names, for 500 ms from rest. The instruction was that of the reflex whose "
            "output cells came nearest to their calibrated ceiling, or Investigate if none reached 5 Hz."
        )
    if needs_mushroom(selectors):
        yield (
            "For the mushroom selectors, the situation and each instruction in turn drove 3% of the Kenyon "
            "cells for 100 ms from rest, and the balance of approach and avoidance output spikes was its "
            "value. The error in the chosen one's value then drove the dopamine neurons, which changed the "
            "Kenyon cells' synapses onto the outputs and nothing else."
        )


def limits_of(pilot: Pilot) -> Iterator[str]:
    if pilot.brain and pilot.brain.synthetic:
        yield "The brain is synthetic and its wiring was made up, so this run says nothing about flies."
    if pilot.backend.name == LOCAL:
        yield "The agent is a program-repair search, so this run says nothing about language models."
    if pilot.backend.temperament:
        yield "The agent is synthetic and knows the answers, so this run says nothing about language models."
    if needs_mushroom(condition.name for condition in pilot.conditions):
        yield OUR_CODES
    yield "The agent does the coding. The selector only picks one of three fixed instructions."
    if pilot.pathways:
        yield OUR_MAPPING
    if pilot.brain:
        yield "Spikes are simulated, and activity is not understanding. The memory rule is unvalidated."
    yield "One run on one task is not a controlled study: it cannot show that one condition beats another."
    yield "Passing tests does not show that a patch is right, and only a learned readout fits its forecasts."
    yield "The hashes detect change. They are no signature, and do not show who made the run."
