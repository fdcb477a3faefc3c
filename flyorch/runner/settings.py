"""A run's settings: their defaults, the plan and limits that follow from them, and refusing a change."""

from collections.abc import Mapping
from pathlib import Path

from flyorch.agents.registry import LOCAL, reports_cost
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Limit, Measure, Prices, Scope
from flyorch.journal.chain import Frozen
from flyorch.journal.records import FIRST_SEED, AttemptPlan
from flyorch.tasks import discount
from flyorch.tasks.exam import paper
from flyorch.tasks.task import DEFAULT_INSTRUCTIONS
from flyorch.tasks.taskfile import TaskFile, read_task_file
from flyorch.text import one_line

CALLS_PER_ATTEMPT = 5


class Settings(Frozen):
    """Private, because it holds paths and the user's words. Each field is named after its flag."""

    backend: str = LOCAL
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    task: TaskFile | None = None
    built_in: str | None = None
    """The name that --task gave, where it gave no file."""
    conditions: list[str]
    repeats: int
    first_seed: int = FIRST_SEED
    learning: bool = True
    wiring_seed: int = FIRST_SEED
    max_calls: int | None = None
    max_tokens: int | None = None
    max_cost: float | None = None
    prices: Prices | None = None
    deadline: float = 300
    max_steps: int = 200
    max_output_mb: float = 50
    data_dir: Path | None = None
    """Where the brain was. It may move: its hash is what is pinned."""
    threads: int = 1
    """It may change too, as it moves no spike."""

    @property
    def task_name(self) -> str:
        return self.task.name if self.task else self.built_in or discount.NAME

    @property
    def instructions(self) -> Mapping[Instruction, str]:
        if self.task:
            return DEFAULT_INSTRUCTIONS | self.task.instructions
        return discount.INSTRUCTIONS if self.task_name == discount.NAME else DEFAULT_INSTRUCTIONS

    def plan(self) -> list[AttemptPlan]:
        return [
            AttemptPlan(name=f"{condition}-{repeat + 1}", condition=condition, seed=self.first_seed + repeat)
            for repeat in range(self.repeats)
            for condition in self.conditions
        ]

    def limits(self) -> list[Limit]:
        per_condition = CALLS_PER_ATTEMPT * self.repeats
        total = per_condition * len(self.conditions)
        amounts: list[tuple[Scope, Measure, float | None]] = [
            ("run", "calls", total if self.max_calls is None else min(total, self.max_calls)),
            ("run", "tokens", self.max_tokens),
            ("run", "cost", self.max_cost),
            ("condition", "calls", per_condition),
            ("attempt", "calls", CALLS_PER_ATTEMPT),
            ("turn", "seconds", self.deadline),
            ("turn", "steps", self.max_steps),
            ("turn", "output_bytes", round(self.max_output_mb * 1e6)),
        ]
        return [Limit(scope=s, measure=m, amount=amount) for s, m, amount in amounts if amount is not None]


def is_built_in(name: str) -> bool:
    return name == discount.NAME or paper.NAME.fullmatch(name) is not None


def task_settings(name_or_file: str) -> dict[str, object]:
    """What --task sets."""
    if is_built_in(name_or_file):
        return {"task": None, "built_in": name_or_file}
    return {"task": read_task_file(Path(name_or_file)), "built_in": None}


def new_settings(given: Mapping[str, object]) -> Settings:
    """The discount task is an experiment. Any other is a job, so it gets one attempt."""
    name = given.get("built_in") or discount.NAME
    if not is_built_in(str(name)):
        raise FlyorchError(f"This flyorch has no built-in task called {one_line(str(name))}. Upgrade it.")
    task = given.get("task") and TaskFile.model_validate(given["task"])
    if isinstance(task, TaskFile):
        defaults = {"conditions": task.conditions or ["adaptive"], "repeats": 1}
    elif name == discount.NAME:
        defaults = {"conditions": ["adaptive", "frozen", "random"], "repeats": 2}
    else:
        defaults = {"conditions": ["adaptive"], "repeats": 1}
    settings = Settings.model_validate({**defaults, **given})
    needs_costs = settings.max_cost is not None and not settings.prices
    if needs_costs and not reports_cost(settings.backend, settings.base_url):
        raise FlyorchError(
            f"--max-cost needs prices, because {settings.backend} reports no cost here. "
            "Add --price-input and --price-output, in dollars for a million tokens, or use --max-tokens."
        )
    return settings


def resumed_settings(pinned: Settings, given: Mapping[str, object]) -> Settings:
    """A flag that is left out keeps its pinned value, and one that is given must agree with it."""
    asked = pinned.model_copy(update=dict(given))
    changed = [
        describe_change("--" + name.replace("_", "-"), getattr(pinned, name), getattr(asked, name))
        for name in given
        if name not in ("data_dir", "threads", "task", "built_in")
        and getattr(pinned, name) != getattr(asked, name)
    ]
    if pinned.task and asked.task:
        old, new = dict(pinned.task), dict(asked.task)
        changed += [f"`{key}` in the task file" for key in old if key != "timeout" and old[key] != new[key]]
    elif (pinned.task, pinned.task_name) != (asked.task, asked.task_name):
        changed.append(describe_change("--task", pinned.task_name, asked.task_name))
    if changed:
        budget = any(name.startswith(("--max", "--deadline")) for name in changed)
        more = " `flyorch extend` grants more budget." if budget else ""
        raise ChangedSettings(changed, more)
    return asked


class ChangedSettings(FlyorchError):
    def __init__(self, changed: list[str], more: str = "") -> None:
        super().__init__(
            f"This run began with other settings: {'; '.join(changed)}. "
            f"Put them back to resume it, or choose a new --run-dir.{more}"
        )


def describe_change(flag: str, old: object, new: object) -> str:
    def show(value: object) -> str:
        return (
            ",".join(value)
            if isinstance(value, list | tuple)
            else "not set"
            if value is None
            else one_line(str(value))
        )

    return f"{flag.replace('--prices', '--price-*')} was {show(old)}, now {show(new)}"
