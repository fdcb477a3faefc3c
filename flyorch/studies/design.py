"""What a user asks of a study: its defaults and limits, and refusing a change."""

from collections.abc import Mapping
from typing import Any

from flyorch.errors import FlyorchError
from flyorch.journal.chain import Frozen
from flyorch.privacy.masking import mask
from flyorch.runner.settings import (
    UNPINNED,
    Amount,
    Settings,
    Terms,
    describe_change,
    given_by,
    new_settings,
    task_settings,
)
from flyorch.selectors.registry import BUILT_IN, checked_names
from flyorch.tasks.exam import paper
from flyorch.tasks.taskfile import NOT_KEYS, SANDBOX_KEYS, TaskFile

DEFAULT_ARMS = ["reflex", "always-fix", "random", "reflex-shuffled", "reflex-blind"]
ALL_ARMS = ["all"]  # every built-in selector that the brain can serve when the study is planned
ALWAYS_AMONG_ALL = ["random", "always-fix", "rule", "pixels"]  # they need no brain
DEFAULT_TASKS = 12
TRAINING_PER_TASK = 3
CAPS = {"max_calls", "max_tokens", "max_cost"}


class GivenTask(Frozen):
    task: TaskFile | None
    built_in: str | None

    @property
    def name(self) -> str:
        """Return the name that may be published."""
        return mask(self.task.name) if self.task else self.built_in or ""

    @property
    def source(self) -> str:
        """Tasks with the same source must not be split between training and scoring."""
        if self.task:
            return self.task.workspace
        return paper.program_of(self.name).name if paper.NAME.fullmatch(self.name) else self.name


class Design(Terms):
    """Its caps are for the whole study, and are divided among the runs."""

    arms: list[str] = DEFAULT_ARMS
    primary: list[str] | None = None
    seeds: int = 10
    first_seed: int = 1
    task: list[GivenTask] = []  # noqa: RUF012 - pydantic copies it
    """An empty list means the exam's generated tasks."""
    tasks: int | None = None
    train_tasks: int | None = None
    effect: Amount = 25

    def run_settings(self) -> Settings:
        return new_settings({name: getattr(self, name) for name in Terms.model_fields})

    def task_settings(self) -> list[Settings]:
        """Return a run's settings for each given task, or else one for all the generated tasks."""
        settings = self.run_settings()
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
    """A flag that is left out keeps its pinned value, and one that is given must agree with it."""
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
