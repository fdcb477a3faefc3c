"""The workstation's calls, in the records and under the budget that a run's calls have.

Each start of the server is a resume, and each prompt is an attempt of one turn, named by the page.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from flyorch.journal.account import Account
from flyorch.journal.budget import Limit
from flyorch.journal.chain import ImpossibleRecord, LogFormat
from flyorch.journal.log import LogWriter
from flyorch.journal.records import Answered, BackendInfo, Reserved, RunResumed, TurnRecord
from flyorch.journal.store import Store
from flyorch.runner.provenance import this_software
from flyorch.runner.settings import WORK_DEADLINE, Terms
from flyorch.runner.upgrade import read_settings
from flyorch.server.routing import Refusal
from flyorch.text import plain

JOURNAL = "calls.jsonl"
DEFAULT_MAX_CALLS = 20


class Undone(TurnRecord):
    type: Literal["undone"] = "undone"
    spared: int
    """This many paths were left as they were, because they had changed since."""


DeskRecord = RunResumed | Reserved | Answered | Undone
DESK_LOG: LogFormat[DeskRecord] = LogFormat(TypeAdapter(Annotated[DeskRecord, Field(discriminator="type")]))


@dataclass
class Call:
    id: str
    prompt: str
    answered: Answered | None = None
    is_undone: bool = False


class DeskJournal:
    def __init__(self, path: Path, backend: BackendInfo) -> None:
        self.store, self.account = Store(path.parent), Account(backend=backend)
        self.calls: dict[str, Call] = {}
        self.log = LogWriter(path, DESK_LOG, self._fold)

    @property
    def last(self) -> Call | None:
        return next(reversed(self.calls.values()), None)

    @property
    def undoable(self) -> Answered | None:
        """Return the answer of the latest call whose changes have not been undone."""
        answers = (call.answered for call in reversed(self.calls.values()) if not call.is_undone)
        return next((answered for answered in answers if answered and answered.changes), None)

    @property
    def terms(self) -> Terms:
        stored = self.account.settings
        return read_settings(self.store, stored[-1], Terms) if stored else Terms()

    def call(self, call_id: str) -> Call:
        if call_id not in self.calls:
            raise Refusal(404, "The server has no record of that call. Reload the page.")
        return self.calls[call_id]

    def prompt_of(self, call_id: str) -> str:
        return plain(self.store.read(self.calls[call_id].prompt).decode())

    def reserve(self, call_id: str, prompt: str) -> None:
        self.log.append(Reserved(attempt=call_id, turn=1, call=len(self.calls) + 1, prompt=prompt))

    def with_earlier_caps(self, terms: Terms) -> Terms:
        """Fill in the caps that are left out from the last start, and also the same model's prices."""
        last, kept = self.terms, ["max_tokens", "max_cost"] if terms.leaves_cap_to_default else []
        if not terms.prices and (last.backend, last.model) == (terms.backend, terms.model):
            kept.append("prices")
        max_calls = next(n for n in (terms.max_calls, last.max_calls, DEFAULT_MAX_CALLS) if n is not None)
        update = {"max_calls": max_calls, "deadline": WORK_DEADLINE}
        return terms.model_copy(update=update | {name: getattr(last, name) for name in kept})

    def resume(self, terms: Terms, backend: BackendInfo, default_cap: Limit | None = None) -> None:
        self.log.append(
            RunResumed(
                software=this_software(),
                changed=[],
                settings=self.store.put_model("settings", terms),
                backend=backend,
                prices=terms.prices,
                limits=terms.limits(),
                default_cap=default_cap and self.account.renewed(default_cap),
            )
        )

    def _fold(self, record: DeskRecord) -> None:
        account = self.account
        if isinstance(record, RunResumed):
            account.budget.amounts, account.prices = {}, None  # each start states them all
            account.resume(record)
        elif (call := self.calls.get(record.attempt)) is None and isinstance(record, Reserved):
            self.calls[record.attempt] = Call(record.attempt, record.prompt)
            account.spent.reserve()
        elif call and isinstance(record, Answered):
            call.answered = record
            account.spent.settle(record.usage)
            account.assume_usage(record)
        elif call and isinstance(record, Undone):
            call.is_undone = True
        else:
            raise ImpossibleRecord("the call is out of order")
