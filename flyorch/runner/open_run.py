"""A run, ready for its next turn. Whatever can be refused is refused here, before anything is spent."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from flyneural import Brain, load_brain
from flyneural.progress import IsCancelled, never_cancelled
from flyneural.schematic import stored_layout
from flyorch.agents.backend import Backend
from flyorch.agents.caps import describe_caps
from flyorch.agents.purse import Purse
from flyorch.agents.registry import backend_kind, check_backend, outlook, stand_in_named
from flyorch.errors import ChangedSettings, FlyorchError
from flyorch.journal import records
from flyorch.journal.budget import Limit, Prices
from flyorch.journal.endings import PAUSE, SHARE
from flyorch.journal.records import FIRST_SEED
from flyorch.journal.results import Results
from flyorch.journal.run import RunWriter, Written
from flyorch.journal.state import RunState
from flyorch.privacy.fingerprints import keep_fingerprints
from flyorch.privacy.masking import mask
from flyorch.process.sandbox import require_sandbox
from flyorch.process.scratch import Scratch
from flyorch.runner import provenance
from flyorch.runner.answers import last_session, read_changes
from flyorch.runner.events import Notice, OnEvent
from flyorch.runner.inbox import record_note, take_messages
from flyorch.runner.resume import PROVIDER
from flyorch.runner.selectors import restore, selector_of
from flyorch.runner.settings import LIMIT_FLAGS, Settings
from flyorch.runner.stops import Interruption, Ruling, Stop
from flyorch.runner.storage import Storage
from flyorch.runner.upgrade import read_settings
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory
from flyorch.selectors.probe import warn_if_input_is_ignored
from flyorch.selectors.registry import create_selector, kind_of, needs_brain, parts_for, require_parts
from flyorch.selectors.seeing.windows import WindowCache
from flyorch.selectors.selector import Selector
from flyorch.tasks import discount
from flyorch.tasks.discount import Discount, discount_snapshot
from flyorch.tasks.exam.task import ExamTask, exam_snapshot
from flyorch.tasks.files import decode_changes
from flyorch.tasks.project import Project, project_snapshot
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.suite import Suite
from flyorch.tasks.task import RULES, CannotScore, Task
from flyorch.text import one_line, some_of

FREE_BYTES_NEEDED = 50_000_000


def require_space(folder: Path) -> None:
    """A disk that filled during a call would lose an answer that has been paid for."""
    if (free := shutil.disk_usage(folder).free) < FREE_BYTES_NEEDED:
        raise FlyorchError(
            f"The disk under {folder} is full: {free / 1e6:.0f} MB is free, and a turn wants "
            f"{FREE_BYTES_NEEDED / 1e6:.0f} MB. Free some space."
        )


def take_snapshot(settings: Settings) -> Snapshot:
    if settings.task:
        return project_snapshot(settings.task)
    return discount_snapshot() if settings.task_name == discount.NAME else exam_snapshot(settings.task_name)


def open_task(
    settings: Settings, snapshot: Snapshot, scratch: Path, cancelled: IsCancelled = never_cancelled
) -> Task:
    if settings.task is None:
        if settings.task_name == discount.NAME:
            return Discount(snapshot)
        return ExamTask(settings.task_name, snapshot, settings.is_sandboxed)
    flags = {"goal": settings.goal, "excuse_failing": settings.excuse_failing}
    keys = {name: value for name, value in flags.items() if value is not None}
    task = settings.task.model_copy(update={"sandbox": settings.is_sandboxed, **keys})
    hidden = [settings.api_key_env] if settings.api_key_env else []
    return Project(Suite(task, snapshot, scratch.resolve(), cancelled, hidden), is_work=not settings.strict)


def describe_sandbox(settings: Settings) -> list[str]:
    """Say where the user's word has opened the sandbox to more than the tests."""
    if not settings.is_sandboxed and settings.runs_foreign_code:
        word = "--no-sandbox" if settings.sandbox is False else "`sandbox = false` in the task file"
        return [
            f"The sandbox is off ({word}), so the agent and the tests can read and change all that you can."
        ]
    if settings.task and settings.task.agent_network:
        return ["The task file gives the agent the network, so its commands can reach any server."]
    return []


def describe_agents(backend: Backend, prices: Prices | None, later_models: list[Settings]) -> Iterator[str]:
    """Say where each model's prompts go, and what they cost."""
    yield from (said := outlook(backend, prices))
    for later in later_models:
        news = (
            sentence for sentence in outlook(later.create_backend(), later.prices) if sentence not in said
        )
        yield " ".join([f"If the work is stuck, {one_line(later.model or '')} takes over.", *news])


