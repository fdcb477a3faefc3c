"""How a call is going: its events folded into its usage and, at the end, its outcome, cause and cure."""

import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from flyorch.agents.backend import Session
from flyorch.agents.causes import cause_in
from flyorch.agents.events import Entry, Erred, Event, Finished, SessionNamed, Stepped, StreamCut, Used, entry
from flyorch.journal.budget import COST_DIGITS, Measure, Prices, Usage
from flyorch.journal.records import SendOutcome
from flyorch.process.supervisor import Exit
from flyorch.text import last_words, one_line

LINGER_SECONDS = 5.0
MOST_CUT_STREAMS = 5  # a CLI may retry a cut stream for ever, dozens of times a second
SESSION_ID = re.compile(r"\w[\w.-]{0,199}")  # it goes back on a command line


@dataclass(frozen=True)
class Verdict:
    outcome: SendOutcome
    cause: str | None = None
    message: str = ""
    """What went wrong, or a warning about a completed send."""


def added(first: Usage, second: Usage) -> Usage:
    costs = [usage.cost for usage in (first, second) if usage.cost is not None]
    return Usage(
        input=first.input + second.input,
        cached=first.cached + second.cached,
        output=first.output + second.output,
        cost=round(sum(costs), COST_DIGITS) if costs else None,
    )


class Progress:
    def __init__(
        self, session: Session | None, limits: Mapping[Measure, float], prices: Prices | None
    ) -> None:
        self.session_id = session.id if session else None
        self.session_ids: list[str] = []
        """Every id that the CLI has printed, to be masked when the run is published."""
        self.steps = 0
        self.verdict: Verdict | None = None
        """Set once there is a reason to stop the agent."""
        self._earlier = session.usage if session else Usage()
        self._limits = limits
        self._prices = prices
        self._usage = Usage()
        self._reports: set[bool] = set()
        self._unpriced = False
        self._step_keys: set[str] = set()
        self._cut_streams = 0
        self._error = ""
        self._error_is_news = False
        self._finished_at: float | None = None

    @property
    def session_usage(self) -> Usage:
        return added(self._earlier, self._usage)

    @property
    def usage(self) -> Usage:
        complete = self._finished_at is not None and self._reports == {True}
        cost = None if complete and self._unpriced else self._usage.cost
        return self._usage.model_copy(update={"complete": complete, "cost": cost})

    @property
    def lingering(self) -> bool:
        return self._finished_at is not None and time.monotonic() - self._finished_at > LINGER_SECONDS

    def take(self, event: Event) -> Iterator[Entry]:
        """Yields what belongs in the transcript."""
        match event:
            case Entry():
                yield event
            case SessionNamed(name):
                self._name_session(name)
            case Stepped(key):
                self._step(key)
            case Used(usage):
                self._use(usage)
            case Erred(message, cause):
                self._error, self._error_is_news = one_line(message, 400) or "An error.", True
                self._finished_at = None
                if cause:
                    self.stop(Verdict("failed", cause, self._error))
                yield entry("notice", message, failed=True)
            case StreamCut():
                self._cut_streams += 1
                if self._cut_streams >= MOST_CUT_STREAMS:
                    self.stop(Verdict("failed", "stream_cut", "The model's stream keeps closing early."))
            case Finished():
                self._finished_at = time.monotonic()

    def stop(self, verdict: Verdict) -> None:
        self.verdict = self.verdict or verdict

    def check_limits(self, output_bytes: int) -> None:
        """A send that has already finished is kept, whatever it used."""
        if self._finished_at is not None:
            return
        spent: dict[Measure, float] = {"tokens": self._usage.tokens, "cost": self._usage.cost or 0}
        # Steps and bytes are seen as they begin; tokens only when the next request is about to go.
        begun: dict[Measure, float] = {"steps": self.steps, "output_bytes": output_bytes}
        for measure, limit in self._limits.items():
            if spent.get(measure, -1) >= limit or begun.get(measure, -1) > limit:
                self.stop(Verdict("stopped", measure))

    def conclude(self, ended: Exit, stderr: str, logged_errors: list[str]) -> Verdict:
        """Exit code 0 does not show that work was done: only the terminal event does.

        `stderr` is what the CLI has written there since its last step began, and `logged_errors` are in it.
        """
        if self.verdict and self.verdict.outcome == "failed":
            return self.verdict
        if self._finished_at is not None:
            if ended.ending != "exited":
                return Verdict("completed", message="The agent finished but did not exit, and was stopped.")
            if ended.succeeded or self._error:
                return Verdict("completed", message=self._error)
        if self.verdict:
            return self.verdict
        if ended.ending == "not_started":
            return Verdict("failed", "not_started", f"The agent {ended}")
        # An error that more work has followed is not what ended the send.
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
            self.stop(
                Verdict("failed", "session_changed", "The CLI did not resume the session it was given.")
            )

    def _step(self, key: str | None) -> None:
        if key is None or key not in self._step_keys:
            self.steps += 1
            self._finished_at, self._error_is_news = None, False
        if key is not None:
            self._step_keys.add(key)

    def _use(self, usage: Usage) -> None:
        if self._prices and usage.complete:
            usage = usage.model_copy(update={"cost": self._prices.cost_of(usage)})
        self._reports.add(usage.complete)
        self._unpriced |= usage.cost is None
        self._usage = added(self._usage, usage)
        if usage.complete:
            self._cut_streams = 0
