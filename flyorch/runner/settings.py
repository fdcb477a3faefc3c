"""A run's settings: their ranges and defaults, and the plan and limits that follow from them."""

import math
import os
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from flyorch.agents import caps
from flyorch.agents import registry as agents
from flyorch.agents.backend import Backend
from flyorch.agents.command import anchored
from flyorch.errors import FlyorchError, InvalidSetting
from flyorch.instructions import BestPolicy, Instruction
from flyorch.journal.budget import COST_DIGITS, Limit, Measure, Prices, Scope
from flyorch.journal.chain import Frozen, checked
from flyorch.journal.records import FIRST_SEED, AttemptPlan
from flyorch.journal.run import RunReader
from flyorch.runner.location import project_of
from flyorch.runner.upgrade import FORMAT, read_settings
from flyorch.selectors.registry import DEFAULT, require_best_policy
from flyorch.tasks import discount
from flyorch.tasks.exam import paper
from flyorch.tasks.task import DEFAULT_INSTRUCTIONS, RULES, WORK_INSTRUCTIONS
from flyorch.tasks.taskfile import AGENT_KEYS, LaterModels, TaskFile, Text, read_task_file
from flyorch.text import flag_of, one_line

CALLS_PER_ATTEMPT, MOST_CALLS_PER_ATTEMPT = 5, 1000
EXPERIMENT_DEADLINE, WORK_DEADLINE = 300, 3600
MOST_GOAL_CHARACTERS = 50_000
UNPINNED = ("data_dir", "threads", "task_file", "sandbox", "notify")
COMPARED_ON_DISCOUNT = [DEFAULT, "always-fix", "random"]


class LimitFlag(NamedTuple):
    scope: Scope
    measure: Measure
    grant: str
    """This flag of `extend` adds to the limit."""
    unit: int = 1

    def limit(self, amount: float) -> Limit:
        return Limit(scope=self.scope, measure=self.measure, amount=round(amount * self.unit, COST_DIGITS))


LIMIT_FLAGS = {
    "max_calls": LimitFlag("run", "calls", "calls"),
    "max_tokens": LimitFlag("run", "tokens", "tokens"),
    "max_cost": LimitFlag("run", "cost", "cost"),
    "deadline": LimitFlag("turn", "seconds", "seconds"),
    "max_steps": LimitFlag("turn", "steps", "steps"),
    "max_output_mb": LimitFlag("turn", "output_bytes", "output_mb", 1_000_000),
}


def finite(value: float) -> float:
    if not (math.isfinite(value) and 0 <= value <= 1e12):
        raise ValueError("give a number from 0 to 1e12.")
    return value


def positive(value: float) -> float:
    if finite(value) == 0:
        raise ValueError("give a number above 0.")
    return value


