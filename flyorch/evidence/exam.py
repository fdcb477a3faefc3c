"""Sits a paper twice, in separate processes, and compares the two."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from flyorch.errors import FlyorchError
from flyorch.evidence.calibration import Calibration, grade, sealed_log
from flyorch.evidence.sitting import Sitting, selector_seed
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen
from flyorch.journal.directory import JOURNAL
from flyorch.journal.records import BackendInfo, BrainInfo
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.process.supervisor import Command, capture
from flyorch.runner.selectors import starting_memory
from flyorch.tasks.exam.paper import question, task_names
from flyorch.text import last_words

SITTINGS = ("first", "second")
SECONDS_A_TASK = 2000  # more than five turns can take
POLL_SECONDS = 0.2


class Move(Frozen):
    instruction: Instruction
    seal: str
    forecast: float
    passed: int | None


class Row(Frozen):
    task: str
    program: str
    bugs: int
    status: str
    baseline_passed: int
    passed: int
    total: int
    overfitted: bool
    """Every visible test passes, and a hidden one does not."""
    turns: list[Move]


class Exam(Frozen):
    format: Literal[1] = 1
    verdict: Literal["IDENTICAL", "DIVERGED"]
    difference: str | None
    seed: str
    selector: str
    memory_sha256: str | None
    brain: BrainInfo | None
    backend: BackendInfo
    solved: int
    tasks: int
    calls: int
    calibration: Calibration
    rows: list[Row]
    """The first sitting's."""


def sit_exam(
    folder: Path,
    seed: str,
    selector: str,
    memory: Path | None,
    tasks: int,
    data_dir: Path | None,
    threads: int,
    on_progress: Callable[[int], None],
) -> Exam:
    """`on_progress` is given how many runs have begun, of twice `tasks`."""
    names, gone = task_names(seed, tasks), threading.Event()

    def sit_apart(place: str) -> None:
        sitting = Sitting(
            folder=folder / place,
            tasks=names,
            selector=selector,
            memory=memory,
            first_seed=selector_seed(seed),
            data_dir=data_dir,
            threads=threads,
        )
        argv, order = (
            [sys.executable, "-P", "-m", "flyorch.evidence.sitting"],
            sitting.model_dump_json().encode(),
        )
        ended, output = capture(
            Command(argv, Path.cwd(), os.environ, SECONDS_A_TASK * tasks, order), gone.is_set
        )
        if not ended.succeeded:
            raise FlyorchError(last_words(output) or f"The {place} sitting {ended}. Run the exam again.")

    with ThreadPoolExecutor(len(SITTINGS)) as pool:
        try:
            sittings = [pool.submit(sit_apart, place) for place in SITTINGS]
            while wait(sittings, POLL_SECONDS).not_done:
                on_progress(len(list(folder.glob(f"*/*/{JOURNAL}"))))
        finally:
            gone.set()
    for sitting in sittings:
        sitting.result()

    first, second = ([RunReader(folder / place / name).catch_up() for name in names] for place in SITTINGS)
    rows, started = list(map(_row, first)), first[0].state.started
    difference = next(filter(None, map(_difference, rows, map(_row, second))), None)
    return Exam(
        verdict="DIVERGED" if difference else "IDENTICAL",
        difference=difference,
        seed=seed,
        selector=selector,
        memory_sha256=learned.sha256 if (learned := starting_memory(first[0])) else None,
        brain=started.brain,
        backend=started.backend,
        solved=sum(row.status == "success" for row in rows),
        tasks=tasks,
        calls=sum(run.state.spent.calls for run in first),
        calibration=grade([turn for run in first for turn in sealed_log(run.state)]),
        rows=rows,
    )


def _row(run: RunReader) -> Row:
    (attempt,), name = run.state.attempts, run.state.started.task.name
    asked = question(name)
    failing = {test.name for test in run.store.read_model(attempt.score.results, Results).failing}
    return Row(
        task=name,
        program=asked.program.name,
        bugs=len(asked.bugs),
        status=attempt.status,
        baseline_passed=attempt.baseline.passed,
        passed=attempt.score.passed,
        total=attempt.score.total,
        overfitted=bool(failing) and failing.isdisjoint(case.name for case in asked.program.visible),
        turns=[
            Move(
                instruction=turn.decided.instruction,
                seal=turn.decided.seal,
                forecast=turn.decided.forecast,
                passed=turn.passed if turn.evaluated else None,
            )
            for turn in attempt.turns
            if turn.decided
        ],
    )


def _difference(first: Row, second: Row) -> str | None:
    for number, (one, other) in enumerate(zip_longest(first.turns, second.turns), 1):
        if one != other:
            part = "seal" if one and other and one.seal != other.seal else "outcome"
            return f"{first.task}, turn {number}: the two sittings differ in their {part}"
    return None if first == second else f"{first.task}: the two sittings end differently"
