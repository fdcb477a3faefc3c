"""A worker's job: one arm's runs for one seed. It may be started twice, at once or after a crash."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path

from filelock import FileLock, Timeout

from flyneural import Brain, BrainError, load_brain
from flyorch.errors import FlyorchError, Stopped
from flyorch.journal.budget import Spending
from flyorch.journal.durable import write_durably
from flyorch.journal.run import RunReader
from flyorch.runner.open_run import Series, take_snapshot
from flyorch.runner.provenance import this_software
from flyorch.runner.run import Run
from flyorch.runner.selectors import learned_memory, options_of
from flyorch.runner.settings import Settings
from flyorch.runner.stops import Interrupted
from flyorch.selectors.memory import SUFFIX, Memory
from flyorch.selectors.registry import kind_of
from flyorch.selectors.windows import WindowCache
from flyorch.studies.design import Design
from flyorch.studies.journal import StudyReader
from flyorch.studies.ledger import Ledger, charged
from flyorch.studies.messages import Absence, Halted, Order
from flyorch.studies.plan import BudgetShare, Unit, brain_changes
from flyorch.studies.probe import probe
from flyorch.studies.records import LaneEnded, attempt_of
from flyorch.studies.unit import Failures, finish, is_over, require_known_usage
from flyorch.tasks.snapshot import Snapshot

LOCK_POLL_SECONDS = 0.2


def run_lane(order: Order) -> LaneEnded | Halted:
    try:
        if (version := this_software().version) != order.version:
            raise FlyorchError(f"A worker has flyorch {version}, not {order.version}. Install the same one.")
        if not order.study_dir.is_dir():
            raise FlyorchError(f"A worker cannot see {order.study_dir}. Put --study-dir on a shared disk.")
        return LaneRunner(order).run()
    except (Interrupted, Stopped):
        return Halted(None)
    except (FlyorchError, BrainError) as error:
        return Halted(str(error))
    except OSError as error:
        return Halted(f"{error}. Check the disk's free space and the folder's permissions.")


@lru_cache(maxsize=1)
def _worker_brain(data_dir: Path, presence: Path) -> Brain:
    """Checked once for each launch of a study."""
    return load_brain(data_dir)


@cache
def _worker_cache(most_bytes: int) -> WindowCache | None:
    return WindowCache(most_bytes) if most_bytes else None


@lru_cache(maxsize=1)
def _worker_failures(presence: Path) -> Failures:
    return Failures()


class LaneRunner:
    def __init__(self, order: Order) -> None:
        self._order, self._absence = order, Absence(order.presence)
        self._absence.check()
        study = StudyReader(order.study_dir).catch_up(plan_only=True)
        self._directory, self._planned, self._lane = study.directory, study.planned, study.lanes[order.lane]
        self._design = self._directory.store.read_model(self._planned.design, Design)
        self._ledger, self._brain = Ledger(self._directory.ledger), None
        if kind_of(self._lane.arm).needs_brain:
            self._brain = _worker_brain(order.data_dir, order.presence)
            if brain_changes(study.plan, self._brain):
                raise FlyorchError(
                    f"A worker finds another brain in {order.data_dir}. Put the study's there."
                )
        self._cache = _worker_cache(order.options.cache_bytes)

    def run(self) -> LaneEnded:
        lane, memory, attempts, spendings = self._lane, None, [], list[Spending]()
        with self._alone():
            for unit in lane.units():
                run = self._finish(unit, memory, spendings)
                spendings.append(run.state.spent)
                attempts.append(attempt_of(lane, unit, run))
                if unit.phase == "training":
                    memory = learned_memory(run, lane.arm, self._brain)
            if memory:
                write_durably(self._directory.memories / (lane.name + SUFFIX), memory.encode(), "memory")
        started, allowed = time.perf_counter(), self._planned.plan.share.calls
        options = options_of(run, self._brain, cache=self._cache)
        found = probe(run, options, memory, attempts, allowed, lambda spike_bin: self._absence.check())
        seconds = round(time.perf_counter() - started, 4)
        return LaneEnded(lane=lane.name, attempts=attempts, probe_seconds=seconds, **found._asdict())

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """A second copy of the lane waits for the first, and then finds its runs ended."""
        lock = FileLock(self._directory.work / f"{self._lane.name}.lock")
        while not lock.is_locked:
            self._absence.check()
            with suppress(Timeout):
                lock.acquire(timeout=LOCK_POLL_SECONDS)
        try:
            yield
        finally:
            lock.release()

    def _finish(self, unit: Unit, memory: Memory | None, earlier: list[Spending]) -> RunReader:
        plan = self._planned.plan
        accepts_unknown = self._order.options.accepts_unknown_usage or self._design.leaves_cap_to_default
        run = RunReader(self._directory.unit(unit.name)).catch_up()
        is_in_ledger = len(earlier) < self._ledger.read(unit.lane).runs
        if is_in_ledger and not run.exists:
            raise FlyorchError(
                f"The run in {run.directory.path} is gone, and would be paid for again. "
                "Restore it from a backup, or choose a new --study-dir."
            )
        was_over = is_over(run)
        try:
            if not was_over:
                self._absence.check()
                # A run that exists keeps the caps that it began with.
                share = BudgetShare(calls=plan.share.calls, tokens=None, cost=None)
                if not run.exists:
                    share = self._ledger.reserve(unit.lane, charged(earlier, plan), plan)
                finish(run, self._launch(unit, memory, share), accepts_unknown)
        finally:
            if run.exists and not (was_over and is_in_ledger):
                self._ledger.write(unit.lane, charged([*earlier, run.state.spent], plan))
        if not accepts_unknown:
            require_known_usage(run)
        if not was_over:
            _worker_failures(self._order.presence).note(run)
        return run

    def _launch(self, unit: Unit, memory: Memory | None, share: BudgetShare) -> Run:
        order = self._order
        task_files = {task.name: task.task for task in self._design.task}
        series = Series(
            first_seed=unit.task.seed,
            wiring_seed=self._lane.draw.seed,
            load_brain=lambda data_dir: _worker_brain(order.data_dir, order.presence),
            take_snapshot=self._snapshot,
            cache=self._cache,
            pool=self._directory.pool,
            interruption=self._absence,
            traces_circuits=unit.phase == "scored",  # training has thousands of turns that nobody watches
            is_thrifty=True,
        )
        return Run(
            **self._design.launched_with(order.options.sandbox).run_flags(),
            task=task_files.get(unit.task.name) or unit.task.name,
            run_dir=self._directory.unit(unit.name),
            data_dir=order.data_dir,
            conditions=[self._lane.arm],
            repeats=1,
            memory=memory,
            learning=unit.phase == "training",
            max_calls=share.calls,
            max_tokens=share.tokens,
            max_cost=share.cost,
            _series=series,
        )

    def _snapshot(self, settings: Settings) -> Snapshot:
        for task in self._design.task:
            if task.task and task.task == settings.task:
                return Snapshot(self._directory.store.open(self._planned.plan.snapshots[task.name]))
        return take_snapshot(settings)