def _dollars_or_none(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return caps.NO_CAP if value.strip().lower() == caps.NO_CAP else float(value)
    except ValueError:
        raise ValueError(f"give a number of dollars, or {caps.NO_CAP}.") from None


def _priced_model(text: str) -> tuple[str, Prices | None]:
    """Read MODEL, or MODEL=INPUT,OUTPUT with CACHED as a third price if that differs."""
    model, has_prices, rest = text.partition("=")
    try:
        figures = [finite(float(figure)) for figure in rest.split(",")] if has_prices else []
    except ValueError:
        figures = []
    if has_prices and len(figures) not in (2, 3):
        raise ValueError(f"write {one_line(model, 40)}=INPUT,OUTPUT, in dollars for a million tokens.")
    prices = (
        Prices(input=figures[0], output=figures[1], cached=[*figures, figures[0]][2]) if figures else None
    )
    return model.strip(), prices


def _with_valid_prices(models: list[str]) -> list[str]:
    for model in models:
        _priced_model(model)
    return models


Price = Annotated[float, AfterValidator(finite)]
Amount = Annotated[float, AfterValidator(positive)]
Count = Annotated[int, AfterValidator(positive)]
ThenModels = Annotated[LaterModels, AfterValidator(_with_valid_prices)]
CostCap = Annotated[Amount | Literal["none"], BeforeValidator(_dollars_or_none)]


class Terms(Frozen):
    """A run, a study and the workstation are all given these. Each field is named after its flag.

    They are stored in a private file, because they hold paths and the user's words.
    """

    format: int = FORMAT
    backend: str = agents.LOCAL
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    agent_command: str | None = None
    max_calls: Annotated[int, AfterValidator(finite)] | None = None
    calls_per_attempt: Annotated[Count, Field(le=MOST_CALLS_PER_ATTEMPT)] | None = None
    max_tokens: Count | None = None
    max_cost: CostCap | None = None
    prices: Prices | None = None
    deadline: Amount = EXPERIMENT_DEADLINE
    max_steps: Count = 200
    max_output_mb: Amount = 50
    sandbox: bool | None = None
    data_dir: Path | None = None
    """The brain was here. It may move, as only its hash is pinned."""

    @property
    def project(self) -> Path | None:
        """Return the user's own folder, if the task has one."""
        return None

    @property
    def cost_cap(self) -> float | None:
        return None if isinstance(self.max_cost, str) else self.max_cost

    @property
    def leaves_cap_to_default(self) -> bool:
        return self.max_cost is None and self.max_tokens is None

    @property
    def best_policy(self) -> BestPolicy | None:
        return agents.best_policy_against(self.backend, self.model)

    def limits(self) -> list[Limit]:
        amounts = ((flag, getattr(self, name)) for name, flag in LIMIT_FLAGS.items())
        return [flag.limit(amount) for flag, amount in amounts if isinstance(amount, int | float)]

    def default_cap(self, backend: Backend) -> Limit | None:
        kind = agents.backend_kind(self.backend)
        return caps.default_cap(kind, backend, self.prices) if self.leaves_cap_to_default else None

    def require_prices(self, backend: Backend | None = None) -> None:
        caps.require_prices(agents.backend_kind(self.backend), backend or self.create_backend(), self.prices)

    def create_backend(self, folder: Path | None = None) -> Backend:
        flags = (self.model, self.base_url, self.api_key_env, self.agent_command)
        # With no project, an agent takes its settings from where the user stands.
        folder = folder or self.project or Path.cwd()
        return agents.create_backend(self.backend, *flags, folder, self.sandbox is not False)


class Settings(Terms):
    task: TaskFile | None = None
    built_in: str | None = None
    """--task gave this name, where it gave no file."""
    conditions: list[str] = Field(default_factory=lambda: [DEFAULT])
    repeats: int = Field(default=1, ge=1, le=10_000)
    first_seed: int = FIRST_SEED
    learning: bool = True
    wiring_seed: int = FIRST_SEED
    threads: int = Field(default=1, ge=1, le=64)
    """The number of threads may change, as it moves no spike."""
    strict: bool = True
    rules: int = RULES
    goal: Annotated[Text, Field(max_length=MOST_GOAL_CHARACTERS)] | None = None
    excuse_failing: bool | None = None
    """These two outrank the task file's keys."""
    max_wait: Annotated[float, AfterValidator(finite)] | None = None
    then_model: ThenModels | None = None
    notify: str | None = None
    context: str = ""
    """A queue says this in each prompt that opens a session, after the goal."""
    task_file: Path | None = None
    place: Path | None = None
    """The run's folder was here, so a project that has moved with it can be found."""

    @property
    def project(self) -> Path | None:
        return Path(self.task.workspace) if self.task else None

    @property
    def runs_foreign_code(self) -> bool:
        """On a built-in task, flyorch's own agents run no code that anyone else has written."""
        return bool(self.task) or not agents.stand_in_named(self.backend)

    @property
    def is_sandboxed(self) -> bool:
        if self.sandbox is not None:
            return self.sandbox
        return self.task.sandbox if self.task else self.runs_foreign_code

    def for_each_model(self) -> list["Settings"]:
        """Return the settings under each model in turn. The --price-* flags are the first one's alone."""
        later = (_priced_model(text) for text in ([] if self.strict else self.then_model or []))
        changes = ({"model": model, "prices": prices} for model, prices in later if model != self.model)
        return [self, *(self.model_copy(update={**change, "then_model": None}) for change in changes)]

    def default_cap(self, backend: Backend) -> Limit | None:
        """The cap is on tokens unless every model has a price."""
        models = self.for_each_model()
        found = [Terms.default_cap(one, one.create_backend() if models[1:] else backend) for one in models]
        return next((cap for cap in found if cap and cap.measure == "tokens"), found[0])

    def require_prices(self, backend: Backend | None = None) -> None:
        super().require_prices(backend)
        for later in self.for_each_model()[1:]:
            cure = f"Give `--then-model {one_line(later.model or '')}=INPUT,OUTPUT`"
            caps.require_prices(agents.backend_kind(self.backend), later.create_backend(), later.prices, cure)

    @property
    def attempt_calls(self) -> int:
        """Work divides --max-calls among its attempts. An experiment's attempts are all of one length."""
        if self.calls_per_attempt or self.strict or not self.max_calls:
            return self.calls_per_attempt or CALLS_PER_ATTEMPT * len(self.for_each_model())
        return math.ceil(self.max_calls / (self.repeats * len(self.conditions)))

    @property
    def wait_seconds(self) -> float:
        return self.max_wait if self.max_wait is not None else self.task.max_wait if self.task else 0

    @property
    def task_name(self) -> str:
        return self.task.name if self.task else self.built_in or discount.NAME

    @property
    def goal_text(self) -> str:
        """Return what the user has said is wrong, if anything."""
        return self.goal or (self.task.goal.strip() if self.task and self.task.has_goal else "")

    @property
    def instructions(self) -> Mapping[Instruction, str]:
        if self.task:
            return (DEFAULT_INSTRUCTIONS if self.strict else WORK_INSTRUCTIONS) | self.task.instructions
        return discount.INSTRUCTIONS if self.task_name == discount.NAME else DEFAULT_INSTRUCTIONS

    def plan(self) -> list[AttemptPlan]:
        return [
            AttemptPlan(name=f"{condition}-{repeat + 1}", condition=condition, seed=self.first_seed + repeat)
            for repeat in range(self.repeats)
            for condition in self.conditions
        ]

    def limits(self) -> list[Limit]:
        per_condition = self.attempt_calls * self.repeats
        total = per_condition * len(self.conditions)
        in_all = total if self.max_calls is None else min(total, self.max_calls)
        calls: dict[Scope, int] = {"run": in_all, "condition": per_condition, "attempt": self.attempt_calls}
        limits = [Limit(scope=scope, measure="calls", amount=count) for scope, count in calls.items()]
        return limits + [limit for limit in super().limits() if limit.measure != "calls"]


class _PriceFlags(Frozen):
    price_input: Price
    price_output: Price
    price_cached: Price


def given_by(flags: Mapping[str, Any], model: type[Terms]) -> dict[str, Any]:
    """Check and return the fields of `model` that the flags set. A flag that is None was left out."""
    given = {name: value for name, value in flags.items() if value is not None}
    if prices := {name: given.pop(name) for name in _PriceFlags.model_fields if name in given}:
        if missing := {"price_input", "price_output"} - prices.keys():
            raise InvalidSetting(min(missing), "give both --price-input and --price-output.")
        valid = checked(_PriceFlags, {"price_cached": prices["price_input"], **prices})
        given["prices"] = Prices(
            input=valid.price_input, cached=valid.price_cached, output=valid.price_output
        )
    terms = checked(model, given)
    require_backend(terms.backend)
    given = {name: getattr(terms, name) for name in given}
    given |= {"agent_command": anchored(terms.agent_command)} if terms.agent_command else {}
    return given | ({"data_dir": terms.data_dir.absolute()} if terms.data_dir else {})


def require_backend(name: str) -> None:
    if name not in agents.BUILT_IN and name not in agents.backend_names():
        raise InvalidSetting("backend", f"{name!r} is not one of {', '.join(agents.backend_names())}.")


def is_built_in(name: str) -> bool:
    return name == discount.NAME or paper.NAME.fullmatch(name) is not None


def task_settings(task: str | PathLike[str] | TaskFile) -> dict[str, object]:
    """Return the fields that --task sets."""
    if isinstance(task, str) and is_built_in(task):
        return {"task": None, "built_in": task}
    return {"task": task if isinstance(task, TaskFile) else read_task_file(Path(task)), "built_in": None}


def agent_of(task: object, given: Mapping[str, object], otherwise: str = agents.LOCAL) -> dict[str, object]:
    """Return the backend and model that a task file names, unless a flag names another backend."""
    if not isinstance(task, TaskFile):
        return {}
    backend = str(given.get("backend", task.backend or otherwise))
    if task.backend != backend and (task.backend or agents.stand_in_named(backend)):
        return {}  # a `model` with no `backend` is for any agent that is a language model
    if task.backend and task.backend not in agents.backend_names():
        raise FlyorchError(
            f"The task file's `backend`, {one_line(task.backend)}, is not one of "
            f"{', '.join(agents.backend_names())}. Correct it, or install that plug-in."
        )
    return task.model_dump(include=set(AGENT_KEYS), exclude_none=True)


def new_settings(given: Mapping[str, object]) -> Settings:
    """The discount task is an experiment. Any other is a job, so it gets one attempt."""
    settings = checked(Settings, given)
    if settings.built_in and not is_built_in(settings.built_in):
        raise FlyorchError(
            f"This flyorch has no built-in task called {one_line(settings.built_in)}. Upgrade it."
        )
    if settings.goal and (not settings.task or given.get("strict")):
        raise InvalidSetting(
            "goal", "it needs a task file, and no --strict. Run `flyorch init` in your project."
        )
    if settings.then_model and not settings.task:
        raise InvalidSetting("then_model", "an experiment keeps to one model. Use it on your own project.")
    if settings.excuse_failing and not settings.goal_text:
        raise InvalidSetting(
            "excuse_failing", "that would leave nothing to do. Say what is wrong with --goal."
        )
    if settings.best_policy:
        settings = checked(Settings, given := _with_exam_task(settings, given))
    if settings.task and settings.task.conditions:
        settings = checked(Settings, {"conditions": settings.task.conditions, **given})
    elif not settings.task and settings.task_name == discount.NAME:
        settings = checked(Settings, {"conditions": COMPARED_ON_DISCOUNT, "repeats": 2, **given})
    if settings.task and not given.get("strict"):
        work = {"strict": False, "deadline": given.get("deadline", WORK_DEADLINE)}
        settings = settings.model_copy(update=work)
    else:
        settings = settings.model_copy(update={"strict": True})
    if settings.cost_cap:
        settings.require_prices()
    require_best_policy(settings.conditions, settings.best_policy)
    return settings


def _with_exam_task(settings: Settings, given: Mapping[str, object]) -> Mapping[str, object]:
    (default,) = paper.task_names("1", 1)
    if settings.task or settings.built_in == discount.NAME:
        raise FlyorchError(
            f"The synthetic agent works only on the exam's tasks, such as {default}. "
            "Give one of those as --task, or choose another --backend."
        )
    return {**given, "built_in": settings.built_in or default}


def describe_change(name: str, old: object, new: object) -> str:
    def show(value: object) -> str:
        if isinstance(value, list):
            return ",".join(value)
        return "not set" if value is None else one_line(str(value))

    return f"{'--price-*' if name == 'prices' else flag_of(name)} was {show(old)}, now {show(new)}"


def stored_settings(run: RunReader) -> Settings:
    """Return the settings as they were last amended, with the project where it is now."""
    settings = read_settings(run.store, run.state.settings[-1], Settings)
    if run.store.manifest or not settings.task:
        return settings
    return moved_to(settings, project_of(run, Path(settings.task.workspace), settings.place))


def moved_to(settings: Settings, project: Path) -> Settings:
    task, file = settings.task, settings.task_file
    if task is None or task.workspace == str(project):
        return settings
    moved = task.model_copy(
        update={"workspace": str(project), "moved_from": [*task.moved_from, task.workspace]}
    )
    file = file and Path(os.path.normpath(project / os.path.relpath(file, task.workspace)))
    return settings.model_copy(update={"task": moved, "task_file": file})
