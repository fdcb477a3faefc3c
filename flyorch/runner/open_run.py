"""A run, ready for its next turn. Whatever can be refused is refused here, before anything is spent."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from flyneural import Brain, load_brain
from flyneural.progress import IsCancelled, never_cancelled
from flyneural.schematic import stored_layout
from flyorch.agents.caps import describe_caps
from flyorch.agents.registry import backend_kind, check_backend, outlook
from flyorch.errors import ChangedSettings, FlyorchError
from flyorch.journal.budget import Limit
from flyorch.journal.records import (
    FIRST_SEED,
    BackendInfo,
    Rescored,
    RunResumed,
    RunStarted,
    Score,
    SelectorSetup,
    TaskInfo,
)
from flyorch.journal.results import Results
from flyorch.journal.run import RunWriter, Written
from flyorch.privacy.fingerprints import keep_fingerprints
from flyorch.privacy.masking import mask
from flyorch.process.sandbox import require_sandbox
from flyorch.process.scratch import Scratch
from flyorch.runner.amendments import PROVIDER, Amended
from flyorch.runner.answers import last_session, read_changes
from flyorch.runner.events import Notice, OnEvent
from flyorch.runner.provenance import (
    brain_folder,
    brain_info,
    data_dirs,
    find_brain,
    public_backend,
    this_software,
)
from flyorch.runner.selectors import restore, selector_of
from flyorch.runner.settings import Settings
from flyorch.runner.stops import Interruption
from flyorch.runner.storage import Storage
from flyorch.runner.upgrade import read_settings
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory
from flyorch.selectors.probe import warn_if_input_is_ignored
from flyorch.selectors.registry import (
    create_selector,
    kind_of,
    needs_brain,
    parts_for,
    require_parts,
)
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
from flyorch.text import one_line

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
    task = settings.task.model_copy(update={"sandbox": settings.is_sandboxed})
    hidden = [settings.api_key_env] if settings.api_key_env else []
    return Project(Suite(task, snapshot, scratch.resolve(), cancelled, hidden))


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


@dataclass(frozen=True)
class Series:
    """A group gives this to each of its runs, beyond a user's flags."""

    first_seed: int = FIRST_SEED
    wiring_seed: int = FIRST_SEED
    load_brain: Callable[[Path], Brain] = load_brain
    take_snapshot: Callable[[Settings], Snapshot] = take_snapshot
    cache: WindowCache | None = None
    interruption: Interruption | None = None
    storage: Storage = field(default_factory=Storage)


