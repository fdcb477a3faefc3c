"""A run, ready for its next turn. Whatever can be refused is refused here, before anything is spent."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from flyneural import Brain, load_brain
from flyneural.schematic import stored_layout
from flyorch.agents.caps import describe_caps
from flyorch.agents.registry import REPEATABLE, backend_kind, check_backend, outlook
from flyorch.errors import ChangedSettings, FlyorchError
from flyorch.journal.budget import Limit
from flyorch.journal.records import (
    FIRST_SEED,
    BackendInfo,
    RunResumed,
    RunStarted,
    Score,
    SelectorSetup,
    TaskInfo,
)
from flyorch.journal.results import Results
from flyorch.journal.run import RunWriter, Written
from flyorch.masking import mask
from flyorch.process.sandbox import require_sandbox
from flyorch.runner.amendments import PROVIDER, Amended
from flyorch.runner.answers import last_session, read_changes
from flyorch.runner.events import Notice, OnEvent
from flyorch.runner.provenance import brain_info, is_prepared, no_brain_advice, public_backend, this_software
from flyorch.runner.selectors import restore, selector_of
from flyorch.runner.settings import Settings
from flyorch.runner.stops import Interruption
from flyorch.scratch import Scratch
from flyorch.selectors.frame import FRAME_VERSION, require_drawing
from flyorch.selectors.hearing import deafness_warning
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory
from flyorch.selectors.registry import (
    create_selector,
    kind_of,
    needs_brain,
    needs_mushroom,
    needs_reflexes,
    require_parts,
)
from flyorch.selectors.selector import Selector
from flyorch.selectors.windows import WindowCache
from flyorch.tasks import discount
from flyorch.tasks.discount import Discount, discount_snapshot
from flyorch.tasks.exam.task import ExamTask, exam_snapshot
from flyorch.tasks.first_rules import FirstProject, FirstSuite
from flyorch.tasks.project import Project, project_snapshot
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.suite import Suite
from flyorch.tasks.task import Task
from flyorch.text import one_line

FREE_BYTES_NEEDED = 50_000_000


def require_space(folder: Path) -> None:
    """A disk that filled during a send would lose an answer that has been paid for."""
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
    settings: Settings, snapshot: Snapshot, scratch: Path, check_in: Callable[[], None] = lambda: None
) -> Task:
    if settings.task is None:
        if settings.task_name == discount.NAME:
            return Discount(snapshot)
        return ExamTask(settings.task_name, snapshot, settings.is_sandboxed)
    task = settings.task.model_copy(update={"sandbox": settings.is_sandboxed})
    hidden = [settings.api_key_env] if settings.api_key_env else []
    if task.rules == 1:
        return FirstProject(FirstSuite(task, snapshot, scratch.resolve(), check_in, hidden))
    return Project(Suite(task, snapshot, scratch.resolve(), check_in, hidden))


def describe_sandbox(settings: Settings) -> list[str]:
    """Say where the user's word has opened the sandbox to more than the tests."""
    if not settings.is_sandboxed and (settings.task or settings.backend not in REPEATABLE):
        word = "--no-sandbox" if settings.sandbox is False else "`sandbox = false` in the task file"
        return [
            f"The sandbox is off ({word}), so the agent and the tests can read and change all that you can."
        ]
    if settings.task and settings.task.agent_network:
        return ["The task file gives the agent the network, so its commands can reach any server."]
    return []


@dataclass(frozen=True)
class Series:
    """What an exam or a study gives each of its runs, beyond a user's flags."""

    first_seed: int = FIRST_SEED
    wiring_seed: int = FIRST_SEED
    load_brain: Callable[[Path | None], Brain] = load_brain
    take_snapshot: Callable[[Settings], Snapshot] = take_snapshot
    cache: WindowCache | None = None
    pool: Path | None = None
    """A folder through which runs share the public files that they have in common."""
    interruption: Interruption | None = None
    traces_circuits: bool = True
    is_thrifty: bool = False
    """For runs that come in thousands: fewer syncs, packed spikes, and less kept once an attempt is over."""


