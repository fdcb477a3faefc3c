"""Names the cause of a failed send from the words of its error, and gives the cure."""

import re


def _status(*codes: int) -> str:
    # Bare digits would also match a port, a line number or a timestamp.
    return rf"(status|http|code|error)\W{{0,4}}({'|'.join(map(str, codes))})\b"


_PATTERNS = {
    "rate_limit": rf"{_status(402, 429)}|rate.?limit|too many requests|usage limit|quota|credit balance",
    "login": rf"{_status(401, 403)}|unauthorized|AuthError|api.?key|not logged in|(log|sign) in again",
    "unknown_model": (
        rf"{_status(404)}|model.?not.?found|no model named|unknown model"
        r"|model\b.{0,80}\b(does not exist|not supported)"
    ),
    "unreachable": (
        r"connection refused|ECONNREFUSED|ENOTFOUND|(cannot|unable to) connect|error sending request"
        r"|connection failed"
    ),
    "session_lost": r"session not found|no (rollout|session|thread) found|thread not found",
}

CURES = {
    "login": "Log in to the CLI again, or check the key in --api-key-env.",
    "rate_limit": "Wait until the provider's limit resets, or raise it.",
    "unknown_model": "Check --model and --base-url; another model needs a new --run-dir.",
    "sandbox": "Make `codex sandbox -- true` work, by enabling unprivileged user namespaces.",
    "unreachable": "Check the network, and that the server at --base-url is up.",
    "not_started": "Check the CLI with `flyorch doctor`.",
    "plug_in": "Repair the plug-in, or tell its author.",
}


def cause_in(message: str) -> str | None:
    return next((cause for cause, words in _PATTERNS.items() if re.search(words, message, re.I)), None)
