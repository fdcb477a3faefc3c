"""What the pages are sent. The browser's types are generated from these models.

A field of type `Address` is a path under the run's own address, where something larger can be fetched.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from flyorch.instructions import Instruction
from flyorch.journal.records import Readout, ReflexAnswer, RunEnding
from flyorch.journal.state import AttemptStatus

Address = str
Phase = Literal["start", "observe", "decide", "send", "answer", "test", "feedback", "end", "stop", "note"]


class View(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class AttemptView(View):
    name: str
    condition: str
    by_reflex: bool
    status: AttemptStatus
    calls: int
    passed: int
    total: int
    instructions: list[Instruction]


class RunView(View):
    brain: str
    synthetic: bool
    backend: str
    task: str
    has_anatomy: bool
    attempts: list[AttemptView]


class WindowView(View):
    milliseconds: int
    total_spikes: int
    changed_edges: int
    weights_sha256: str


class DecisionView(View):
    instruction: Instruction
    reason: str
    readout: Readout | None
    window: WindowView | None
    seal: str | None
    reflexes: list[ReflexAnswer] | None = None


class ScoreView(View):
    passed: int
    total: int
    tests: Address
    skipped: int
    load_errors: int
    flaky: int
    reasons_for_review: int


class SendView(View):
    sentence: str
    prompt: Address
    lines: Address


class AnswerView(View):
    outcome: str
    seconds: float
    violations: int
    undone_files: int
    diff: Address | None


class FeedbackView(View):
    reward: int
    window: WindowView | None
    bins: Address


class TurnView(View):
    attempt: str
    number: int
    frame: Address
    bins: Address
    before: ScoreView | None = None
    decision: DecisionView | None = None
    send: SendView | None = None
    answer: AnswerView | None = None
    after: ScoreView | None = None
    feedback: FeedbackView | None = None


class Meter(View):
    name: str
    text: str
    share: float | None
    """How much of the limit is spent, where there is one."""


class Moment(View):
    """The run as it stood after one record."""

    index: int
    time: str
    phase: Phase
    run: RunView | None = None
    """Only in the first moment."""
    attempt: AttemptView | None = None
    turn: TurnView | None = None
    budget: list[Meter] = []


class StatusView(View):
    """Sent when a watcher has every moment so far, and again whenever it changes."""

    status: Literal["absent", "running", "idle", "damaged", RunEnding]
    message: str | None = None


class Line(View):
    kind: str
    text: str


class LinesView(View):
    lines: list[Line]
    complete: bool


class TextView(View):
    text: str


class TestView(View):
    name: str
    outcome: str
    message: str


class TestsView(View):
    tests: list[TestView]
    left_out: int


class RasterGroup(View):
    name: str
    neurons: list[int]


class PathwayView(View):
    name: str
    meaning: str
    instruction: Instruction
    sense: str
    output: str
    output_cells: list[int]
    ceiling_hz: float


class AnatomyView(View):
    """A neuron is given by its index, here and in the bins."""

    neurons: int
    positioned: int
    raster: list[RasterGroup]
    left: list[int]
    right: list[int]
    gate: list[int]
    threshold_hz: float
    pathways: list[PathwayView]
    """Empty unless a condition of the run picks by reflex."""


class NamesView(View):
    ids: list[str]
    types: list[str]
    type_of: list[int]


class SiteView(View):
    """A whole run, for a player that has no server."""

    moments: list[Moment]
    status: StatusView


class Listing(View):
    name: str
    title: str


class ServerView(View):
    run: str | None
    """The name of the attached run."""
    recordings: list[Listing]
    lab: bool
    study: bool
    agent: str | None


class TokenView(View):
    token: str


class DeskSendView(View):
    id: str
    prompt: str
    state: Literal["running", "completed", "cancelled", "failed"]
    message: str | None


class DeskView(View):
    calls_used: int
    max_calls: int
    last_send: DeskSendView | None
