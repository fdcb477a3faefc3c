"""Sits a paper twice, as two lanes of a group, and compares them. As a program, it is one sitting."""

import os
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from flyneural import BrainError, load_brain
from flyneural.progress import OnProgress
from flyorch.errors import FlyorchError
from flyorch.evidence.calibration import Calibration, grade, sealed_log
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen
from flyorch.journal.directory import JOURNAL
from flyorch.journal.records import BackendInfo, BrainInfo
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.process.supervisor import Command, capture
from flyorch.runner.group import Group
from flyorch.runner.ledger import BudgetShare, Ledger
from flyorch.runner.open_run import Series
from flyorch.runner.selectors import starting_memory
from flyorch.runner.settings import CALLS_PER_ATTEMPT
from flyorch.selectors.memory import read_memory
from flyorch.tasks.exam.paper import paper_id, question, task_names
from flyorch.text import last_words

LEDGER = "ledger"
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
    """Whether every visible test passes while a hidden one fails."""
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
    """These rows are from the first sitting."""


class Paper(Frozen):
    folder: Path
    seed: str
    tasks: int
    selector: str
    memory: Path | None
    data_dir: Path | None
    threads: int | None


def _sit(paper: Paper, sitting: str) -> None:
    memory, load_once = read_memory(paper.memory) if paper.memory else None, cache(load_brain)
    first_seed = int(paper_id(paper.seed)[:8], 16)
    ledger = Ledger(paper.folder / LEDGER, BudgetShare(calls=CALLS_PER_ATTEMPT, tokens=None, cost=None))
    with Group(ledger).lane(sitting) as lane:
        for number, task in enumerate(task_names(paper.seed, paper.tasks)):
            lane.finish(
                paper.folder / sitting / task,
                Series(first_seed + number, first_seed, load_once),
                task=task,
                conditions=[paper.selector],
                memory=memory,
                learning=memory is None,
                data_dir=paper.data_dir,
                threads=paper.threads,
            )


def sit_exam(paper: Paper, on_progress: OnProgress) -> Exam:
    folder, names, gone = paper.folder, task_names(paper.seed, paper.tasks), threading.Event()

    def sit_apart(sitting: str) -> None:
        argv, order = [sys.executable, "-P", "-m", __name__, sitting], paper.model_dump_json().encode()
        command = Command(argv, Path.cwd(), os.environ, SECONDS_A_TASK * paper.tasks, order)
        ended, output = capture(command, gone.is_set)
        if not ended.succeeded:
            raise FlyorchError(last_words(output) or f"The {sitting} sitting {ended}. Run the exam again.")

    with ThreadPoolExecutor(len(SITTINGS)) as pool:
        try:
            sittings = [pool.submit(sit_apart, place) for place in SITTINGS]
            while wait(sittings, POLL_SECONDS).not_done:
                on_progress(len(list(folder.glob(f"*/*/{JOURNAL}"))), len(SITTINGS) * paper.tasks)
        finally:
            gone.set()
    for sitting in sittings:
        sitting.result()
    shutil.rmtree(folder / LEDGER)

    first, second = ([RunReader(folder / place / name).catch_up() for name in names] for place in SITTINGS)
    rows, started = list(map(_row, first)), first[0].state.started
    difference = next(filter(None, map(_difference, rows, map(_row, second))), None)
    return Exam(
        verdict="DIVERGED" if difference else "IDENTICAL",
        difference=difference,
        seed=paper.seed,
        selector=paper.selector,
        memory_sha256=learned.sha256 if (learned := starting_memory(first[0])) else None,
        brain=started.brain,
        backend=started.backend,
        solved=sum(row.status == "success" for row in rows),
        tasks=paper.tasks,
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


if __name__ == "__main__":
    try:
        _sit(Paper.model_validate_json(sys.stdin.read()), sys.argv[1])
    except (FlyorchError, BrainError, OSError) as error:
        sys.exit(str(error))
