"""What a user asks of a study, and the plan made from it: each seed's tasks, and the budget's shares."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from flyneural import Brain
from flyorch.agents.registry import backend_kind
from flyorch.errors import FlyorchError
from flyorch.journal.budget import COST_DIGITS
from flyorch.journal.chain import Frozen
from flyorch.journal.records import BackendInfo
from flyorch.privacy.masking import mask
from flyorch.runner.ledger import BudgetShare
from flyorch.runner.provenance import brain_info
from flyorch.runner.settings import (
    CALLS_PER_ATTEMPT,
    UNPINNED,
    Amount,
    Settings,
    Terms,
    describe_change,
    given_by,
    new_settings,
    task_settings,
)
from flyorch.selectors.registry import BUILT_IN, checked_names, kind_of, parts_for, require_best_policy
from flyorch.selectors.selector import draw, in_drawn_order
from flyorch.studies.plan import Draw, DrawnTask, Plan, planned_comparisons
from flyorch.tasks.exam.paper import NAME, program_of, programs, task_names
from flyorch.tasks.taskfile import NOT_KEYS, SANDBOX_KEYS, TaskFile
from flyorch.text import counted, one_line

DEFAULT_ARMS = ["reflex", "always-fix", "random", "reflex-shuffled", "reflex-blind"]
ALL_ARMS = ["all"]  # every built-in selector that the brain can serve when the study is planned
ALWAYS_AMONG_ALL = ["random", "always-fix", "rule", "pixels"]  # they need no brain
DEFAULT_TASKS = 12
TRAINING_PER_TASK = 3
CAPS = {"max_calls", "max_tokens", "max_cost"}
ALPHA = 0.05
MOST_ATTEMPTS = 100_000
MOST_TASKS = 1000
MOST_UNASKED_PAID_CALLS = 200
MOST_ATTEMPTS_UNDER_DEFAULT_CAP = 200


class GivenTask(Frozen):
    task: TaskFile | None
    built_in: str | None

    @property
    def name(self) -> str:
        """Return the name that may be published."""
        return mask(self.task.name) if self.task else self.built_in or ""

    @property
    def source(self) -> str:
        """Return where the task comes from. One source is never split between training and scoring."""
        if self.task:
            return self.task.workspace
        return program_of(self.name).name if NAME.fullmatch(self.name) else self.name


class Design(Terms):
    """A design's caps are for the whole study, and are divided among the runs."""

    arms: list[str] = DEFAULT_ARMS
    primary: list[str] | None = None
    seeds: int = 10
    first_seed: int = 1
    task: list[GivenTask] = []  # noqa: RUF012 - pydantic copies it
    """An empty list means the exam's generated tasks."""
    tasks: int | None = None
    train_tasks: int | None = None
    effect: Amount = 25

    def task_settings(self) -> list[Settings]:
        """Return a run's settings for each given task, or else one for all the generated tasks."""
        settings = new_settings({name: getattr(self, name) for name in Terms.model_fields})
        return [settings.model_copy(update=dict(task)) for task in self.task] or [settings]

    def launched_with(self, sandbox: bool | None) -> "Design":
        return self if sandbox is None else self.model_copy(update={"sandbox": sandbox})

    def run_flags(self) -> dict[str, Any]:
        """Return the flags that every run gets as they are."""
        flags = self.model_dump(include=set(Terms.model_fields) - {"format", "prices", "data_dir"} - CAPS)
        return flags | {f"price_{kind}": price for kind, price in self.prices or ()}


