"""The way to start or resume a run, for the command line, the exam, studies and users' own programs."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import Field

from flyneural import BrainError
from flyorch.agents.registry import LOCAL, describe_default_agent
from flyorch.errors import ChangedSettings, FlyorchError, InvalidSetting, Stopped
from flyorch.journal.chain import Frozen, checked
from flyorch.journal.directory import JOURNAL, RunDirectory, is_journal, is_queue
from flyorch.journal.endings import NEEDS_DECISION
from flyorch.journal.fold import NEWS
from flyorch.journal.note import note_on_run
from flyorch.journal.records import RunStopped
from flyorch.journal.run import RunReader, RunWriter
from flyorch.journal.state import RunState
from flyorch.journal.summary import summarise
from flyorch.process.viewer import serve_beside
from flyorch.runner import steering, stops
from flyorch.runner.apply import Applied, apply_patch
from flyorch.runner.destinations import clear_drafts
from flyorch.runner.events import Event, Notice, OnEvent
from flyorch.runner.extend import go_on
from flyorch.runner.inbox import take_messages, withdraw_pauses
from flyorch.runner.launcher import Callback, Launcher
from flyorch.runner.location import refuse_part_of_queue, runs_home
from flyorch.runner.loop import play_run
from flyorch.runner.open_run import OpenRun, Series
from flyorch.runner.recovery import clear_scratch, leave_patches, reconcile
from flyorch.runner.resume import amend, current_run, has_moved_on, inherited, set_aside
from flyorch.runner.selectors import starting_memory
from flyorch.runner.settings import Count, Settings, given_by, new_settings, stored_settings, task_settings
from flyorch.selectors.memory import Memory, read_memory
from flyorch.selectors.registry import checked_names
from flyorch.tasks.taskfile import TaskFile, find_task_file, task_file_at
from flyorch.text import flag_of

Place = str | PathLike[str]
NOT_SETTINGS = ("self", "__class__", "task", "memory", "_series")


@dataclass
class Result:
    """Each attribute holds what the key of that name holds in `flyorch run --json`."""

    needs_review: bool
    status: str
    reason: str | None
    message: str | None
    next: str | None
    applied: str | None
    last_word: str | None
    policy: str
    run_dir: str
    task: str
    brain: dict[str, Any] | None
    backend: dict[str, Any]
    limits: list[dict[str, Any]]
    calls_used: int
    tokens: int | None
    tokens_at_least: int
    cost: float | None
    cost_at_least: float
    models: list[dict[str, Any]]
    attempts: list[dict[str, Any]]
    pending: list[str]

    def __post_init__(self) -> None:
        self._path = Path(self.run_dir).absolute()  # the caller may change directory before applying

    @property
    def succeeded(self) -> bool:
        return any(attempt["status"] == "success" for attempt in self.attempts)

    def apply(
        self,
        attempt: str | None = None,
        workspace: Place | None = None,
        *,
        partial: bool = False,
        with_tests: bool = False,
        reviewed: bool = False,
        branch: str | None = None,
    ) -> Applied:
        """Put a patch into the project, as `flyorch apply` does."""
        root = None if workspace is None else Path(workspace)
        return apply_patch(
            self._path,
            attempt,
            root,
            partial=partial,
            with_tests=with_tests,
            reviewed=reviewed,
            branch=branch,
        )


class _Launch(Frozen):
    """These flags are no part of a run's settings, so each start may have others."""

    run_dir: Path | None
    stop_after_attempts: Count | None
    fresh: bool
    serve: bool
    port: int | None = Field(ge=0, le=65535)


