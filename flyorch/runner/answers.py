"""The private files that hold an agent's answer."""

from pydantic import Field

from flyorch.agents.backend import Session
from flyorch.agents.events import Entry
from flyorch.journal.chain import Frozen
from flyorch.journal.records import Answered
from flyorch.journal.state import Attempt
from flyorch.journal.store import Store
from flyorch.tasks.files import Changes, decode_changes


class Details(Frozen):
    """The private side of an `answered` record."""

    message: str
    session: Session | None
    session_ids: list[str] = Field(default_factory=list)
    violations: list[str]
    undone_files: list[str]


def read_details(store: Store, answered: Answered) -> Details:
    return store.read_model(answered.details, Details)


def read_transcript(store: Store, answered: Answered) -> list[Entry]:
    with store.open(answered.transcript) as file:
        return [Entry.model_validate_json(line) for line in file]


def read_changes(store: Store, answered: Answered | None) -> Changes:
    return decode_changes(store.read(answered.changes)) if answered and answered.changes else {}


def last_session(store: Store, attempt: Attempt) -> Session | None:
    answered = attempt.last_answer
    return read_details(store, answered).session if answered and answered.attempt == attempt.name else None
