"""The publishable account of a run. It is built from the journal's public fields alone."""

from pathlib import Path

from flyorch.journal.records import Window
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunStatus, Turn
from flyorch.journal.summary import attempt_row, usage_of

FORMAT = 1
WITHHELD = [
    "agent session ids",
    "raw provider events",
    "prompts and agent text",
    "source code, diffs and test names",
    "local paths",
]
PROVENANCE = {
    "passed": "measured",
    "readout": "simulation_predicted",
    "window": "simulation_predicted",
    "conditions": "derived",
}


def pilot(run: RunReader, status: RunStatus) -> dict[str, object]:
    state, started = run.state, run.state.started
    return {
        "format": FORMAT,
        "status": status,
        "reason": state.stopped.reason if state.stopped else None,
        "started": started.time,
        "journal_sha256": run.chain.head,
        **started.model_dump(mode="json", include={"software", "brain", "backend", "task", "prices"}),
        "limits": [limit.model_dump() for limit in state.budget.limits],
        "calls_used": state.spent.calls,
        **usage_of(state.spent),
        "conditions": [
            {
                "name": name,
                "attempts": sum(attempt.status != "pending" for attempt in attempts),
                "successes": sum(attempt.status == "success" for attempt in attempts),
                "calls": state.spent_by_condition[name].calls,
            }
            for name in started.conditions
            for attempts in [[attempt for attempt in state.attempts if attempt.plan.condition == name]]
        ],
        "attempts": [
            {
                **attempt_row(attempt),
                "seed": attempt.plan.seed,
                "turns": [_turn(turn) for turn in attempt.turns],
            }
            for attempt in state.attempts[: state.begun]
        ],
        "provenance": PROVENANCE,
        "withheld": WITHHELD,
    }


def frame_name(stored: str) -> str:
    return f"frames/{Path(stored).name[:16]}.png"


def _turn(turn: Turn) -> dict[str, object]:
    decided, answered, fed_back = turn.decided, turn.answered, turn.fed_back
    decision = {"instruction", "reason", "forecast", "seal", "readout"}
    answer = {"outcome", "cause", "usage", "steps", "seconds", "violations", "undone_files"}
    return {
        "turn": turn.number,
        "frame": frame_name(turn.observed.frame),
        "passed_before": turn.observed.passed,
        "decision": decided and decided.model_dump(mode="json", include=decision),
        "window": _window(decided.window if decided else None),
        "call": turn.reserved and turn.reserved.call,
        "answer": answered and answered.model_dump(mode="json", include=answer),
        "passed": turn.evaluated and turn.evaluated.score.passed,
        "total": turn.evaluated and turn.evaluated.score.total,
        "reward": fed_back and fed_back.reward,
        "feedback_window": _window(fed_back.window if fed_back else None),
    }


def _window(window: Window | None) -> dict[str, object] | None:
    return window.model_dump(exclude={"spikes"}) if window else None
