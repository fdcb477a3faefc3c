"""A report's turns as CSV. An unknown value is an empty cell."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import reduce

from flyorch.evidence.facts import RunFacts, TurnFacts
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


def turns_csv(facts: RunFacts) -> bytes:
    rates = [(pathway.name, rate) for pathway in facts.pathways for rate in ("stimulus_hz", "output_hz")]
    header = ["task", "brain", "backend", "attempt", "condition", *COLUMNS, "tokens", "cost"]
    rows: list[Sequence[object]] = [[*header, *map("_".join, rates)]]
    labels = [facts.task.name, facts.brain and facts.brain.label, facts.backend.label]
    for attempt in facts.attempts:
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
            rows.append(cells)
    return to_csv(rows)


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(safe_cell, row) for row in rows)
    return text.getvalue().encode()


def _at(turn: TurnFacts, path: str) -> object:
    start: object = turn
    return reduce(lambda value, name: value and getattr(value, name), path.split("."), start)


def safe_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text
