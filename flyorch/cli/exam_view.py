"""Prints an exam, with its challenge card."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from flyorch.cli.output import tell
from flyorch.journal.summary import NO_BRAIN
from flyorch.studies.exam import Exam
from flyorch.text import counted, in_columns

FULL_PAPER = 12


def show_exam(exam: Exam, memory: Path | None, as_json: bool) -> None:
    words = [f"--seed={exam.seed}"] if exam.seed.startswith("-") else ["--seed", exam.seed]
    words += ["--selector", exam.selector, *(["--memory", memory.name] if memory else [])]
    words += ["--tasks", str(exam.tasks)] if exam.tasks != FULL_PAPER else []
    command = shlex.join(["flyorch", "exam", *words])
    lines = [in_columns(_rows(exam)), "", in_columns(_buckets(exam)), "", *_card(exam, command)]
    tell(as_json, "\n".join(lines), **exam.model_dump(mode="json"), command=command)


def _rows(exam: Exam) -> Iterator[Sequence[object]]:
    yield "Task", "Program", "Bugs", "Tests", "Result", "Instructions"
    for row in exam.rows:
        result = "solved" if row.status == "success" else "overfitted" if row.overfitted else "unsolved"
        moves = ", ".join(turn.instruction.label for turn in row.turns)
        tests = f"{row.baseline_passed} -> {row.passed}/{row.total}"
        yield row.task, row.program, row.bugs, tests, result, moves


def _buckets(exam: Exam) -> Iterator[Sequence[object]]:
    yield "Forecast", "Turns", "Mean forecast", "Raised the count"
    for bucket in exam.calibration.buckets:
        shares = (
            f"{one:.2f}" if bucket.turns else "-" for one in (bucket.mean_forecast, bucket.share_raised)
        )
        yield f"{bucket.low:.2f} to {bucket.high:.2f}", bucket.turns, *shares


def _card(exam: Exam, command: str) -> list[str]:
    graded = exam.calibration
    brier = (
        f"{graded.brier:.3f} (always the base rate: {graded.base_rate_brier:.3f})" if graded.turns else "-"
    )
    facts = {
        "seed": exam.seed,
        "selector": exam.selector
        + (f", with memory {exam.memory_sha256[:12]}" if exam.memory_sha256 else ""),
        "brain": f"{exam.brain.label} {exam.brain.sha256[:12]}" if exam.brain else NO_BRAIN,
        "agent": exam.backend.label,
        "verdict": exam.verdict + (f" at {exam.difference}" if exam.difference else ""),
        "score": f"{exam.solved} of {exam.tasks} solved in {counted(exam.calls, 'call')}",
        "Brier": brier,
        "log": graded.log_sha256[:16],
        "rerun": command,
    }
    return ["flyorch challenge", *(f"  {name:<10}{value}" for name, value in facts.items())]