def _describe_job(baseline: Results) -> str:
    if not baseline.is_unproven:
        failing = some_of([test.name for test in baseline.failing])
        return f"The job is the tests that fail: {failing}. If they are unrelated, add --excuse-failing."
    excused = some_of([test.name for test in baseline.excused])
    start = f"These tests fail, and are excused: {excused}." if excused else "No test fails."
    return f"{start} So the agent must first write tests that show that the goal is not met."


@dataclass(frozen=True)
class Series:
    """A group gives this to each of its runs, beyond a user's flags."""

    first_seed: int = FIRST_SEED
    wiring_seed: int = FIRST_SEED
    load_brain: Callable[[Path], Brain] = load_brain
    take_snapshot: Callable[[Settings], Snapshot] = take_snapshot
    cache: WindowCache | None = None
    brain: Brain | None = None
    """A new run takes this one, which its group has found and checked."""
    interruption: Interruption | None = None
    storage: Storage = field(default_factory=Storage)
    given: Mapping[str, object] = field(default_factory=dict)
    """A queue gives the fields of the settings here. A run with none is part of an experiment."""
    notes: Callable[[], Mapping[str, str]] = dict
    """This returns the user's notes for the run, by their ids."""
    purse: Purse = field(default_factory=Purse)
    may_call: Callable[[RunState], bool] = lambda state: True
    check_baseline: Callable[[Results], None] = lambda baseline: None
    clean_up: Callable[[Callable[[], None]], object] = lambda delete: delete()
    """This deletes a run's copies, which the next run need not wait for."""


