"""Kills, suspends and moves runs at random, then fills a real disk under them.

`python -m benchmarks.crash_campaign --policy work` prints a column of the table in docs/results.md, and
exits 1 if a promise broke. Calls and edits are counted in the fake agent's own logs. With `--policy goal`,
the work has a goal, and `decide` and `apply` are killed too. `queue` and `race` kill those instead of
runs. The full disk is a small tmpfs in a private mount namespace, so this needs Linux.
"""

import argparse
import contextlib
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from flyneural.prepare import prepare_standin
from flyorch.journal.records import FREE
from tests.support.crashes import KILLED, RUN, Crashes
from tests.support.forked import FORKS
from tests.support.goal_crashes import GoalCrashes
from tests.support.queue_crashes import QueueCrashes
from tests.support.running import wait_until

# Each fork runs this module's imports again, unless its parent has.
FORKS.set_forkserver_preload(
    [
        "tests.support.preloaded",
        "tests.support.goal_crashes",
        "tests.support.queue_crashes",
        "flyneural.prepare",
    ]
)

DISK_MEGABYTES = 64
CAP = 12  # fewer calls than the strict plan wants, so that the cap is in play
GOAL_CAP = 60  # enough to reach `apply`, however many calls are cut short
POLITE = (signal.SIGHUP, signal.SIGHUP, signal.SIGTERM, signal.SIGINT)
TROUBLES = ("kills", "hang-ups and other signals", "suspends", "moves", "full disks")
TOTALS = ("runs", "calls", "calls cut short", "edits", "agents that failed on the full disk", "runs compared")
PROMISES = (
    "calls repeated",
    "reservations lost",
    "caps exceeded",
    "edits lost",
    "orphans",
    "runs changed",
    "wrong exit codes",
)
GOAL_TOTALS = ("kills of decide", "kills of apply", "free turns")
GOAL_PROMISES = ("goals not reached", "frozen tests lost", "rulings lost or doubled", "patches misapplied")
QUEUE_PROMISES = (
    "items landed twice",
    "items misreported",
    "ended early",
    "commits that break a test",
    "working trees changed",
    "not verified",
)
GROUPS = ("queue", "race")


class Kind(NamedTuple):
    flags: tuple
    answer: str = ""
    """A run with a goal gives this answer to its dispute."""
    on_branch: bool = False


class Reference(NamedTuple):
    """A run that nothing disturbed."""

    seconds: float
    story: dict


