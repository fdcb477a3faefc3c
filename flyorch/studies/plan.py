"""A study's plan: everything that is fixed, and hashed, before anything runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from flyneural import Brain
from flyorch.journal.budget import Limit
from flyorch.journal.chain import Frozen
from flyorch.journal.records import BackendInfo, BrainInfo, Name
from flyorch.journal.store import FileName
from flyorch.runner.ledger import BudgetShare
from flyorch.runner.provenance import brain_info
from flyorch.selectors.registry import parts_for

Phase = Literal["training", "scored"]
Pair = tuple[Name, Name]


class DrawnTask(Frozen):
    name: str
    program: str
    seed: int
    """This seeds the selector's own chance."""


class Draw(Frozen):
    """One seed gives these tasks to every selector. No program is on both sides."""

    seed: int
    training: list[DrawnTask]
    scored: list[DrawnTask]


class Plan(Frozen):
    arms: list[Name]
    learners: list[Name]
    comparisons: list[Pair]
    """The first of these is the primary comparison."""
    alpha: float
    effect: float
    """The counts of seeds needed are for finding this share of calls saved."""
    generated_tasks: bool
    share: BudgetShare
    limits: list[Limit]
    """These are each turn's limits, and under the scope `run`, the whole study's."""
    snapshots: dict[str, FileName]
    """Every selector gets these copies of the given tasks' files."""
    brain: BrainInfo | None
    backend: BackendInfo
    draws: list[Draw]
    parts: dict[str, str]
    """These are the hashes of the brain's reflexes and compartments, where a selector needs them."""

    def lanes(self) -> list["Lane"]:
        """Go seed by seed, so that all selectors meet an agent on the same day, and take long lanes first."""
        arms = sorted(self.arms, key=lambda arm: arm not in self.learners)
        return [Lane(arm, draw, arm in self.learners) for draw in self.draws for arm in arms]

    def attempts(self) -> int:
        return sum(len(lane.draw.scored) + lane.learns * len(lane.draw.training) for lane in self.lanes())


def brain_changes(plan: Plan, brain: Brain | None) -> list[str]:
    changed = [
        f"the brain's {name}"
        for name, _ in sorted(plan.parts.items() - parts_for(plan.arms, brain).hashes.items())
    ]
    is_same = brain_info(brain, plan.arms) == plan.brain
    return changed if is_same else ["the brain in --data-dir, or the engine's version", *changed]


class Unit(Frozen):
    """A unit is one planned run, of one attempt."""

    name: str
    arm: str
    seed: int
    phase: Phase
    position: int
    task: str
    program: str


@dataclass(frozen=True)
class Lane:
    """A lane is one selector's units for one seed, which run in order."""

    arm: str
    draw: Draw
    learns: bool

    @property
    def name(self) -> str:
        return f"{self.arm}.{self.draw.seed}"

    def units(self) -> Iterator[tuple[Unit, int]]:
        """Yield each unit with the seed of the selector's own chance in it."""
        for phase in ("training", "scored") if self.learns else ("scored",):
            for position, task in enumerate(getattr(self.draw, phase), 1):
                place = {"arm": self.arm, "seed": self.draw.seed, "phase": phase, "position": position}
                name = f"{self.name}.{phase}-{position}"
                yield Unit(name=name, task=task.name, program=task.program, **place), task.seed


QUESTIONS = {
    ("readout", "random"): "Does the learned readout beat chance?",
    ("readout", "always-fix"): "Does the learned readout beat the simplest policy?",
    ("readout", "readout-shuffled-reward"): "Does the readout learn from test results?",
    ("readout", "pixels"): "Do spikes serve the learner better than the frame itself?",
    ("frozen", "random"): "Does the fixed readout beat chance?",
    ("frozen", "always-fix"): "Does the fixed readout beat the simplest policy?",
    ("frozen", "blind"): "Does it help the brain to see the task?",
    ("frozen", "shuffled"): "Does the wiring matter?",
    ("adaptive", "frozen"): "Does the brain's own memory help?",
    ("adaptive", "shuffled-reward"): "Does it matter which turns the brain is rewarded for?",
    ("centered", "frozen"): "Does it help to remove the left-right bias?",
    ("reflex", "reflex-shuffled"): "Does the wiring carry the signal?",
    ("reflex", "reflex-blind"): "Does it help the reflexes to sense the task?",
    ("reflex", "random"): "Do the reflexes beat chance?",
    ("reflex", "always-fix"): "Do the reflexes beat the simplest policy?",
    ("reflex", "rule"): "Do the reflexes beat a written rule?",
    ("mushroom", "mushroom-shuffled"): "Does the wiring matter to what the mushroom body learns?",
    ("mushroom", "always-fix"): "Does the mushroom body beat the simplest policy?",
    ("mushroom", "mushroom-no-dopamine"): "Does it need its dopamine neurons?",
    ("mushroom", "mushroom-shuffled-reward"): "Does it learn from test results?",
    ("mushroom", "table"): "Do synapses serve the learner better than a table?",
    ("mushroom", "optimal"): "Does it fall short of the best policy?",
}


def planned_comparisons(arms: Sequence[str], asked: Sequence[str] | None) -> list[Pair]:
    """List the primary pair, the known questions, and each other selector against both of that pair."""
    usual = (pair for pair in (("readout", "random"), ("mushroom", "always-fix")) if set(pair) <= set(arms))
    first, second = asked or next(usual, arms[:2])
    pairs: dict[frozenset[str], Pair] = {}
    for pair in (
        (first, second),
        *QUESTIONS,
        *((first, arm) for arm in arms),
        *((arm, second) for arm in arms),
    ):
        if len(set(pair) & set(arms)) == len(pair):
            pairs.setdefault(frozenset(pair), pair)
    return list(pairs.values())
