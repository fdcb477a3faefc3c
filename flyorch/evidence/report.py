"""Writes a run's report."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

from flyorch.evidence.archive import opened, pack
from flyorch.evidence.document import Block, Bullets, Heading, Inline, Link, Table
from flyorch.evidence.facts import RunFacts, TurnFacts, facts_of, frame_name
from flyorch.evidence.figures import charts_of
from flyorch.evidence.methods import limits_of, methods
from flyorch.evidence.outline import ARCHIVE, PLAYER, Outline, to_csv, write_export
from flyorch.evidence.remarks import CLAIMS, remarks_on
from flyorch.evidence.schemas import schema_files
from flyorch.journal import summary
from flyorch.journal.answers import describe_answer
from flyorch.journal.budget import Spending
from flyorch.journal.review import goal_tests, reasons_for_review
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunStatus, Turn
from flyorch.process.scratch import Scratch
from flyorch.text import counted

NOTHING = "-"
MOST_LISTED = 50

Player = Callable[[Path], Iterable[tuple[str, bytes]]]
"""A player gives the files of a static site for the published run in a folder."""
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
LAST_COLUMNS = ("wants", "sent", "claim", "accepted", "unproven", "model")


def write_report(run_dir: Path, output_dir: Path, with_source: bool, player: Player) -> list[Path]:
    """Make every part from the archive, so that no part can hold what the archive withholds."""
    status = RunReader(run_dir).status()
    with recording(run_dir, with_source, player) as (published, played):
        run = RunReader(published).catch_up()
        frames = (turn.observed.frame for attempt in run.state.attempts for turn in attempt.turns)
        pictures = {frame_name(frame): run.store.read(frame) for frame in sorted(set(filter(None, frames)))}
        return write_export(output_dir, _outline(run, status).files() | pictures | schema_files() | played)


@contextmanager
def recording(run_dir: Path, with_source: bool, player: Player) -> Iterator[tuple[Path, dict[str, bytes]]]:
    """Yield a folder with the run as it is published, and the files of its archive and its player."""
    with Scratch() as scratch:
        archive = Path(scratch, ARCHIVE)
        pack(run_dir, archive, with_source)
        with opened(archive) as published:
            files = {f"player/{name}": content for name, content in player(published)}
            yield published, files | {ARCHIVE: archive.read_bytes()}


def _outline(run: RunReader, status: RunStatus) -> Outline:
    facts, spent, attempts = facts_of(run, status), run.state.spent, run.state.attempts[: run.state.begun]
    models = run.state.spent_by_model
    labels = [
        f"Brain: {summary.brain_label(facts.brain)}",
        f"Agent: {facts.backend.label}",
        f"Status: {status.replace('_', ' ')}",
        f"Tokens: {summary.describe_tokens(spent)}; cost: {summary.describe_cost(spent)}",
    ]
    table = Table(
        ["Attempt", "Result", "Calls", "Tests passing", "Choices"], list(map(_attempt_row, attempts))
    )
    costs: list[Block] = [Heading(2, "Cost by model"), models_table(models)] if len(models) > 1 else []
    return Outline(
        name="pilot",
        title=f"flyorch run: {facts.task.name}",
        facts=facts,
        result=[*_result(run), Bullets(labels), Link("Watch the recording", PLAYER), table],
        limits=list(limits_of(facts)),
        charts=charts_of(facts, run),
        methods=[" ".join(methods(facts))],
        details=[
            *costs,
            Heading(2, "Turns"),
            "Test results are measured. Rates and spikes are simulation_predicted.",
            *(block for attempt in attempts for block in (Heading(3, attempt.name), _turns(attempt))),
        ],
        verify_flags=f"--run-dir {ARCHIVE}",
        notes=[
            f"Files withheld: {'; '.join(facts.withheld) or 'none'}.",
            f"Files with parts masked: {'; '.join(facts.redacted) or 'none'}.",
            Link("The archive", ARCHIVE),
        ],
        attached={"turns.csv": ("The turns, as CSV", _turns_csv(facts))},
    )


def models_table(spendings: Mapping[str, Spending]) -> Table:
    rows: list[list[Inline]] = [
        [model, spent.calls, summary.describe_tokens(spent), summary.describe_cost(spent)]
        for model, spent in spendings.items()
    ]
    return Table(["Model", "Calls", "Tokens", "Cost"], rows)


def _result(run: RunReader) -> Iterator[Block]:
    state, score = run.state, summary.best_score(run.state)
    if not state.is_work:
        solved = sum(attempt.status == "success" for attempt in state.attempts)
        calls = counted(state.spent.calls, "call")
        yield f"{solved} of {counted(state.begun, 'attempt')} passed every test. The run made {calls}."
        return
    yield summary.describe_result(state)
    last, best, names = state.last_attempt, state.best_turn, summary.names_in(run, score)
    if last and last.open_claim and last.last_answer and last.last_answer.claim:
        yield f"The run needs a decision. {CLAIMS[last.last_answer.claim]}"
    yield from _listed(
        "Read these parts of the patch before you trust its score:", reasons_for_review(run, best)
    )
    if applied := state.applied:
        how = " on a branch" * applied.on_branch + ", after the user's review" * applied.reviewed
        yield f"The patch of {applied.attempt} was applied{how}."
    if last and last.score.unproven:
        yield "No test of the agent's shows the goal to be unmet, so the goal does not count as met."
    frozen = [f"{test.name}: {test.message}" for test in goal_tests(run, best.ground if best else None)]
    yield from _listed("These tests of the goal were frozen when they failed:", frozen)
    yield from _listed("Checks:", [f"{name}: {said}" for name, said in (names["checks"] or {}).items()])
    if score.excused:
        yield f"{counted(score.excused, 'test')} that the task does not require failed, as at the start."
    yield from _listed("These tests still fail:", names["failing"] or [])
    if names["failing"] is None and score.passed < score.total - score.unproven:
        yield "The names of the tests that still fail are withheld, with the task's source."


def _listed(heading: str, items: list[str]) -> list[Block]:
    more = [f"and {len(items) - MOST_LISTED:,} more"] if items[MOST_LISTED:] else []
    return [heading, Bullets([*items[:MOST_LISTED], *more])] if items else []


def _attempt_row(attempt: Attempt) -> list[Inline]:
    choices = ", ".join(turn.decided.instruction.label for turn in attempt.turns if turn.decided)
    review = ", flagged for review" if attempt.score.reasons_for_review else ""
    return [
        attempt.name,
        attempt.status.replace("_", " ") + review,
        attempt.spent.calls,
        f"{summary.describe_score(attempt.baseline)} to {summary.describe_score(attempt.score)}",
        choices,
    ]


def _turns(attempt: Attempt) -> Table:
    """Leave out the columns that this attempt's selector has nothing for."""
    rows = list(map(_turn_cells, attempt.turns))
    header = [name for name in (rows[0] if rows else ["Turn"]) if any(row[name] is not None for row in rows)]
    return Table(
        header, [[NOTHING if (cell := row[name]) is None else cell for name in header] for row in rows]
    )


