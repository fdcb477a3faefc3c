"""The local agent's program: an order on stdin, events on stdout."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from flyorch.agents.local.repair import Memory, Outcome, OutOfTime, Repair, Tests, rank_by_coverage
from flyorch.agents.local.source import Source, load
from flyorch.instructions import Instruction
from flyorch.process import BUILT_IN_VARIABLE
from flyorch.text import counted, last_words

SHOWN = 8
MOST_SOURCE_FILES = 2_000


def emit(**event: object) -> None:
    print(json.dumps(event), flush=True)


def tally(outcome: Outcome) -> str:
    return f"{len(outcome.passed)} of {len(outcome.passed) + len(outcome.failed)} tests pass."


def run_tests(suite: Tests, trace: bool = False) -> Outcome:
    outcome = suite.run(trace=trace)
    failures = [f"FAILED {name}: {last_words(message)}" for name, message in sorted(outcome.failed.items())]
    text = "run the tests" + (", tracing each line" if trace else "")
    emit(type="tool", text=text, output="\n".join(failures[:SHOWN]), failed=not outcome.solved)
    return outcome


def investigate(suite: Tests, sources: dict[str, Source], memory: Memory) -> str:
    outcome = run_tests(suite, trace=True)
    ranked = [(line, score) for line, score in rank_by_coverage(outcome) if line[0] in sources]
    memory.suspects = [line for line, _ in ranked]
    if not ranked:
        return f"{tally(outcome)} No failing test could be traced into an editable line."
    rows = [f"{score:.2f}  {path}:{n}  {sources[path].line_text(n)}" for (path, n), score in ranked[:SHOWN]]
    return "\n".join([f"{tally(outcome)} The lines most tied to the failures:", *rows])


def fix(suite: Tests, sources: dict[str, Source], memory: Memory) -> str:
    repair = Repair(suite, sources, memory, run_tests(suite))
    kept = 0
    for gain in repair.gains():
        kept += 1
        change = f"- {gain.before.line_text(gain.line)}\n+ {gain.after.line_text(gain.line)}"
        emit(type="tool", text=f"edit {gain.after.path}:{gain.line}", output=change)
    hurry = " The deadline cut the search short." if repair.out_of_time else ""
    return f"Tried {counted(repair.trials, 'edit')} and kept {kept}. {tally(repair.outcome)}{hurry}"


def open_tests(order: dict[str, Any], sources: dict[str, Source], deadline: float) -> Tests:
    # Only the one that is needed is imported, since starting up is most of a short turn.
    if BUILT_IN_VARIABLE in order["environment"] and len(sources) == 1:
        from flyorch.agents.local.built_in import BuiltInTests

        return BuiltInTests(next(iter(sources)), deadline)
    from flyorch.agents.local.suite import Suite

    env = {**os.environ, **order["environment"], "PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0"}
    return Suite(order["test_command"], env, sources, order["test_seconds"], deadline)


def main() -> None:
    order = json.load(sys.stdin)
    # Stop early enough to put back the edit on trial, and to answer.
    deadline = time.monotonic() + order["seconds"] - min(5, 1 + order["seconds"] / 10)
    paths = [path for path in order["editable"] if path.endswith(".py")][:MOST_SOURCE_FILES]
    sources = {source.path: source for source in map(load, paths) if source}
    memory_file = Path(order["home"], "memory.json")
    memory = Memory.load(memory_file)
    try:
        suite = open_tests(order, sources, deadline)
        if order["instruction"] == Instruction.TEST:
            answer = tally(run_tests(suite))
        elif not sources:
            answer = "No editable file is Python that can be parsed, and Python is all that I repair."
        elif order["instruction"] == Instruction.FIX:
            answer = fix(suite, sources, memory)
        else:
            answer = investigate(suite, sources, memory)
    except OutOfTime:
        answer = "The tests did not finish within this turn's deadline."
    memory.save(memory_file)
    emit(type="answer", text=answer)


if __name__ == "__main__":
    main()
    os._exit(0)  # all is written, and tidying up the interpreter takes a tenth of a short turn
