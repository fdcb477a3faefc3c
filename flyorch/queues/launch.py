"""The ways to start or resume a queue and a race, for the command line and users' own programs."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field

from flyneural import Brain, load_brain
from flyorch.agents.caps import describe_caps
from flyorch.agents.registry import backend_kind, check_backend, stand_in_named
from flyorch.errors import ChangedSettings, FlyorchError, InvalidSetting
from flyorch.journal.chain import Frozen, checked
from flyorch.journal.directory import QUEUE_JOURNAL, Directory, is_queue
from flyorch.journal.records import RunStopped
from flyorch.queues import steering
from flyorch.queues.conductor import Conductor, QueueEvent
from flyorch.queues.journal import (
    ASKING,
    MODELS,
    Entry,
    Kind,
    Opened,
    Plan,
    Planned,
    QueueReader,
    QueueWriter,
    Setup,
)
from flyorch.queues.landing import Landing
from flyorch.queues.plan import STDIN, matched, read_plan, without_ticks
from flyorch.queues.summary import Standing, best_run, run_in
from flyorch.runner import provenance
from flyorch.runner.apply import Applied, apply_patch
from flyorch.runner.events import Notice
from flyorch.runner.inbox import withdraw_pauses
from flyorch.runner.launcher import Callback, Launcher, notify
from flyorch.runner.location import runs_home
from flyorch.runner.open_run import Series, take_snapshot
from flyorch.runner.resume import has_moved_on, inherited, next_aside
from flyorch.runner.run import Place, Run, default_run_dir, slug
from flyorch.runner.settings import LIMIT_FLAGS, Settings, Terms, describe_change, new_settings
from flyorch.selectors.memory import Memory, decode_memory
from flyorch.selectors.registry import needs_brain
from flyorch.tasks.detect import MAX_WAIT
from flyorch.tasks.taskfile import TaskFile

MOST_JOBS = 16
CARRIED = (*LIMIT_FLAGS, "conditions", "learning", "threads", "sandbox", "data_dir", "goal", "excuse_failing")
"""These flags keep their values when they are left out, even if the agent changes."""


class _Sizes(Frozen):
    jobs: Annotated[int, Field(ge=1, le=MOST_JOBS)] | None = None
    race: Annotated[int, Field(ge=2, le=MOST_JOBS)] | None = None


@dataclass
class QueueResult:
    """Each attribute holds what the key of that name holds in `flyorch queue --json`."""

    kind: str
    status: str
    reason: str | None
    message: str | None
    next: str | None
    succeeded: bool
    run_dir: str
    branch: str | None
    brain: dict[str, Any] | None
    backend: dict[str, Any]
    limits: list[dict[str, Any]]
    calls_used: int
    tokens: int | None
    tokens_at_least: int
    cost: float | None
    cost_at_least: float
    models: list[dict[str, Any]]
    items: list[dict[str, Any]]


class _Group(Launcher):
    kind: ClassVar[Kind]
    refused: ClassVar[tuple[str, ...]] = ("repeats", "stop_after_attempts", "serve", "port")

    def __init__(self, flags: dict[str, Any]) -> None:
        for name in filter(flags.get, self.refused):
            raise InvalidSetting(name, f"a {self.kind} does not take it.")
        super().__init__()
        self._flags, self._is_fresh = flags, bool(flags.get("fresh"))

    def say(self, note: str, item: int | None = None) -> None:
        """Add a note to the prompts of one item, or of all."""
        steering.say(self.run_dir, note, item)

    def decide(self, accept: bool, note: str = "", item: int | None = None) -> None:
        """Answer an item that waits. The next `execute` goes on from there."""
        steering.decide(self.run_dir, accept, note, item)

    def execute(
        self, on_event: Callable[[QueueEvent], object] | None = None, *, handle_signals: bool = False
    ) -> QueueResult:
        """Start or resume the work, and return when there is a reason to stop."""
        tell = Callback[QueueEvent](on_event, self._interruption)
        tell.command = self._flags.get("notify")
        with self._executing(tell, handle_signals):
            self._play(tell)
            tell.notify(facts := Standing(QueueReader(self.run_dir)).as_json())
        return QueueResult(**{name: facts[name] for name in QueueResult.__dataclass_fields__})

    def _flags_for_runs(self) -> dict[str, Any]:
        return {name: value for name, value in self._flags.items() if name != "run_dir"}

    def _settings(self, stored: QueueReader | None) -> tuple[Settings, Memory | None]:
        """Fill in the flags that were left out from the last start."""
        before, flags = steering.stored_settings(stored) if stored else None, self._flags_for_runs()
        if before and flags.get("task") is None:
            flags["task"] = self._found(before.task_file, before) or before.task or before.task_name
        asked = Run(**flags)
        carried = {name: getattr(before, name) for name in CARRIED} if before else {}
        settings = new_settings({**carried, **inherited(before, {"task": None, **asked.given})})
        kept = stored and stored.state.opened.memory
        memory = asked.memory or (decode_memory(stored.store.read(kept), kept) if stored and kept else None)
        return settings.model_copy(update={"place": self.run_dir.resolve()}), memory

    def _found(self, path: Path | None, before: Settings) -> Path | None:
        """Return where a file is now, which may have moved with the queue's folder."""
        if path is None or before.place is None:
            return None
        moved = Path(os.path.normpath(self.run_dir.resolve() / os.path.relpath(path, before.place)))
        return next(filter(Path.exists, (moved, path)), None)

    def _stored(self) -> QueueReader | None:
        stored = QueueReader(self.run_dir).catch_up()
        if stored.exists and stored.state.opened.kind != self.kind:
            raise FlyorchError(f"{self.run_dir} holds a {stored.state.opened.kind}. Give another --run-dir.")
        return stored if stored.exists else None

    def _prepare(
        self, settings: Settings, stored: QueueReader | None, warn: Callable[[str], object]
    ) -> tuple[Setup, list[Entry] | None, Landing | None]:
        """Check what is particular to this kind of group. Items that are None stay as they were."""
        raise NotImplementedError

    def _play(self, tell: Callback[QueueEvent]) -> None:
        stored = self._stored()
        settings, memory = self._settings(stored)
        tell.command = settings.notify
        setup, entries, landing = self._prepare(settings, stored, tell.warn)
        brain_at = cache(load_brain)
        opening, brain = self._opening(settings, brain_at, tell)
        if self._is_fresh and stored:
            with QueueWriter(self.run_dir):
                aside = self.run_dir.rename(next_aside(self.run_dir))
            tell.warn(f"The {self.kind} that was in {self.run_dir} is now in {aside}.")
        self._is_fresh = False
        (directory := Directory(self.run_dir, "run", QUEUE_JOURNAL)).claim()
        with ThreadPoolExecutor(1) as notifier, QueueWriter(self.run_dir) as queue:

            def pass_on(event: QueueEvent) -> None:
                tell(event)
                if event.type == "settled" and event.outcome in ASKING and queue.state.due:
                    notifier.submit(notify, settings.notify, Standing(queue).as_json())

            if not queue.exists:
                directory.begin()
            withdraw_pauses(self.run_dir)
            opened = _open(queue, settings, setup, memory, opening)
            tell(opened)
            if backend_kind(settings.backend).paid:
                said = describe_caps(
                    queue.state.budget.caps, bool(opened.default_cap), settings.create_backend()
                )
                tell(Notice("destination", said))
            snapshot = landing.snapshot if landing else take_snapshot
            series = Series(load_brain=brain_at, brain=brain, take_snapshot=snapshot)
            conductor = Conductor(queue, settings, series, memory, landing, self._interruption, pass_on)
            conductor.recover()
            planned = _planned(queue, entries, tell.warn) if entries is not None else None
            if planned or opened.changed:
                conductor.release_shares()
            if planned:
                tell(queue.chain.append(planned))
                conductor.follow_branch()
            if landing:
                landing.catch_up()
            stop = conductor.play()
            message = queue.store.put_private("message.txt", stop.failure.encode()) if stop.failure else None
            tell(queue.chain.append(RunStopped(status=stop.status, reason=stop.reason, message=message)))

    def _opening(
        self, settings: Settings, brain_at: Callable[[Path], Brain], tell: Callback[QueueEvent]
    ) -> tuple[dict[str, Any], Brain | None]:
        """Check every model and the brain before anything is written, and return the record and the brain."""
        tell(Notice("preparing", "Checking the agent"))
        agents = [check_backend(one.create_backend(), one.prices) for one in settings.for_each_model()]
        is_neural = needs_brain(settings.conditions)
        brain = brain_at(provenance.brain_folder(settings.data_dir, tell.warn)) if is_neural else None
        return {
            "kind": self.kind,
            "backend": provenance.public_backend(agents[0]),
            "brain": provenance.brain_info(brain, settings.conditions),
        }, brain


