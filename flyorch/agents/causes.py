"""Why a call failed, the cure, and when a provider's limit is lifted.

The provider's status and headers say so, where the meter has seen them. An error's words are the fallback.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import dateutil.parser

from flyorch.agents.events import count_field, field, items_field, text_field
from flyorch.process.sandbox import NAMESPACE_CURE
from flyorch.text import one_line


@dataclass(frozen=True)
class Failure:
    """This says why one model request failed."""

    cause: str | None
    message: str
    reset: datetime | None = None


HUNG_UP = Failure(None, "The server had not answered when the agent hung up.")


def _status(*codes: int) -> str:
    # Bare digits would also match a port, a line number or a timestamp.
    return rf"(status|http|code|error)\W{{0,4}}({'|'.join(map(str, codes))})\b"


# The first that matches wins. A message that offers more credit may also say when the limit is lifted.
_PATTERNS = (
    (
        "rate_limit",
        r"(usage limit|(?<!disk )quota|hit your \w* ?limit).*(try again|retry|resets?) (at\b|in\b|\d)",
    ),
    (
        "no_credit",
        rf"{_status(402)}|credit balance|(out of|insufficient|no|not enough)[ _](credit|quota|funds|balance)"
        r"|exceeded your current quota|plan and billing|spend(ing)? (cap|limit)|upgrade to plus"
        r"|payment required",
    ),
    (
        "rate_limit",
        rf"{_status(429, 529)}|rate.?limit|too many requests|usage limit|(?<!disk )quota"
        r"|at capacity|overloaded",
    ),
    ("login", rf"{_status(401, 403)}|unauthorized|AuthError|api.?key|not logged in|(log|sign) in again"),
    (
        "unknown_model",
        rf"{_status(404)}|model.?not.?found|no model named|unknown model|requires a newer version"
        r"|model\b.{0,80}\b(does not exist|not supported)",
    ),
    (
        "unreachable",
        r"connection refused|ECONNREFUSED|\bENOTFOUND|(cannot|unable to) connect|error sending request"
        r"|connection failed",
    ),
    ("session_lost", r"(session|thread) not found|no (rollout|session|thread|conversation) found"),
)
PROVIDERS_CAUSES = {cause for cause, _ in _PATTERNS}
CURES = {
    "login": "Log in to the agent again, or check the key in --api-key-env.",
    "rate_limit": "Wait until the provider's limit resets, or raise it.",
    "no_credit": "Add credit with your provider, or raise your spending limit there.",
    "unknown_model": "Check --model and --base-url.",
    "sandbox": f"{NAMESPACE_CURE}.",
    "unreachable": "Check the network, and that the server at --base-url is up.",
    "not_started": "Check the agent with `flyorch doctor`.",
    "plug_in": "Repair the plug-in, or tell its author.",
    "meter": "Free some space on the disk of the run directory.",
    "unpriced": "Give --price-input and --price-output, or cap tokens instead of cost with --max-tokens.",
}
STATUS_CAUSES = {
    401: "login",
    402: "no_credit",
    403: "login",
    404: "unknown_model",
    429: "rate_limit",
    529: "rate_limit",
}

_AGAIN = r"(?i)\b(?:try again|retry(?:ing)?|resets?)"
_SPAN = r"(\d{1,9}(?:\.\d+)?) ?(ms|milli|d|h|m|s)[a-z]*"
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_CLOCK = (
    r"((?:[a-z]{3,9} \d\d?\w*,? (?:\d{4},? )?)?\d\d?:\d\d(?: ?[ap]m)?|\d{4}-\d\d-\d\d[T ][\d:.+Z-]*[\dZ])"
)
LONGEST_WAIT = timedelta(days=366)


def cause_in(message: str) -> str | None:
    return next((cause for cause, words in _PATTERNS if re.search(words, message, re.I)), None)


def failure_in_reply(status: int, headers: Mapping[str, str], body: str) -> Failure:
    """Explain an error status. The names in `headers` must be in lower case."""
    error: object = None
    with suppress(ValueError, RecursionError):
        error = json.loads(body)
    error = error[0] if isinstance(error, list) and error else error
    error = field(error, "error") or error
    said = error if isinstance(error, str) else text_field(error, "message") or body
    message = f"The server answered {status}: {one_line(said, 300) or '(no text)'}"
    return _failure(status, message, error, _reset_in_headers(headers, datetime.now(UTC)))


def failure_in_stream(error: object) -> Failure:
    said = one_line(text_field(error, "message"), 300)
    return _failure(count_field(error, "code"), f"The server's reply ended in an error: {said}", error, None)


def _failure(status: int, message: str, error: object, reset: datetime | None) -> Failure:
    now = datetime.now(UTC)
    reset = reset or _reset_in_error(error, now) or reset_time(message, now)
    codes = " ".join(text_field(error, key) for key in ("type", "code", "status"))
    worded = cause_in(f"{codes}: {message.partition(': ')[2][:300]}")
    cause: str | None
    if status in (403, 429) and worded == "no_credit":
        # Providers use both for an empty account, and for a limit that passes.
        cause = "rate_limit" if reset else "no_credit"
    elif status >= 500 and status not in STATUS_CAUSES:
        cause = "rate_limit" if worded == "rate_limit" or (status == 503 and reset) else None
    else:
        cause = STATUS_CAUSES.get(status, worded)
    return Failure(cause, message, reset if cause == "rate_limit" else None)


def _reset_in_headers(headers: Mapping[str, str], now: datetime) -> datetime | None:
    for name, unit in (("retry-after-ms", "ms"), ("retry-after", "")):
        if name in headers and (time := _time_in(headers[name] + unit, now)):
            return time
    return max(_resets_of_spent_limits(headers, now), default=None)


def _resets_of_spent_limits(headers: Mapping[str, str], now: datetime) -> Iterator[datetime]:
    """Yield each time such as x-ratelimit-reset-tokens whose x-ratelimit-remaining-tokens is 0."""
    for name, value in headers.items():
        is_spent = headers.get(name.replace("reset", "remaining"), "0") == "0"
        if "ratelimit" in name and "reset" in name and is_spent and (time := _time_in(value, now)):
            yield time


def _reset_in_error(error: object, now: datetime) -> datetime | None:
    values = [field(error, "resets_at"), field(error, "resets_in_seconds")]
    values += [field(one, "retryDelay") for one in items_field(error, "details")]
    return next(filter(None, (_time_in(str(value), now) for value in values if value is not None)), None)


def _time_in(value: str, now: datetime) -> datetime | None:
    """Read seconds from now, a span such as 6m0s, seconds or milliseconds since 1970, or a date."""
    with suppress(ValueError, OverflowError, OSError):
        if re.fullmatch(r"\d+(\.\d+)?", value):
            number = float(value) / (1000 if float(value) > 1e12 else 1)
            time = datetime.fromtimestamp(number if number > 1e9 else now.timestamp() + number, UTC)
        elif re.fullmatch(f"(?:{_SPAN})+", value):
            time = now + _span_in(value)
        else:
            time = dateutil.parser.parse(value).astimezone(UTC)
        return min(time, now + LONGEST_WAIT)
    return None


def _span_in(words: str) -> timedelta:
    seconds = sum(float(amount) * _SECONDS[unit] for amount, unit in re.findall(_SPAN, words.lower()))
    return timedelta(seconds=min(seconds, LONGEST_WAIT.total_seconds()))


def reset_time(message: str, said_at: datetime) -> datetime | None:
    """Read words such as "try again in 2m30s" or "try again at 3:45 PM", which is local time."""
    if found := re.search(rf"{_AGAIN}[ -](?:in|after):? ((?:{_SPAN}[ ,]*(?:and )?)+)", message):
        return said_at + _span_in(found[1])
    if found := re.search(rf"{_AGAIN} (?:at|on) {_CLOCK}", message):
        this_minute = said_at.astimezone().replace(second=0, microsecond=0, tzinfo=None)
        try:
            time = dateutil.parser.parse(found[1], default=this_minute).astimezone()
        except (ValueError, OverflowError):
            return None
        if found[1].count(":") == 1:  # it may be at the end of that minute
            time += timedelta(minutes=1)
        return time + timedelta(days=1) if time < said_at - timedelta(hours=1) else time
    return None
