"""An agent's answer: its record, and the private files that hold the rest."""

import re
from contextlib import closing
from datetime import datetime

from pydantic import Field

from flyorch.agents.backend import Session
from flyorch.agents.events import Entry
from flyorch.agents.send import Reply
from flyorch.journal.chain import Frozen
from flyorch.journal.records import Answered, Claim, Ground, Offer
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, Files, RunState
from flyorch.journal.store import Store
from flyorch.tasks.files import Changes, decode_changes, encode_changes
from flyorch.tasks.git import changes_in, make_patch
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.workspace import Inspection

LISTED_PATHS = 100
MOST_LINES, MOST_CHARACTERS = 400, 40_000
NOTHING_FOUND = Inspection({}, {}, [])


class Details(Frozen):
    """This is the private side of an `answered` record."""

    message: str
    session: Session | None
    session_ids: list[str] = Field(default_factory=list)
    violations: list[str]
    undone_files: list[str]
    reset: datetime | None = None
    """The provider said that its limit would be lifted at this time."""
    last_word: str = ""


def read_details(store: Store, answered: Answered) -> Details:
    return store.read_model(answered.details, Details)


def read_transcript(store: Store, answered: Answered) -> list[Entry]:
    with store.open(answered.transcript) as file:
        return [Entry.model_validate_json(line) for line in file]


def read_changes(store: Store, files: Files | None) -> Changes:
    return read_files(store, files.changes if files else None)


def read_files(store: Store, name: str | None) -> Changes:
    return decode_changes(store.read(name)) if name else {}


def last_session(store: Store, state: RunState, attempt: Attempt) -> Session | None:
    answered = attempt.last_answer
    if answered is None or answered.attempt != attempt.name or answered.seq < state.backend_since:
        return None
    return read_details(store, answered).session


def put_reply(
    store: Store,
    attempt: str,
    turn: int,
    reply: Reply,
    transcript: str,
    output: str,
    found: Inspection = NOTHING_FOUND,
    last_word: str = "",
) -> Answered:
    """Store a reply's details, and return its record, which names no edits yet."""
    details = Details(
        message=reply.verdict.message,
        session=reply.session,
        session_ids=list(reply.session_ids),
        violations=found.violations[:LISTED_PATHS],
        undone_files=list(found.discarded)[:LISTED_PATHS],
        reset=reply.verdict.reset,
        last_word=last_word,
    )
    return Answered(
        attempt=attempt,
        turn=turn,
        outcome=reply.verdict.outcome,
        cause=reply.verdict.cause,
        usage=reply.usage,
        steps=reply.steps,
        seconds=round(reply.seconds, 4),
        violations=len(found.violations),
        undone_files=len(found.discarded),
        details=store.put_model("details", details),
        transcript=transcript,
        output=output,
        **dict.fromkeys(("changes", "patch", "undone_patch", "new_tests")),
    )


def put_answer(
    store: Store,
    attempt: Attempt,
    reply: Reply,
    found: Inspection,
    snapshot: Snapshot,
    transcript: str,
    output: str,
) -> Answered:
    """Store the files of the open turn's answer, and return the record that names them."""
    start, last = attempt.files, attempt.last_answer
    changes, patch = (start.changes, start.patch) if start else (None, None)
    said = _last_word(store, transcript) if attempt.is_work else ""
    claim = claim_in(said) if reply.verdict.outcome == "completed" else None
    found = found.as_dispute(snapshot) if claim == "dispute" else found
    if found.changes != read_changes(store, start):
        changes, patch = _put_files(store, found.changes), put_patch(store, snapshot, {}, found.changes)
    undone = put_patch(store, snapshot, found.changes, found.discarded)
    record = put_reply(store, attempt.name, len(attempt.turns), reply, transcript, output, found, said)
    new_tests = last.new_tests if last else None
    return record.model_copy(
        update={
            "changes": changes,
            "patch": patch,
            "undone_patch": undone,
            "new_tests": new_tests,
            "claim": None if claim == "dispute" and not undone else claim,
        }  # a dispute needs its proposed change
    )


def _last_word(store: Store, transcript: str) -> str:
    """Return the agent's last message, which some agents give a line at a time."""
    parts: list[str] = []
    has_ended = True
    with store.open(transcript) as file:
        for entry in map(Entry.model_validate_json, file):
            if entry.kind == "message":
                parts = [entry.text] if has_ended else [*parts[-MOST_LINES:], entry.text]
            has_ended = entry.kind == "tool" or (has_ended and entry.kind == "notice")
    return "\n".join(parts).strip()[-MOST_CHARACTERS:]


def claim_in(said: str) -> Claim | None:
    found = re.search(r"(?m)^[\s>*_#`-]*(DISPUTE|BLOCKED)[*_`]*:(?![ *_`]*(?i:none|no|n/a)\W*$)", said)
    return None if found is None else "dispute" if found[1] == "DISPUTE" else "blocked"


def read_given(store: Store, snapshot: Snapshot, ground: Ground | None) -> tuple[Changes, Changes]:
    """Return all that is given, and that part of it which the user has accepted."""
    given, accepted = (
        changes_in(store.read(patch), snapshot) if patch else {}
        for patch in ((ground.patch, ground.accepted) if ground else (None, None))
    )
    return given, accepted


def put_offer(
    store: Store, snapshot: Snapshot, made: Changes, offered: Changes, replaces: bool
) -> Offer | None:
    if offered == made and not replaces:
        return None
    set_aside = {} if replaces else {path: file for path, file in made.items() if offered.get(path) != file}
    changes, patch = _put_files(store, offered), put_patch(store, snapshot, {}, offered)
    return Offer(changes=changes, patch=patch, new_tests=_put_files(store, set_aside), replaces=replaces)


def _put_files(store: Store, files: Changes) -> str | None:
    return store.put_private("changes.json", encode_changes(files)) if files else None


def open_snapshot(run: RunReader) -> closing[Snapshot]:
    return closing(Snapshot(run.store.open(run.state.started.snapshot)))


def set_aside_patch(run: RunReader, attempt: Attempt) -> bytes:
    """Return what the tests that were set aside would add to the attempt's best patch."""
    best, tests = attempt.best_turn, read_files(run.store, attempt.set_aside)
    with open_snapshot(run) as snapshot:
        return _patch(snapshot, read_changes(run.store, best.offer if best else None), tests)


def put_patch(store: Store, snapshot: Snapshot, base: Changes, new: Changes) -> str | None:
    return store.put_private("patch", _patch(snapshot, base, new)) if new else None


def _patch(snapshot: Snapshot, base: Changes, new: Changes) -> bytes:
    return make_patch({path: base[path] if path in base else snapshot.get(path) for path in new}, new)
