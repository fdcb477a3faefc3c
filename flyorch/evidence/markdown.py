"""The account of a run, as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from flyorch.evidence.pilot import WITHHELD, frame_name
from flyorch.journal.state import Attempt, RunState, RunStatus, Turn
from flyorch.journal.wording import brain_label, describe_answer, describe_cost, describe_tokens
from flyorch.text import counted, one_line

NOTHING = "-"


def as_text(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>#|!&~$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", one_line(text))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def pilot_markdown(state: RunState, status: RunStatus, journal_sha256: str) -> str:
    started, attempts = state.started, state.attempts[: state.begun]
    solved = sum(attempt.status == "success" for attempt in attempts)
    facts = [
        ("Brain", as_text(brain_label(started))),
        ("Backend", as_text(started.backend.label)),
        ("Status", status.replace("_", " ")),
        ("Limits", as_text("; ".join(map(str, state.budget.limits)))),
        ("Tokens", describe_tokens(state.spent)),
        ("Cost", as_text(describe_cost(state.spent))),
        ("flyorch", as_text(f"{started.software.version} {started.software.revision or ''}")),
        ("Journal", f"`{journal_sha256}`"),
    ]
    sections = [
        f"# flyorch run: {as_text(started.task.name)}",
        f"{solved} of {counted(len(attempts), 'attempt')} passed every test. "
        f"The run made {counted(state.spent.calls, 'call')}.",
        "\n".join(f"- **{name}:** {value}" for name, value in facts),
        "## Attempts",
        table(["Attempt", "Result", "Calls", "Tests passing", "Instructions"], map(_attempt_row, attempts)),
        "## What this shows",
        "\n".join(f"- {sentence}" for sentence in _limits(state)),
        "## Turns",
        "Test results are `measured`. Rates and spikes are `simulation_predicted`.",
    ]
    header = [
        "Turn",
        "Frame",
        "Left, right Hz",
        "Gate",
        "Spikes",
        "Choice",
        "Agent",
        "Tests",
        "Changed edges",
    ]
    for attempt in attempts:
        sections += [f"### {as_text(attempt.name)}", table(header, map(_turn_row, attempt.turns))]
    return "\n\n".join(sections) + "\n"


def _attempt_row(attempt: Attempt) -> list[object]:
    choices = ", ".join(turn.decided.instruction.label for turn in attempt.turns if turn.decided)
    tests = (
        f"{attempt.baseline.passed}/{attempt.baseline.total} to {attempt.score.passed}/{attempt.score.total}"
    )
    return [as_text(attempt.name), attempt.status.replace("_", " "), attempt.spent.calls, tests, choices]


def _turn_row(turn: Turn) -> list[object]:
    decided, answered, evaluated = turn.decided, turn.answered, turn.evaluated
    readout, window = (decided.readout, decided.window) if decided else (None, None)
    memory = turn.fed_back.window if turn.fed_back else None
    agent = describe_answer(answered) if answered else "lost in a crash" if turn.reconciled else NOTHING
    if answered and answered.undone_files and not answered.violations:
        agent += ", edits undone"
    return [
        turn.number,
        f"![{turn.observed.passed} of {turn.observed.total} passing]({frame_name(turn.observed.frame)})",
        f"{readout.left_hz:g}, {readout.right_hz:g}" if readout else NOTHING,
        readout.gate_spikes if readout else NOTHING,
        f"{window.total_spikes:,}" if window else NOTHING,
        f"{decided.instruction.label} ({as_text(decided.reason)})" if decided else NOTHING,
        as_text(agent) + (", violation" if answered and answered.violations else ""),
        f"{evaluated.score.passed}/{evaluated.score.total}" if evaluated else NOTHING,
        f"{memory.changed_edges:,}" if memory else NOTHING,
    ]


def _limits(state: RunState) -> Iterator[str]:
    started = state.started
    yield "The agent does the coding. The selector only picks one of three fixed instructions."
    if started.brain:
        yield "Spikes are simulated, and activity is not understanding. The memory rule is unvalidated."
    if started.brain and started.brain.synthetic:
        yield "The brain is synthetic, so this run says nothing about flies."
    if started.backend.name == "local":
        yield "The agent is a program-repair search, so this run says nothing about language models."
    yield "One run on one task is not a controlled study: it cannot show that one condition beats another."
    yield f"Withheld from this report: {'; '.join(WITHHELD)}."
