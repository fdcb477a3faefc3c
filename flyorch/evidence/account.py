"""The report that people read."""

from collections.abc import Callable, Iterator, Mapping

from flyorch.evidence.document import Block, Bullets, Command, Heading, Inline, Link, Table
from flyorch.evidence.methods import limits_of, methods
from flyorch.evidence.pilot import Pilot, frame_name
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, Turn
from flyorch.journal.summary import (
    best_score,
    brain_label,
    describe_answer,
    describe_cost,
    describe_reflexes,
    describe_result,
    describe_score,
    describe_tokens,
    describe_values,
    still_failing,
)
from flyorch.selectors.registry import needs_reflexes
from flyorch.text import counted

ARCHIVE = "run.flyrec"
NOTHING = "-"
MOST_FAILURES = 50
FILES = {
    "pilot.json": "Every figure, as JSON",
    "turns.csv": "The turns, as CSV",
    ARCHIVE: "The archive",
    "CITATION.cff": "How to cite this run",
}


def title_of(pilot: Pilot) -> str:
    return f"flyorch run: {pilot.task.name}"


def account(pilot: Pilot, run: RunReader, figures: Mapping[str, str]) -> list[Block]:
    """`figures` gives each figure's caption by its path."""
    state = run.state
    attempts = state.attempts[: state.begun]
    blocks: list[Block] = [
        Heading(1, title_of(pilot)),
        *_result(run),
        Bullets(
            [
                f"Brain: {brain_label(state.started)}",
                f"Agent: {pilot.backend.label}",
                f"Status: {pilot.status.replace('_', ' ')}",
                f"Tokens: {describe_tokens(state.spent)}; cost: {describe_cost(state.spent)}",
            ]
        ),
        Link("Watch the recording", "player/index.html"),
        Table(
            ["Attempt", "Result", "Calls", "Tests passing", "Instructions"], list(map(_attempt_row, attempts))
        ),
        Heading(2, "What this does not show"),
        Bullets(list(limits_of(pilot))),
        Heading(2, "Figures"),
        *(Link(caption, path, is_image=True) for path, caption in figures.items()),
        Heading(2, "Methods"),
        methods(pilot),
        Heading(2, "Turns"),
        "Test results are measured. Rates and spikes are simulation_predicted.",
    ]
    for attempt in attempts:
        brain, cells = _brain_columns(attempt)
        columns = ["Turn", *brain, "Spikes", "Choice", "Agent", "Tests", "Changed edges"]
        rows = [_turn_row(turn, cells(turn)) for turn in attempt.turns]
        blocks += [Heading(3, attempt.name), Table(columns, rows)]
    return [
        *blocks,
        Heading(2, "Check it"),
        Command(f"flyorch verify --run-dir {ARCHIVE}"),
        Bullets(
            [
                f"The journal's last hash: {pilot.journal_sha256}",
                f"Files withheld: {'; '.join(pilot.withheld) or 'none'}.",
                f"Files with parts masked: {'; '.join(pilot.redacted) or 'none'}.",
                *(Link(text, path) for path, text in FILES.items()),
            ]
        ),
    ]


def _result(run: RunReader) -> Iterator[Block]:
    state, score = run.state, best_score(run.state)
    if not state.is_work:
        solved = sum(attempt.status == "success" for attempt in state.attempts)
        calls = counted(state.spent.calls, "call")
        yield f"{solved} of {counted(state.begun, 'attempt')} passed every test. The run made {calls}."
        return
    yield describe_result(state)
    if score.excused:
        yield f"{counted(score.excused, 'test')} that the task does not require failed, as at the start."
    if failing := still_failing(run, score)["failing"]:
        more = [f"and {len(failing) - MOST_FAILURES:,} more"] if failing[MOST_FAILURES:] else []
        yield from ("These tests still fail:", Bullets([*failing[:MOST_FAILURES], *more]))
    elif score.passed < score.total:
        yield "The names of the tests that still fail are withheld, with the task's source."


def _attempt_row(attempt: Attempt) -> list[Inline]:
    choices = ", ".join(turn.decided.instruction.label for turn in attempt.turns if turn.decided)
    review = ", flagged for review" if attempt.score.reasons_for_review else ""
    return [
        attempt.name,
        attempt.status.replace("_", " ") + review,
        attempt.spent.calls,
        f"{describe_score(attempt.baseline)} to {describe_score(attempt.score)}",
        choices,
    ]


def _brain_columns(attempt: Attempt) -> tuple[list[str], Callable[[Turn], list[Inline]]]:
    if needs_reflexes([attempt.plan.condition]):
        return ["Reflexes: stimulus -> answer"], _reflex_cells
    if any(turn.decided and turn.decided.candidates for turn in attempt.turns):
        return ["Values"], _value_cells
    return ["Frame", "Left, right Hz", "Gate"], _readout_cells


def _reflex_cells(turn: Turn) -> list[Inline]:
    return [describe_reflexes(turn.decided.reflexes) if turn.decided and turn.decided.reflexes else NOTHING]


def _value_cells(turn: Turn) -> list[Inline]:
    return [describe_values(turn.decided.candidates) if turn.decided and turn.decided.candidates else NOTHING]


def _readout_cells(turn: Turn) -> list[Inline]:
    seen, readout = turn.observed, turn.decided.readout if turn.decided else None
    return [
        Link(f"{seen.passed} of {seen.total} passing", frame_name(seen.frame), is_image=True),
        f"{readout.left_hz:g}, {readout.right_hz:g}" if readout else NOTHING,
        readout.gate_spikes if readout else NOTHING,
    ]


def _turn_row(turn: Turn, brain: list[Inline]) -> list[Inline]:
    decided, answered, evaluated = turn.decided, turn.answered, turn.evaluated
    window = decided.window if decided else None
    memory = turn.fed_back.window if turn.fed_back else None
    agent = describe_answer(answered) if answered else "lost in a crash" if turn.reconciled else NOTHING
    if answered and answered.undone_files + answered.violations:
        agent += ", violation" if answered.violations else ", edits undone"
    return [
        turn.number,
        *brain,
        f"{window.total_spikes:,}" if window else NOTHING,
        f"{decided.instruction.label} ({decided.reason.replace('_', ' ')})" if decided else NOTHING,
        agent,
        describe_score(evaluated.score) if evaluated else NOTHING,
        f"{memory.changed_edges:,}" if memory else NOTHING,
    ]
