"""Are real changes judged and applied rightly? `python -m benchmarks.real_changes --cache DIR [PAIR ...]`

Each pair of real_changes.toml is two releases of a package. The project starts as the old source with the new
tests. After `init` and `doctor`, a scripted agent brings the rest of the new release, and in a second run
half of it. The project's own test command says which verdicts are right. `--qualify` runs only that command.
It needs npm, apt-get, Go and bubblewrap. docs/results.md has its figures.
"""

import argparse
import json
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from benchmarks.release_pairs import (
    PAIRS,
    CannotPrepare,
    Checkout,
    Pair,
    prepare,
    read_pairs,
    users_environment,
)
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
TITLES = (
    "Pair,Runner,Hand edits,Whole change,Applied tree,Review,Half of it,Starts,To the first call,Own tests"
)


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


@dataclass
class Measured:
    pair: Pair
    refusal: str = ""
    whole: Verdict | None = None
    half: Verdict | None = None
    unlike: list[str] = field(default_factory=list)
    """These files are not as in the new release after `apply`."""
    review: list[str] = field(default_factory=list)
    starts: int = 0
    seconds: float = 0
    own_seconds: float = 0

    @property
    def succeeded(self) -> bool:
        return bool(self.whole and self.whole.succeeded)

    def cells(self) -> list[object]:
        if self.refusal:
            return [self.pair.name, self.pair.runner, "**needed**", *[""] * 7]
        applied = ["**differs**" if self.unlike else "equal", "**needed**" if self.review else "no"]
        verdicts = [self.whole, *(applied if self.succeeded else ["", ""]), self.half or "one hunk"]
        times = [f"{seconds:.1f} s" for seconds in (self.seconds, self.own_seconds)]
        return [self.pair.name, self.pair.runner, "none", *verdicts, self.starts, *times]

    def notes(self) -> list[str]:
        unlike = [f"differs in {', '.join(self.unlike)}"] if self.unlike else []
        return [" ".join(note.split()) for note in (self.refusal, *unlike, *self.review) if note]


class User:
    """Types flyorch's commands in a checkout. Their output, runs and cache stay in `folder`."""

    def __init__(self, checkout: Checkout) -> None:
        self.root, self.folder = checkout.root, checkout.folder / "flyorch"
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

    def set_up(self) -> None:
        if (done := self.type("init")).returncode:
            raise Refused(f"`init`: {_complaint(done)}")
        checks = json.loads(self.type("doctor").stdout)["checks"]
        # The other checks are of the brain and the agent, which the runs here choose by flags.
        (check,) = (one for one in checks if one["name"] == "task")
        if check["status"] == "failed":
            raise Refused(f"`doctor`: {check['message']}")

    def run(self, patch: Path) -> tuple[bool, list[str]]:
        """Return whether an agent that makes this change succeeds, and the reasons to review it."""
        agent = ("--backend", "command", "--agent-command", f"git apply {shlex.quote(str(patch))}")
        limits = ("--conditions", "always-fix", "--max-calls", 1)
        done = self.type(
            "run", "--task", "flyorch.toml", "--run-dir", self.folder / patch.stem, *agent, *limits
        )
        if self.first_call(patch) is None:
            raise Refused(f"`run`: {_complaint(done)}")
        summary = json.loads(done.stdout)
        (attempt,) = summary["attempts"]
        return attempt["status"] == "success", attempt["review"]

    def apply(self, patch: Path, is_reviewed: bool) -> None:
        self.type("apply", "--run-dir", self.folder / patch.stem, *["--reviewed"] * is_reviewed)

    def first_call(self, patch: Path) -> float | None:
        run_dir = self.folder / patch.stem
        records = RunReader(run_dir).records() if (run_dir / "journal.jsonl").exists() else []
        calls = (datetime.fromisoformat(one.time).timestamp() for one in records if one.type == "reserved")
        return next(calls, None)

    def starts_before(self, moment: float) -> int:
        return sum(float(line) < moment for line in (self.folder / "starts").read_text().split())


def _complaint(done: subprocess.CompletedProcess) -> str:
    return (done.stderr.rpartition("Error: ")[2] or done.stdout)[-500:]