class Campaign:
    def __init__(self, root: Path, seed: int, policy: str) -> None:
        self.root, self.random, self.policy = root, random.Random(seed), policy
        self.counts: Counter[str] = Counter()
        self.slowest_clean_up = 0.0
        prepare_standin(root / "brain", scale=0.03)
        brain = ("--data-dir", root / "brain")
        brainy = Kind((*brain, *(("--conditions", "adaptive,reflex") if policy == "work" else ())))
        # Most runs have no brain, because they start twice as fast.
        self.kinds = [Kind(("--conditions", "random,rule"))] * 2 + [brainy]
        if policy == "goal":
            self.kinds = [
                Kind(("--conditions", "random"), "accept", on_branch=True),
                Kind(("--conditions", "random"), "refuse"),
                Kind(("--conditions", "always-fix"), "accept"),
                Kind((*brain, "--conditions", "reflex"), "refuse", on_branch=True),
            ]
        if policy in GROUPS:
            size = "--jobs" if policy == "queue" else "--race"
            self.kinds = [Kind((size, 3)), Kind((size, 4)), Kind((size, 3, *brain, "--conditions", "reflex"))]
            dollar_a_call = ("--price-input", 10_000, "--price-output", 0, "--max-cost", 14)
            self.kinds += [Kind((size, 1)), Kind((size, 3, *dollar_a_call))] if policy == "queue" else []
        self.new_run("warm-up", self.kinds[-1]).recover()
        self.references = {}
        for number, kind in enumerate(dict.fromkeys(self.kinds)):
            reference, began = self.new_run(f"reference-{number}", kind), time.monotonic()
            reference.recover()
            seconds = time.monotonic() - began
            assert not any(reference.broken_promises().values())
            # The order of a queue's calls is a matter of chance, so it has no story to compare.
            assert policy in GROUPS or reference.flyorch.reader.state.succeeded
            self.references[kind] = Reference(seconds, {} if policy in GROUPS else reference.story())

    def new_run(self, name: object, kind: Kind | None = None, place: Path | None = None) -> Crashes:
        folder, self.kind = self.root / str(name), kind or self.random.choice(self.kinds)
        flags, answer, on_branch = self.kind
        if self.policy in GROUPS:
            return QueueCrashes(folder, flags, self.policy, place)
        if answer:
            return GoalCrashes(folder, ("--max-calls", GOAL_CAP, *flags), answer, on_branch, place)
        return Crashes(folder, ("--max-calls", CAP, *flags), self.policy == "work", place)

    def kill_until_it_ends(self, crashes: Crashes, kills_wanted: int) -> tuple[tuple | None, bool]:
        """Return the command that is due next, if any, and whether the run was moved."""
        command, has_moved, patience = RUN, False, 0.03
        spares_calls = self.random.random() < (
            0.6 if self.kind.answer else 0.3
        )  # or hardly a run could be compared
        spares_calls &= self.policy not in GROUPS
        while command and self.counts["kills"] < kills_wanted:
            process = crashes.start(command)
            with contextlib.suppress(ProcessLookupError):  # until then it is the harness's fork, not flyorch
                wait_until(lambda pid=process.pid: os.getsid(pid) == pid)
            if command[0] == "apply":  # it writes no record until its end, so each kill comes a little later
                process.join(patience := patience * self.random.uniform(1, 2))
            else:
                most = 20 if self.kind.answer and command == RUN else 5  # a goal takes many more turns
                self._await_moment(
                    process, crashes.journal_lines, 10 if self.policy in GROUPS else most, spares_calls
                )
            sent = self._disturb(process)
            ended_at = time.monotonic()
            done = crashes.flyorch.finish(process)
            crashes.wait_for_no_orphan()
            if done.code == KILLED:
                self.slowest_clean_up = max(self.slowest_clean_up, time.monotonic() - ended_at)
                self.counts.update(["kills", f"kills of {command[0]}"])
            elif sent and done.code in (-sent, 128 + sent):
                self.counts["hang-ups and other signals"] += 1
            else:
                try:
                    command = crashes.after(command, done)
                except AssertionError:
                    self.counts["wrong exit codes"] += 1
                    print(f"{command[0]}, after signal {sent}: {done}", file=sys.stderr)
                    return None if command[0] == "apply" else RUN, has_moved
            if command and self.random.random() < 0.05:
                crashes.move()
                self.counts["moves"] += 1
                has_moved = True
        return command, has_moved

    def _await_moment(
        self, process, lines: Callable[[], list[bytes]], most_records: int, spares_calls: bool
    ) -> None:
        """Counted in records, or most kills would come while the process starts."""
        if self.random.random() < 0.25:
            process.join(self.random.uniform(0.01, 0.3))
        else:
            goal = len(lines()) + self.random.randint(1, most_records)
            while process.is_alive() and len(lines()) < goal:
                process.join(0.03)
            process.join(self.random.uniform(0, self.random.choice([0.01, 0.15])))
        while (
            spares_calls
            and process.is_alive()
            and re.search(rb'"type":"(reserved|decided)"', b"".join(lines()[-1:]))
        ):
            time.sleep(0.002)

    def _disturb(self, process) -> int | None:
        number = self.random.choice(POLITE) if self.random.random() < 0.15 else signal.SIGKILL
        # Half take the whole process group, as a closing terminal or a job scheduler would.
        send = self.random.choice([os.kill, os.killpg])
        with contextlib.suppress(ProcessLookupError):
            if process.is_alive() and self.random.random() < 0.1:
                send(process.pid, signal.SIGSTOP)
                self.counts["suspends"] += 1
                time.sleep(self.random.uniform(0, 1.5))  # the guardian freezes the agent after 0.5 s
                if number != signal.SIGKILL or self.random.random() < 0.7:
                    send(process.pid, signal.SIGCONT)
                    process.join(self.random.uniform(0, 0.5))
            if process.is_alive():
                send(process.pid, number)
                return number
        return None

    def fill_the_disk(self, crashes: Crashes, disk: Path) -> None:
        process = crashes.start()
        wait_until(crashes.flyorch.run_dir.exists)
        time.sleep(self.random.uniform(0, self.references[self.kind].seconds * 0.8))
        with (disk / "filler").open("wb", buffering=0) as filler:
            while process.is_alive():  # whatever the runner frees is taken too
                with contextlib.suppress(OSError):
                    os.posix_fallocate(
                        filler.fileno(), filler.seek(0, os.SEEK_END), shutil.disk_usage(disk).free
                    )
                time.sleep(0.001)
        done = crashes.flyorch.finish(process)
        (disk / "filler").unlink()
        assert "Traceback" not in done.stderr, done.stderr
        if done.code == 1:
            assert "is full" in done.stderr, done.stderr
            self.counts["full disks"] += 1

    def judge(
        self, crashes: Crashes, due: tuple | None, has_moved: bool = False, disk_was_full: bool = False
    ) -> None:
        if due:
            crashes.recover(due)
        broken, cut = crashes.broken_promises(), crashes.cut_calls()
        self.counts.update(runs=1, calls=len(crashes.agent.sends), edits=len(crashes.edits_made()))
        self.counts["calls cut short"] += cut
        # The agent writes to the same disk, and an agent that failed has rightly changed the run.
        answers = crashes.records("answered")
        failed = sum(answer.outcome == "failed" for answer in answers) if disk_was_full else 0
        self.counts["free turns"] += sum(answer.cause == FREE for answer in answers)
        self.counts["agents that failed on the full disk"] += failed
        if not cut and not failed and self.references[self.kind].story:
            self.counts["runs compared"] += 1
            # A run that has moved starts a new session, whose first prompt says more.
            free = ["prompts"] if has_moved else []
            expected = self.references[self.kind].story
            changed = [key for key, told in crashes.story().items() if told != expected[key]]
            broken["runs changed"] = int(any(key not in free for key in changed))
        self.counts.update(broken)
        if any(broken.values()):
            kept = Path(tempfile.mkdtemp())
            shutil.copytree(crashes.flyorch.run_dir, kept / "run")
            shutil.copytree(crashes.agent.folder, kept / "agent")
            print(f"Run {self.counts['runs']} is kept in {kept}: {+Counter(broken)}", file=sys.stderr)
        shutil.rmtree(crashes.flyorch.folder)
        print(
            f"{self.counts['kills']} kills, {self.counts['full disks']} full disks", end="\r", file=sys.stderr
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", choices=("strict", "work", "goal", *GROUPS), required=True)
    parser.add_argument("--kills", type=int, default=1500)
    parser.add_argument("--full-disks", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--in-namespace", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if not asked.in_namespace:
        again = [sys.executable, "-m", "benchmarks.crash_campaign", *sys.argv[1:], "--in-namespace"]
        sys.exit(subprocess.call(["unshare", "--map-root-user", "--mount", *again]))

    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        os.environ["FLYORCH_CACHE_DIR"] = str(root / "cache")
        campaign = Campaign(root, asked.seed, asked.policy)
        counts = campaign.counts
        while counts["kills"] < asked.kills:
            crashes = campaign.new_run(counts["runs"])
            campaign.judge(crashes, *campaign.kill_until_it_ends(crashes, asked.kills))
        (disk := root / "disk").mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m", "tmpfs", disk], check=True)
        try:
            while counts["full disks"] < asked.full_disks:
                crashes = campaign.new_run(counts["runs"], place=disk / "place")
                campaign.fill_the_disk(crashes, disk)
                campaign.judge(crashes, RUN, disk_was_full=True)
        finally:
            subprocess.run(["umount", disk], check=True)

    print(f"| What | {asked.policy} |\n|---|---|")
    more = {"goal": (*GOAL_TOTALS, *GOAL_PROMISES), **dict.fromkeys(GROUPS, QUEUE_PROMISES)}
    for what in (*TROUBLES, *TOTALS, *PROMISES, *more.get(asked.policy, ())):
        print(f"| {what} | {counts[what]:,} |")
    print(f"| longest from a kill until no descendant was left | {campaign.slowest_clean_up:.2f} s |")
    sys.exit(any(counts[promise] for promise in (*PROMISES, *GOAL_PROMISES, *QUEUE_PROMISES)))


if __name__ == "__main__":
    main()
