"""The count of one call's model requests, which is kept in a file so that a crash cannot lose it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from flyorch.agents.causes import Failure
from flyorch.journal.budget import COST_DIGITS, Measure, Usage, added
from flyorch.journal.chain import Frozen

FILE_NAME = "requests.jsonl"
NOTHING = Usage(cost=0, complete=True)
"""What a request costs that the server has refused."""


class _Line(Frozen):
    """What is known of one request. A later line about it takes the place of this one."""

    format: int = 1
    request: int
    usage: Usage


@dataclass(frozen=True)
class _Sum:
    usage: Usage = Usage(requests=0)  # noqa: RUF009 - it is frozen
    unpriced: int = 0
    """Requests whose tokens are known, but not their price."""
    most_tokens: int = 0
    most_cost: float = 0

    def plus(self, requests: Iterable[Usage]) -> "_Sum":
        total = self
        for one in requests:
            counted = one.model_copy(update={"requests": 1, "unreported": int(not one.complete)})
            total = _Sum(
                added(total.usage, counted),
                total.unpriced + (one.complete and one.cost is None),
                max(total.most_tokens, one.tokens),
                max(total.most_cost, one.cost or 0),
            )
        return total

    @property
    def reported(self) -> Usage:
        complete = not self.usage.unreported
        cost = None if complete and self.unpriced else self.usage.cost
        return self.usage.model_copy(update={"complete": complete, "cost": cost})


@dataclass(frozen=True)
class Reading:
    """The meter at one moment. Another thread may read it."""

    usage: Usage = Usage(requests=0)  # noqa: RUF009
    in_flight: int = 0
    answered: int = 0
    failure: Failure | None = None
    """That of the request that ended last, if it failed."""
    failures_in_a_row: int = 0
    refused: Measure | None = None
    """The cap that has kept a request back."""
    problem: str = ""
    """Why the meter itself cannot go on."""


class Tally:
    """Only the proxy's thread changes it."""

    def __init__(self, file: BinaryIO, limits: Mapping[Measure, float]) -> None:
        self.file, self._limits = file, limits
        self._ended = _Sum()
        self._open: dict[int, Usage] = {}
        self._begun = 0
        self.reading = Reading()

    def begin(self) -> int | None:
        """The number of a request that may go to the server, or None once a cap is reached."""
        if refused := self.reading.refused or self._cap_reached():
            self.reading = replace(self.reading, refused=refused)
        if refused or self.reading.problem or not self._write(self._begun + 1, Usage()):
            return None
        self._begun += 1
        self._open[self._begun] = Usage()
        self._publish(self.reading)
        return self._begun

    def note(self, number: int, usage: Usage) -> None:
        if usage != self._open[number]:
            self._write(number, usage)
            self._open[number] = usage
            self._publish(self.reading)

    def end(self, number: int, failure: Failure | None) -> None:
        self._ended = self._ended.plus([self._open.pop(number)])
        before = self.reading
        in_a_row = before.failures_in_a_row + 1 if failure else 0
        answered = before.answered + (failure is None)
        self._publish(replace(before, answered=answered, failure=failure, failures_in_a_row=in_a_row))

    def _cap_reached(self) -> Measure | None:
        """A request that has ended with no figures counts like the largest so far."""
        total, unreported = self._ended.plus(self._open.values()), self._ended.usage.unreported
        cost = (total.usage.cost or 0) + (unreported + total.unpriced) * total.most_cost
        held: dict[Measure, float] = {
            "tokens": total.usage.tokens + unreported * total.most_tokens,
            "cost": round(cost, COST_DIGITS),
            "steps": self._begun,
        }
        return next(
            (one for one, spent in held.items() if spent >= self._limits.get(one, float("inf"))), None
        )

    def _publish(self, reading: Reading) -> None:
        usage = self._ended.plus(self._open.values()).reported
        self.reading = replace(reading, usage=usage, in_flight=len(self._open))

    def _write(self, number: int, usage: Usage) -> bool:
        try:
            self.file.write(_Line(request=number, usage=usage).model_dump_json().encode() + b"\n")
        except OSError as error:
            self.reading = replace(self.reading, problem=f"A model request could not be counted: {error}.")
        return not self.reading.problem


def reading_left_in(path: Path) -> Reading:
    """After a crash. The proxy died with the run, so only the requests that were in flight are unknown."""
    requests: dict[int, Usage] = {}
    with suppress(FileNotFoundError), path.open("rb") as file:
        for text in file:
            try:
                line = _Line.model_validate_json(text)
                requests[line.request] = line.usage
            except ValidationError:
                requests[0] = Usage()  # a torn line may have been the start of one more
    return Reading(_Sum().plus(requests.values()).reported)