class Run(Launcher):
    """The keywords are the flags of `flyorch run`. One that is None has its default, or its pinned value.

    They are checked, and the task file and the memory are read, at once. Nothing is written until `execute`.
    """

    def __init__(
        self,
        *,
        task: Place | TaskFile | None = None,
        goal: str | None = None,
        excuse_failing: bool | None = None,
        backend: str | None = None,
        model: str | None = None,
        then_model: str | Sequence[str] | None = None,
        base_url: str | None = None,
        api_key_env: str | None = None,
        agent_command: str | None = None,
        data_dir: Place | None = None,
        run_dir: Place | None = None,
        conditions: Sequence[str] | None = None,
        repeats: int | None = None,
        memory: Place | Memory | None = None,
        learning: bool | None = None,
        max_calls: int | None = None,
        calls_per_attempt: int | None = None,
        max_tokens: int | None = None,
        max_cost: float | str | None = None,
        price_input: float | None = None,
        price_output: float | None = None,
        price_cached: float | None = None,
        deadline: float | None = None,
        max_steps: int | None = None,
        max_output_mb: float | None = None,
        max_wait: float | None = None,
        sandbox: bool | None = None,
        strict: bool = False,
        fresh: bool = False,
        stop_after_attempts: int | None = None,
        threads: int | None = None,
        serve: bool = False,
        port: int | None = None,
        notify: str | None = None,
        _series: Series | None = None,
    ) -> None:
        flags = {name: value for name, value in locals().items() if name not in NOT_SETTINGS}
        super().__init__()
        self._launch = checked(_Launch, {name: flags.pop(name) for name in _Launch.model_fields})
        if not isinstance(task, str | PathLike | TaskFile | None):
            raise InvalidSetting("task", "give a built-in task's name, or the path of a task file.")
        if not isinstance(memory, str | PathLike | Memory | None):
            raise InvalidSetting("memory", "give the path of a memory.")
        if strict and then_model:
            raise InvalidSetting("then_model", "an experiment keeps to one model. Leave out --strict.")
        if conditions is not None:
            flags["conditions"] = checked_names(conditions, "conditions")
        experiment = _series if _series and not _series.given else None
        flags["strict"] = strict or experiment is not None or None  # left out, it keeps its pinned value
        if experiment:
            flags |= {"first_seed": experiment.first_seed, "wiring_seed": experiment.wiring_seed}
        self.given = given_by(flags, Settings)
        if (
            task is None
            and not _series
            and not (self._launch.run_dir and is_journal(self._launch.run_dir / JOURNAL))
        ):
            task = find_task_file()
        if task is not None:
            self.given |= task_settings(task)
        if self.given.get("task") and isinstance(task, str | PathLike):
            self.given["task_file"] = task_file_at(Path(task)).resolve()
        self.memory = memory if isinstance(memory, Memory | None) else read_memory(Path(memory))
        self._series = _series
        if _series and self.given.get("task"):  # a group names the agent of all its tasks
            self.given = {"backend": LOCAL, "model": None} | self.given
        self.given |= _series.given if _series else {}
        self._is_fresh = self._launch.fresh
        """Only the first `execute` starts again. A later one resumes."""
        self._ruling: stops.Ruling | None = None
        self._find_run_dir()

    def _find_run_dir(self) -> None:
        asked = checked(Settings, inherited(None, self.given))
        self.run_dir = self._launch.run_dir or default_run_dir(asked)
        self._previous: RunReader | None = None
        if asked.task and not self._series:
            self.run_dir, self._previous = current_run(self.run_dir, asked.task)

    def say(self, note: str) -> None:
        """Add a note to the next prompt, and to all that follow."""
        steering.say(self.run_dir, note)

    def decide(self, accept: bool, note: str = "") -> None:
        """Answer an agent that disputes a test or is blocked. The next `execute` goes on from there."""
        self._ruling = stops.Ruling(accept, note.strip())

    def execute(self, on_event: OnEvent | None = None, *, handle_signals: bool = False) -> Result:
        """Start or resume the run, and return when it has a reason to stop."""
        tell = Callback[Event](on_event, (self._series and self._series.interruption) or self._interruption)
        tell.command = self.given.get("notify")
        self._find_run_dir()  # again, as the project may have moved on meanwhile
        try:
            with self._executing(tell, handle_signals), ExitStack() as resources:
                if not self._series:
                    refuse_part_of_queue(self.run_dir)
                if self._is_fresh:
                    resources.enter_context(self._starting_again(tell))
                if self._launch.serve:
                    tell(Notice("serving", serve_beside(resources, self.run_dir, self._launch.port)))
                if not self._series:
                    resources.enter_context(_noting_refusal(self.run_dir))
                tell.notify(asdict(result := self._play(tell)))
                return result
        except stops.Interrupted:
            raise Stopped from None
        except KeyboardInterrupt:
            with suppress(FlyorchError):
                reconcile(self.run_dir)  # as after Ctrl-C in the command, a call that was cut stays spent
            raise

    @contextmanager
    def _starting_again(self, tell: Callback[Event]) -> Iterator[None]:
        with set_aside(self.run_dir) as old:
            if old:
                self._previous = old
                tell.warn(f"The run that was in {self.run_dir} is now in {old.directory.path}.")
            yield
        self._is_fresh = False

    def _play(self, tell: Callback[Event]) -> Result:
        if is_queue(self.run_dir):
            raise FlyorchError(f"{self.run_dir} holds a queue or a race. `flyorch status` says how to go on.")
        (directory := RunDirectory(self.run_dir)).claim()
        with RunWriter(self.run_dir) as journal, ExitStack() as resources:
            if self._series:
                self._series.storage.prepare(journal)
            withdraw_pauses(self.run_dir)
            tell.interruption.is_calling = lambda: journal.exists and journal.state.open_call is not None
            if journal.exists:
                take_messages(journal, tell)
            else:
                directory.begin()
            resources.callback(_tidy, journal, directory)
            settings, changed = self._amended(journal, tell) if journal.exists else (self._new(tell), [])
            tell.command = settings.notify
            if settings.project:
                clear_drafts(settings.project)
                settings = settings.model_copy(update={"place": self.run_dir.resolve()})
            ruling, self._ruling = self._ruling, None
            is_asking = (
                journal.exists and journal.state.open_attempt and journal.state.open_attempt.open_claim
            )
            if ruling and not is_asking:
                raise FlyorchError(
                    f"The run in {self.run_dir} waits for no decision. `flyorch status` says where it stands."
                )
            is_news = journal.exists and not self._series and _brings_news(journal.state, changed)
            if is_news and journal.state.may_go_on:
                tell(go_on(journal))
            if journal.exists and journal.state.open_call:
                _record_stop(journal, stops.OpenCall(), tell)
            elif is_asking and not ruling:
                _record_stop(journal, stops.Stop("paused", NEEDS_DECISION), tell)
            elif not (journal.exists and journal.state.ended) or (is_news and changed):
                try:
                    run = OpenRun(journal, settings, self._series, tell, tell.interruption)
                    resources.push(run).ruling = ruling
                    if journal.exists:
                        run.resume(changed)
                    else:
                        run.start(self.memory)
                except FlyorchError:
                    tell.interruption.check()  # the signal may have ended a helper too
                    raise
                _record_stop(journal, play_run(run, self._launch.stop_after_attempts), tell)
            journal.repair()
            take_messages(journal, tell)
            return Result(**summarise(journal, self.run_dir, journal.state.status(has_writer=False)))

    def _amended(self, journal: RunWriter, tell: Callback[Event]) -> tuple[Settings, list[str]]:
        settings, changed = amend(journal, self.given, tell.warn)
        if self.memory and self.memory != starting_memory(journal):
            raise ChangedSettings(["--memory"])
        if settings.task and not self._series and has_moved_on(journal, settings.task):
            tell.warn("The project has changed since this run began. The run has the files as they were.")
        return settings, changed

    def _new(self, tell: Callback[Event]) -> Settings:
        learner = {"conditions": [self.memory.selector]} if self.memory else {}
        settings = new_settings(
            inherited(stored_settings(self._previous) if self._previous else None, learner | self.given)
        )
        if self._series:
            return settings
        is_named = "backend" in self.given or (settings.task and settings.task.backend)
        if settings.backend == LOCAL and not is_named:
            tell.warn(describe_default_agent())
        if self._previous and not self._is_fresh:
            tell.warn(
                f"The project has changed since {self._previous.directory.path} ended. This is a new run."
            )
        planned = settings.attempt_calls * settings.repeats * len(settings.conditions)
        if settings.max_calls and settings.max_calls > planned:
            tell.warn(f"The attempts have {planned} calls, fewer than --max-calls. See --calls-per-attempt.")
        return settings