def design_given_by(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields of Design that the flags of `flyorch study` set."""
    arms, primary, tasks = flags["arms"], flags["primary"], flags["task"]
    if arms is not None:
        arms = ALL_ARMS if [arms.strip().lower()] == ALL_ARMS else checked_names(arms, "arms")
    if primary is not None:
        primary = checked_names(primary, "primary")
    flags = {name: value for name, value in flags.items() if name in Design.model_fields or "price" in name}
    given = given_by({**flags, "arms": arms, "primary": primary, "task": None}, Design)
    return given | ({"task": list(map(task_settings, tasks))} if tasks else {})


def require_unchanged(pinned: Design, given: Mapping[str, object]) -> None:
    """Refuse a flag that differs from its pinned value. One that is left out keeps that value."""
    if given.get("arms") == ALL_ARMS:
        given = {**given, "arms": pinned.arms if set(ALWAYS_AMONG_ALL) < set(pinned.arms) else list(BUILT_IN)}
    asked = Design.model_validate({**dict(pinned), **given})
    values = (
        (name, getattr(pinned, name), getattr(asked, name))
        for name in given
        if name not in ("task", *UNPINNED)
    )
    changed = [describe_change(name, old, new) for name, old, new in values if old != new]
    if _as_written(pinned.task) != _as_written(asked.task):
        changed.append("the task files")
    if changed:
        raise ChangedPlan(changed)


def _as_written(tasks: list[GivenTask]) -> list[dict[str, Any]]:
    return [task.model_dump(exclude={"task": {*NOT_KEYS, *SANDBOX_KEYS}}) for task in tasks]


class ChangedPlan(FlyorchError):
    def __init__(self, changed: list[str]) -> None:
        super().__init__(
            f"This study's plan is fixed, and differs: {'; '.join(changed)}. "
            "Put that back to resume it, or choose a new --study-dir."
        )


def make_plan(design: Design, brain: Brain | None, backend: BackendInfo, snapshots: dict[str, str]) -> Plan:
    training, scored = _task_counts(design)
    seeds = range(design.first_seed, design.first_seed + design.seeds)
    return Plan(
        arms=design.arms,
        learners=_learners(design),
        comparisons=planned_comparisons(design.arms, design.primary) if design.arms[1:] else [],
        alpha=ALPHA,
        effect=design.effect / 100,
        generated_tasks=not design.task,
        share=divide_budget(design),
        limits=[limit for limit in design.limits() if limit.measure != "calls"],
        snapshots=snapshots,
        brain=brain_info(brain, design.arms),
        parts=parts_for(design.arms, brain).hashes,
        backend=backend,
        draws=[_draw(design, seed, training, scored) for seed in seeds],
    )


def _programs(design: Design) -> dict[str, list[str]]:
    """Group the given tasks' names under that of the first one from the same program."""
    by_source: dict[str, list[str]] = {}
    for task in sorted(design.task, key=lambda task: task.name):
        by_source.setdefault(task.source, []).append(task.name)
    return {names[0]: names for names in by_source.values()}


def _learners(design: Design) -> list[str]:
    return [arm for arm in design.arms if kind_of(arm).learns]


def _task_counts(design: Design) -> tuple[int, int]:
    """Count a seed's tasks for training, and for scoring."""
    trains = bool(_learners(design)) and design.train_tasks != 0
    names = [task.name for task in design.task]
    if twice := [name for name in names if names.count(name) > 1]:
        raise FlyorchError(f"Two tasks are called {one_line(twice[0])}. Give each its own `name`.")
    if trains and len(_programs(design)) == 1:
        raise FlyorchError(
            "A learner is trained on some projects and scored on others, and there is only one. "
            "Give a --task from another, or --train-tasks 0 to score learners untrained."
        )
    scored = design.tasks or (len(names) - trains * (len(names) // 2) if names else DEFAULT_TASKS)
    return (design.train_tasks or min(MOST_TASKS, TRAINING_PER_TASK * scored)) if trains else 0, scored


def _attempts(design: Design) -> int:
    training, scored = _task_counts(design)
    return design.seeds * (len(design.arms) * scored + len(_learners(design)) * training)


def with_default_cap(design: Design) -> Design:
    """Return the design as if the user had given the default cap, or refuse one that cannot be run."""
    divide_budget(design)
    if (cap := design.default_cap(design.task_settings()[0].create_backend())) is None:
        return design
    if _attempts(design) > MOST_ATTEMPTS_UNDER_DEFAULT_CAP:
        raise FlyorchError(
            f"The default cap of {cap} would leave too little for each of {_attempts(design):,} attempts. "
            "Give --max-cost, --max-tokens or `--max-cost none`."
        )
    amount = cap.amount if cap.measure == "cost" else int(cap.amount)
    return design.model_copy(update={f"max_{cap.measure}": amount})


def divide_budget(design: Design) -> BudgetShare:
    """Return each attempt's share, or refuse a design that cannot be run."""
    require_best_policy(design.arms, design.best_policy)
    for task in design.task:
        new_settings(
            {"backend": design.backend, "model": design.model, **dict(task), "conditions": design.arms}
        )
    if design.primary and (len(design.primary) != 2 or not set(design.primary) <= set(design.arms)):
        raise FlyorchError(f"--primary must name two of the selectors {', '.join(design.arms)}, as A,B.")
    if (attempts := _attempts(design)) > MOST_ATTEMPTS:
        raise FlyorchError(
            f"That is {attempts:,} attempts, and the limit is {MOST_ATTEMPTS:,}. Use fewer seeds or tasks."
        )
    wanted = (design.calls_per_attempt or CALLS_PER_ATTEMPT) * attempts
    capped = (design.max_calls, design.max_tokens, design.max_cost) != (None, None, None)
    if backend_kind(design.backend).paid and not capped and wanted > MOST_UNASKED_PAID_CALLS:
        raise FlyorchError(
            f"This study could make {wanted:,} calls to {design.backend}, in {attempts:,} attempts. "
            f"Give it a budget: --max-cost, --max-tokens or --max-calls {wanted}."
        )
    units = 10**COST_DIGITS
    share = BudgetShare(
        calls=(wanted if design.max_calls is None else min(wanted, design.max_calls)) // attempts,
        tokens=design.max_tokens and design.max_tokens // attempts,
        cost=design.cost_cap and math.floor(round(design.cost_cap * units) / attempts) / units,
    )
    if empty := [measure for measure, amount in share if amount == 0]:
        raise FlyorchError(
            f"--max-{empty[0]} leaves nothing for each of the {counted(attempts, 'attempt')}. "
            "Raise it, or use fewer selectors, seeds or tasks."
        )
    return share


def _draw(design: Design, seed: int, training: int, scored: int) -> Draw:
    """Keep half of the programs for training. The exam's are kept even if nothing is trained."""
    if design.task:
        given = _programs(design)
        names = in_drawn_order(list(given), "study", seed)
        half = len(names) // 2 if training else 0
        sides = [
            _in_rounds([(task, program) for program in side for task in given[program]], seed)
            for side in (names[:half], names[half:])
        ]
    else:
        names = in_drawn_order(sorted(program.name for program in programs()), "study", seed)
        half = len(names) // 2
        paper = task_names(f"study {seed}", 2 * max(training, scored) + len(names))
        asked = [(task, program_of(task).name) for task in paper]
        sides = [[pair for pair in asked if pair[1] in side] for side in (names[:half], names[half:])]
    return Draw(
        seed=seed,
        training=_first(sides[0], training, seed, "training"),
        scored=_first(sides[1], scored, seed, "scored"),
    )


def _in_rounds(tasks: Sequence[tuple[str, str]], seed: int) -> Iterable[tuple[str, str]]:
    for number in itertools.count():
        yield from in_drawn_order(tasks, "round", seed, number)


def _first(tasks: Iterable[tuple[str, str]], count: int, seed: int, phase: str) -> list[DrawnTask]:
    return [
        DrawnTask(name=name, program=program, seed=draw(1 << 31, "study", seed, phase, position))
        for position, (name, program) in enumerate(itertools.islice(tasks, count))
    ]
