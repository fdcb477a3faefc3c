"""The count of one call's model requests, which is kept in a file so that a crash cannot lose it.

A request holds an estimate from before it is forwarded until its usage is known, which may be never.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from flyorch.agents.causes import Failure
from flyorch.agents.purse import Purse
from flyorch.journal.budget import COST_DIGITS, Measure, Usage, added
from flyorch.journal.chain import Frozen

FILE_NAME = "requests.jsonl"
POLL_SECONDS = 0.05
NOTHING = Usage(cost=0, complete=True)
"""A request that the server has refused costs this."""


class _Line(Frozen):
    """This is what is known of one request. A later line about it takes the place of this one."""

    format: int = 1
    request: int
    usage: Usage


@dataclass(frozen=True)
class _Sum:
    usage: Usage = Usage(requests=0)  # noqa: RUF009 - it is frozen
    has_bound_on_tokens: bool = True
    has_bound_on_cost: bool = True

    def plus(self, requests: Iterable[Usage]) -> "_Sum":
        total = self
        for one in requests:
            counted = one.model_copy(update={"requests": 1, "unreported": int(not one.complete)})
            total = _Sum(
                added(total.usage, counted),
                total.has_bound_on_tokens and one.bounds("tokens"),
                total.has_bound_on_cost and one.bounds("cost"),
            )
        return total

    @property
    def reported(self) -> Usage:
        complete = not self.usage.unreported
        update: dict[str, object] = {"complete": complete}
        update |= {} if self.has_bound_on_tokens else {"estimated_tokens": None}
        update |= {} if self.has_bound_on_cost else {"cost" if complete else "estimated_cost": None}
        return self.usage.model_copy(update=update)


@dataclass(frozen=True)
class Reading:
    """This is the meter at one moment. Another thread may read it."""

    usage: Usage = Usage(requests=0)  # noqa: RUF009
    in_flight: int = 0
    answered: int = 0
    failure: Failure | None = None
    """This says why the request that ended last failed, if it did."""
    failures_in_a_row: int = 0
    refused: Measure | None = None
    """This cap has kept a request back."""
    problem: Failure | None = None
    """This says why the meter itself cannot go on."""


class Tally:
    """Only the proxy's thread changes it."""

    def __init__(
        self, file: BinaryIO, limits: Mapping[Measure, float], purse: Purse | None = None, call: object = None
    ) -> None:
        self.file, self._limits, self._purse = file, defaultdict(lambda: math.inf, limits), purse or Purse()
        self._call, self._ended = call, _Sum()
        self._open: dict[int, Usage] = {}
        self._estimates: dict[int, Usage] = {}
        self._changed = asyncio.Event()
        self._most_tokens, self._most_cost = 0, 0.0
        self.reading = Reading()

    @property
    def has_settled(self) -> bool:
        """Whether the server has yet reported what a request used."""
        return self._most_tokens > 0

    async def reserve(self, estimate: Callable[[], Usage], model: str) -> int | None:
        """Begin a request, but wait while a cap is filled by estimates that may yet be settled for less."""
        while True:
            self._changed.clear()
            with self._purse.lock:
                is_own = self._cap_reached() in ("tokens", "cost") and not all(
                    u.complete for u in self._open.values()
                )
                if not (is_own or (self._purse.emptied(at_worst=True) and not self._purse.emptied())):
                    return self.begin(estimate(), model)
            with suppress(TimeoutError):  # the other calls of the purse give no sign
                await asyncio.wait_for(self._changed.wait(), POLL_SECONDS)

    def begin(self, estimate: Usage, model: str) -> int | None:
        """Reserve a request and return its number, or return None if it may not go to the server."""
        if refused := self.reading.refused or self._cap_reached():
            self.reading = replace(self.reading, refused=refused)
        elif estimate.cost is None and self._limits["cost"] < math.inf:
            said = f"A request names the model {model}, whose price is unknown, so the cost cap cannot hold."
            self.reading = replace(self.reading, problem=Failure("unpriced", said))
        if refused or self.reading.problem:
            return None
        # A server may bill for more than a request shows, such as a conversation that it has stored.
        cost = None if estimate.cost is None else max(estimate.cost, self._most_cost)
        number = (self.reading.usage.requests or 0) + 1
        self._estimates[number] = Usage(input=max(estimate.tokens, self._most_tokens), cost=cost)
        self.note(number, Usage())
        if self.reading.problem:
            del self._open[number]
            self._publish(self.reading)
        return None if self.reading.problem else number

    def note(self, number: int, usage: Usage) -> None:
        if usage.complete:
            self._most_tokens = max(self._most_tokens, usage.tokens)
            self._most_cost = max(self._most_cost, usage.cost or 0)
        else:
            usage = usage.estimated_at(self._estimates[number].tokens, self._estimates[number].cost)
        if usage != self._open.get(number):
            self._write(number, usage)
            self._open[number] = usage
            self._publish(self.reading)

    def end(self, number: int, failure: Failure | None) -> None:
        self._ended = self._ended.plus([self._open.pop(number)])
        del self._estimates[number]
        before = self.reading
        in_a_row = before.failures_in_a_row + 1 if failure else 0
        answered = before.answered + (failure is None)
        self._publish(replace(before, answered=answered, failure=failure, failures_in_a_row=in_a_row))

    def _cap_reached(self) -> Measure | None:
        usage = self.reading.usage
        held: dict[Measure, float] = {
            "tokens": usage.tokens + (usage.estimated_tokens or 0),
            "cost": round((usage.cost or 0) + (usage.estimated_cost or 0), COST_DIGITS),
            "steps": usage.requests or 0,
        }
        own = (measure for measure, spent in held.items() if spent >= self._limits[measure])
        return next(own, self._purse.emptied())

    def _publish(self, reading: Reading) -> None:
        usage = self._ended.plus(self._open.values()).reported
        self.reading = replace(reading, usage=usage, in_flight=len(self._open))
        self._purse.note(self._call, usage, may_fall=bool(self._open))
        self._changed.set()

    def _write(self, number: int, usage: Usage) -> None:
        try:
            self.file.write(_Line(request=number, usage=usage).model_dump_json().encode() + b"\n")
        except OSError as error:
            problem = Failure("meter", f"A model request could not be counted: {error}.")
            self.reading = replace(self.reading, problem=problem)


def reading_left_in(path: Path) -> Reading:
    """Read what a crash left. The proxy died with the run, so requests in flight keep their estimates."""
    requests: dict[int, Usage] = {}
    with suppress(FileNotFoundError), path.open("rb") as file:
        for text in file:
            try:
                line = _Line.model_validate_json(text)
                requests[line.request] = line.usage
            except ValidationError:
                requests[0] = Usage()  # a torn line may have been the start of one more
    return Reading(_Sum().plus(requests.values()).reported)
