"""What the same command does the next time: it resumes the run, or starts a new one in its place.

A resume may change only the settings that leave the run's scores and its comparison sound. A new run follows
when the project has moved on, or when --fresh asks. In both, a flag that is left out keeps its value, and
outranks the task file's `backend` and `model` until those change.
"""

import itertools
import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from flyorch.agents.caps import NO_CAP
from flyorch.errors import ChangedSettings, FlyorchError
from flyorch.journal.directory import JOURNAL, is_journal
from flyorch.journal.endings import OPEN_CALL
from flyorch.journal.run import RunReader, RunWriter
from flyorch.journal.state import RunState
from flyorch.runner.answers import open_snapshot, read_changes
from flyorch.runner.location import changed_since, first_like_project
from flyorch.runner.settings import (
    LIMIT_FLAGS,
    UNPINNED,
    Settings,
    Terms,
    agent_of,
    describe_change,
    moved_to,
    stored_settings,
    task_settings,
)
from flyorch.tasks.files import read_file
from flyorch.tasks.taskfile import AGENT_KEYS, NOT_KEYS, SANDBOX_KEYS, TaskFile, read_task_file
from flyorch.text import flag_of

PROVIDER = ("model", "base_url", "api_key_env", "agent_command")
FREE_IN_WORK = ("goal", "instructions", "setup", "challenge")
CAPS = {name: flag.measure for name, flag in LIMIT_FLAGS.items() if flag.scope == "run"}
PLAN = (
    "task",
    "built_in",
    "task_file",
    "conditions",
    "repeats",
    "learning",
    "strict",
    "goal",
    "excuse_failing",
)
Given = Mapping[str, object]


def amend(run: RunReader, given: Given, warn: Callable[[str], object]) -> tuple[Settings, list[str]]:
    """Return the settings to resume with, and the names of the flags and keys that have changed."""
    state, pinned = run.state, stored_settings(run)
    task = given["task"] if "task" in given else _task_on_disk(pinned)
    named = _newly_named(task, pinned, given)
    if named.get("backend", pinned.backend) == pinned.backend:
        given = {**{key: named[key] for key in ("model", "then_model") if key in named}, **given}
    if given.get("model", pinned.model) != pinned.model and _has_answered(state):
        given = {"prices": None, **given}  # which were those of another model
    asked = pinned.model_copy(update=dict(given))
    flags = [name for name in given if name not in ("task", "built_in", *UNPINNED)]
    flags = [name for name in flags if getattr(asked, name) not in _values_in_force(name, pinned, state)]
    refused = [name for name in flags if not _may_change(name, pinned, state)]
    refused = [name for name in refused if name != "prices" or asked.prices]
    problems = [describe_change(name, getattr(pinned, name), getattr(asked, name)) for name in refused]
    update = {name: getattr(asked, name) for name in (*flags, *UNPINNED)}
    keys, kept = list[str](), list[str]()

    if pinned.task and isinstance(task, TaskFile):
        pinned = _following(run, pinned, Path(task.workspace))
        update["task"], keys, kept = _amend_task(pinned, task, state.is_work)
        problems += [f"`{key}` in the task file" for key in kept if "task" in given]
    elif (pinned.task, pinned.task_name) != (asked.task, asked.task_name):
        problems.append(describe_change("task", pinned.task_name, asked.task_name))
    if problems:
        raise ChangedSettings(problems, _way_to_more(run, asked, refused))
    if kept := kept or (["backend"] if named.get("backend", pinned.backend) != pinned.backend else []):
        warn(f"This run keeps the `{kept[0]}` that it began with. To use the task file's, add --fresh.")
    settings = pinned.model_copy(update=update)
    if settings.cost_cap and ("max_cost" in flags or state.budget.has_own_cap("cost")):  # a queue may lift it
        settings.require_prices()
    return settings, list(dict.fromkeys([*flags, *keys]))


def _newly_named(task: object, before: Settings, given: Given) -> dict[str, object]:
    """Return the agent that the task file names, if that has changed since `before`."""
    is_same = all(getattr(task, key, None) == getattr(before.task, key, None) for key in AGENT_KEYS)
    return {} if is_same else agent_of(task, given, before.backend)


def _values_in_force(name: str, pinned: Settings, state: RunState) -> list[object]:
    """After `extend`, a cap may be given as it was at first or as it is now."""
    is_capped = name in CAPS and state.budget.has_own_cap(CAPS[name])
    return [getattr(pinned, name), *([state.budget.amount("run", CAPS[name])] if is_capped else [])]


