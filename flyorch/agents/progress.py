"""How a call is going: whether it has hung, its usage and, at the end, its outcome and cause."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import psutil

from flyorch.agents import events
from flyorch.agents.backend import Session
from flyorch.agents.causes import HUNG_UP, Failure, cause_in
from flyorch.agents.events import Entry, Event, entry
from flyorch.agents.meter.tally import NOTHING, Reading
from flyorch.journal.budget import Measure, Prices, Usage, added
from flyorch.journal.records import ERROR_EXIT, SILENCE, CallOutcome
from flyorch.process.guardian import LONGEST_GAP_SECONDS
from flyorch.process.supervisor import NOT_STARTED, Exit
from flyorch.text import last_words, one_line

LINGER_SECONDS = 5.0
LAST_ANSWER_SECONDS = 1.0
"""An agent has this long, once the meter has refused it, to act on the answers that were paid for."""
MOST_CUT_STREAMS = 5  # a CLI may retry a cut stream for ever, dozens of times a second
MOST_REFUSALS, MOST_RATE_LIMITS = 3, 8
LONGEST_OWN_WAIT = timedelta(seconds=60)
"""A longer wait is the run's business, and not the agent's."""
OUR_CAUSES = ("plug_in", "sandbox", "output_bytes", SILENCE)  # nothing that the meter saw outranks these
SESSION_ID = re.compile(r"\w[\w.-]{0,199}")  # it goes back on a command line
SILENT_SECONDS = 600.0
LOOKS = 60  # at its processes, during that time
BUSY_SHARE = 0.1  # of one core: an idle JavaScript runtime takes less


@dataclass(frozen=True)
class Verdict:
    outcome: CallOutcome
    cause: str | None = None
    message: str = ""
    """This says what went wrong, or warns about a completed call."""
    reset: datetime | None = None
    """The provider says that its limit is lifted at this time."""


class Progress:
    """The meter's figures come before the agent's own, and `prices` before a reported cost."""

    def __init__(
        self,
        session: Session | None,
        limits: Mapping[Measure, float],
        prices: Prices | None,
        list_prices: Prices | None = None,
    ) -> None:
        self.session_id = session.id if session else None
        self.session_ids: list[str] = []
        """These are all the ids that the agent has printed, which are masked when the run is published."""
        self.own_steps = 0
        self.meter = Reading()
        self.verdict: Verdict | None = None
        """This is set once there is a reason to stop the agent."""
        self._earlier = session.usage if session else Usage()
        self._limits = limits
        self._prices, self._list_prices = prices, list_prices
        self._usage = Usage()
        self._reports: set[bool] = set()
        self._unpriced = False
        self._step_keys: set[str] = set()
        self._cut_streams = 0
        self._error = ""
        self._error_is_news = False
        self._finished_at: float | None = None
        self._refused_at: float | None = None

    @property
    def steps(self) -> int:
        return self.meter.usage.requests or self.own_steps

    @property
    def session_usage(self) -> Usage:
        """Return the session's usage as the agent reports it."""
        return added(self._earlier, self._usage)

    @property
    def usage(self) -> Usage:
        complete = self._finished_at is not None and self._reports == {True}
        cost = None if complete and self._unpriced else self._usage.cost
        own, metered = self._usage.model_copy(update={"complete": complete, "cost": cost}), self.meter.usage
        if not metered.requests:
            return NOTHING if self.meter.problem or (self.meter.refused and not own.tokens) else own
        if own.tokens and not metered.tokens:  # as in a format that we cannot read
            reserved = own.estimated_at(metered.estimated_tokens or 0, metered.estimated_cost)
            return reserved.model_copy(update=metered.model_dump(include={"requests", "unreported"}))
        knows_more = metered.cost is None and (own.tokens == metered.tokens or not metered.complete)
        return metered.model_copy(update={"cost": own.cost}) if knows_more else metered

    @property
    def lingering(self) -> bool:
        return self._finished_at is not None and time.monotonic() - self._finished_at > LINGER_SECONDS

    def take(self, event: Event) -> Iterator[Entry]:
        """Take in an event, and yield what belongs in the transcript."""
        match event:
            case Entry():
                yield event
            case events.SessionNamed(name):
                self._name_session(name)
            case events.Stepped(key):
                self._step(key)
            case events.Used(usage, is_total):
                self._use(usage, is_total)
            case events.Capped(measure):
                self.stop(Verdict("stopped", measure))
            case events.Erred(message, cause):
                self._error, self._error_is_news = one_line(message, 400) or "An error.", True
                self._finished_at = None
                if cause:
                    self.stop(Verdict("failed", cause, self._error))
                yield entry("notice", message, failed=True)
            case events.StreamCut():
                self._cut_streams += 1
                if self._cut_streams >= MOST_CUT_STREAMS:
                    self.stop(Verdict("failed", "stream_cut", "The model's stream keeps closing early."))
            case events.Finished():
                self._finished_at = time.monotonic()

    def take_exit(self, ended: Exit, stderr: str) -> None:
        """Judge a program with no final event. It may exit with 0 after a 401, or with 1 after good work."""
        if ended.ending != "exited" or ended.exit_code is None or self.meter.failure:
            return
        said = f"The agent {ended}. {last_words(stderr)}".strip()
        if ended.exit_code in NOT_STARTED and not self.steps:
            self.stop(Verdict("failed", "not_started", said))
        elif ended.exit_code and not self.steps and (cause := cause_in(last_words(stderr))):
            self.stop(Verdict("failed", cause, said))
        elif 0 <= ended.exit_code <= 128:  # or a signal has ended it
            self._finished_at, self._error = time.monotonic(), said if ended.exit_code else ""

    def stop(self, verdict: Verdict) -> None:
        self.verdict = self.verdict or verdict

    def check_limits(self, output_bytes: int, emptied: Measure | None = None) -> None:
        """Stop a call that is past a limit, or whose purse is `emptied`. One that has finished is kept."""
        if self._finished_at is not None:
            return
        self._check_meter()
        # Steps and bytes are seen as they begin; tokens only when the next request is about to go.
        begun: dict[Measure, float] = {"output_bytes": output_bytes}
        spent: dict[Measure, float] = {}
        # What the meter counts, it caps between requests. To stop the agent instead could cut a paid answer.
        if not self.meter.usage.requests:
            begun["steps"] = self.own_steps
        if not self.meter.usage.tokens:
            spent["tokens"] = self._usage.tokens
        if not self.meter.usage.cost:
            spent["cost"] = self._usage.cost or 0
        for measure, limit in self._limits.items():
            if spent.get(measure, -1) >= limit or begun.get(measure, -1) > limit:
                self.stop(Verdict("stopped", measure))
        if emptied and not self.meter.usage.requests:
            self.stop(Verdict("stopped", emptied))

    def _check_meter(self) -> None:
        if self.meter.in_flight:
            return
        if self.meter.refused:
            self._refused_at = self._refused_at or time.monotonic()
        is_overdue = self._refused_at and time.monotonic() - self._refused_at > LAST_ANSWER_SECONDS
        if (is_overdue or self.meter.problem) and (verdict := self._meters_verdict()):
            self.stop(verdict)
        elif self.meter.failure and _is_hopeless(self.meter.failure, self.meter):
            self.stop(_failed(self.meter.failure))

    def _meters_verdict(self) -> Verdict | None:
        meter = self.meter
        if meter.problem:
            return _failed(meter.problem)
        if meter.refused == "steps" and meter.failure and (meter.failure.cause or not meter.answered):
            return _failed(meter.failure)  # retries have used up the steps
        return Verdict("stopped", meter.refused) if meter.refused else None

    def conclude(self, ended: Exit, stderr: str, logged_errors: list[str]) -> Verdict:
        """Judge the call, given what the agent has written to stderr since its last step began."""
        verdict = self._own_verdict(ended, stderr, logged_errors)
        if verdict.outcome == "interrupted" or verdict.cause in OUR_CAUSES:
            return verdict
        if meters := self._meters_verdict():
            return meters
        has_recovered = verdict.outcome == "completed" and self.meter.answered
        if (failure := self.meter.failure) is None or has_recovered:
            return verdict
        # The status outranks the agent's words. But a request that we cut ourselves is not the reason.
        is_repeated = self.meter.failures_in_a_row > 1 or not self.meter.answered
        retried_until_deadline = verdict.cause == "seconds" and is_repeated and failure != HUNG_UP
        return (
            _failed(failure)
            if failure.cause or ended.ending == "exited" or retried_until_deadline
            else verdict
        )

    def _own_verdict(self, ended: Exit, stderr: str, logged_errors: list[str]) -> Verdict:
        """Exit code 0 does not show that work was done: only the terminal event does."""
        if self.verdict and self.verdict.outcome == "failed":
            return self.verdict
        if self._finished_at is not None:
            if ended.ending != "exited":
                return Verdict("completed", message="The agent finished but did not exit, and was stopped.")
            if ended.succeeded or self._error:
                return Verdict("completed", None if ended.succeeded else ERROR_EXIT, self._error)
        if self.verdict:
            return self.verdict
        if ended.ending == "not_started":
            return Verdict("failed", "not_started", f"The agent {ended}")
        # An error that more work has followed is not what ended the call.
        errors = [self._error] if self._error and self._error_is_news else []
        errors += logged_errors[-1:]
        cause = next(filter(None, map(cause_in, errors)), None)
        # A CLI gives up on a lost connection by itself, so one that ran on had got it back.
        if ended.ending == "deadline" and (not cause or (cause == "unreachable" and self.steps)):
            return Verdict("stopped", "seconds")
        if errors:
            return Verdict("failed", cause or "agent_error", " ".join(errors))
        said = last_words(stderr)
        message = f"The agent {ended} without finishing its turn. {said}"
        return Verdict("failed", cause_in(said) or "unfinished", message.strip())

    def _name_session(self, name: str) -> None:
        if name not in self.session_ids and self.verdict is None:
            self.session_ids.append(name)
        if self.session_id is None and SESSION_ID.fullmatch(name):
            self.session_id = name
        elif name != self.session_id:
            self.stop(Verdict("failed", "session_changed", "The agent did not resume the given session."))

    def _step(self, key: str | None) -> None:
        if key is None or key not in self._step_keys:
            self.own_steps += 1
            self._finished_at, self._error_is_news = None, False
        if key is not None:
            self._step_keys.add(key)

    def _use(self, usage: Usage, is_total: bool) -> None:
        if is_total:
            self._usage, self._reports, self._unpriced = Usage(), set(), False
        prices = self._prices or (self._list_prices if usage.cost is None else None)
        if prices and usage.complete:
            usage = usage.model_copy(update={"cost": prices.cost_of(usage)})
        self._reports.add(usage.complete)
        self._unpriced |= usage.cost is None
        self._usage = added(self._usage, usage)
        if usage.complete:
            self._cut_streams = 0


