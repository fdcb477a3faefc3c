"""Times queues: several jobs against one on a real project, and 500 items against 50 on a synthetic one.

`python -m benchmarks.queues jobs` and `python -m benchmarks.queues size` print the tables in
docs/results.md. The first downloads inflection from PyPI. Both use the sandbox, `reflex` and the
synthetic brain, as a queue does by default.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.release_pairs import prepare, read_pairs, users_environment
from flyorch.journal.run import RunReader
from tests.support.plans import CASES, word_project
from tests.support.projects import git

# This is `python -m flyorch`, which also notes its own peak memory, and the time of the tests' commands.
MEASURED_FLYORCH = """
import atexit, json, resource, sys
from flyorch.cli.app import main
from flyorch.tasks.watching import Stopwatch

def timed(*arguments, capture=Stopwatch.capture):
    ended, output = capture(*arguments)
    times.append(ended.seconds)
    return ended, output

def note(file=sys.argv.pop(1)):
    with open(file, "w") as out:
        json.dump([times, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss], out)

times, Stopwatch.capture = [], timed
atexit.register(note)
main()
"""
WORD_AGENT = f"""prompt=$(cat); word=w$(echo "$prompt" | sed -n 's/^Goal: Add goal_//p')x
grep -q "'$word')" {CASES} || echo "it('$word', '$word')" >> {CASES}
case $prompt in Fix*) echo $word=1 >> src/shared.sh;; esac"""


class Timing(NamedTuple):
    items: int
    seconds: float
    agent_seconds: float
    test_seconds: float
    test_runs: int
    runs: int
    megabytes: float
    status_seconds: float

    @property
    def own_seconds(self) -> float:
        return (self.seconds - self.agent_seconds - self.test_seconds) / self.items


def flyorch(root: Path, scratch: Path, *arguments: object) -> tuple[float, dict]:
    words = [
        sys.executable,
        "-P",
        "-c",
        MEASURED_FLYORCH,
        scratch / "measured",
        *map(str, arguments),
        "--json",
    ]
    env = users_environment() | {"FLYORCH_CACHE_DIR": str(scratch / "cache")}
    began = time.perf_counter()
    done = subprocess.run(words, cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return time.perf_counter() - began, json.loads(done.stdout)


def time_queue(root: Path, scratch: Path, agent: str, items: int, jobs: int) -> Timing:
    name = f"night-{items}-{jobs}"
    (plan := scratch / "plan.md").write_text("".join(f"- [ ] Add goal_{number}\n" for number in range(items)))
    flags = ("--run-dir", scratch / name, "--backend", "command", "--agent-command", agent)
    try:
        seconds, _ = flyorch(root, scratch, "queue", plan, "--branch", name, "--jobs", jobs, *flags)
        assert int(git(root, "rev-list", "--count", f"HEAD..{name}")) == items
    finally:
        subprocess.run(["git", "branch", "--quiet", "-D", name], cwd=root, check=False)
    tests, kilobytes = json.loads((scratch / "measured").read_text())
    runs = [
        RunReader(journal.parent).catch_up().state for journal in (scratch / name).glob("*/journal.jsonl")
    ]
    assert all(answer.outcome == "completed" for state in runs for answer in state.answers)
    calls = sum(answer.seconds for state in runs for answer in state.answers)
    status = min(flyorch(root, scratch, "status", *flags[:2])[0] for _ in range(3))
    return Timing(items, seconds, calls, sum(tests), len(tests), len(runs), kilobytes / 1000, status)


def compare_jobs(scratch: Path, asked: argparse.Namespace) -> dict[str, Timing]:
    checkout = prepare(read_pairs()["inflection-0.4.0"], asked.cache or scratch)
    checkout.reset(checkout.whole_change)
    root, script = checkout.root, Path(__file__).with_name("queue_agent.py")
    try:
        for command in (
            "config user.name flyorch",
            "config user.email flyorch@localhost",
            "add .",
            "commit -m new",
        ):
            git(root, *command.split())
        flyorch(root, scratch, "init")
        words = [
            sys.executable,
            "-I",
            "-S",
            script,
            asked.sleep,
            "inflection.py",
            "test_inflection.py",
            "README.rst",
        ]
        agent = shlex.join(map(str, words))
        return {f"--jobs {jobs}": time_queue(root, scratch, agent, asked.items, jobs) for jobs in (4, 1)}
    finally:
        checkout.reset()


def compare_sizes(scratch: Path, asked: argparse.Namespace) -> dict[str, Timing]:
    root = word_project(scratch / "project", conditions=[])
    sizes = (asked.items, 10 * asked.items)
    return {f"{items} items": time_queue(root, scratch, WORD_AGENT, items, 1) for items in sizes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("jobs", "size"))
    parser.add_argument("--items", type=int, default=50)
    parser.add_argument("--sleep", type=float, default=5, help="the seconds that each call sleeps")
    parser.add_argument("--cache", type=Path, help="keeps the download and its checkout")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        flyorch(scratch, scratch, "observe", "--passed", 1)  # which makes the synthetic brain
        timings = (compare_jobs if asked.what == "jobs" else compare_sizes)(scratch, asked)
    print("| | Seconds | In the agent | In the tests | Test runs | Runs | Own, an item | MB | `status` |")
    print("|---" * 9 + "|")
    for title, one in timings.items():
        own = "" if title == "--jobs 4" else f"{one.own_seconds:.2f} s"
        times = (f"{seconds:.0f}" for seconds in (one.seconds, one.agent_seconds, one.test_seconds))
        cells = (
            title,
            *times,
            one.test_runs,
            one.runs,
            own,
            round(one.megabytes),
            f"{one.status_seconds:.2f} s",
        )
        print("|", " | ".join(map(str, cells)), "|")
    first, second = timings.values()
    print(f"\nThe second took {second.seconds / first.seconds:.2f} times as long.")
    print(f"The machine's load was {os.getloadavg()[1]:.1f}.")


if __name__ == "__main__":
    main()
