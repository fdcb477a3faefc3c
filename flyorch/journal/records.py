"""The records of a run's journal, in the order that a run writes them.

Every field here can be published. Anything that a user or an agent wrote, and any local path, goes
in a private file that the record names.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import AwareDatetime, Field, StringConstraints, TypeAdapter

from flyorch.instructions import Instruction
from flyorch.journal.budget import Limit, Prices, Usage
from flyorch.journal.chain import Frozen, Record
from flyorch.journal.store import FILE_NAME, FileName
from flyorch.temperaments import SIMULATED

# Names become file names too.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,79}$")]

AttemptEnding = Literal["success", "budget_exhausted", "disqualified", "failed", "abandoned", "stuck"]
RunEnding = Literal["paused", "completed", "budget_exhausted", "interrupted", "recovery_error"]
SendOutcome = Literal["completed", "stopped", "failed", "interrupted"]
"""`stopped` means that the send reached a limit."""
PolicyName = Literal["strict", "work"]

FIRST_SEED = 1729
CRASH = "crash"
"""The cause of an answer that `reconcile` put together from what the agent had left."""
SILENCE = "silence"
"""The cause of an answer that was stopped because the agent seemed to hang."""
# Failures that the next send would meet as well, so they pause the run.
LASTING_FAILURES = (
    "login",
    "rate_limit",
    "no_credit",
    "unknown_model",
    "sandbox",
    "unreachable",
    "not_started",
    "plug_in",
    "meter",
    "unpriced",
)


class Software(Frozen):
    version: str
    revision: str | None


class BrainInfo(Frozen):
    name: str
    label: str
    synthetic: bool
    sha256: str
    neurons: int
    engine_version: int


class BackendInfo(Frozen):
    name: str
    label: str
    model: str | None
    cli_version: str
    permissions: dict[Instruction, str]
    metered: bool = False
    """Whether its model requests go through the meter."""
    price_source: str | None = None

    @property
    def temperament(self) -> str | None:
        return self.model if self.name == SIMULATED else None


class TaskInfo(Frozen):
    name: str
    built_in: bool


class AttemptPlan(Frozen):
    name: Name
    condition: Name
    seed: int


class Score(Frozen):
    passed: int
    total: int
    results: FileName
    """Each test's name, outcome and message."""
    skipped: int = 0
    load_errors: int = 0
    flaky: int = 0
    reasons_for_review: int = 0
    excused: int = 0
    """Failures that the task's `require` lets stand. They are no part of `total`."""


class Window(Frozen):
    """A stretch of simulated time."""

    milliseconds: int
    total_spikes: int
    spike_sha256: str
    spikes: FileName
    weights_sha256: str
    changed_edges: int
    lesson: float | None = None
    """How hard the mushroom body's teachers were driven, from -1 (punishment) to 1 (reward)."""


class Readout(Frozen):
    left_hz: float
    right_hz: float
    gate_spikes: int


class ReflexAnswer(Frozen):
    """One sense's stimulus, and what its reflex did."""

    name: Name
    instruction: Instruction
    strength: float
    """From 0 to 1, as the task's state asked."""
    stimulus_hz: float
    output_hz: float
    share: float
    """Of the reflex's calibrated ceiling. The highest wins."""


class Candidate(Frozen):
    """What one instruction was worth to a learner in the turn's situation."""

    instruction: Instruction
    value: float
    approach_spikes: int | None = None
    avoidance_spikes: int | None = None


SynapseCounts = tuple[int, int, int]
"""Of one compartment's connections from Kenyon cells: those weakened, those strengthened, and all."""


class SelectorSetup(Frozen):
    learning: bool = True
    """False keeps every learner's memory as it began."""
    wiring_seed: int = FIRST_SEED
    memory: FileName | None = None
    """What one of the conditions had learned before the run."""
    reflexes: FileName | None = None
    """The brain's senses, reflexes and calibration, where a condition uses them."""
    frame_version: int = 1
    compartments: FileName | None = None
    """Those of the brain's mushroom body, where a condition uses it."""


class RunStarted(Record):
    type: Literal["run_started"] = "run_started"
    software: Software
    brain: BrainInfo | None
    """None where no condition has a brain."""
    backend: BackendInfo
    task: TaskInfo
    conditions: list[Name]
    repeats: int
    plan: list[AttemptPlan]
    limits: list[Limit]
    prices: Prices | None
    baseline: Score
    settings: FileName
    snapshot: FileName
    anatomy: FileName | None
    setup: SelectorSetup = SelectorSetup()
    """A journal may lack it."""
    policy: PolicyName = "strict"
    layout: FileName | None = None
    """Schematic places for the neurons, where the brain has no positions."""
    default_cap: Limit | None = None
    """It holds beside `limits`, and unlike them it does not pause the run when usage is unknown."""


