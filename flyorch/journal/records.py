"""The records of a run's journal, in the order that a run writes them.

Every field here can be published. Anything that a user or an agent wrote, and any local path, goes
in a private file that the record names.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import AwareDatetime, Field, StringConstraints, TypeAdapter

from flyorch.instructions import Instruction, Want
from flyorch.journal.budget import Limit, Prices, Usage
from flyorch.journal.chain import Frozen, LogFormat, Record
from flyorch.journal.store import FILE_NAME, FileName
from flyorch.journal.upgrade import upgrade_record

# Names become file names too.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,79}$")]

AttemptEnding = Literal[
    "success", "budget_exhausted", "disqualified", "failed", "abandoned", "stuck", "blocked"
]
RunEnding = Literal["paused", "completed", "budget_exhausted", "interrupted", "recovery_error"]
CallOutcome = Literal["completed", "stopped", "failed", "interrupted"]
"""`stopped` means that the call reached a limit."""
PolicyName = Literal["strict", "work"]

FIRST_SEED = 1729
CRASH = "crash"
"""An answer has this cause if `reconcile` put it together from what the agent had left."""
FREE = "free"
"""An answer has this cause if the runner gave it, with no call, because there was no test to write."""
ERROR_EXIT = "error_exit"
"""A completed answer has this cause if the agent then exited with an error. Its edits count as any others."""
Claim = Literal["dispute", "blocked"]
SILENCE = "silence"
"""An answer has this cause if the agent was stopped because it seemed to hang."""
# Failures that the next call would meet as well, so they pause the run.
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
    """This file has each test's name, outcome and message."""
    skipped: int
    load_errors: int
    flaky: int
    reasons_for_review: int
    excused: int
    """The task's `require` lets these failures stand. They are no part of `total`."""
    broken: int = 0
    """This many tests passed at the start, and fail now."""
    needs_undone: bool = False
    """Whether the tests would pass with edits that were undone."""
    unproven: bool = False
    """Whether the goal still has no test. If so, that counts as one failure."""
    to_challenge: bool = False
    """Whether the patch passes, and the agent is to try to break it before it is offered."""


class Spikes(Frozen):
    """These are the figures of a stretch of simulated time."""

    milliseconds: int
    total_spikes: int
    spike_sha256: str
    weights_sha256: str
    changed_edges: int
    lesson: float | None
    """This says how hard the mushroom body's teachers were driven, from -1 (punishment) to 1 (reward)."""


class Window(Spikes):
    spikes: FileName


class Readout(Frozen):
    left_hz: float
    right_hz: float
    gate_spikes: int


class ReflexAnswer(Frozen):
    """This records one sense's stimulus, and what its reflex did."""

    name: Name
    instruction: Instruction
    strength: float
    """The task's state sets this, from 0 to 1."""
    stimulus_hz: float
    output_hz: float
    share: float
    """This is the output's share of the reflex's calibrated ceiling. The highest wins."""


class Candidate(Frozen):
    """This records what one instruction was worth to a learner in the turn's situation."""

    instruction: Instruction
    value: float
    approach_spikes: int | None = None
    avoidance_spikes: int | None = None


SynapseCounts = tuple[int, int, int]
"""These count one compartment's connections from Kenyon cells: weakened, strengthened, and all."""


class SelectorSetup(Frozen):
    learning: bool
    """False keeps every learner's memory as it began."""
    wiring_seed: int
    memory: FileName | None
    """One of the selectors had learned this before the run."""
    reflexes: FileName | None
    """This file has the brain's senses, reflexes and calibration, where a selector uses them."""
    frame_version: Literal[1] = 1
    compartments: FileName | None
    """This file has the mushroom body's compartments, where a selector uses them."""


class RunStarted(Record):
    type: Literal["run_started"] = "run_started"
    software: Software
    brain: BrainInfo | None
    """A run pins a brain only if one of its selectors has one."""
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
    setup: SelectorSetup
    policy: PolicyName
    layout: FileName | None
    """This file has schematic places for the neurons, where the brain has no positions."""
    default_cap: Limit | None
    """This cap holds beside `limits`, and unlike them it does not pause the run when usage is unknown."""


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
    frame: FileName | None
    """This is the picture of those counts, for a selector that looks at one."""
    wants: Want | None = None


class Choice(Frozen):
    instruction: Instruction
    reason: str
    forecast: float
    """This is the stated probability that the turn raises the passing count."""
    seal: str
    readout: Readout | None
    reflexes: list[ReflexAnswer] | None
    candidates: list[Candidate] | None
    ran_away: bool = False
    """Whether the activity was seen to outlast its input. Studies and earlier releases do not look."""


class Decided(Choice, TurnRecord):
    type: Literal["decided"] = "decided"
    window: Window | None
    seconds: float
    circuit: FileName | None
    """This file shows which cell types carried the stimulus to the outputs. It is no part of the seal."""


class Reserved(TurnRecord):
    type: Literal["reserved"] = "reserved"
    call: int
    prompt: FileName
    model: str | None = None
    prices: Prices | None = None
    """These are the given prices, or else the model's list prices. A server's own bill outranks them."""


