"""What the pages are sent. The browser's types are generated from these models.

A field of type `Address` is a path under the run's own address, where something larger can be fetched.
"""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from flyneural.active_circuit import CircuitLink, CircuitNode
from flyorch.instructions import Instruction
from flyorch.journal.records import Candidate, Readout, ReflexAnswer, RunEnding, SynapseCounts
from flyorch.journal.state import AttemptStatus

Address = str
Phase = Literal["start", "observe", "decide", "send", "answer", "test", "feedback", "end", "stop", "note"]
Basis = Literal["frame", "descending", "reflex", "mushroom", "none"]
"""A selector decides from the fixed readout, descending cells, reflexes, Kenyon codes, or no spikes."""
Tone = Literal["", "good", "lively", "caution", "bad"]
Sight = Literal["target", "looming", "path", "other"]


class View(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    @classmethod
    def of(cls, source: object, **given: object) -> Self:
        """Take each field that is not given from the source's attribute of that name."""
        taken = {
            name: getattr(source, name) for name in cls.model_fields.keys() - given if hasattr(source, name)
        }
        return cls.model_validate(taken | given, from_attributes=True)


class AttemptView(View):
    name: str
    condition: str
    basis: Basis
    status: AttemptStatus
    calls: int = 0
    passed: int = 0
    total: int = 0
    instructions: list[Instruction] = []
    needs_review: bool = False


class RunView(View):
    id: str
    """This tells the run from any other that has had its name."""
    brain: str
    synthetic: bool
    backend: str
    metering: str
    """This says where the figures for tokens and cost come from."""
    task: str
    has_anatomy: bool
    attempts: list[AttemptView]


class WindowView(View):
    milliseconds: int
    total_spikes: int
    changed_edges: int
    weights_sha256: str
    lesson: float | None = None


class CandidateView(Candidate):
    """This has a name of its own in the browser's types, as the lab has candidates too."""


class DecisionView(View):
    instruction: Instruction
    reason: str
    readout: Readout | None
    window: WindowView | None
    seal: str | None
    reflexes: list[ReflexAnswer] | None = None
    candidates: list[CandidateView] | None = None
    circuit: Address | None = None


class ActiveCircuitView(View):
    nodes: list[CircuitNode]
    links: list[CircuitLink]


class ScoreView(View):
    passed: int
    total: int
    tests: Address
    skipped: int
    load_errors: int
    flaky: int
    reasons_for_review: int
    unproven: bool
    """Whether the goal still has no test. That is no part of `total` here."""


class SendView(View):
    sentence: str
    prompt: Address
    lines: Address


class AnswerView(View):
    outcome: str
    seconds: float
    usage: str
    violations: int
    undone_files: int


class FeedbackView(View):
    reward: int
    window: WindowView | None
    bins: Address
    synapses: list[SynapseCounts] | None = None


class Meter(View):
    name: str
    text: str
    share: float | None = None
    """This is how full its bar is, if it has one."""


class TurnView(View):
    attempt: str
    number: int
    frame: Address | None
    """Only a selector that looks at a frame has one."""
    bins: Address
    given: list[Meter] | None = None
    """These are the counts that the selector was given."""
    situation: str = ""
    """This says what had happened in the task when the turn began."""
    input: str | None = None
    """This names what the brain was given in a single decision."""
    command: str | None = None
    """This makes the same single decision in a terminal."""
    before: ScoreView | None = None
    decision: DecisionView | None = None
    send: SendView | None = None
    answer: AnswerView | None = None
    diff: Address | None = None
    """Until the agent has answered, this has the edits that the turn began with."""
    after: ScoreView | None = None
    feedback: FeedbackView | None = None
    remarks: list[str] = []


class Moment(View):
    """This is the run as it stood after one record."""

    index: int
    time: str
    phase: Phase
    run: RunView | None = None
    """Only the first moment has this, and the first after a change of agent."""
    attempt: AttemptView | None = None
    turn: TurnView | None = None
    budget: list[Meter] = []


class StatusView(View):
    """This is sent when a watcher has every moment so far, and again whenever it changes."""

    status: Literal["absent", "running", "idle", "damaged", RunEnding]
    outcome: str = ""
    tone: Tone = ""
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
    frozen: bool


class TestsView(View):
    note: str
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
    sight: Sight
    side: int
    """The sense is on the left for 1, on the right for -1, and on both sides for 0."""


class CompartmentView(View):
    name: str
    lesson: Literal["reward", "punishment"]
    teachers: list[int]


class GestureCells(View):
    """The spikes of these cells trigger the body's gestures."""

    startle: list[int]
    left: list[int]
    right: list[int]
    forward: list[int]


class AnatomyView(View):
    """A neuron is given by its index, here and in the bins."""

    neurons: int
    positioned: int
    is_schematic: bool
    has_layout: bool
    """Whether a schematic of this brain goes by its connections too."""
    raster: list[RasterGroup]
    reflex_raster: list[RasterGroup]
    gestures: GestureCells
    compartments: list[CompartmentView]
    kenyon: list[int]
    """This and `compartments` are empty unless a selector of the run uses the mushroom body."""
    left: list[int]
    right: list[int]
    gate: list[int]
    threshold_hz: float
    pathways: list[PathwayView]
    """This is empty unless a selector of the run picks by reflex."""


class NamesView(View):
    ids: list[str]
    types: list[str]
    type_of: list[int]
    sides: str
    """This has L, R, M or a space for each neuron."""
    aliases: dict[int, list[str]]
    """These are the other names of the neurons that have any, such as those that the circuit gives them."""


class SiteView(View):
    """This is a whole run, for a player that has no server."""

    moments: list[Moment]
    status: StatusView


class Listing(View):
    name: str
    title: str


class ServerView(View):
    run: str | None
    """This names the attached run, or the run that changed last in an attached queue."""
    work: str | None
    """This names the attached run or queue."""
    recordings: list[Listing]
    results: list[Listing]
    """These are the same runs, and also the queues and races."""
    lab: bool
    study: bool
    agent: str | None


class CommandsView(View):
    """These start this server again, as it is or with more. They name private things, so no viewer asks."""

    folder: str
    again: str
    with_lab: str
    with_run: str
    with_study: str


class LaunchView(View):
    id: str
    proof: str
    """A page that derives the same from its token knows that the token is this server's."""
    offer: str
    """This differs between two launches if they show different things."""


class DeskSendView(View):
    id: str
    prompt: str
    state: Literal["running", "completed", "cancelled", "failed"]
    message: str | None


class ChangeView(View):
    path: str
    kind: Literal["added", "changed", "deleted"]


class UndoView(View):
    """This describes the latest call whose changes stand. `files` lists the first of its `total`."""

    id: str
    prompt: str
    files: list[ChangeView]
    total: int


class DeskView(View):
    calls_used: int
    max_calls: int
    spent: str
    reached: str | None
    """This says which cap allows no more calls, and how to raise it."""
    last_send: DeskSendView | None
    undoable: UndoView | None
