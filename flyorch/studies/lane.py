"""A worker's job: one selector's runs for one seed. It may be started twice, at once or after a crash."""

import fcntl
import secrets
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from flyneural import Brain, BrainError, load_brain
from flyorch.errors import FlyorchError, Stopped
from flyorch.journal.durable import write_durably
from flyorch.journal.log import has_writer
from flyorch.runner.group import Group
from flyorch.runner.open_run import Series, take_snapshot
from flyorch.runner.provenance import this_software
from flyorch.runner.selectors import learned_memory, options_of
from flyorch.runner.settings import Settings
from flyorch.runner.stops import Interrupted, Interruption
from flyorch.runner.storage import CompactStorage
from flyorch.selectors.memory import SUFFIX
from flyorch.selectors.registry import kind_of
from flyorch.selectors.seeing.windows import WindowCache
from flyorch.studies.journal import LaneEnded, StudyReader, attempt_of
from flyorch.studies.learning import policy_of
from flyorch.studies.plan import brain_changes
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import one_line

LOOK_EVERY_SECONDS = 0.1


@dataclass(frozen=True)
class Options:
    """These options may differ each time that a study is started. A `sandbox` of None keeps the plan's."""

    cache_bytes: int = 0
    accepts_unknown_usage: bool = False
    sandbox: bool | None = None
    grace_seconds: float = 5.0
    """A call that is under way gets this long to end, once the study has gone."""


@dataclass(frozen=True)
class Order:
    """Only this and a lane's name cross the network. The rest is in the shared folder."""

    study_dir: Path
    presence: Path
    data_dir: Path
    version: str
    options: Options


class Halted(NamedTuple):
    message: str | None
    """This is None if the study asked the lane to stop."""


Job = Future[LaneEnded | Halted]


class Presence:
    """A study holds this lock while it lives."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"presence-{secrets.token_hex(8)}"
        self._file = self.path.open("xb", buffering=0)
        fcntl.flock(self._file, fcntl.LOCK_EX)

    def pause(self) -> None:
        """Ask for no new calls, and let those under way end in their own time."""
        self._file.write(b"pause")

    def close(self) -> None:
        self.path.unlink(missing_ok=True)
        self._file.close()


class Absence(Interruption):
    """Nothing new starts once the study has paused or gone. If gone, a call under way gets a moment more."""

    def __init__(self, presence: Path, grace_seconds: float) -> None:
        super().__init__()
        self._presence, self._grace_seconds = presence, grace_seconds
        self._gone, self._looked = False, float("-inf")

    def _look(self) -> None:
        if not self._gone and (now := time.monotonic()) - self._looked >= LOOK_EVERY_SECONDS:
            self._looked, self._gone = now, not has_writer(self._presence)
            with suppress(FileNotFoundError):
                self.paused = bool(self._presence.read_bytes())

    def is_set(self) -> bool:
        self._look()
        return self._gone and time.monotonic() - self._looked > self._grace_seconds

    def is_due(self) -> bool:
        self._look()
        return self._gone or self.paused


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
    except Exception as error:  # the other lanes must still stop in good order
        return Halted(f"A worker failed ({one_line(repr(error), 300)}). Run the same command to try again.")


class Worker:
    """A worker keeps what its lanes share for one launch of a study."""

    def __init__(self, order: Order) -> None:
        self._order, self._study = order, StudyReader(order.study_dir).catch_up(plan_only=True)
        self._design = self._study.read_design().launched_with(order.options.sandbox)
        accepts_unknown = order.options.accepts_unknown_usage or self._design.leaves_cap_to_default
        absence = Absence(order.presence, order.options.grace_seconds)
        self._group = Group(self._study.ledger, absence, accepts_unknown)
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
            for unit, seed in planned.units():
                # Training has thousands of turns that nobody watches.
                storage = CompactStorage(directory.pool, traces_circuits=unit.phase == "scored")
                seeds = seed, unit.seed
                run = lane.finish(
                    directory.unit(unit.name),
                    Series(*seeds, lambda folder: self._brain, self._snapshot, self._cache, storage=storage),
                    **self._design.run_flags(),
                    task=task_files.get(unit.task) or unit.task,
                    data_dir=self._order.data_dir,
                    conditions=[planned.arm],
                    memory=memory,
                    learning=unit.phase == "training",
                )
                attempts.append(attempt_of(unit, run))
                if unit.phase == "training":
                    memory = learned_memory(run, planned.arm, brain)
            if memory:
                write_durably(directory.memories / (name + SUFFIX), memory.encode(), "memory")
        started, options = time.perf_counter(), options_of(run, brain, cache=self._cache)
        allowed, check = self._study.plan.share.calls, self._group.interruption.check
        found = policy_of(run, options, memory, attempts, allowed, lambda spike_bin: check())
        seconds = round(time.perf_counter() - started, 4)
        return LaneEnded(lane=name, attempts=attempts, probe_seconds=seconds, **dict(found))

    def _snapshot(self, settings: Settings) -> Snapshot:
        for task in self._design.task:
            if task.task and task.task == settings.task:
                return Snapshot(self._study.directory.store.open(self._study.plan.snapshots[task.name]))
        return take_snapshot(settings)


_worker_for = lru_cache(maxsize=1)(Worker)
