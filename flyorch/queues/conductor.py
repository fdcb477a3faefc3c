"""Hands the items of a queue or a race to workers, and journals what becomes of them.

Each step asks the journal what is due, so resuming is running.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from queue import Empty, SimpleQueue
from typing import Literal, TypeVar

from flyneural import BrainError
from flyorch.errors import FlyorchError, describe_os_error
from flyorch.journal.chain import DamagedJournal, build_validators
from flyorch.journal.endings import NEEDS_DECISION, PAUSE, UNKNOWN_USAGE
from flyorch.journal.records import LASTING_FAILURES, Answered
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.queues.journal import ASKING, Begun, Details, Item, QueueRecord, QueueWriter, RunMark, Settled
from flyorch.queues.landing import Landing, commits_by_key
from flyorch.queues.shares import Share, share_of
from flyorch.queues.steering import take_messages
from flyorch.queues.work import (
    Verdict,
    calls_still_wanted,
    details_of,
    give_limits,
    order_for,
    verdict_on,
    work_on,
)
from flyorch.runner.events import Event, Notice
from flyorch.runner.group import MOST_FAILURES
from flyorch.runner.loop import wait_after, will_pass
from flyorch.runner.open_run import Series
from flyorch.runner.recovery import reconcile
from flyorch.runner.settings import Settings
from flyorch.runner.stops import FINISHING, Interrupted, Interruption, Stop
from flyorch.selectors.memory import Memory
from flyorch.tasks.task import CannotScore
from flyorch.text import some_of

POLL_SECONDS = 0.1
MOST_RUNS_IN_COMPANY = 2
"""An item that has been sent back this often works alone, so that nothing can get in its way again."""
Written = TypeVar("Written", bound=QueueRecord)


@dataclass(frozen=True)
class ItemEvent:
    """This is an event of an item's run."""

    item: int
    event: Event
    type: Literal["item"] = "item"


QueueEvent = QueueRecord | Notice | ItemEvent


class _Reins(Interruption):
    """An item makes no new call while the whole queue is held."""

    def __init__(self, is_held: Callable[[], bool]) -> None:
        super().__init__()
        self._is_held = is_held

    def is_due(self) -> bool:
        return super().is_due() or self._is_held()


@dataclass
class _Job:
    reins: _Reins
    future: Future[Verdict | None] = field(init=False)
    has_met_failure: bool = False