def _open(
    queue: QueueWriter, settings: Settings, setup: Setup, memory: Memory | None, opening: dict[str, Any]
) -> Opened:
    """A limit that is given anew takes the place of the old one, and of what was granted on top of that."""
    before = steering.stored_settings(queue) if queue.exists else None
    watched = (*LIMIT_FLAGS, *sorted(MODELS))
    changed = [name for name in watched if before and getattr(before, name) != getattr(settings, name)]
    measures = [flag.measure for name, flag in LIMIT_FLAGS.items() if name in changed or not before]
    cap = settings.default_cap(settings.create_backend())
    if cap and before:
        budget = queue.state.budget
        cap = None if budget.caps and not budget.default_measure else queue.state.renewed(cap)
    record = Opened(
        **opening,
        software=provenance.this_software(),
        changed=changed,
        settings=None if settings == before else queue.store.put_model("settings", settings),
        prices=settings.prices,
        limits=[limit for limit in Terms.limits(settings) if limit.measure in measures],
        default_cap=cap,
        setup=queue.store.put_model("setup", setup),
        memory=queue.store.put_public("flymem", memory.encode()) if memory else None,
    )
    return queue.chain.append(record)


def _planned(queue: QueueWriter, read: list[Entry], warn: Callable[[str], object]) -> Planned | None:
    entries = matched(queue.entries, read)
    numbers = {entry.key: number for number, entry in enumerate(entries, 1)}
    order = [numbers[entry.key] for entry in read if entry.is_open]
    if entries == queue.entries and order == queue.state.order:
        return None
    pairs = enumerate(zip(queue.entries, entries, strict=False), 1)
    reworded = [number for number, (old, new) in pairs if without_ticks(old.goal) != without_ticks(new.goal)]
    for item in (item for item in queue.state.having("landed") if item.number in reworded):
        warn(f"Item {item.number} has landed, so its new text is not acted on. Make that an item of its own.")
    return Planned(plan=queue.store.put_model("plan", Plan(entries=entries)), open=order, reworded=reworded)


