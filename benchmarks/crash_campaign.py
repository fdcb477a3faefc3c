"""Kills, suspends and moves runs at random, then fills a real disk under them.

`python -m benchmarks.crash_campaign --policy work` prints a column of the table in docs/results.md, and
exits 1 if a promise broke. Calls and edits are counted in the fake agent's own logs. The full disk is a
small tmpfs in a private mount namespace, so this needs Linux.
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
from pathlib import Path
from typing import NamedTuple

from flyneural.prepare import prepare_standin
from tests.support.crashes import KILLED, Crashes
from tests.support.forked import FORKS
from tests.support.running import wait_until

# Each fork runs this module's imports again, unless its parent has.
FORKS.set_forkserver_preload(["tests.support.preloaded", "tests.support.crashes", "flyneural.prepare"])

DISK_MEGABYTES = 64
CAP = 12  # fewer calls than the strict plan wants, so that the cap is in play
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


class Reference(NamedTuple):
    """A run that nothing disturbed."""

    seconds: float
    story: dict


class Campaign:
    def __init__(self, root: Path, seed: int, is_work: bool) -> None:
        self.root, self.random, self.is_work = root, random.Random(seed), is_work
        self.counts: Counter[str] = Counter()
        self.slowest_clean_up = 0.0
        prepare_standin(root / "brain", scale=0.03)
        brainy = ("--data-dir", root / "brain", *(("--conditions", "adaptive,reflex") if is_work else ()))
        # Most runs have no brain, because they start twice as fast.
        self.kinds = [("--conditions", "random,rule")] * 2 + [brainy]
        self.new_run("warm-up", brainy).run().expect(0)
        self.references = {}
        for number, kind in enumerate(dict.fromkeys(self.kinds)):
            reference, began = self.new_run(f"reference-{number}", kind), time.monotonic()
            reference.run().expect(0)
            self.references[reference.flags] = Reference(time.monotonic() - began, reference.story())

    def new_run(self, name: object, kind: tuple = (), place: Path | None = None) -> Crashes:
        flags = ("--max-calls", CAP, *(kind or self.random.choice(self.kinds)))
        return Crashes(self.root / str(name), flags, self.is_work, place)

    def kill_until_it_ends(self, crashes: Crashes, kills_wanted: int) -> bool:
        """Says whether the run was moved."""
        reconciling = has_moved = False
        spares_calls = self.random.random() < 0.3  # or hardly a run could be compared
        while self.counts["kills"] < kills_wanted:
            arguments = ("reconcile", "--run-dir", crashes.flyorch.run_dir)
            process = crashes.flyorch.start(*arguments) if reconciling else crashes.start()
            self._await_moment(process, crashes.flyorch.run_dir / "journal.jsonl", spares_calls)
            sent = self._disturb(process)
            ended_at = time.monotonic()
            done = crashes.flyorch.finish(process)
            crashes.wait_for_no_orphan()
            if done.code == KILLED:
                self.slowest_clean_up = max(self.slowest_clean_up, time.monotonic() - ended_at)
                self.counts["kills"] += 1
            elif sent and done.code in (-sent, 128 + sent):
                self.counts["hang-ups and other signals"] += 1
            elif done.code == 3 or reconciling:
                reconciling = bool(done.expect(0 if reconciling else 3).code)
            else:
                if done.code not in (0, 4):
                    self.counts["wrong exit codes"] += 1
                    print(f"After signal {sent}: {done}", file=sys.stderr)
                break
            if self.random.random() < 0.05:
                crashes.move()
                self.counts["moves"] += 1
                has_moved = True
        return has_moved

    def _await_moment(self, process, journal: Path, spares_calls: bool) -> None:
        """Counted in records, or most kills would come while the process starts."""

        def lines() -> list[bytes]:
            return journal.read_bytes().splitlines() if journal.exists() else []

        with contextlib.suppress(ProcessLookupError):  # until then it is the harness's fork, not flyorch
            wait_until(lambda: os.getsid(process.pid) == process.pid)
        if self.random.random() < 0.25:
            process.join(self.random.uniform(0.01, 0.3))
        else:
            goal = len(lines()) + self.random.randint(1, 5)
            wait_until(lambda: not process.is_alive() or len(lines()) >= goal)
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
        time.sleep(self.random.uniform(0, self.references[crashes.flags].seconds * 0.8))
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

    def judge(self, crashes: Crashes, has_moved: bool = False, disk_was_full: bool = False) -> None:
        crashes.recover()
        broken, cut = crashes.broken_promises(), crashes.cut_calls()
        self.counts.update(runs=1, calls=len(crashes.agent.sends), edits=len(crashes.edits_made()))
        self.counts["calls cut short"] += cut
        # The agent writes to the same disk, and an agent that failed has rightly changed the run.
        answers = crashes.flyorch.records("answered") if disk_was_full else []
        failed = sum(answer.outcome == "failed" for answer in answers)
        self.counts["agents that failed on the full disk"] += failed
        if not cut and not failed:
            self.counts["runs compared"] += 1
            # A run that has moved starts a new session, whose first prompt says more.
            free = ["prompts"] if has_moved else []
            expected = self.references[crashes.flags].story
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
    parser.add_argument("--policy", choices=("strict", "work"), required=True)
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
        campaign = Campaign(root, asked.seed, asked.policy == "work")
        counts = campaign.counts
        while counts["kills"] < asked.kills:
            crashes = campaign.new_run(counts["runs"])
            campaign.judge(crashes, has_moved=campaign.kill_until_it_ends(crashes, asked.kills))
        (disk := root / "disk").mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m", "tmpfs", disk], check=True)
        try:
            while counts["full disks"] < asked.full_disks:
                crashes = campaign.new_run(counts["runs"], place=disk / "place")
                campaign.fill_the_disk(crashes, disk)
                campaign.judge(crashes, disk_was_full=True)
        finally:
            subprocess.run(["umount", disk], check=True)

    print(f"| What | {asked.policy} |\n|---|---|")
    for what in (*TROUBLES, *TOTALS, *PROMISES):
        print(f"| {what} | {counts[what]:,} |")
    print(f"| longest from a kill until no descendant was left | {campaign.slowest_clean_up:.2f} s |")
    sys.exit(any(counts[promise] for promise in PROMISES))


if __name__ == "__main__":
    main()
