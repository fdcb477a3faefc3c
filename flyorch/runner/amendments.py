"""Which settings may change when a run resumes: those that leave its scores and its comparison sound."""

import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from flyorch.agents.caps import NO_CAP
from flyorch.errors import ChangedSettings, FlyorchError
from flyorch.journal.budget import Limit
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState
from flyorch.runner.location import first_like_project
from flyorch.runner.settings import (
    LIMIT_FLAGS,
    UNPINNED,
    Settings,
    agent_of,
    describe_change,
    moved_to,
    require_costs,
    stored_settings,
)
from flyorch.tasks.taskfile import AGENT_KEYS, NOT_KEYS, SANDBOX_KEYS, TaskFile, read_task_file
from flyorch.text import flag_of

PROVIDER = ("model", "base_url", "api_key_env", "agent_command")
WORDS = ("goal", "instructions")
CAPS = {name: flag.measure for name, flag in LIMIT_FLAGS.items() if flag.scope == "run"}


@dataclass(frozen=True)
class Amended:
    settings: Settings
    changed: list[str]
    """These name flags, and keys of the task file."""
    warning: str = ""

    def new_limits(self) -> list[Limit]:
        changed = [flag.measure for name, flag in LIMIT_FLAGS.items() if name in self.changed]
        return [limit for limit in self.settings.limits() if limit.measure in changed]


def amend(run: RunReader, given: Mapping[str, object], follows_task_file: bool) -> Amended:
    """A flag that is left out keeps its value. One that may not change must agree with it."""
    state, pinned = run.state, stored_settings(run)
    task = given["task"] if "task" in given else _task_on_disk(pinned)
    named, was_named = (agent_of(one, {"backend": pinned.backend}) for one in (task, pinned.task))
    if follows_task_file and named.get("model") not in (None, was_named.get("model")):
        given = {"model": named["model"], **given}
    asked = pinned.model_copy(update=dict(given))
    flags = [name for name in given if name not in ("task", "built_in", *UNPINNED)]
    flags = [name for name in flags if getattr(asked, name) not in _values_in_force(name, pinned, state)]
    refused = [name for name in flags if not _may_change(name, pinned, state)]
    problems = [describe_change(name, getattr(pinned, name), getattr(asked, name)) for name in refused]
    update = {name: getattr(asked, name) for name in (*flags, *UNPINNED)}
    keys, warning = list[str](), ""

    if pinned.task and isinstance(task, TaskFile):
        pinned = _following(run, pinned, Path(task.workspace))
        update["task"], keys, fixed = _amend_task(pinned.task or task, task, state)
        if "task" in given:
            problems += [f"`{key}` in the task file" for key in fixed]
        elif fixed:
            warning = (
                f"This run keeps the `{fixed[0]}` that it began with. To use the task file's, add --fresh."
            )
    elif (pinned.task, pinned.task_name) != (asked.task, asked.task_name):
        problems.append(describe_change("task", pinned.task_name, asked.task_name))
    if problems:
        raise ChangedSettings(problems, _way_to_more(run, asked, refused))
    settings = pinned.model_copy(update=update)
    require_costs(settings)
    return Amended(settings, list(dict.fromkeys([*flags, *keys])), warning)


def _values_in_force(name: str, pinned: Settings, state: RunState) -> list[object]:
    """After `extend`, a cap may be given as it was at first or as it is now."""
    is_capped = name in CAPS and state.budget.has_own_cap(CAPS[name])
    return [getattr(pinned, name), *([state.budget.amount("run", CAPS[name])] if is_capped else [])]


def _may_change(name: str, pinned: Settings, state: RunState) -> bool:
    if name in CAPS:
        return not state.budget.has_own_cap(CAPS[name])
    if name in PROVIDER:
        # An experiment must not mix two models, but one that never answered is no part of it.
        has_answered = any(answer.outcome != "failed" or answer.usage.tokens for answer in state.answers)
        return state.is_work or not has_answered
    if name == "prices":
        return state.is_work or pinned.prices is None
    return name == "max_wait" or (state.is_work and name in LIMIT_FLAGS)


def _task_on_disk(pinned: Settings) -> TaskFile | None:
    with suppress(FlyorchError, OSError):  # the run has its own copy
        return read_task_file(pinned.task_file) if pinned.task_file else None
    return None


def _following(run: RunReader, pinned: Settings, project: Path) -> Settings:
    """Follow a project that has moved away from its run's folder."""
    is_gone = pinned.task and not Path(pinned.task.workspace).is_dir()
    return moved_to(pinned, project) if is_gone and first_like_project(run, [project]) else pinned


def _amend_task(pinned: TaskFile, asked: TaskFile, state: RunState) -> tuple[TaskFile, list[str], list[str]]:
    """Return the task to go on with, the keys that changed, and those that may not."""
    free = ("timeout", "max_wait", *AGENT_KEYS, *SANDBOX_KEYS, *(WORDS if state.is_work else ()))
    keys = [key for key, value in asked if key not in NOT_KEYS and value != getattr(pinned, key)]
    changed = [key for key in keys if key in free]
    task = pinned.model_copy(update={key: getattr(asked, key) for key in changed})
    return task, changed, [key for key in keys if key not in free]


def _way_to_more(run: RunReader, asked: Settings, refused: list[str]) -> str:
    grants = []
    for name, flag in LIMIT_FLAGS.items():
        if name in refused and getattr(asked, name) != NO_CAP:
            more = getattr(asked, name) - run.state.budget.amount(flag.scope, flag.measure) / flag.unit
            grants += [f"{flag_of(flag.grant)} {more:.12g}"] if more > 0 else []
    command = f"flyorch extend --run-dir {shlex.quote(str(run.directory.path))} {' '.join(grants)}"
    return f" `{command}` grants the difference." if grants else ""
