"""A study's plan: everything that is fixed, and hashed, before anything runs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import rfc8785

from flyneural import Brain
from flyorch.journal.budget import Limit, Measure, describe_amount
from flyorch.journal.chain import Frozen
from flyorch.journal.records import BackendInfo, BrainInfo, Name
from flyorch.journal.store import FileName
from flyorch.runner.provenance import brain_info
from flyorch.selectors.registry import needs_mushroom, needs_reflexes

Phase = Literal["training", "scored"]
Pair = tuple[Name, Name]


class DrawnTask(Frozen):
    name: str
    program: str
    seed: int
    """For the selector's own chance."""


class Draw(Frozen):
    """What one seed gives every arm. No program is on both sides."""

    seed: int
    training: list[DrawnTask]
    scored: list[DrawnTask]


class BudgetShare(Frozen):
    """Each attempt's part of the budget. What it leaves goes to no other."""

    calls: int
    tokens: int | None
    cost: float | None

    def __str__(self) -> str:
        amounts: dict[Measure, float | None] = {"calls": self.calls, "tokens": self.tokens, "cost": self.cost}
        return " and ".join(describe_amount(measure, amount) for measure, amount in amounts.items() if amount)


class Plan(Frozen):
    arms: list[Name]
    learners: list[Name]
    comparisons: list[Pair]
    """The first is the primary one."""
    alpha: float
    effect: float
    """The share of calls saved that the counts of seeds needed are for."""
    generated_tasks: bool
    share: BudgetShare
    limits: list[Limit]
    """Those of each turn, and under the scope `run`, the whole study's."""
    snapshots: dict[str, FileName]
    """The given tasks' files as they were, which every arm gets."""
    brain: BrainInfo | None
    backend: BackendInfo
    draws: list[Draw]
    reflexes_sha256: str | None = None
    compartments_sha256: str | None = None

    @property
    def sha256(self) -> str:
        """A field that was added later has a default, and leaves an older plan's hash as it was."""
        return hashlib.sha256(rfc8785.dumps(self.model_dump(mode="json", exclude_defaults=True))).hexdigest()

    def lanes(self) -> list["Lane"]:
        """Seed by seed, so that all arms meet an agent on the same day. A seed's longest lanes go first."""
        arms = sorted(self.arms, key=lambda arm: arm not in self.learners)
        return [Lane(arm, draw, arm in self.learners) for draw in self.draws for arm in arms]

    def attempts(self) -> int:
        return sum(len(lane.units()) for lane in self.lanes())


def reflexes_sha256(arms: list[str], brain: Brain | None) -> str | None:
    """The brain's hash leaves its reflexes out, so a plan pins them apart."""
    return brain.reflexes.sha256 if brain and brain.reflexes and needs_reflexes(arms) else None


def compartments_sha256(arms: list[str], brain: Brain | None) -> str | None:
    return brain.compartments.sha256 if brain and brain.compartments and needs_mushroom(arms) else None


def brain_changes(plan: Plan, brain: Brain | None) -> list[str]:
    changed = {
        "the brain in --data-dir, or the engine's version": brain_info(brain, plan.arms) != plan.brain,
        "the brain's reflexes": reflexes_sha256(plan.arms, brain) != plan.reflexes_sha256,
        "the brain's compartments": compartments_sha256(plan.arms, brain) != plan.compartments_sha256,
    }
    return [what for what, differs in changed.items() if differs]


@dataclass(frozen=True)
class Unit:
    """One run of one attempt."""

    lane: str
    phase: Phase
    position: int
    task: DrawnTask

    @property
    def name(self) -> str:
        return f"{self.lane}.{self.phase}-{self.position}"


@dataclass(frozen=True)
class Lane:
    """One arm's units for one seed, which run in order."""

    arm: str
    draw: Draw
    learns: bool

    @property
    def name(self) -> str:
        return f"{self.arm}.{self.draw.seed}"

    def units(self) -> list[Unit]:
        phases: dict[Phase, list[DrawnTask]] = {
            "training": self.draw.training if self.learns else [],
            "scored": self.draw.scored,
        }
        return [
            Unit(self.name, phase, position, task)
            for phase, tasks in phases.items()
            for position, task in enumerate(tasks, 1)
        ]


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


def default_primary(arms: Sequence[str]) -> Pair:
    usual = (("readout", "random"), ("mushroom", "always-fix"))
    return next((pair for pair in usual if set(pair) <= set(arms)), (arms[0], arms[1]))


def planned_comparisons(arms: Sequence[str], primary: Pair) -> list[Pair]:
    """The primary pair, the known questions, and each other arm against both arms of the primary pair."""
    first, second = primary
    pairs: dict[frozenset[str], Pair] = {}
    for pair in (primary, *QUESTIONS, *((first, arm) for arm in arms), *((arm, second) for arm in arms)):
        if len(set(pair) & set(arms)) == len(pair):
            pairs.setdefault(frozenset(pair), pair)
    return list(pairs.values())