def _failed(failure: Failure) -> Verdict:
    return Verdict("failed", failure.cause or "agent_error", failure.message, failure.reset)


def _is_hopeless(failure: Failure, meter: Reading) -> bool:
    """Whether the agent's own retries can only waste the turn."""
    if failure.cause == "rate_limit":
        is_far = failure.reset is not None and failure.reset - datetime.now(UTC) > LONGEST_OWN_WAIT
        return is_far or meter.failures_in_a_row >= MOST_RATE_LIMITS
    # After an answer, a lost connection may come back, and an unknown model is that of a side task.
    is_lasting = failure.cause in ("login", "no_credit") or (failure.cause and not meter.answered)
    return bool(is_lasting) and meter.failures_in_a_row >= MOST_REFUSALS


class Silence:
    """This notices an agent that prints nothing, asks its model nothing, and has no command at work."""

    def __init__(self, guardian: int, is_metered: bool) -> None:
        self._guardian, self._is_metered = psutil.Process(guardian), is_metered
        self._began = self._polled = time.monotonic()
        self._signs: object = None
        self._started_up: float | None = None
        """The agent took this long to give its first sign. A process that began later is a command."""
        self._quiet = self._next_look = 0.0
        self._processes: dict[int, float] = {}

    def is_too_long(self, output_bytes: int, requests: int, in_flight: int) -> bool:
        now, signs = time.monotonic(), (output_bytes, requests)
        if any(signs) and self._started_up is None:
            self._started_up = self._polled - self._began
        self._quiet += min(now - self._polled, LONGEST_GAP_SECONDS)  # a long gap is our own suspension
        is_alive = in_flight or signs != self._signs
        self._polled, self._signs = now, signs
        if not is_alive and self._quiet >= self._next_look:
            self._next_look += SILENT_SECONDS / LOOKS
            is_alive = self._is_at_work()
        if is_alive:
            self._quiet, self._next_look = 0, SILENT_SECONDS / LOOKS
        return self._quiet >= SILENT_SECONDS

    def _is_at_work(self) -> bool:
        before, self._processes = self._processes, {}
        with suppress(psutil.Error):
            for process in self._guardian.children(recursive=True):
                with suppress(psutil.Error):
                    if self._is_command(process) or self._awaits_model(process):
                        return True
                    self._processes[process.pid] = sum(process.cpu_times()[:2])
        spent = sum(self._processes.values()) - sum(before.values())
        return self._processes.keys() != before.keys() or spent > BUSY_SHARE * SILENT_SECONDS / LOOKS

    def _is_command(self, process: psutil.Process) -> bool:
        if self._started_up is None or process.status() == psutil.STATUS_ZOMBIE:
            return False
        return process.create_time() - self._guardian.create_time() > self._started_up

    def _awaits_model(self, process: psutil.Process) -> bool:
        """Without the meter, a connection counts as a request."""
        connections = [] if self._is_metered else process.net_connections("tcp")
        return any(connection.status == psutil.CONN_ESTABLISHED for connection in connections)