def _may_change(name: str, pinned: Settings, state: RunState) -> bool:
    if name in CAPS:
        return not state.budget.has_own_cap(CAPS[name])
    if name in PROVIDER:
        # An experiment must not mix two models, but one that never answered is no part of it.
        return state.is_work or not _has_answered(state)
    if name == "prices":
        return state.is_work or pinned.prices is None
    return name == "max_wait" or (state.is_work and name in (*LIMIT_FLAGS, "then_model"))


def _has_answered(state: RunState) -> bool:
    return any(answer.outcome != "failed" or answer.usage.tokens for answer in state.answers)


def _task_on_disk(pinned: Settings) -> TaskFile | None:
    with suppress(FlyorchError, OSError):  # the run has its own copy
        return read_task_file(pinned.task_file) if pinned.task_file else None
    return None


def _following(run: RunReader, pinned: Settings, project: Path) -> Settings:
    """Follow a project that has moved away from its run's folder."""
    is_gone = pinned.task and not Path(pinned.task.workspace).is_dir()
    return moved_to(pinned, project) if is_gone and first_like_project(run, [project]) else pinned


def _amend_task(settings: Settings, asked: TaskFile, is_work: bool) -> tuple[TaskFile, list[str], list[str]]:
    """Return the task to go on with, the keys that changed, and those that may not."""
    pinned = settings.task or asked
    free = ("timeout", "max_wait", *AGENT_KEYS, *SANDBOX_KEYS, *(FREE_IN_WORK if is_work else ()))
    # What the file says of another agent is no part of this run, and stays news for the next.
    passed_over = (*NOT_KEYS, *(() if asked.backend in (None, settings.backend) else AGENT_KEYS))
    keys = [key for key, value in asked if key not in passed_over and value != getattr(pinned, key)]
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


def current_run(first: Path, task: TaskFile) -> tuple[Path, RunReader | None]:
    """Return the first of DIR, DIR.2, DIR.3 and so on that is not out of date, and the last that is."""
    place, previous = first, None
    for number in itertools.count(2):
        if (run := _out_of_date(place, task)) is None:
            break
        place, previous = Path(f"{first if first.name else first.resolve()}.{number}"), run
    return place, previous


@contextmanager
def set_aside(place: Path) -> Iterator[RunReader | None]:
    """Move the run that is there, if any, to DIR.old-N. It comes back if no new run begins in its place."""
    if not is_journal(place / JOURNAL):
        yield None
        return
    place = place if place.name not in ("", "..") and not place.is_symlink() else place.resolve()
    aside = next_aside(place)
    with RunWriter(place) as old:
        if old.state.open_call:
            command = f"flyorch reconcile --run-dir {shlex.quote(str(place))}"
            raise FlyorchError(f"{OPEN_CALL} First run `{command}`.")
        place.rename(aside)
    try:
        yield RunReader(aside).catch_up()
    finally:
        if not place.exists():
            aside.rename(place)


def next_aside(place: Path) -> Path:
    asides = (place.with_name(f"{place.name}.old-{number}") for number in itertools.count(1))
    return next(path for path in asides if not os.path.lexists(path))


def inherited(before: Settings | None, given: Given) -> Given:
    """Fill in a new run's flags from its task file, and from the run before so that no cap is lost."""
    if before is None:
        return {**agent_of(given.get("task"), given), **given}
    if "task" not in given:
        plan = {name: getattr(before, name) for name in PLAN}
        given = {**plan, **(task_settings(before.task_file) if before.task_file else {}), **given}
    agent = agent_of(given["task"], given)
    given = {**_newly_named(given["task"], before, given), **given}
    if given.get("backend", before.backend) == before.backend:
        agent = {name: getattr(before, name) for name in (*Terms.model_fields, "max_wait", "then_model")}
        agent["prices"] = before.prices if given.get("model", before.model) == before.model else None
    return {"notify": before.notify, **agent, **given}


def _out_of_date(place: Path, task: TaskFile) -> RunReader | None:
    with suppress(FlyorchError):  # opening it as a run will say what is wrong
        if is_journal(place / JOURNAL):
            run = RunReader(place).catch_up()
            pinned = stored_settings(run).task if run.state.ended else None
            is_same = pinned and (pinned.name, pinned.workspace) == (task.name, task.workspace)
            if is_same and has_moved_on(run, task):
                return run
    return None


def has_moved_on(run: RunReader, task: TaskFile) -> bool:
    """Having a successful patch applied is not moving on."""
    root = Path(task.workspace)
    if not root.is_dir():
        return False
    with open_snapshot(run) as snapshot:
        changed = changed_since(snapshot, task)
    best = (attempt.best_turn for attempt in run.state.attempts if attempt.status == "success")
    patches = (read_changes(run.store, turn.offer) for turn in best if turn)
    return bool(changed) and not any(
        changed <= patch.keys() and all(read_file(root / path) == file for path, file in patch.items())
        for patch in patches
    )