class AttemptStarted(Record):
    type: Literal["attempt_started"] = "attempt_started"
    attempt: Name


class TurnRecord(Record):
    attempt: str
    turn: int


class Observed(TurnRecord):
    type: Literal["observed"] = "observed"
    passed: int
    total: int
    last_instruction: Instruction | None
    calls_left: int
    calls_allowed: int
    frame: FileName


class Decided(TurnRecord):
    type: Literal["decided"] = "decided"
    instruction: Instruction
    reason: str
    forecast: float
    """The stated probability that this turn raises the passing count."""
    seal: str
    readout: Readout | None
    window: Window | None
    seconds: float
    reflexes: list[ReflexAnswer] | None = None
    candidates: list[Candidate] | None = None
    circuit: FileName | None = None
    """The cell types that carried the stimulus to the outputs. It is for showing, and no part of the seal."""


class Reserved(TurnRecord):
    type: Literal["reserved"] = "reserved"
    call: int
    prompt: FileName


class Answered(TurnRecord):
    """The agent and all its descendants are gone, and its workspace has been inspected."""

    type: Literal["answered"] = "answered"
    outcome: SendOutcome
    cause: str | None
    """The kind of failure, or the measure whose limit stopped the send."""
    usage: Usage
    steps: int
    seconds: float
    violations: int
    undone_files: int
    details: FileName
    transcript: FileName
    output: FileName
    changes: FileName | None
    """The editable files that now differ from the snapshot, if any do."""
    patch: FileName | None
    undone_patch: FileName | None
    new_tests: FileName | None = None
    """The test files that the agent has added so far, which were set aside."""


class Evaluated(TurnRecord):
    type: Literal["evaluated"] = "evaluated"
    score: Score
    seconds: float


class FedBack(TurnRecord):
    type: Literal["fed_back"] = "fed_back"
    reward: Literal[-1, 0, 1]
    frame: FileName
    window: Window | None
    seconds: float
    synapses: list[SynapseCounts] | None = None
    """After a mushroom body's lesson, in the order of its compartments."""


class Committed(TurnRecord):
    type: Literal["committed"] = "committed"
    checkpoint: FileName


class Waiting(Record):
    """No call is made before `until`, also after a restart."""

    type: Literal["waiting"] = "waiting"
    cause: str
    seconds: float
    until: AwareDatetime


class AttemptEnded(Record):
    type: Literal["attempt_ended"] = "attempt_ended"
    attempt: Name
    status: AttemptEnding


class RunStopped(Record):
    type: Literal["run_stopped"] = "run_stopped"
    status: RunEnding
    reason: str
    message: FileName | None
    """What went wrong, as text."""


class RunResumed(Record):
    type: Literal["run_resumed"] = "run_resumed"
    software: Software
    test_seconds: float | None = None
    """A task file's `timeout`."""
    changed: list[str] = Field(default_factory=list)
    """The names of the flags and keys that have other values from here on."""
    settings: FileName | None = None
    backend: BackendInfo | None = None
    prices: Prices | None = None
    limits: list[Limit] = Field(default_factory=list)
    """Each of these four is given only if it is new, and takes the place of what was."""
    default_cap: Limit | None = None
    """The one that holds from here on, if any."""


class Reconciled(TurnRecord):
    """Closes a call that a crash left open in a strict run. It stays spent, and the attempt is abandoned."""

    type: Literal["reconciled"] = "reconciled"
    usage: Usage
    processes_killed: int
    output: FileName | None
    patch: FileName | None = None
    """The edits that the call had made, unscored."""


class Continuation(Frozen):
    """An attempt that starts from an earlier turn's files, or from the snapshot if none was better."""

    plan: AttemptPlan
    calls: int
    from_attempt: Name | None
    from_turn: int | None


class Extended(Record):
    """Adds to the limits, and accepts that the usage of earlier sends may stay unknown."""

    type: Literal["extended"] = "extended"
    grants: list[Limit]
    """One whose scope is `attempt` goes to the last attempt alone."""
    continuation: Continuation | None


class Repaired(Record):
    type: Literal["repaired"] = "repaired"
    torn_line: FileName


RunRecord = (
    RunStarted
    | AttemptStarted
    | Observed
    | Decided
    | Reserved
    | Answered
    | Evaluated
    | FedBack
    | Committed
    | Waiting
    | AttemptEnded
    | RunStopped
    | RunResumed
    | Reconciled
    | Extended
    | Repaired
)
RUN_RECORDS: TypeAdapter[RunRecord] = TypeAdapter(Annotated[RunRecord, Field(discriminator="type")])


def files_named_by(model: Frozen) -> Iterator[str]:
    for name, field in type(model).model_fields.items():
        value = getattr(model, name)
        if isinstance(value, Frozen):
            yield from files_named_by(value)
        elif value and (FILE_NAME in field.metadata or FileName in get_args(field.annotation)):
            yield value
