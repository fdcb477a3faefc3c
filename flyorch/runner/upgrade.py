"""Turns the settings that an older run or study stored into today's, as they are read."""

import json
from typing import Any, TypeVar

from flyorch.errors import NewerFormat
from flyorch.journal.chain import Frozen
from flyorch.journal.store import Store

FORMAT = 2
Stored = TypeVar("Stored", bound=Frozen)


def read_settings(store: Store, name: str, model: type[Stored]) -> Stored:
    """Read a run's settings, or a study's design, which lists several tasks."""
    fields = json.loads(store.read(name))
    if (found := fields.pop("format", 1)) not in (1, FORMAT):
        raise NewerFormat(store.path_of(name), found, FORMAT)
    if found == 1 and isinstance(task := fields.get("task"), list):
        for given in task:
            _take_from_task(given["task"])
    elif found == 1 and task:
        fields["rules"] = _take_from_task(task)
    return model.model_validate(fields)


def _take_from_task(task: dict[str, Any] | None) -> Any:
    """Return the version of the scoring rules, which format 1 kept with the task."""
    task = task or {}
    task.pop("sandbox", None)  # it was false also where the user had not said so
    return task.pop("rules", 1)