class Queue(_Group):
    """The other keywords are those of `Run`. With no plan, it goes on with the queue in `run_dir`."""

    kind = "queue"
    refused = (*_Group.refused, "goal", "excuse_failing", "strict")

    def __init__(
        self, plan: Place | None = None, *, branch: str | None = None, jobs: int | None = None, **flags: Any
    ) -> None:
        super().__init__(flags)
        self._plan, self._branch = Path(plan) if plan else None, branch
        self._jobs = checked(_Sizes, {"jobs": jobs}).jobs
        if not (plan or branch or flags.get("run_dir")):
            raise InvalidSetting("plan", "give a plan, or the folder of a queue to go on with.")
        self.run_dir = Path(flags.get("run_dir") or runs_home() / f"queue-{slug(self._new_branch())}")
        self._settings(self._stored())  # so that a bad keyword is refused at once

    def _new_branch(self) -> str:
        plan = self._plan
        name = plan.absolute().stem if plan and plan.exists() and not plan.is_fifo() else ""
        return self._branch or f"flyorch-{slug(name) or 'plan'}"

    def _settings(self, stored: QueueReader | None) -> tuple[Settings, Memory | None]:
        settings, memory = super()._settings(stored)
        if (task := settings.task) is None:
            raise FlyorchError("A queue works on your own project. Run `flyorch init` there first.")
        if settings.conditions[1:]:
            raise InvalidSetting("conditions", "give one selector. `flyorch study` compares several.")
        if "max_wait" not in task.model_fields_set:  # nobody is there to start it again
            task = task.model_copy(update={"max_wait": MAX_WAIT})
        return settings.model_copy(update={"task": task}), memory

    def _prepare(
        self, settings: Settings, stored: QueueReader | None, warn: Callable[[str], object]
    ) -> tuple[Setup, list[Entry] | None, Landing | None]:
        before = stored.setup if stored else None
        plan = self._plan
        if stored and not plan:
            plan = self._found(stored.setup.plan, steering.stored_settings(stored))
        if plan is None and (stored is None or self._is_fresh):
            raise FlyorchError(f"There is no queue in {self.run_dir} to go on with. Give a plan.")
        entries = read_plan(plan, warn) if plan else None
        if stand_in_named(settings.backend):
            raise FlyorchError(
                f"A goal needs tests of its own, which the agent `{settings.backend}` cannot write. "
                "Choose a language model with --backend and --model."
            )
        if before and self._branch not in (None, before.branch) and not self._is_fresh:
            raise ChangedSettings([describe_change("branch", before.branch, self._branch)])
        file = plan.resolve() if plan and plan != STDIN and not plan.is_fifo() else None
        branch = self._branch or (before.branch if before else self._new_branch())
        landing = Landing(settings, branch, file)
        for caution in landing.cautions():
            warn(caution)
        jobs = self._jobs or (before.jobs if before else 1)
        base = before.base if before and not self._is_fresh else landing.head
        return Setup(jobs=jobs, plan=file, branch=branch, base=base), entries, landing