class Answer(Frozen):
    outcome: CallOutcome
    cause: str | None
    """This names the kind of failure, or the measure whose limit stopped the call."""
    usage: Usage
    steps: int
    seconds: float
    violations: int
    undone_files: int


class Answered(Answer, TurnRecord):
    """The agent and all its descendants are gone, and its workspace has been inspected."""

    type: Literal["answered"] = "answered"
    details: FileName
    transcript: FileName
    output: FileName
    changes: FileName | None
    """This file has the files that now differ from the snapshot, if any do."""
    patch: FileName | None
    undone_patch: FileName | None
    new_tests: FileName | None
    """This file has new tests that were set aside without being run."""
    claim: Claim | None = None
    """The agent disputes a test, or says that it cannot go on. The user has to rule on that."""


class Offer(Frozen):
    """This is what is offered of an answer's files, where some of its new tests did not pass."""

    changes: FileName | None
    patch: FileName | None
    new_tests: FileName | None
    """This file has the files of tests as the agent left them."""
    replaces: bool = False
    """Whether the agent goes on from these files too, and not from its own."""


class Ground(Frozen):
    """This is what an attempt takes as given besides the snapshot: frozen tests, and accepted changes."""

    patch: FileName
    baseline: Score
    accepted: FileName | None = None
    """This patch has only what the user has accepted."""


class Judgement(Frozen):
    score: Score
    offer: Offer | None = None
    ground: Ground | None = None


class Evaluated(Judgement, TurnRecord):
    type: Literal["evaluated"] = "evaluated"
    seconds: float


class FedBack(TurnRecord):
    type: Literal["fed_back"] = "fed_back"
    reward: Literal[-1, 0, 1]
    frame: FileName | None
    window: Window | None
    seconds: float
    synapses: list[SynapseCounts] | None
    """These follow a mushroom body's lesson, in the order of its compartments."""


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
    """This file says what went wrong."""


class Resumption(Frozen):
    software: Software
    changed: list[str]
    """These flags and keys have other values from here on."""
    settings: FileName | None
    backend: BackendInfo | None
    prices: Prices | None
    limits: list[Limit]
    """Each of these four is given only if it is new, and takes the place of what was."""
    default_cap: Limit | None
    """This default cap holds from here on."""


class RunResumed(Resumption, Record):
    type: Literal["run_resumed"] = "run_resumed"


class ModelChanged(Record):
    """The next model takes over, from the best files so far."""

    type: Literal["model_changed"] = "model_changed"
    backend: BackendInfo
    prices: Prices | None


class Told(Record):
    """This is a note from the user, which every later prompt carries."""

    type: Literal["told"] = "told"
    id: Name
    note: FileName


class Rescored(Record):
    """A run that began under other scoring rules goes on from these scores, made under today's."""

    type: Literal["rescored"] = "rescored"
    baseline: Score
    standing: list[Score]
    """These are the scores of the files of each attempt that has not ended, in order."""


class Reconciled(TurnRecord):
    """This closes a call that a crash left open in an experiment, and abandons its attempt."""

    type: Literal["reconciled"] = "reconciled"
    usage: Usage
    processes_killed: int
    output: FileName | None
    patch: FileName | None
    """This file has the edits that the call had made, unscored."""


class Continuation(Frozen):
    """This attempt starts from an earlier turn's files, or from the snapshot if none was better."""

    plan: AttemptPlan
    calls: int
    from_attempt: Name | None
    from_turn: int | None


class Extended(Record):
    """This adds to the limits, and accepts that the usage of earlier calls may stay unknown."""

    type: Literal["extended"] = "extended"
    grants: list[Limit]
    """A grant whose scope is `attempt` goes to the last attempt alone."""
    continuation: Continuation | None
    limits: list[Limit] = Field(default_factory=list)
    """These take the place of the run's limit on calls and all its caps, as a queue gives a new share."""


class Ruled(Record):
    """This is the user's answer to the claim of the last turn."""

    type: Literal["ruled"] = "ruled"
    accepted: bool
    note: FileName | None
    judgement: Judgement | None
    """This judgement replaces the turn's own, once the user has accepted a change to the tests."""


class PatchApplied(Record):
    type: Literal["applied"] = "applied"
    attempt: Name
    turn: int
    reviewed: bool
    """Whether the patch needed review, and the user gave their word."""
    on_branch: bool
    branch: FileName | None = None
    """This file has the name of that branch."""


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
    | ModelChanged
    | Told
    | Rescored
    | Reconciled
    | Extended
    | Ruled
    | PatchApplied
    | Repaired
)
RUN_LOG: LogFormat[RunRecord] = LogFormat(
    TypeAdapter(Annotated[RunRecord, Field(discriminator="type")]), 2, upgrade_record
)


def files_named_by(model: Frozen) -> Iterator[str]:
    for name, field in type(model).model_fields.items():
        value = getattr(model, name)
        if isinstance(value, Frozen | list):
            parts = value if isinstance(value, list) else [value]
            yield from (file for part in parts if isinstance(part, Frozen) for file in files_named_by(part))
        elif value and (FILE_NAME in field.metadata or FileName in get_args(field.annotation)):
            yield value
