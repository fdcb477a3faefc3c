"""What is said of how a call ended. The terminal, the pages and a run's ending all take it from here."""

import json
from contextlib import suppress

from flyorch.journal.directory import is_inside
from flyorch.journal.records import CRASH, ERROR_EXIT, FREE, SILENCE, Answered
from flyorch.journal.run import RunReader
from flyorch.journal.store import DamagedFile
from flyorch.text import one_line

ERROR_CHARACTERS = 1000
BY_CAUSE = {
    FREE: "answered by the runner, at no cost",
    SILENCE: "stopped, as it had gone silent",
    CRASH: "cut short by a crash",
    ERROR_EXIT: "ended with an error",
    "agent_error": "failed with an error",
    "seconds": "stopped at its deadline",
}


def has_erred(answered: Answered) -> bool:
    """Whether the fault lies with the agent or its provider, and not with a limit or an interruption."""
    return answered.outcome == "failed" or answered.cause in (ERROR_EXIT, SILENCE)


def describe_answer(answered: Answered) -> str:
    """Say how the call ended, from public fields alone."""
    cause = answered.cause or ""
    words = {"stopped": "stopped at the limit on {}", "failed": "failed ({})"}.get(answered.outcome)
    return BY_CAUSE.get(cause) or (words or answered.outcome).format(cause.replace("_", " "))


def error_of(run: RunReader, answered: Answered) -> str:
    """Return the call's error or warning, which is private text. It may be withheld or damaged."""
    stored = read_if_intact(run, answered.details)
    with suppress(ValueError, TypeError, KeyError):
        return one_line(json.loads(stored)["message"], ERROR_CHARACTERS)
    return ""


def trouble_with(run: RunReader, answered: Answered) -> str:
    """Say how the call ended and with what error, or nothing if all went well."""
    error = error_of(run, answered)
    is_plain = answered.outcome == "completed" and not (answered.cause or error)
    return "" if is_plain else f"{describe_answer(answered)}. {error}".strip()


def read_if_intact(run: RunReader, name: str | None) -> str:
    """A stranger's run may lack a file, or link to anything."""
    with suppress(DamagedFile, OSError):
        if name and is_inside(run.store.path_of(name), run.directory.path):
            return run.store.read(name).decode(errors="replace")
    return ""
