"""Hands the items of a queue or a race to workers, and journals what becomes of them.

Each step asks the journal what is due, so resuming is running.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from queue import Empty, SimpleQueue
from typing import Literal

from flyneural import BrainError
from flyorch.errors import FlyorchError, describe_os_error
from flyorch.journal.chain import DamagedJournal, build_validators
from flyorch.journal.endings import NEEDS_DECISION, PAUSE, UNKNOWN_USAGE
from flyorch.journal.records import LASTING_FAILURES, Answered
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader, RunWriter
from flyorch.queues.journal import (
    ASKING,
    DUE,
    Begun,
    Details,
    Item,
    QueueRecord,
    QueueWriter,
    RunMark,
    Settled,
    Verdict,
)
from flyorch.queues.landing import Landing
from flyorch.queues.shares import Shares
from flyorch.queues.steering import take_messages
from flyorch.queues.work import (
    calls_still_wanted,
    details_of,
    order_for,
    verdict_on,
    without_proof,
    work_on,
)
from flyorch.runner.events import Event, Notice
from flyorch.runner.extend import go_on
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
GONE = "Its commit is no longer on the branch. Accept it to land it again, or tick it in the plan."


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
    is_repeat: bool
    """Whether the item has had a share already, and so had to wait until the others have had theirs."""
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

    def recover(self) -> None:
        """Close the calls that a crash left open, and take up what it kept from being journaled."""
        for item in self.queue.state.having("working"):
            if (run := self.queue.run_of(item)) and run.state.open_call:
                reconcile(run.directory.path)
            elif run and run.state.succeeded and not self.landing:
                self._settle(item, verdict_on(run) or Verdict("pending"))
        self.follow_branch()

    def follow_branch(self) -> None:
        """Go by the branch, which has commits that a crash left unrecorded, and which the user may change."""
        if self.landing is None:
            return
        commits = self.landing.landed_since(self.queue.setup.base)
        for item in list(self.queue.state.items.values()):
            entry = self.queue.entry(item)
            if entry.key in commits and item.status != "landed":
                self._settle(item, Verdict("landed", commit=commits[entry.key][0]))
            elif entry.key not in commits and item.commit and entry.is_open:
                self._settle(item, Verdict("needs_review", GONE) if item.begun else Verdict("pending"))

    def release_shares(self) -> None:
        for item in self.queue.state.having("working"):
            self._settle(item, Verdict("pending"))

    def _leave_other_agents(self) -> None:
        """A run keeps its agent, so an item needs a new run to get another."""
        for item in self.queue.state.having(*DUE, "failed"):
            run = None if item.needs_new_run or item.is_approved else self.queue.run_of(item)
            if run and run.state.backend.name != self.settings.backend and not run.state.succeeded:
                self._settle(item, Verdict("sent_back", f"It was begun by {run.state.backend.name}."))

    def play(self) -> Stop:
        build_validators()
        self._leave_other_agents()
        self._shares, jobs = Shares(self.queue, self.settings), self._jobs
        self.interruption.is_calling = lambda: any(job.reins.is_calling() for job in list(jobs.values()))
        with ThreadPoolExecutor(1) as cleaner, ThreadPoolExecutor(self._most_jobs) as pool:
            self.series = replace(self.series, clean_up=cleaner.submit, purse=self._shares.purse)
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
        return any((self._stop, self.interruption.is_due(), self.queue.state.usage_in_doubt, self._is_won))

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
        is_repeat = item.status == "out_of_budget"
        if any(self._works_alone(item) or (is_repeat and not job.is_repeat) for job in self._jobs.values()):
            return False
        if item.status != "working" and not self._begin(item):
            return False
        job = self._jobs[item.number] = _Job(_Reins(self._is_held), is_repeat)
        may_call = self._shares.permission(self.queue.run(item.next_run))
        series = replace(
            self.series, interruption=job.reins, may_call=may_call, check_baseline=self._check_baseline
        )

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
        run = self.queue.run(name := item.next_run)
        has_only_to_land = item.is_approved or (run.exists and run.state.succeeded)
        free = Begun(item=item.number, run=name, limits=[], calls_wanted=0)
        if (begun := free if has_only_to_land else self._shares.for_item(item)) is None:
            return False
        if item.runs.get(name) and not run.exists:
            raise FlyorchError(
                f"The run in {run.directory.path} is gone, and would be paid for again. "
                "Restore it from a backup, or add --fresh."
            )
        if run.exists and not has_only_to_land:
            with RunWriter.existing(run.directory.path) as writer:
                go_on(writer, begun.limits)
        self._append(begun)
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
            verdict = None if self.queue.run_of(item) else Verdict("pending")
        if verdict is None:
            return
        run = self.queue.run_of(item)
        if run and verdict.failure:
            self._meet(run, verdict.failure)
        if run and verdict.outcome == "out_of_budget" and not calls_still_wanted(item, run):
            verdict = Verdict("failed", f"It has used its calls. {verdict.reason}")
        if run and run.state.ended and verdict.outcome == "failed" and self.landing and not item.is_approved:
            verdict = without_proof(run) or verdict
        self._settle(item, verdict)
        outcomes = [answer.outcome for answer in run.state.answers] if run else []
        has_failed = item.status == "failed" and outcomes[-1:] == ["failed"]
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
        if verdict.outcome == "won" and self._is_won:  # it was being scored as another came first
            verdict = Verdict("stopped")
        run, goes_on = self.queue.run_of(item), verdict.outcome in (*DUE, "paused", "needs_decision")
        details = details_of(run, verdict.reason) if run else Details(reason=verdict.reason)
        self._append(
            Settled(
                item=item.number,
                outcome=verdict.outcome,
                run=RunMark.of(run) if run else None,
                details=self.queue.store.put_model("details", details),
                commit=verdict.commit,
                calls_wanted=calls_still_wanted(item, run) if run and goes_on else 0,
                usage_in_doubt=bool(run and run.state.usage_in_doubt and not run.state.was_cut_by_cap),
            )
        )

    def _append(self, record: QueueRecord) -> None:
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