class Race(_Group):
    """The other keywords are those of `Run`. With no number, it goes on with the race in `run_dir`."""

    kind = "race"

    def __init__(self, race: int | None = None, **flags: Any) -> None:
        super().__init__(flags)
        self._size = checked(_Sizes, {"race": race}).race
        if flags.get("run_dir") and is_queue(Path(flags["run_dir"])) and race is None:
            self.run_dir = Path(flags["run_dir"])
            return
        asked = checked(Settings, inherited(None, Run(**self._flags_for_runs()).given))
        first = Path(flags.get("run_dir") or f"{default_run_dir(asked)}-race")
        places = itertools.chain([first], (Path(f"{first}.{number}") for number in itertools.count(2)))
        self.run_dir = next(place for place in places if not _is_out_of_date(place, asked.task))

    def apply(self, **options: Any) -> Applied:
        """Put the winner's patch into the project. The keywords are those of `Result.apply`."""
        return apply_patch(run_in(self.run_dir, None), **options)

    def _prepare(
        self, settings: Settings, stored: QueueReader | None, warn: Callable[[str], object]
    ) -> tuple[Setup, list[Entry] | None, Landing | None]:
        if (size := self._size or (stored.setup.jobs if stored else None)) is None:
            raise InvalidSetting("race", "give the number of attempts.")
        if stored and not self._is_fresh:
            pairs = [
                ("race", stored.setup.jobs, size),
                ("goal", steering.stored_settings(stored).goal, settings.goal),
            ]
            if changed := [describe_change(name, old, new) for name, old, new in pairs if old != new]:
                raise ChangedSettings(changed)
        selectors = zip(range(size), itertools.cycle(settings.conditions), strict=False)
        entries = [
            Entry(key=str(place), title=name, goal="", context="", is_open=True) for place, name in selectors
        ]
        return Setup(jobs=size), entries, None


def _is_out_of_date(place: Path, task: TaskFile | None) -> bool:
    """Whether a race has ended there, on files that the project has left behind."""
    with suppress(FlyorchError):  # opening it will say what is wrong
        race = QueueReader(place).catch_up()
        has_ended = race.exists and race.status() in ("completed", "budget_exhausted")
        if task and has_ended and (best := best_run(race)):
            return has_moved_on(best, task)
    return False
