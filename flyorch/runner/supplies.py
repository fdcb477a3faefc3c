"""Where a run gets what it starts from. A study shares these among its runs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from flyneural import Brain, load_brain
from flyorch.runner.settings import Settings
from flyorch.selectors.memory import Memory
from flyorch.selectors.windows import WindowCache
from flyorch.tasks import discount
from flyorch.tasks.discount import discount_snapshot
from flyorch.tasks.exam.task import exam_snapshot
from flyorch.tasks.project import project_snapshot
from flyorch.tasks.snapshot import Snapshot


def take_snapshot(settings: Settings) -> Snapshot:
    if settings.task:
        return project_snapshot(settings.task)
    return discount_snapshot() if settings.task_name == discount.NAME else exam_snapshot(settings.task_name)


@dataclass(frozen=True)
class Supplies:
    memory: Memory | None = None
    load_brain: Callable[[Path | None], Brain] = load_brain
    take_snapshot: Callable[[Settings], Snapshot] = take_snapshot
    cache: WindowCache | None = None
    pool: Path | None = None
    """A folder through which runs share the public files that they have in common."""
    checks_hearing: bool = False
    """Warns of a selector that ignores the task. A study has such controls on purpose."""