def _turn_cells(turn: Turn) -> dict[str, Inline | None]:
    seen, decided, answered = turn.observed, turn.decided, turn.answered
    readout, memory = decided.readout if decided else None, turn.fed_back.window if turn.fed_back else None
    total = seen.total - (seen.wants == "proof")
    agent = describe_answer(answered) if answered else "lost in a crash" if turn.reconciled else NOTHING
    if answered and answered.claim != "dispute" and answered.undone_files + answered.violations:
        agent += ", violation" if answered.violations else ", edits undone"
    return {
        "Turn": turn.number,
        "Frame": seen.frame
        and Link(f"{seen.passed} of {total} passing", frame_name(seen.frame), is_image=True),
        "Left, right Hz": f"{readout.left_hz:g}, {readout.right_hz:g}" if readout else None,
        "Gate": readout.gate_spikes if readout else None,
        "Reflexes: stimulus -> answer": summary.describe_reflexes(decided.reflexes)
        if decided and decided.reflexes
        else None,
        "Values": summary.describe_values(decided.candidates) if decided and decided.candidates else None,
        "Spikes": f"{decided.window.total_spikes:,}" if decided and decided.window else None,
        "Choice": f"{decided.instruction.label} ({decided.reason.replace('_', ' ')})" if decided else NOTHING,
        "Agent": agent,
        "Tests": summary.describe_score(turn.evaluated.score) if turn.evaluated else NOTHING,
        "Changed edges": f"{memory.changed_edges:,}" if memory else None,
        "Remarks": " ".join(remarks_on(turn)) or None,
    }


def _turns_csv(facts: RunFacts) -> bytes:
    rates = [(pathway.name, rate) for pathway in facts.pathways for rate in ("stimulus_hz", "output_hz")]
    header = ["task", "brain", "backend", "attempt", "condition", *COLUMNS, "tokens", "cost"]
    rows: list[Sequence[object]] = [[*header, *map("_".join, rates), *LAST_COLUMNS]]
    labels = [facts.task.name, facts.brain and facts.brain.label, facts.backend.label]
    for attempt in facts.attempts:
        for turn in attempt.turns:
            usage = turn.answer.usage if turn.answer and turn.answer.usage.complete else None
            cells: list[object] = [*labels, attempt.name, attempt.condition]
            cells += [_at(turn, path) for path in COLUMNS.values()]
            cells += [usage and usage.tokens, usage and usage.cost]
            answers = {one.name: one for one in (turn.decision and turn.decision.reflexes) or []}
            cells += [getattr(answers.get(name), rate, None) for name, rate in rates]
            rows.append([*cells, *(getattr(turn, name) for name in LAST_COLUMNS)])
    return to_csv(rows)


def _at(turn: TurnFacts, path: str) -> object:
    start: object = turn
    return reduce(lambda value, name: value and getattr(value, name), path.split("."), start)
