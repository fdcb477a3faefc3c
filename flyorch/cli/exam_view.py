"""Prints an exam, with its challenge card."""

import shlex
from pathlib import Path

from flyorch.cli.output import tell
from flyorch.journal.summary import NO_BRAIN
from flyorch.studies.exam import Exam

FULL_PAPER = 12


def show_exam(exam: Exam, memory: Path | None, as_json: bool) -> None:
    arguments = [f"--seed={exam.seed}"] if exam.seed.startswith("-") else ["--seed", exam.seed]
    arguments += [
        "--selector",
        exam.selector,
        *(["--memory", memory.name] if memory else []),
        *(["--tasks", str(exam.tasks)] if exam.tasks != FULL_PAPER else []),
    ]
    command = shlex.join(["flyorch", "exam", *arguments])
    lines = [*_rows(exam), "", *_buckets(exam), "", *_card(exam, command)]
    tell(as_json, "\n".join(lines), **exam.model_dump(mode="json"), command=command)


def _rows(exam: Exam) -> list[str]:
    lines = [f"{'Task':<26}{'Program':<15}Bugs  {'Tests':<13}{'Result':<12}Instructions"]
    for row in exam.rows:
        result = "solved" if row.status == "success" else "overfitted" if row.overfitted else "unsolved"
        tests = f"{row.baseline_passed} -> {row.passed}/{row.total}"
        moves = ", ".join(turn.instruction.label for turn in row.turns)
        lines.append(f"{row.task:<26}{row.program:<15}{row.bugs:<6}{tests:<13}{result:<12}{moves}")
    return lines


def _buckets(exam: Exam) -> list[str]:
    lines = ["Forecast      Turns  Mean forecast  Raised the count"]
    for bucket in exam.calibration.buckets:
        figures = f"{bucket.mean_forecast:<15.2f}{bucket.share_raised:.2f}" if bucket.turns else f"{'-':<15}-"
        lines.append(f"{bucket.low:.2f} to {bucket.high:.2f}  {bucket.turns:<7}{figures}")
    return lines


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
        "score": f"{exam.solved} of {exam.tasks} solved in {exam.calls} calls",
        "Brier": brier,
        "log": graded.log_sha256[:16],
        "rerun": command,
    }
    return ["flyorch challenge", *(f"  {name:<10}{value}" for name, value in facts.items())]