class OpenRun:
    """Checks the agent, the brain and the task, and then writes the record that starts or resumes the run."""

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
        self._series = series or Series()
        self.traces_circuits, self.is_thrifty = self._series.traces_circuits, self._series.is_thrifty
        journal.holds_free_steps = self.is_thrifty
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
        self.task = open_task(settings, snapshot, scratch, interruption.check)
        if settings.task and settings.task.timeout > settings.deadline:
            tell(Notice("warning", "The tests may take longer than --deadline gives a turn."))
        baseline = self._baseline()
        for caution in (*describe_sandbox(settings), *self.task.cautions()):
            tell(Notice("warning", caution))
        if series is None:  # a study has deaf controls on purpose
            self._warn_of_deaf_selectors(baseline)
        for sentence in outlook(self.backend, settings.prices):
            tell(Notice("destination", sentence))
        interruption.check()

        default_cap = None if series else self._default_cap()  # a study has capped its runs itself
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
        return selector_of(self.journal, condition, self._brain, self.settings.threads, self._series.cache)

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
        folder = self.settings.data_dir
        if not (self.journal.exists or is_prepared(folder)):
            raise FlyorchError(no_brain_advice(folder))
        return self._series.load_brain(folder)

    def _default_cap(self) -> Limit | None:
        """A run that resumes keeps the one that it has, or gets one that far above what it has spent."""
        cap = self.settings.default_cap(self.backend)
        if cap is None or not self.journal.exists:
            return cap
        budget, spent = self.journal.state.budget, self.journal.state.spent
        if budget.default_measure == cap.measure:
            return cap.model_copy(update={"amount": budget.amount("run", cap.measure)})
        if any(budget.has_own_cap(own.measure) for own in budget.caps):  # from `extend`
            return None
        return cap.model_copy(update={"amount": cap.amount + spent.used(cap.measure)})

    def _resuming_record(
        self, amended: Amended, backend: BackendInfo, default_cap: Limit | None
    ) -> RunResumed:
        state, store, settings = self.journal.state, self.journal.store, self.settings
        # With its own login, an agent keeps its sessions in another place when it is metered.
        parts = ("cli_version", "permissions", *(() if settings.base_url else ("metered",)))
        is_other_agent = not set(amended.changed).isdisjoint(PROVIDER) or any(
            getattr(backend, part) != getattr(state.backend, part) for part in parts
        )
        is_as_stored = settings == store.read_model(state.settings[-1], Settings)
        return RunResumed(
            software=this_software(),
            test_seconds=settings.task.timeout if settings.task else None,
            changed=amended.changed,
            settings=None if is_as_stored else store.put_model("settings", settings),
            backend=backend if is_other_agent else None,
            prices=settings.prices if "prices" in amended.changed else None,
            limits=amended.new_limits(),
            default_cap=default_cap,
        )

    def _baseline(self) -> Results:
        if not self.journal.exists:
            return self.task.proven_baseline()
        state = self.journal.state
        baseline = self.journal.store.read_model(state.started.baseline.results, Results)
        turn = state.open_attempt.open_turn if state.open_attempt else None
        self.task.resume(baseline, scores_next=bool(turn and turn.has_edited and not turn.evaluated))
        return baseline

    def _snapshot(self) -> Snapshot:
        if self.journal.exists:
            return Snapshot(self.journal.store.open(self.journal.state.started.snapshot))
        return self._series.take_snapshot(self.settings)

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
        require_drawing(pinned.setup.frame_version)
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
            if warning := deafness_warning(condition, options, baseline.total):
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
        reflexes = brain.reflexes if brain and needs_reflexes(settings.conditions) else None
        compartments = brain.compartments if brain and needs_mushroom(settings.conditions) else None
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
                reflexes=store.put_public("reflexes.json", reflexes.encode()) if reflexes else None,
                frame_version=FRAME_VERSION,
                compartments=compartments and store.put_public("compartments.json", compartments.encode()),
            ),
            policy="strict" if settings.strict else "work",
            layout=store.put_public("layout", layout) if brain and (layout := stored_layout(brain)) else None,
        )
