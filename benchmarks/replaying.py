"""What the benchmarks on pairs of releases share: a user of flyorch, their options and their tables."""

import argparse
import fcntl
import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.release_pairs import PAIRS, CannotPrepare, Checkout, Pair, read_pairs, users_environment
from flyorch.journal.directory import JOURNAL
from flyorch.journal.run import RunReader

# This is `python -m flyorch`, which also notes the time of each start of the suite in a file.
COUNTING_FLYORCH = """
import sys, time
from flyorch.cli.app import main
from flyorch.tasks.suite import Suite

def counted(*arguments, run=Suite._run_tests, file=sys.argv.pop(1), **options):
    with open(file, "a") as starts:
        print(time.time(), file=starts)
    return run(*arguments, **options)

Suite._run_tests = counted
main()
"""
SELF_RUNNING = "would take effect by itself"


class Refused(Exception):
    """flyorch made no call with the task file that `init` wrote."""


@dataclass(frozen=True)
class Verdict:
    succeeded: bool
    own_tests_pass: bool

    @property
    def is_wrong(self) -> bool:
        return self.succeeded != self.own_tests_pass

    def __str__(self) -> str:
        said = "success" if self.succeeded else "failure"
        return f"**wrong {said}**" if self.is_wrong else said


class User:
    """Types flyorch's commands in a checkout. Their output, runs and cache stay in `folder`."""

    def __init__(self, checkout: Checkout, folder: str) -> None:
        self.root, self.folder = checkout.root, checkout.folder / folder
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()

    def type(self, *arguments: object) -> subprocess.CompletedProcess:
        words = [*map(str, arguments), "--json"]
        done = subprocess.run(
            [sys.executable, "-P", "-c", COUNTING_FLYORCH, self.folder / "starts", *words],
            cwd=self.root,
            env=users_environment() | {"FLYORCH_CACHE_DIR": str(self.folder / "cache")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        with (self.folder / "log").open("a") as log:
            log.write(f"$ flyorch {shlex.join(words)}\n{done.stderr}{done.stdout}exit {done.returncode}\n\n")
        return done

    def set_up(self) -> bool:
        """Run `init` and `doctor`, and return whether every test passes."""
        if (done := self.type("init")).returncode:
            raise Refused(f"`init`: {complaint(done)}")
        checks = json.loads(self.type("doctor").stdout)["checks"]
        # The other checks are of the brain and the agent, which the runs here choose by flags.
        (check,) = (one for one in checks if one["name"] == "task")
        if check["status"] == "failed":
            raise Refused(f"`doctor`: {check['message']}")
        shutil.copy(self.root / "flyorch.toml", self.folder)
        counts = json.loads(done.stdout)
        return counts["passed"] == counts["total"]

    def run(self, name: str, agent: str, *flags: object) -> dict:
        """Start the run of this name, and return its summary."""
        backend = ("--backend", "command", "--agent-command", agent)
        done = self.on_run(name, "run", "--task", "flyorch.toml", *backend, *flags)
        if not (self.records(name, "reserved") and done.stdout):
            raise Refused(f"`run`: {complaint(done)}")
        return json.loads(done.stdout)

    def on_run(self, name: str, *arguments: object) -> subprocess.CompletedProcess:
        return self.type(*arguments, "--run-dir", self.folder / name)

    def records(self, name: str, kind: str) -> list:
        records = RunReader(self.folder / name).records() if (self.folder / name / JOURNAL).exists() else []
        return [record for record in records if record.type == kind]

    def starts_before(self, moment: float) -> int:
        return sum(float(line) < moment for line in (self.folder / "starts").read_text().split())


def complaint(done: subprocess.CompletedProcess) -> str:
    return (done.stderr.rpartition("Error: ")[2] or done.stdout)[-500:]


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PAIR", help="default: all")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the downloads, checkouts and logs")
    parser.add_argument("--pairs", type=Path, default=PAIRS, help="another file of pairs")
    parser.add_argument("--jobs", type=int, default=1, help="pairs at a time")
    return parser


def for_each_pair(options: argparse.Namespace, work: Callable[[Pair, Path], object]) -> list:
    """Give `work` each chosen pair with the cache, and show each result as it comes."""
    known, cache = read_pairs(options.pairs), options.cache.resolve()
    if unknown := [name for name in options.names if name not in known]:
        sys.exit(f"{options.pairs} has no pair named {unknown[0]}. It has {', '.join(known)}.")
    (cache / "locks").mkdir(parents=True, exist_ok=True)

    def in_turn(name: str) -> object:
        with (cache / "locks" / name).open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # another benchmark may be using the pair's checkout
            result = work(known[name], cache)
        print(f"{name}: {result}", file=sys.stderr)
        return result

    try:
        with ThreadPoolExecutor(options.jobs) as pool:
            return list(pool.map(in_turn, options.names or known))
    except CannotPrepare as failure:
        sys.exit(str(failure))


def count_reviews(reviews: list[list[str]]) -> str:
    """Tell apart the successes that only change a file such as a CI workflow, which always needs review."""
    flagged = [reasons for reasons in reviews if reasons]
    by_rule = sum(all(SELF_RUNNING in reason for reason in reasons) for reasons in flagged)
    return f"Need review: {len(flagged)} of {len(reviews)}, {by_rule} only for files that run by themselves"


def table_row(cells: list) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def print_report(titles: list[str], rows: list, totals: Callable[[list], list[str]]) -> None:
    """Print the held-out pairs apart. A row has a `pair`, `cells()` and `notes()`."""
    for title, is_held_out in (("Pairs used in development", False), ("Held-out pairs", True)):
        if part := [row for row in rows if row.pair.held_out == is_held_out]:
            table = [table_row(titles), "|" + "---|" * len(titles), *(table_row(row.cells()) for row in part)]
            notes = [f"- {row.pair.name}: {' '.join(note.split())}" for row in part for note in row.notes()]
            print(
                f"## {title}",
                "",
                *table,
                "",
                *(f"- {line}" for line in totals(part)),
                "",
                *notes,
                "",
                sep="\n",
            )