class OpenRun(ExitStack):
    """`start` or `resume` checks the agent, the brain and the task, and only then writes its record."""

    task: Task
    snapshot: Snapshot
    scratch: Path
    backend: Backend
    later_models: list[Settings]

    def __init__(
        self,
        journal: RunWriter,
        settings: Settings,
        series: Series | None,
        tell: OnEvent,
        interruption: Interruption,
    ) -> None:
        super().__init__()
        self.journal, self.settings, self.tell, self.interruption = journal, settings, tell, interruption
        self.series, self._is_alone = series or Series(), series is None
        self._brain: Brain | None = None
        self.ruling: Ruling | None = None
        """The user has given this for the claim that is open."""
        require_space(journal.directory.path)
        if settings.is_sandboxed:
            require_sandbox()

    def _choose_model(self, left_behind: int) -> None:
        models = self.settings.for_each_model()
        chosen, *self.later_models = models[min(left_behind, len(models) - 1) :]
        self.backend, self._prices = chosen.create_backend(), chosen.prices
        self.tell(Notice("preparing", "Checking the agent"))
        self._agent = provenance.public_backend(check_backend(self.backend, self._prices))

    def _get_agent_ready(self, left_behind: int) -> None:
        self._choose_model(left_behind)
        for later in self.later_models if self._is_alone else ():  # or a fault would show only in the night
            check_backend(later.create_backend(), later.prices)
        self.tell(Notice("preparing", "Loading the brain"))

    def move_to_next_model(self) -> None:
        self._choose_model(self.journal.state.models_left_behind + 1)
        self._keep_fingerprints()
        self.append(records.ModelChanged(backend=self._agent, prices=self._prices))

    def heed_user(self) -> None:
        """Take in the user's notes, and raise if they or the queue want no more calls."""
        for name, note in self.series.notes().items():
            if told := record_note(self.journal, name, note):
                self.tell(told)
        if take_messages(self.journal, self.tell):
            raise Stop("paused", PAUSE)
        self.interruption.check()
        if not self.series.may_call(self.journal.state):
            raise Stop("paused", SHARE)

    def start(self, memory: Memory | None) -> None:
        settings, store = self.settings, self.journal.store
        self._get_agent_ready(0)
        if needs_brain(settings.conditions):
            self._brain = self.series.brain or self.series.load_brain(
                provenance.brain_folder(settings.data_dir, self._warn)
            )
            require_parts(settings.conditions, self._brain)
        if memory:
            self._require_learner(memory)
        self._open_task(lambda: self.series.take_snapshot(settings))
        baseline, brain = self.task.proven_baseline(), self._brain
        self.series.check_baseline(baseline)
        self._announce(baseline)

        parts = parts_for(settings.conditions, brain, not settings.strict)._asdict().items()
        pinned = {name: part and store.put_public(f"{name}.json", part.encode()) for name, part in parts}
        name = mask(settings.task.name) if settings.task else settings.task_name
        started = records.RunStarted(
            software=provenance.this_software(),
            brain=provenance.brain_info(brain, settings.conditions),
            backend=self._agent,
            task=records.TaskInfo(name=name, built_in=settings.task is None),
            conditions=settings.conditions,
            repeats=settings.repeats,
            plan=settings.plan(),
            limits=settings.limits(),
            default_cap=self._default_cap(),
            prices=settings.prices,
            baseline=self.put_score(baseline),
            settings=store.put_model("settings", settings),
            snapshot=store.put_private("snapshot.zip", self.snapshot.chunks()),
            anatomy=store.put_public("anatomy", brain.anatomy()) if brain else None,
            setup=records.SelectorSetup(
                learning=settings.learning,
                wiring_seed=settings.wiring_seed,
                memory=store.put_public("flymem", memory.encode()) if memory else None,
                **pinned,
            ),
            policy="strict" if settings.strict else "work",
            layout=store.put_public("layout", layout) if brain and (layout := stored_layout(brain)) else None,
        )
        self._begin(started)

    def resume(self, changed: list[str]) -> None:
        """`changed` names the flags, and the keys of the task file, that have new values."""
        state, store = self.journal.state, self.journal.store
        self._get_agent_ready(0 if "model" in changed else state.models_left_behind)
        if needs_brain(self.settings.conditions):
            self._brain = self._pinned_brain(state.started.brain)
        self._require_resumable()
        self._open_task(lambda: Snapshot(store.open(state.started.snapshot)))
        if self.settings.rules == RULES:
            baseline = store.read_model(state.baseline.results, Results)
            turn = state.open_attempt.open_turn if state.open_attempt else None
            self.task.resume(baseline, scores_next=bool(turn and turn.has_edited and not turn.evaluated))
            self._announce(baseline)
        else:
            self._announce(baseline := self.task.baseline())
            self._rescore(baseline)

        settings = self.settings
        # With its own login, an agent keeps its sessions in another place when it is metered.
        parts = {"cli_version", "permissions", "model", *(() if settings.base_url else ("metered",))}
        is_same_program = all(getattr(self._agent, part) == getattr(state.backend, part) for part in parts)
        is_as_stored = settings == read_settings(store, state.settings[-1], Settings)
        measures = [flag.measure for name, flag in LIMIT_FLAGS.items() if name in changed]
        changed = [name for name in changed if name != "prices"] + ["prices"] * (self._prices != state.prices)
        resumed = records.RunResumed(
            software=provenance.this_software(),
            changed=changed,
            settings=None if is_as_stored else store.put_model("settings", settings),
            backend=None if is_same_program and set(changed).isdisjoint(PROVIDER) else self._agent,
            prices=self._prices if "prices" in changed else None,
            limits=[limit for limit in settings.limits() if limit.measure in measures],
            default_cap=self._default_cap(),
        )
        self._begin(resumed)

    def append(self, record: Written) -> Written:
        written = self.journal.append(record)
        self.tell(written)
        return written

    def create_selector(self, condition: str) -> Selector:
        return selector_of(self.journal, condition, self._brain, self.settings.threads, self.series.cache)

    def put_score(self, results: Results) -> records.Score:
        task = self.settings.task
        return records.Score(
            passed=results.passed,
            total=results.total,
            results=self.journal.store.put_model("results", results),
            skipped=len(results.skipped),
            load_errors=len(results.load_errors),
            flaky=len(results.flaky),
            reasons_for_review=len(results.review),
            excused=len(results.excused),
            broken=len(results.broken),
            needs_undone=bool(results.needs_undone),
            unproven=results.is_unproven,
            to_challenge=not self.settings.strict
            and not results.failing
            and bool(results.is_flagged or (task and task.challenge)),
        )

    def _show_testing(self, message: str) -> None:
        self.tell(Notice("testing", message))

    def _warn(self, message: str) -> None:
        self.tell(Notice("warning", message))

    def _pinned_brain(self, wanted: records.BrainInfo | None) -> Brain:
        """Load the run's brain, or else the one in its place. A stand-in that is gone is made again."""
        asked = self.settings.data_dir
        if wanted and not asked:
            if found := provenance.find_brain(wanted, provenance.data_dirs(None)):
                return found
            asked = provenance.standin_folder() if wanted.name == provenance.STANDIN else None
        return self.series.load_brain(provenance.data_dirs(asked)[0])

    def _open_task(self, open_snapshot: Callable[[], Snapshot]) -> None:
        self.tell(Notice("preparing", "Copying the task and running its tests"))
        self.snapshot = self.enter_context(closing(open_snapshot()))
        # Outside the project, where no test runner can find the original's configuration above it.
        self.scratch = Path((scratch := Scratch()).name)
        self.callback(self.series.clean_up, scratch.cleanup)
        self.task = open_task(self.settings, self.snapshot, self.scratch, self.interruption.is_set)
        if isinstance(self.task, Project):
            self.task.suite.stopwatch.tell = self._show_testing
        if self.settings.task and self.settings.task.timeout > self.settings.deadline:
            self._warn("The tests may take longer than --deadline gives a turn.")

    def _announce(self, baseline: Results) -> None:
        """Tell the user all that they should know before a call is paid for."""
        settings = self.settings
        for caution in (*describe_sandbox(settings), *self.task.cautions()):
            self._warn(caution)
        if baseline.is_unproven and stand_in_named(settings.backend):
            raise FlyorchError(
                "Every test passes, so the goal needs tests of its own, which this agent cannot write. "
                "Choose a language model with --backend."
            )
        if settings.goal_text and not (settings.strict or self.journal.exists):
            self.tell(Notice("destination", _describe_job(baseline)))
        has_paid = self.journal.exists and self.journal.state.spent.calls
        if self._is_alone and baseline.failing and not has_paid:  # a study has deaf controls on purpose
            self.tell(Notice("preparing", "Trying the brain on some task states"))
            options = SelectorOptions(
                self._brain, settings.threads, wiring_seed=settings.wiring_seed, is_work=not settings.strict
            )
            for condition in settings.conditions:
                if warning := warn_if_input_is_ignored(condition, options, baseline.total):
                    self._warn(warning)
        for sentence in describe_agents(self.backend, self._prices, self.later_models):
            self.tell(Notice("destination", sentence))
        self.interruption.check()

    def _begin(self, record: records.RunStarted | records.RunResumed) -> None:
        self._keep_fingerprints()
        self.append(record)
        if backend_kind(self.settings.backend).paid and self._is_alone:
            caps = self.journal.state.budget.caps
            self.tell(Notice("destination", describe_caps(caps, bool(record.default_cap), self.backend)))

    def _keep_fingerprints(self) -> None:
        if self.settings.runs_foreign_code:
            env = self.settings.task.env if self.settings.task else {}
            keep_fingerprints(self.journal.store, env, self.backend.secret)

    def _default_cap(self) -> Limit | None:
        cap = self.settings.default_cap(self.backend) if self._is_alone else None  # a group caps its runs
        if cap is None or not self.journal.exists:
            return cap
        budget = self.journal.state.budget
        has_own = budget.caps and not budget.default_measure  # as `extend` may have given it
        return None if has_own else self.journal.state.renewed(cap)

    def _rescore(self, baseline: Results) -> None:
        """Score the untouched files and each unfinished attempt's again, under today's rules."""
        if not baseline.failing:
            raise CannotScore("Under today's scoring, every test passed when this run began. Add --fresh.")
        store, first = self.journal.store, self.put_score(baseline)
        edits = (one.scored_changes for one in self.journal.state.unended)
        standing = [
            self.put_score(self.task.score(decode_changes(store.read(name)), baseline)) if name else first
            for name in edits
        ]
        self._warn("This run began under other scoring rules, so it gets a new baseline.")
        self.append(records.Rescored(baseline=first, standing=standing))
        self.settings = self.settings.model_copy(update={"rules": RULES})

    def _require_learner(self, memory: Memory) -> None:
        if memory.selector not in self.settings.conditions or not kind_of(memory.selector).learns:
            raise FlyorchError(
                f"The memory belongs to the selector {one_line(memory.selector)}, and this run has no such "
                "learner. Choose that selector, or leave out --memory."
            )
        create_selector(memory.selector, SelectorOptions(self._brain), memory)

    def _require_resumable(self) -> None:
        state, store, agent = self.journal.state, self.journal.store, self._agent
        pinned, brain = state.started.brain, provenance.brain_info(self._brain, self.settings.conditions)
        pairs: list[tuple[str, object, object]] = []
        if not state.is_work:  # work goes on with a CLI that has updated itself overnight
            pairs.append((f"the version of {agent.name}", state.backend.cli_version, agent.cli_version))
            for instruction, allowed in agent.permissions.items():
                was = state.backend.permissions[instruction]
                pairs.append((f"{instruction.label}'s permission", was, allowed))
        if pinned and brain:
            was, now = (f"{info.name} {info.sha256[:16]}" for info in (pinned, brain))
            pairs.append(("the brain in --data-dir", was, now))
            pairs.append(("the engine's version", pinned.engine_version, brain.engine_version))
        if changed := [f"{name} was {old}, now {new}" for name, old, new in pairs if old != new]:
            raise ChangedSettings(changed)
        for condition, checkpoint in state.confirmed.items():
            restore(self.create_selector(condition), store, checkpoint)
        if attempt := state.open_attempt:
            read_changes(store, attempt.files)
            last_session(store, state, attempt)