def measure(pair: Pair, cache: Path) -> Measured:
    checkout = prepare(pair, cache)
    user, whole, half = User(checkout), checkout.whole_change, checkout.half_change()
    checkout.run_own_tests()  # as its developer has, which fills the compilers' caches
    began = time.time()
    try:
        user.set_up()
        succeeded, review = user.run(whole)
        half_succeeded = half is not None and user.run(half)[0]
    except Refused as refusal:
        return Measured(pair, refusal=str(refusal))
    called = user.first_call(whole)
    measured = Measured(pair, starts=user.starts_before(called), seconds=called - began)
    shutil.copy(checkout.root / "flyorch.toml", user.folder)
    if succeeded:
        before = checkout.untracked()
        user.apply(whole, is_reviewed=bool(review))
        measured.unlike, measured.review = checkout.unlike_new_release(checkout.untracked() - before), review
    else:
        checkout.reset(whole)
    own = checkout.run_own_tests()
    measured.whole, measured.own_seconds = Verdict(succeeded, own.passes), own.seconds
    if half:
        checkout.reset(half)
        measured.half = Verdict(half_succeeded, checkout.run_own_tests().passes)
    return measured


def qualify(pair: Pair, cache: Path) -> str:
    """Say what is amiss, unless the project's own command fails at the start and passes on the new tree."""
    try:
        checkout = prepare(pair, cache)
    except CannotPrepare as failure:
        return str(failure)
    if checkout.run_own_tests().passes:
        return "the start passes"
    checkout.reset(checkout.whole_change)
    new = checkout.run_own_tests()
    return "" if new.passes else f"the new release fails:\n{new.output[-1000:]}"


def totals(rows: list[Measured]) -> list[str]:
    ran = [row for row in rows if not row.refusal]
    successes, halves = [row for row in ran if row.succeeded], [row.half for row in ran if row.half]
    lines = [
        f"Pairs: {len(rows)}, from {len({row.pair.package for row in rows})} projects",
        f"No hand edit: {len(ran)} of {len(rows)}",
        f"Wrong verdicts on the whole change: {sum(row.whole.is_wrong for row in ran)} of {len(ran)}",
        f"Wrong verdicts on half of it: {sum(half.is_wrong for half in halves)} of {len(halves)}, "
        f"of which {sum(half.own_tests_pass for half in halves)} pass the project's own tests",
        f"Equal to the new release: {sum(not row.unlike for row in successes)} of {len(successes)} successes",
        f"Need review: {sum(bool(row.review) for row in successes)} of {len(successes)}",
    ]
    before_the_call = {
        "Starts of the suite before the first call": [row.starts for row in ran],
        "Seconds from `init` to the first call": [row.seconds for row in ran],
        "That time over the suite's own": [row.seconds / row.own_seconds for row in ran],
    }
    for title, values in before_the_call.items() if ran else ():
        lines.append(f"{title}: median {statistics.median(values):.3g}, at most {max(values):.3g}")
    return lines


def table_row(cells: list) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def report(title: str, rows: list[Measured]) -> str:
    titles = TITLES.split(",")
    table = [table_row(titles), "|" + "---|" * len(titles), *(table_row(row.cells()) for row in rows)]
    notes = [f"- {row.pair.name}: {note}" for row in rows for note in row.notes()]
    return "\n".join([f"## {title}", "", *table, "", *(f"- {line}" for line in totals(rows)), "", *notes, ""])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PAIR", help="default: all")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the downloads, checkouts and logs")
    parser.add_argument("--pairs", type=Path, default=PAIRS, help="another file of pairs")
    parser.add_argument("--jobs", type=int, default=1, help="pairs at a time")
    parser.add_argument("--qualify", action="store_true", help="check the pairs, and do not run flyorch")
    options = parser.parse_args()
    known, cache = read_pairs(options.pairs), options.cache.resolve()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"{options.pairs} has no pair named {unknown[0]}. It has {', '.join(known)}.")
    pairs = [known[name] for name in dict.fromkeys(options.names or known)]

    def is_sound(pair: Pair) -> bool:
        fault = qualify(pair, cache)
        print(f"{pair.name}: {fault or 'qualifies'}", flush=True)
        return not fault

    def measure_aloud(pair: Pair) -> Measured:
        row = measure(pair, cache)
        print("\n  ".join([table_row(row.cells()), *row.notes()]), file=sys.stderr)
        return row

    with ThreadPoolExecutor(options.jobs) as pool:
        if options.qualify:
            return 0 if all(list(pool.map(is_sound, pairs))) else 1
        rows = list(pool.map(measure_aloud, pairs))
    for title, is_held_out in (("Pairs used in development", False), ("Held-out pairs", True)):
        if part := [row for row in rows if row.pair.held_out == is_held_out]:
            print(report(title, part))
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CannotPrepare as failure:
        sys.exit(str(failure))
