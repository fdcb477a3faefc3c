"""A worker's job: one selector's runs for one seed. It may be started twice, at once or after a crash."""

import time
from functools import cached_property, lru_cache

from flyneural import Brain, BrainError, load_brain
from flyorch.errors import FlyorchError, Stopped
from flyorch.journal.durable import write_durably
from flyorch.runner.group import Group
from flyorch.runner.open_run import Series, take_snapshot
from flyorch.runner.provenance import this_software
from flyorch.runner.selectors import learned_memory, options_of
from flyorch.runner.settings import Settings
from flyorch.runner.stops import Interrupted
from flyorch.runner.storage import CompactStorage
from flyorch.selectors.memory import SUFFIX
from flyorch.selectors.registry import kind_of
from flyorch.selectors.seeing.windows import WindowCache
from flyorch.studies.journal import StudyReader
from flyorch.studies.plan import brain_changes
from flyorch.studies.policies import policy_of
from flyorch.studies.records import LaneEnded, attempt_of
from flyorch.studies.workers import Absence, Halted, Order
from flyorch.tasks.snapshot import Snapshot


def run_lane(order: Order, name: str) -> LaneEnded | Halted:
    try:
        if (version := this_software().version) != order.version:
            raise FlyorchError(f"A worker has flyorch {version}, not {order.version}. Install the same one.")
        if not order.study_dir.is_dir():
            raise FlyorchError(f"A worker cannot see {order.study_dir}. Put --study-dir on a shared disk.")
        return _worker_for(order).run(name)
    except (Interrupted, Stopped):
        return Halted(None)
    except (FlyorchError, BrainError) as error:
        return Halted(str(error))
    except OSError as error:
        return Halted(f"{error}. Check the disk's free space and the folder's permissions.")


class Worker:
    """It keeps what its lanes share for one launch of a study."""

    def __init__(self, order: Order) -> None:
        self._order, self._study = order, StudyReader(order.study_dir).catch_up(plan_only=True)
        self._design = self._study.read_design().launched_with(order.options.sandbox)
        accepts_unknown = order.options.accepts_unknown_usage or self._design.leaves_cap_to_default
        self._group = Group(self._study.ledger, Absence(order.presence), accepts_unknown)
        self._cache = WindowCache(order.options.cache_bytes) if order.options.cache_bytes else None

    @cached_property
    def _brain(self) -> Brain:
        if brain_changes(self._study.plan, brain := load_brain(self._order.data_dir)):
            raise FlyorchError(
                f"A worker finds another brain in {self._order.data_dir}. Put the study's there."
            )
        return brain

    def run(self, name: str) -> LaneEnded:
        planned, directory, memory, attempts = self._study.lanes[name], self._study.directory, None, []
        brain = self._brain if kind_of(planned.arm).needs_brain else None
        task_files = {task.name: task.task for task in self._design.task}
        with self._group.lane(name) as lane:
            for unit in planned.units():
                # Training has thousands of turns that nobody watches.
                storage = CompactStorage(directory.pool, traces_circuits=unit.phase == "scored")
                seeds = unit.task.seed, planned.draw.seed
                run = lane.finish(
                    directory.unit(unit.name),
                    Series(*seeds, lambda folder: self._brain, self._snapshot, self._cache, storage=storage),
                    **self._design.run_flags(),
                    task=task_files.get(unit.task.name) or unit.task.name,
                    data_dir=self._order.data_dir,
                    conditions=[planned.arm],
                    memory=memory,
                    learning=unit.phase == "training",
                )
                attempts.append(attempt_of(planned, unit, run))
                if unit.phase == "training":
                    memory = learned_memory(run, planned.arm, brain)
            if memory:
                write_durably(directory.memories / (name + SUFFIX), memory.encode(), "memory")
        started, options = time.perf_counter(), options_of(run, brain, cache=self._cache)
        allowed, check = self._study.plan.share.calls, self._group.interruption.check
        found = policy_of(run, options, memory, attempts, allowed, lambda spike_bin: check())
        seconds = round(time.perf_counter() - started, 4)
        return LaneEnded(lane=name, attempts=attempts, probe_seconds=seconds, **found._asdict())

    def _snapshot(self, settings: Settings) -> Snapshot:
        for task in self._design.task:
            if task.task and task.task == settings.task:
                return Snapshot(self._study.directory.store.open(self._study.plan.snapshots[task.name]))
        return take_snapshot(settings)


_worker_for = lru_cache(maxsize=1)(Worker)
