"""A report's turns as CSV. An unknown value is an empty cell."""

import csv
import io
from functools import reduce

from flyorch.evidence.pilot import Pilot, PilotTurn
from flyorch.text import one_line

# Each column's place in a turn of pilot.json.
COLUMNS = {
    "turn": "turn",
    "call": "call",
    "instruction": "decision.instruction",
    "reason": "decision.reason",
    "forecast": "decision.forecast",
    "left_hz": "decision.readout.left_hz",
    "right_hz": "decision.readout.right_hz",
    "gate_spikes": "decision.readout.gate_spikes",
    "total_spikes": "window.total_spikes",
    "outcome": "answer.outcome",
    "cause": "answer.cause",
    "violations": "answer.violations",
    "agent_seconds": "answer.seconds",
    "passed_before": "passed_before",
    "passed": "passed",
    "total": "total",
    "reward": "reward",
    "changed_edges": "feedback_window.changed_edges",
    "seal": "decision.seal",
}


def turns_csv(pilot: Pilot) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    rates = [(pathway.name, rate) for pathway in pilot.pathways for rate in ("stimulus_hz", "output_hz")]
    header = ["task", "brain", "backend", "attempt", "condition", *COLUMNS, "tokens", "cost"]
    writer.writerow([*header, *map("_".join, rates)])
    labels = [pilot.task.name, pilot.brain and pilot.brain.label, pilot.backend.label]
    for attempt in pilot.attempts:
        for turn in attempt.turns:
            usage = turn.answer.usage if turn.answer and turn.answer.usage.complete else None
            cells = [
                *labels,
                attempt.name,
                attempt.condition,
                *(_at(turn, path) for path in COLUMNS.values()),
            ]
            cells += [usage and usage.tokens, usage and usage.cost]
            answers = {one.name: one for one in (turn.decision and turn.decision.reflexes) or []}
            cells += [getattr(answers.get(name), rate, None) for name, rate in rates]
            writer.writerow(map(safe_cell, cells))
    return text.getvalue().encode()


def _at(turn: PilotTurn, path: str) -> object:
    start: object = turn
    return reduce(lambda value, name: value and getattr(value, name), path.split("."), start)


def safe_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text