@dataclass
class Conductor:
    queue: QueueWriter
    settings: Settings
    series: Series
    memory: Memory | None
    landing: Landing | None
    """A race has none."""
    interruption: Interruption
    tell: Callable[[QueueEvent], object]

    def __post_init__(self) -> None:
        self._most_jobs, self._jobs = self.queue.setup.jobs, dict[int, _Job]()
        self._events = SimpleQueue[ItemEvent | None]()
        self._stop: Stop | None = None
        self._is_ready = False
        """Whether a run has begun. Until then only one starts, as the others can use its proof."""
        self._has_answered = self._is_finishing = False
        self._failed_items = self._waits_in_a_row = 0
        self._passed: set[str] = set()

    def settle_leftovers(self, releases_shares: bool) -> None:
        """Close the calls that a crash left open, and take up what it kept from being journaled."""
        state = self.queue.state
        on_branch = commits_by_key(self.landing.root, self.queue.setup) if self.landing else {}
        for item in state.having("working"):
            if (run := self._run_of(item)).exists and run.state.open_call:
                reconcile(run.directory.path)
        for item in [item for item in state.items.values() if self.queue.entry(item).key in on_branch]:
            if item.status != "landed":
                self._settle(item, Verdict("landed", commit=on_branch[self.queue.entry(item).key][0]))
        for item in state.having("working"):
            if not self.landing and (run := self._run_of(item)).exists and run.state.succeeded:
                self._settle(item, verdict_on(run) or Verdict("pending"))
            elif releases_shares:
                self._settle(item, Verdict("pending"))

    def play(self) -> Stop:
        build_validators()
        self.interruption.is_calling = lambda: any(
            job.reins.is_calling() for job in list(self._jobs.values())
        )
        with ThreadPoolExecutor(1) as cleaner, ThreadPoolExecutor(self._most_jobs) as pool:
            self.series = replace(self.series, clean_up=cleaner.submit)
            try:
                while self._step(pool):
                    self._pass_on_events()
            finally:
                for job in self._jobs.values():  # there are some only after an error
                    job.reins.asked = True
        for item in self.queue.state.due if self._is_won else ():
            self._settle(item, Verdict("stopped"))
        return self._ending()

    def _step(self, pool: ThreadPoolExecutor) -> bool:
        """Return whether there is more to come."""
        if take_messages(self.queue, self.tell):
            self._stop = self._stop or Stop("paused", PAUSE)
        for number in [number for number, job in self._jobs.items() if job.future.done()]:
            self._collect(self.queue.state.items[number], self._jobs[number].future)
            del self._jobs[number]
        self._heed_signals()
        while len(self._jobs) < (self._most_jobs if self._is_ready else 1) and not self._is_held():
            if not self._start_next(pool):
                break
        is_waiting = self._is_waiting() and not self._is_stopping() and bool(self.queue.state.due)
        return bool(self._jobs) or is_waiting

    def _heed_signals(self) -> None:
        if self.interruption.is_set() or self._is_won:
            for job in self._jobs.values():
                job.reins.asked = True
        elif self.interruption.signal and not self._is_finishing:
            self._is_finishing = True
            self.tell(Notice("warning", FINISHING))

    @property
    def _is_won(self) -> bool:
        return not self.landing and bool(self.queue.state.having("won"))

    def _is_stopping(self) -> bool:
        return (
            bool(self._stop) or self.interruption.is_due() or self.queue.state.usage_in_doubt or self._is_won
        )

    def _is_waiting(self) -> bool:
        waits = self.queue.state.waits
        return bool(waits and self.settings.wait_seconds) and waits[-1].until > datetime.now(UTC)

    def _is_held(self) -> bool:
        has_failure = any(job.has_met_failure for job in list(self._jobs.values()))
        return has_failure or self._is_stopping() or self._is_waiting()

    def _start_next(self, pool: ThreadPoolExecutor) -> bool:
        state = self.queue.state
        item = next((item for item in state.due if item.number not in self._jobs), None)
        if item is None or any(self._works_alone(state.items[one]) for one in self._jobs):
            return False
        if (self._jobs and self._works_alone(item)) or (item.status != "working" and not self._begin(item)):
            return False
        job = self._jobs[item.number] = _Job(_Reins(self._is_held))
        series = replace(self.series, interruption=job.reins, check_baseline=self._check_baseline)

        def on_event(event: Event) -> None:
            job.has_met_failure |= event.type == "answered" and event.cause in LASTING_FAILURES
            if event.type != "spikes":
                self._events.put(ItemEvent(item.number, event))

        order = order_for(self.queue, self.settings, item, series, self.memory, self.landing)
        job.future = pool.submit(work_on, order, on_event)
        job.future.add_done_callback(lambda future: self._events.put(None))
        return True

    def _works_alone(self, item: Item) -> bool:
        return len({*item.runs, item.next_run}) > MOST_RUNS_IN_COMPANY

    def _begin(self, item: Item) -> bool:
        """Give the item its share, if the budget has one."""
        settings, name = self.settings, item.next_run
        usual = settings.model_copy(update={"max_calls": None}).attempt_calls
        has_only_to_land = (run := self.queue.run(name)).exists and run.state.succeeded
        if has_only_to_land:
            share: Share | None = Share([], 0)
        else:
            share = share_of(self.queue.state, item, usual, self._most_jobs, bool(settings.calls_per_attempt))
        if share is None:
            return False
        if item.runs.get(name) and not run.exists:
            raise FlyorchError(
                f"The run in {run.directory.path} is gone, and would be paid for again. "
                "Restore it from a backup, or add --fresh."
            )
        if run.exists and not has_only_to_land:
            give_limits(run.directory.path, share.limits)
        self._append(Begun(item=item.number, run=name, limits=share.limits, calls_wanted=share.calls_wanted))
        return True

    def _check_baseline(self, baseline: Results) -> None:
        """Refuse to excuse a test that passed for an earlier item, as later commits could then break it."""
        if self.landing and (broken := [test for test in baseline.excused if test.name in self._passed]):
            raise CannotScore(
                f"Tests that passed earlier now fail: {some_of([test.name for test in broken])}. "
                f"{broken[0].message}\nStart again what they need. If they still fail then, they are excused."
            )
        self._passed |= {test.name for test in baseline.tests if test.outcome == "passed" and not test.flaky}

    def _pass_on_events(self) -> None:
        """Wait for the next event, and tell all that have come."""
        with suppress(Empty):
            event = self._events.get(timeout=POLL_SECONDS)
            while True:
                if event:
                    self._take(event)
                event = self._events.get_nowait()

    def _take(self, told: ItemEvent) -> None:
        if told.event.type in ("run_started", "run_resumed") and not self._is_ready:
            self._is_ready = True
            if self.landing:
                self.landing.make_branch()
        if told.event.type == "answered" and told.event.outcome == "completed":
            self._has_answered, self._waits_in_a_row = True, 0
        self.tell(told)

    def _collect(self, item: Item, future: Future[Verdict | None]) -> None:
        while not self._events.empty():
            self._pass_on_events()
        try:
            verdict = future.result()
        except DamagedJournal:
            raise
        except (FlyorchError, BrainError, OSError) as error:
            said = describe_os_error(error) if isinstance(error, OSError) else str(error)
            self._stop = self._stop or Stop("paused", "infrastructure_failure", said)
            verdict = None if self._run_of(item).exists else Verdict("pending")
        if verdict is None:
            return
        run = self._run_of(item)
        if verdict.failure:
            self._meet(run, verdict.failure)
        self._settle(item, verdict)
        has_failed = (
            item.status == "failed" and run.state.answers and run.state.answers[-1].outcome == "failed"
        )
        self._failed_items = self._failed_items + 1 if has_failed else 0
        if self._failed_items >= MOST_FAILURES and self.queue.state.due:
            said = f"The agent has failed on {MOST_FAILURES} items in a row. {verdict.reason}"
            self._stop = self._stop or Stop("paused", "agent_error", said)

    def _meet(self, run: RunReader, failure: Answered) -> None:
        """Have all wait for a failure that will pass, or else pause them."""
        if self._is_waiting() and failure.cause == "rate_limit":
            return
        left = self.settings.wait_seconds - sum(wait.seconds for wait in self.queue.state.waits)
        self._waits_in_a_row += 1
        try:
            patience = left if will_pass(failure, self._has_answered) else 0
            self._append(wait_after(run, failure, self._waits_in_a_row, patience))
        except Stop as stop:
            self._stop = self._stop or stop

    def _settle(self, item: Item, verdict: Verdict) -> None:
        run, outcome = self._run_of(item), verdict.outcome
        wanted = calls_still_wanted(item, run) if run.exists else 0
        details = details_of(run, verdict.reason) if run.exists else Details(reason=verdict.reason)
        self._append(
            Settled(
                item=item.number,
                outcome="failed" if outcome == "out_of_budget" and not wanted else outcome,
                run=RunMark.of(run) if run.exists else None,
                details=self.queue.store.put_model("details", details),
                commit=verdict.commit,
                calls_wanted=wanted
                if outcome in ("pending", "paused", "out_of_budget", "needs_decision")
                else 0,
                usage_in_doubt=run.exists and run.state.usage_in_doubt and not run.state.was_cut_by_cap,
            )
        )

    def _run_of(self, item: Item) -> RunReader:
        return self.queue.run(item.begun.run if item.begun else item.next_run)

    def _append(self, record: Written) -> None:
        self.tell(self.queue.chain.append(record))

    def _ending(self) -> Stop:
        state = self.queue.state
        if not state.due:
            if self._is_won or not state.having("paused", "needs_decision"):
                return Stop("completed", "all_items_ended")
            return Stop("paused", NEEDS_DECISION if state.having(*ASKING) else "item_paused")
        if self.interruption.is_due():
            return Interrupted()
        if self._stop or state.usage_in_doubt:
            return self._stop or Stop("paused", UNKNOWN_USAGE)
        limit = state.budget.reached("run", state.spent)
        return Stop("budget_exhausted", limit.measure if limit else "calls")