class OpenRun:
    """It checks the agent, the brain and the task, and writes the record that starts or resumes a run."""

    def __init__(
        self,
        journal: RunWriter,
        amended: Amended,
        memory: Memory | None,
        series: Series | None,
        tell: OnEvent,
        interruption: Interruption,
        resources: ExitStack,
    ) -> None:
        settings = amended.settings
        self.journal, self.settings, self.tell, self.interruption = journal, settings, tell, interruption
        self.series = series or Series()
        require_space(journal.directory.path)
        if settings.is_sandboxed:
            require_sandbox()
        self.backend = settings.create_backend()
        tell(Notice("preparing", "Checking the agent"))
        backend = check_backend(self.backend, settings.prices)

        tell(Notice("preparing", "Loading the brain"))
        self._brain = self._load_brain() if needs_brain(settings.conditions) else None
        if journal.exists:
            self._require_resumable(backend)
        else:
            self._require_usable(memory)

        tell(Notice("preparing", "Copying the task and running its tests"))
        snapshot = resources.enter_context(closing(self._snapshot()))
        # Outside the project, where no test runner can find the original's configuration above it.
        scratch = Path(resources.enter_context(Scratch()))
        self.task = open_task(settings, snapshot, scratch, interruption.is_set)
        if settings.task and settings.task.timeout > settings.deadline:
            tell(Notice("warning", "The tests may take longer than --deadline gives a turn."))
        is_rescored = settings.rules != RULES
        if journal.exists:
            baseline = self.task.baseline() if is_rescored else self._resume_task()
        else:
            baseline = self.task.proven_baseline()
        for caution in (*describe_sandbox(settings), *self.task.cautions()):
            tell(Notice("warning", caution))
        if series is None:
            self._warn_of_deaf_selectors(baseline)
        for sentence in outlook(self.backend, settings.prices):
            tell(Notice("destination", sentence))
        interruption.check()

        default_cap = None if series else self._default_cap()  # a study has capped its runs itself
        if settings.runs_foreign_code:
            keep_fingerprints(journal.store, settings.task.env if settings.task else {}, self.backend.secret)
        if is_rescored:
            self._rescore(baseline)
        if journal.exists:
            self.append(self._resuming_record(amended, public_backend(backend), default_cap))
        else:
            self.append(self._first_record(backend, snapshot, baseline, memory, default_cap))
        if backend_kind(settings.backend).paid:
            budget = journal.state.budget
            tell(Notice("destination", describe_caps(budget.caps, bool(default_cap), self.backend)))

    def append(self, record: Written) -> Written:
        written = self.journal.append(record)
        self.tell(written)
        return written

    def create_selector(self, condition: str) -> Selector:
        return selector_of(self.journal, condition, self._brain, self.settings.threads, self.series.cache)

    def put_score(self, results: Results) -> Score:
        return Score(
            passed=results.passed,
            total=results.total,
            results=self.journal.store.put_model("results", results),
            skipped=len(results.skipped),
            load_errors=len(results.load_errors),
            flaky=len(results.flaky),
            reasons_for_review=len(results.review),
            excused=len(results.excused),
        )

    def _load_brain(self) -> Brain:
        asked = self.settings.data_dir
        if not self.journal.exists:
            return self.series.load_brain(
                brain_folder(asked, lambda said: self.tell(Notice("warning", said)))
            )
        pinned = self.journal.state.started.brain
        found = find_brain(pinned, data_dirs(None)) if pinned and not asked else None
        return found or self.series.load_brain(data_dirs(asked)[0])

    def _default_cap(self) -> Limit | None:
        cap = self.settings.default_cap(self.backend)
        if cap is None or not self.journal.exists:
            return cap
        budget = self.journal.state.budget
        has_own = not budget.default_measure and any(budget.has_own_cap(own.measure) for own in budget.caps)
        return None if has_own else self.journal.state.renewed(cap)  # `extend` may have given it one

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
        self.tell(Notice("warning", "This run began under other scoring rules, so it gets a new baseline."))
        self.append(Rescored(baseline=first, standing=standing))
        self.settings = self.settings.model_copy(update={"rules": RULES})

    def _resuming_record(
        self, amended: Amended, backend: BackendInfo, default_cap: Limit | None
    ) -> RunResumed:
        state, store, settings = self.journal.state, self.journal.store, self.settings
        # With its own login, an agent keeps its sessions in another place when it is metered.
        parts = ("cli_version", "permissions", *(() if settings.base_url else ("metered",)))
        is_other_agent = not set(amended.changed).isdisjoint(PROVIDER) or any(
            getattr(backend, part) != getattr(state.backend, part) for part in parts
        )
        is_as_stored = settings == read_settings(store, state.settings[-1], Settings)
        return RunResumed(
            software=this_software(),
            changed=amended.changed,
            settings=None if is_as_stored else store.put_model("settings", settings),
            backend=backend if is_other_agent else None,
            prices=settings.prices if "prices" in amended.changed else None,
            limits=amended.new_limits(),
            default_cap=default_cap,
        )

    def _resume_task(self) -> Results:
        state = self.journal.state
        baseline = self.journal.store.read_model(state.baseline.results, Results)
        turn = state.open_attempt.open_turn if state.open_attempt else None
        self.task.resume(baseline, scores_next=bool(turn and turn.has_edited and not turn.evaluated))
        return baseline

    def _snapshot(self) -> Snapshot:
        if self.journal.exists:
            return Snapshot(self.journal.store.open(self.journal.state.started.snapshot))
        return self.series.take_snapshot(self.settings)

    def _require_usable(self, memory: Memory | None) -> None:
        if self._brain:
            require_parts(self.settings.conditions, self._brain)
        if memory is None:
            return
        if memory.selector not in self.settings.conditions or not kind_of(memory.selector).learns:
            raise FlyorchError(
                f"The memory belongs to the selector {one_line(memory.selector)}, and this run has no such "
                "learner. Choose that selector, or leave out --memory."
            )
        create_selector(memory.selector, SelectorOptions(self._brain), memory)

    def _require_resumable(self, backend: BackendInfo) -> None:
        state, store = self.journal.state, self.journal.store
        pinned, brain = state.started, brain_info(self._brain, self.settings.conditions)
        pairs = []
        if not state.is_work:  # work goes on with a CLI that has updated itself overnight
            pairs.append((f"the version of {backend.name}", state.backend.cli_version, backend.cli_version))
            for instruction, allowed in backend.permissions.items():
                was = state.backend.permissions[instruction]
                pairs.append((f"{instruction.label}'s permission", was, allowed))
        if pinned.brain and brain:
            old, new = (f"{info.name} {info.sha256[:16]}" for info in (pinned.brain, brain))
            pairs.append(("the brain in --data-dir", old, new))
            pairs.append(
                ("the engine's version", str(pinned.brain.engine_version), str(brain.engine_version))
            )
        if changed := [f"{name} was {old}, now {new}" for name, old, new in pairs if old != new]:
            raise ChangedSettings(changed)
        for condition, checkpoint in state.confirmed.items():
            restore(self.create_selector(condition), store, checkpoint)
        if attempt := state.open_attempt:
            read_changes(store, attempt.files)
            last_session(store, state, attempt)

    def _warn_of_deaf_selectors(self, baseline: Results) -> None:
        has_paid = self.journal.exists and self.journal.state.spent.calls
        if has_paid or baseline.passed == baseline.total:
            return
        self.tell(Notice("preparing", "Trying the brain on some task states"))
        options = SelectorOptions(self._brain, self.settings.threads, wiring_seed=self.settings.wiring_seed)
        for condition in self.settings.conditions:
            if warning := warn_if_input_is_ignored(condition, options, baseline.total):
                self.tell(Notice("warning", warning))

    def _first_record(
        self,
        backend: BackendInfo,
        snapshot: Snapshot,
        baseline: Results,
        memory: Memory | None,
        default_cap: Limit | None,
    ) -> RunStarted:
        settings, store, brain = self.settings, self.journal.store, self._brain
        parts = parts_for(settings.conditions, brain)._asdict().items()
        pinned = {name: part and store.put_public(f"{name}.json", part.encode()) for name, part in parts}
        name = mask(settings.task.name) if settings.task else settings.task_name
        return RunStarted(
            software=this_software(),
            brain=brain_info(brain, settings.conditions),
            backend=public_backend(backend),
            task=TaskInfo(name=name, built_in=settings.task is None),
            conditions=settings.conditions,
            repeats=settings.repeats,
            plan=settings.plan(),
            limits=settings.limits(),
            default_cap=default_cap,
            prices=settings.prices,
            baseline=self.put_score(baseline),
            settings=store.put_model("settings", settings),
            snapshot=store.put_private("snapshot.zip", snapshot.chunks()),
            anatomy=store.put_public("anatomy", brain.anatomy()) if brain else None,
            setup=SelectorSetup(
                learning=settings.learning,
                wiring_seed=settings.wiring_seed,
                memory=store.put_public("flymem", memory.encode()) if memory else None,
                **pinned,
            ),
            policy="strict" if settings.strict else "work",
            layout=store.put_public("layout", layout) if brain and (layout := stored_layout(brain)) else None,
        )
