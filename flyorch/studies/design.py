"""What a user asks of a study: its defaults and limits, and refusing a change."""

from collections.abc import Mapping
from pathlib import Path

from flyorch.agents.registry import LOCAL
from flyorch.errors import FlyorchError
from flyorch.journal.budget import Prices
from flyorch.journal.chain import Frozen
from flyorch.masking import mask
from flyorch.runner.settings import Settings, describe_change
from flyorch.selectors.conditions import BUILT_IN
from flyorch.tasks.exam import paper
from flyorch.tasks.taskfile import TaskFile

DEFAULT_ARMS = ["readout", "random", "always-fix", "pixels"]
ALL_ARMS = "all"  # every built-in selector that the brain can serve when the study is planned
DEFAULT_TASKS = 12
TRAINING_PER_TASK = 3
RUN_FIELDS = {
    "backend",
    "model",
    "base_url",
    "api_key_env",
    "prices",
    "deadline",
    "max_steps",
    "max_output_mb",
}


class GivenTask(Frozen):
    """As in a run's settings."""

    task: TaskFile | None
    built_in: str | None

    @property
    def name(self) -> str:
        """The public one."""
        return mask(self.task.name) if self.task else self.built_in or ""

    @property
    def source(self) -> str:
        """Tasks with the same one are of one program, and must not be split between training and scoring."""
        if self.task:
            return self.task.workspace
        return paper.program_of(self.name).name if paper.NAME.fullmatch(self.name) else self.name


class Design(Frozen):
    """Private, because it holds paths and the user's words. Each field is named after its flag."""

    arms: list[str] = DEFAULT_ARMS
    primary: list[str] | None = None
    seeds: int = 10
    first_seed: int = 1
    task: list[GivenTask] = []  # noqa: RUF012 - pydantic copies it
    """None at all means the exam's generated tasks."""
    tasks: int | None = None
    train_tasks: int | None = None
    effect: float = 25
    max_calls: int | None = None
    max_tokens: int | None = None
    max_cost: float | None = None
    backend: str = LOCAL
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    prices: Prices | None = None
    deadline: float = Settings.model_fields["deadline"].default
    max_steps: int = Settings.model_fields["max_steps"].default
    max_output_mb: float = Settings.model_fields["max_output_mb"].default
    data_dir: Path | None = None
    """It may move: the brain's hash is what is pinned."""

    def run_fields(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in RUN_FIELDS}


def require_unchanged(pinned: Design, given: Mapping[str, object]) -> None:
    """A flag that is left out keeps its pinned value, and one that is given must agree with it."""
    if given.get("arms") == ALL_ARMS:
        always = [name for name, kind in BUILT_IN.items() if not kind.needs_brain]
        given = {**given, "arms": pinned.arms if set(always) < set(pinned.arms) else list(BUILT_IN)}
    asked = Design.model_validate({**dict(pinned), **given})
    changed = [
        "the task files" if name == "task" else describe_change(f"--{name.replace('_', '-')}", old, new)
        for name in given
        if name != "data_dir" and (old := getattr(pinned, name)) != (new := getattr(asked, name))
    ]
    if changed:
        raise ChangedPlan(changed)


class ChangedPlan(FlyorchError):
    def __init__(self, changed: list[str]) -> None:
        super().__init__(
            f"This study's plan is fixed, and differs: {'; '.join(changed)}. "
            "Put that back to resume it, or choose a new --study-dir."
        )
