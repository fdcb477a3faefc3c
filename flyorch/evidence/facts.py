"""The account of a run that `pilot.json` holds. The other parts of a report are drawn from it."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from flyorch.evidence.calibration import Calibration, grade, sealed_log
from flyorch.evidence.publication import kinds_among
from flyorch.instructions import Instruction, Want
from flyorch.journal import records
from flyorch.journal.budget import Limit, Prices
from flyorch.journal.chain import Frozen
from flyorch.journal.review import needs_review
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, AttemptStatus, RunState, RunStatus, Turn
from flyorch.journal.summary import attempt_row, by_model, usage_of
from flyorch.runner.selectors import pinned_parts

Provenance = Literal[
    "measured", "derived", "connectome_inferred", "simulation_predicted", "agent_hypothesized"
]
PROVENANCE: dict[str, Provenance] = {
    "passed": "measured",
    "readout": "simulation_predicted",
    "reflexes": "simulation_predicted",
    "window": "simulation_predicted",
    "conditions": "derived",
    "calibration": "derived",
}
UNPROVEN = "Whether the goal still has no test. If so, it is not met, though every test may pass."


class TurnFacts(Frozen):
    """A part that the turn did not reach is null."""

    turn: int
    frame: str | None = Field(description="This is the path of the frame, if the selector looks at one.")
    passed_before: int
    wants: Want | None = Field(
        None, description="The turn was in want of a test of the goal, or a challenge."
    )
    decision: records.Choice | None
    window: records.Spikes | None
    call: int | None
    model: str | None = None
    prices: Prices | None = None
    sent: Instruction | None = Field(
        None, description="A challenge sends Test, and a free turn sends nothing."
    )
    answer: records.Answer | None
    claim: records.Claim | None = None
    accepted: bool | None = Field(None, description="This is the user's answer to the claim.")
    passed: int | None
    total: int | None
    unproven: bool | None = Field(None, description=UNPROVEN)
    reward: int | None
    feedback_window: records.Spikes | None


class AttemptFacts(Frozen):
    name: str
    condition: str
    status: AttemptStatus
    calls: int
    baseline_passed: int
    passed: int
    total: int
    unproven: bool = Field(False, description=UNPROVEN)
    seed: int
    turns: list[TurnFacts]


class Condition(Frozen):
    name: str
    attempts: int
    successes: int
    calls: int


class ModelFacts(Frozen):
    model: str
    calls: int
    tokens: int | None
    tokens_at_least: int
    cost: float | None
    cost_at_least: float


class Pathway(Frozen):
    """What this sense and its reflex stand for is our choice."""

    name: str
    meaning: str
    instruction: Instruction
    sense: str
    output: str
    ceiling_hz: float


class Published(Frozen):
    started: str
    journal_sha256: str = Field(description="This is the hash of the journal's last record.")
    software: records.Software
    brain: records.BrainInfo | None
    backend: records.BackendInfo
    provenance: dict[str, Provenance]


class RunFacts(Published):
    """These are the facts of a flyorch run."""

    format: Literal[2] = 2
    status: RunStatus
    reason: str | None
    needs_review: bool = False
    applied: str | None = Field(None, description="The patch of this attempt has been applied.")
    task: records.TaskInfo
    setup: records.SelectorSetup
    pathways: list[Pathway]
    policy: records.PolicyName
    changed: list[str] = Field(description="These flags and keys were changed on a resume.")
    prices: Prices | None
    limits: list[Limit]
    calls_used: int
    tokens: int | None = Field(description="This is null if any call's usage is unknown.")
    tokens_at_least: int
    cost: float | None = Field(description="This is in US dollars, or null if any call's cost is unknown.")
    cost_at_least: float
    models: list[ModelFacts] = Field(default_factory=list)
    conditions: list[Condition]
    attempts: list[AttemptFacts]
    calibration: Calibration
    withheld: list[str]
    redacted: list[str]


def facts_of(run: RunReader, status: RunStatus) -> RunFacts:
    state, started, manifest = run.state, run.state.started, run.store.manifest
    return RunFacts.model_validate(
        {
            "status": status,
            "reason": state.stopped.reason if state.stopped else None,
            "needs_review": needs_review(state),
            "applied": state.applied and state.applied.attempt,
            "started": started.time,
            "journal_sha256": run.chain.head,
            **{key: getattr(started, key) for key in ("software", "brain", "task", "setup", "policy")},
            "backend": state.backend,
            "prices": state.prices,
            "changed": state.changed,
            "pathways": reflexes.pathways if (reflexes := pinned_parts(run).reflexes) else [],
            "limits": state.budget.limits,
            "calls_used": state.spent.calls,
            **usage_of(state.spent),
            "models": by_model(state.spent_by_model),
            "conditions": [_condition(state, name) for name in state.spent_by_condition],
            "attempts": list(map(_attempt, state.attempts[: state.begun])),
            "calibration": grade(sealed_log(state)),
            "provenance": PROVENANCE,
            "withheld": kinds_among(manifest.withheld if manifest else []),
            "redacted": kinds_among(list(manifest.redacted) if manifest else []),
        },
        from_attributes=True,
    )


def frame_name(stored: str) -> str:
    return f"frames/{Path(stored).name[:16]}.png"


def _condition(state: RunState, name: str) -> Condition:
    statuses = [attempt.status for attempt in state.attempts[: state.begun] if attempt.plan.condition == name]
    calls = state.spent_by_condition[name].calls
    return Condition(name=name, attempts=len(statuses), successes=statuses.count("success"), calls=calls)


def _attempt(attempt: Attempt) -> dict[str, object]:
    turns = list(map(_turn, attempt.turns))
    return {
        **attempt_row(attempt),
        "unproven": attempt.score.unproven,
        "seed": attempt.plan.seed,
        "turns": turns,
    }


def _turn(turn: Turn) -> TurnFacts:
    score = turn.evaluated.score if turn.evaluated else None
    parts = {
        "turn": turn.number,
        "frame": turn.observed.frame and frame_name(turn.observed.frame),
        "passed_before": turn.observed.passed,
        "wants": turn.observed.wants,
        "decision": turn.decided,
        "window": turn.decided and turn.decided.window,
        "call": turn.reserved and turn.reserved.call,
        "model": turn.model or None,
        "prices": turn.reserved and turn.reserved.prices,
        "sent": turn.reserved and turn.job,
        "answer": turn.answered,
        "claim": turn.answered and turn.answered.claim,
        "accepted": turn.ruled and turn.ruled.accepted,
        "passed": score and score.passed,
        "total": score and score.total - score.unproven,
        "unproven": score and score.unproven,
        "reward": turn.fed_back and turn.fed_back.reward,
        "feedback_window": turn.fed_back and turn.fed_back.window,
    }
    return TurnFacts.model_validate(parts, from_attributes=True)
