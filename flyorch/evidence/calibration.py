"""Grades forecasts. Everything here is a pure function of a sealed log."""

import hashlib
from collections.abc import Sequence
from statistics import fmean

import rfc8785

from flyorch.journal.chain import Frozen
from flyorch.journal.state import RunState

BUCKETS = 3
DIGITS = 6


class Sealed(Frozen):
    """This holds what was forecast before the call, and what the tests then said."""

    seal: str
    forecast: float
    raised: bool


class Bucket(Frozen):
    low: float
    high: float
    turns: int
    mean_forecast: float | None
    share_raised: float | None


class Calibration(Frozen):
    """Brier scores run from 0, the best, to 1. The figures are null where there are no turns."""

    turns: int
    brier: float | None
    base_rate: float | None
    base_rate_brier: float | None
    buckets: list[Bucket]
    log_sha256: str


def sealed_log(state: RunState) -> list[Sealed]:
    return [
        Sealed(
            seal=turn.decided.seal, forecast=turn.decided.forecast, raised=turn.passed > turn.observed.passed
        )
        for attempt in state.attempts
        for turn in attempt.turns
        if turn.decided and turn.evaluated
    ]


def grade(log: Sequence[Sealed]) -> Calibration:
    base_rate = fmean(turn.raised for turn in log) if log else 0
    return Calibration(
        turns=len(log),
        brier=_mean([(turn.forecast - turn.raised) ** 2 for turn in log]),
        base_rate=_mean([turn.raised for turn in log]),
        base_rate_brier=_mean([(base_rate - turn.raised) ** 2 for turn in log]),
        buckets=[_bucket(number, log) for number in range(BUCKETS)],
        log_sha256=hashlib.sha256(rfc8785.dumps([turn.model_dump() for turn in log])).hexdigest(),
    )


def _bucket(number: int, log: Sequence[Sealed]) -> Bucket:
    turns = [turn for turn in log if min(int(turn.forecast * BUCKETS), BUCKETS - 1) == number]
    return Bucket(
        low=round(number / BUCKETS, DIGITS),
        high=round((number + 1) / BUCKETS, DIGITS),
        turns=len(turns),
        mean_forecast=_mean([turn.forecast for turn in turns]),
        share_raised=_mean([turn.raised for turn in turns]),
    )


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), DIGITS) if values else None
