"""What the result page is sent, and what it may ask for."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from flyorch.journal.diffs import Kind, Row
from flyorch.runner.inbox import MOST_CHARACTERS
from flyorch.runner.settings import Amount, Count
from flyorch.server.views import Address, StatusView, Tone, View

Action = Literal["apply", "branch", "accept", "refuse", "say", "pause", "extend", "resume", "reconcile"]
FitState = Literal["applies", "merges", "applied", "conflicts", "refused", "unknown"]


class ModelCost(View):
    model: str
    calls: int
    tokens: str
    cost: str


class Reason(View):
    """A reason for review stands at a row of a file if it names one, and else at the top of its file."""

    text: str
    file: int | None
    row: int | None


class FileView(View):
    path: str
    kind: Kind
    added: int
    removed: int
    remark: str


class PatchView(View):
    title: str
    explanation: str
    quote: str
    """These are the agent's words on why it wants the change."""
    address: Address | None
    """The patch is here, and its rows are below that. A patch that is withheld has no address."""
    files: list[FileView]
    reasons: list[Reason]


class RowsView(View):
    files: list[list[Row]]


class Comparison(View):
    name: str
    before: str
    after: str
    message: str
    is_goal: bool


class ScoresView(View):
    before: str
    after: str
    tests: list[Comparison]
    """These have changed, fail, or belong to the goal."""
    others: str
    checks: list[Comparison]
    remarks: list[str]


class PatchFit(View):
    """This says how the patch stands to the user's project now."""

    state: FitState
    text: str


class ResultView(View):
    """All that is here is of one attempt, and of the one turn whose patch that attempt offers."""

    attempt: str
    is_outcome: bool
    """Whether the run's outcome, and any decision that waits, is about this attempt."""
    attempts: dict[str, str]
    """This has the outcome of each, by its name."""
    goal: str
    project: str | None
    words: dict[str, str]
    """This has what the agent said, by a title."""
    notes: list[str]
    costs: list[ModelCost]
    scores: ScoresView
    patch: PatchView | None
    is_partial: bool
    has_set_aside: bool
    fit: PatchFit | None
    claim: Literal["dispute", "blocked"] | None
    others: list[PatchView]
    """These are what was disputed, undone or set aside."""
    can: list[Action]
    mark: str
    """A decision gives this back, so that it holds only for what its user saw."""


class ItemView(View):
    number: int
    title: str
    outcome: str
    tone: Tone
    group: Literal["waiting", "working", "to_come", "done"]
    reason: str
    commit: str | None
    calls: int
    cost: str
    run: str | None
    """This names the item's latest run, once it has begun."""


class BoardView(View):
    kind: Literal["queue", "race"]
    run: str | None
    """This names the queue, if the server lists it."""
    branch: str
    status: StatusView
    spent: str
    costs: list[ModelCost]
    items: list[ItemView]
    can: list[Action]


class ErrandView(View):
    """This is the latest command that a page has started."""

    id: str
    action: Action
    state: Literal["running", "done", "failed"]
    message: str


class ResultPageView(View):
    """A run has a result, and a queue a board. A race has both, and so has an item."""

    id: str = ""
    """This tells the run or the queue from any other that has had its name."""
    title: str
    run: str | None = None
    """This names the run that the result is of."""
    item: int | None = None
    brain: str
    synthetic: bool
    backend: str
    status: StatusView
    is_due: bool
    """Whether work on a project has ended or waits for the user, so that the other pages lead here."""
    result: ResultView | None = None
    board: BoardView | None = None
    errand: ErrandView | None = None


class Order(BaseModel):
    action: Action
    id: str
    is_for_board: bool = False
    """Whether it is for the whole queue or race, and not for the result that is shown."""
    attempt: str | None = None
    mark: str = ""
    text: Annotated[str, Field(max_length=MOST_CHARACTERS)] = ""
    """This is a note, or the name of a branch."""
    reviewed: bool = False
    with_tests: bool = False
    calls: Count | None = None
    tokens: Count | None = None
    cost: Amount | None = None
    accept_unknown_usage: bool = False
