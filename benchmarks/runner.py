"""What the runner itself costs: `python -m benchmarks.runner`. docs/results.md has its figures."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import psutil

from flyneural.prepare import prepare_standin
from flyorch.journal.budget import Limit, Usage
from flyorch.journal.chain import GENESIS, HASH_END, LINE_START, encode_line
from flyorch.journal.fold import fold
from flyorch.journal.records import RUN_LOG
from flyorch.journal.state import RunState
from tests.support.fake import CODEX, ONCE, FakeAgent, returning
from tests.support.journals import Writer, started
from tests.support.projects import SOURCE, python_project
from tests.support.running import Flyorch, processes_inside, wait_until

STREAM = """
import json, sys
line = json.dumps({"type": "item.completed", "item": {"id": "1", "type": "agent_message", "text": "x" * %d}})
for _ in range(200_000_000 // len(line) + 1):
    print(line)
"""


def with_fake(folder: Path) -> tuple[Flyorch, FakeAgent]:
    agent, flyorch = FakeAgent(folder / "fake"), Flyorch(folder)
    flyorch.env["PATH"] = os.pathsep.join(
        [str(agent.folder), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    return flyorch, agent


def overhead_per_turn(flyorch: Flyorch) -> str:
    """The whole run from its first attempt on, less the time that brain, agent and tests report."""
    records = flyorch.records()
    first, last = (datetime.fromisoformat(record.time) for record in (records[1], records[-1]))
    working = sum(getattr(record, "seconds", 0) for record in records)
    turns = len(flyorch.records("committed"))
    return f"{((last - first).total_seconds() - working) / turns * 1000:.0f} ms (mean of {turns})"


def pilot_overhead(folder: Path, brain: Path) -> str:
    flyorch, agent = with_fake(folder)
    agent.script(**{f"send{n}": returning(f"subtotal_cents - {n} * discount_percent") for n in range(1, 41)})
    flyorch.run(*CODEX, "--conditions", "adaptive,frozen", "--repeats", "4", "--data-dir", brain).expect(4)
    return overhead_per_turn(flyorch)


def project_overhead(folder: Path, brain: Path, files: int) -> str:
    flyorch, agent = with_fake(folder)
    task = python_project(
        folder / "project", {f"src/more/{n % 30}/m{n}.py": f"X = {n}\n" * 300 for n in range(files)}
    )
    agent.script(always={"shell": f"echo '# more' >> {SOURCE}"})
    flyorch.run(*CODEX, "--task", task, "--data-dir", brain).expect(4)
    return overhead_per_turn(flyorch)


def megabytes_with_file(folder: Path, megabytes: int) -> float:
    """The runner's high-water mark once it has made the snapshot and both copies, and scored a turn."""
    flyorch, agent = with_fake(folder)
    task = python_project(folder / "project")
    with (folder / "project/data.bin").open("wb") as file:
        for _ in range(megabytes):
            file.write(os.urandom(1_000_000))
    agent.script(send1={"shell": f"echo '# more' >> {SOURCE}; touch data.bin"}, send2={"sleep": 300})
    with flyorch:
        runner = flyorch.start_run(*CODEX, "--task", task, "--conditions", "always-fix")
        wait_until(lambda: len(agent.sends) == 2, 600)
        return high_water_mark(runner.pid)


def high_water_mark(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def write_journal(folder: Path, turns: int) -> None:
    record = started(turns // 5, 5, [Limit(scope="run", measure="calls", amount=turns)])
    state: RunState | None = None
    previous, seq = GENESIS, 0
    folder.mkdir()
    with (folder / "journal.jsonl").open("wb") as journal:
        while True:
            state = fold(state, record)
            place = {"format": RUN_LOG.version, "seq": seq, "previous": previous, "time": "0" * 29}
            line = encode_line(record.model_copy(update=place))
            journal.write(line)
            previous, seq = line[len(LINE_START) : HASH_END].decode(), seq + 1
            if not state.open_attempt and not state.next_attempt:
                return
            record = Writer(state, Usage(input=900, output=90, cost=0.01, complete=True), 2).record("next")


def status_seconds(folder: Path, turns: int) -> float:
    write_journal(folder, turns)
    times = []
    for _ in range(5):
        began = time.perf_counter()
        done = Flyorch(folder)("status", "--run-dir", folder, "--json")
        times.append(time.perf_counter() - began)
        assert done.expect(0).json["calls_used"] == turns
    return statistics.median(times)


def peak_megabytes(folder: Path, line_bytes: int | None) -> float:
    """The runner's own high-water mark, which the kernel keeps, read while a later send holds it still."""
    flyorch, agent = with_fake(folder)
    (folder / "stream.py").write_text(STREAM % (line_bytes or 0))
    agent.script(
        send1={"shell": f"{sys.executable} {folder}/stream.py" if line_bytes else "true"},
        send2={"sleep": 300},
    )
    with flyorch:
        runner = flyorch.start_run(*CODEX, *ONCE, "--max-output-mb", "500")
        wait_until(lambda: len(agent.sends) == 2)
        peak = high_water_mark(runner.pid)
    output = flyorch.run_dir / flyorch.records("answered")[0].output
    assert not line_bytes or output.stat().st_size > 200_000_000
    return peak


def seconds_until_tree_is_dead(folder: Path) -> float:
    flyorch, agent = with_fake(folder)
    agent.script(
        always={"shell": "for i in $(seq 50); do (setsid sleep 300 &); done; touch ready", "sleep": 300}
    )
    with flyorch:
        runner = flyorch.start_run(*CODEX, *ONCE)
        wait_until(lambda: list(flyorch.run_dir.glob(".work/*/workspace/ready")))
        tree = psutil.Process(runner.pid).children(recursive=True)
        assert len(tree) > 50
        began = time.perf_counter()
        runner.kill()
        wait_until(lambda: not processes_inside(flyorch.run_dir))
        return time.perf_counter() - began


def measurements(root: Path) -> Iterator[tuple[str, str, str]]:
    prepare_standin(root / "brain")
    yield "overhead a turn, built-in task", pilot_overhead(root / "a", root / "brain"), "under 150 ms"
    for files, target in ((1000, "under 150 ms"), (10_000, "under 600 ms")):
        yield (
            f"the same, {files:,} files",
            project_overhead(root / f"b{files}", root / "brain", files),
            target,
        )
    added = megabytes_with_file(root / "big", 450) - megabytes_with_file(root / "small", 0)
    yield "memory added by a file of 450 MB in the project", f"{added:.0f} MB", "under 50 MB"

    small, middle, large = (status_seconds(root / str(turns), turns) for turns in (5, 10_000, 40_000))
    yield "`status`, whole process, 10,000 turns", f"{middle:.2f} s", "under 1 s"
    yield "40,000 turns against 10,000, less start-up", f"{(large - small) / (middle - small):.1f} times", "4"

    quiet = peak_megabytes(root / "quiet", None)
    growth = (peak_megabytes(root / f"lines{size}", size) - quiet for size in (1000, 2_000_000, 200_000_000))
    figures = ", ".join(f"{more:.0f}" for more in growth)
    yield "memory added by 200 MB of output, in lines of 1 kB, 2 MB, 200 MB", f"{figures} MB", "under 50 MB"

    worst = max(seconds_until_tree_is_dead(root / f"kill{number}") for number in range(10))
    yield "SIGKILL of the runner until 50 descendants are gone, worst of 10", f"{worst:.2f} s", "under 2 s"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["FLYORCH_CACHE_DIR"] = f"{name}/cache"
        print("| What | Measured | Target |\n|---|---|---|")
        for row in measurements(Path(name).resolve()):
            print("| " + " | ".join(row) + " |", flush=True)
