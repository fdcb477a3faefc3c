"""Why a call failed, going by the words of its error; the cure; and when a provider's limit is lifted."""

import re
from datetime import datetime, timedelta

import dateutil.parser


def _status(*codes: int) -> str:
    # Bare digits would also match a port, a line number or a timestamp.
    return rf"(status|http|code|error)\W{{0,4}}({'|'.join(map(str, codes))})\b"


# The first that matches wins. A message that offers more credit may also say when the limit is lifted.
_PATTERNS = (
    ("rate_limit", r"(usage limit|quota).*(try again|retry|resets?) (at|in)\b"),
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
        r"connection refused|ECONNREFUSED|ENOTFOUND|(cannot|unable to) connect|error sending request"
        r"|connection failed",
    ),
    ("session_lost", r"session not found|no (rollout|session|thread) found|thread not found"),
)
CURES = {
    "login": "Log in to the CLI again, or check the key in --api-key-env.",
    "rate_limit": "Wait until the provider's limit resets, or raise it.",
    "no_credit": "Add credit with your provider, or raise your spending limit there.",
    "unknown_model": "Check --model and --base-url.",
    "sandbox": "Make `codex sandbox -- true` work, by enabling unprivileged user namespaces.",
    "unreachable": "Check the network, and that the server at --base-url is up.",
    "not_started": "Check the CLI with `flyorch doctor`.",
    "plug_in": "Repair the plug-in, or tell its author.",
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


def reset_time(message: str, said_at: datetime) -> datetime | None:
    """From words such as "try again in 2m30s" or "try again at 3:45 PM", which is local time."""
    if found := re.search(rf"{_AGAIN}[ -](?:in|after):? ((?:{_SPAN}[ ,]*(?:and )?)+)", message):
        spans = re.findall(_SPAN, found[1].lower())
        seconds = sum(float(amount) * _SECONDS[unit] for amount, unit in spans)
        return said_at + timedelta(seconds=min(seconds, LONGEST_WAIT.total_seconds()))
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