@contextmanager
def _noting_refusal(run_dir: Path) -> Iterator[None]:
    note = note_on_run(run_dir)
    note.clear()
    try:
        yield
    except InvalidSetting as error:
        note.leave("refused", f"Invalid value for {flag_of(error.name)}: {error.problem}")
        raise
    except (FlyorchError, BrainError) as error:
        note.leave("refused", str(error))
        raise


def default_run_dir(settings: Settings) -> Path:
    """The same command gives the same folder, so that running it again resumes."""
    name = f"{slug(settings.task_name) or 'task'}-{settings.backend}"
    if settings.goal:
        name += f"-{slug(settings.goal[:30])}-{hashlib.sha256(settings.goal.encode()).hexdigest()[:6]}"
    return runs_home() / name


def slug(text: str) -> str:
    return re.sub(r"\W+", "-", text).strip("-").lower()


def _brings_news(state: RunState, changed: list[str]) -> bool:
    """Whether unsolved work has been given something with which it may get further."""
    is_told = state.unsent_notes or not NEWS.isdisjoint(changed) or "then_model" in changed
    return bool(is_told) and state.is_work and not state.succeeded


def _record_stop(journal: RunWriter, stop: stops.Stop, tell: OnEvent) -> None:
    if journal.state.stopped is None:
        if journal.state.is_work and (attempt := journal.state.open_attempt):
            leave_patches(journal, attempt)
        message = journal.store.put_private("message.txt", stop.failure.encode()) if stop.failure else None
        tell(journal.append(RunStopped(status=stop.status, reason=stop.reason, message=message)))


def _tidy(journal: RunWriter, directory: RunDirectory) -> None:
    with suppress(OSError):
        clear_scratch(journal)
    if not journal.exists:
        directory.abandon()
