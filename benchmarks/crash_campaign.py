"""Kills the runner at random moments, then fills a real disk under it: `python -m benchmarks.crash_campaign`.

Sends are counted in the fake agent's own log. Prints the counts in docs/recovery.md, and exits 1 if a
promise broke. The full disk is a small tmpfs in a private mount namespace, so this needs Linux.
"""

import argparse
import contextlib
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from flyneural.prepare import prepare_standin
from tests.support.crashes import KILLED, Crashes
from tests.support.running import wait_until

DISK_MEGABYTES = 64
CAP = 12  # fewer calls than the plan wants, so that the cap is in play
PROMISES = ("sends repeated", "reservations lost", "caps exceeded", "orphans", "decisions changed")


class Campaign:
    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.random = root, random.Random(seed)
        self.counts: Counter[str] = Counter()
        self.slowest_clean_up = 0.0
        prepare_standin(root / "brain", scale=0.03)
        self.flags = ("--data-dir", root / "brain", "--max-calls", CAP)
        Crashes(root / "warm-up", self.flags).run().expect(0)
        self.reference = Crashes(root / "reference", self.flags)
        began = time.monotonic()
        self.reference.run().expect(0)
        self.run_seconds = time.monotonic() - began

    def kill_until_it_ends(self, crashes: Crashes, kills_wanted: int) -> None:
        command = "run"
        while self.counts["kills"] < kills_wanted:
            reconciling = command == "reconcile"
            arguments = ("reconcile", "--run-dir", crashes.flyorch.run_dir)
            process = crashes.flyorch.start(*arguments) if reconciling else crashes.start()
            process.join(self.random.uniform(0, self.run_seconds * (0.1 if reconciling else 0.5)))
            with contextlib.suppress(ProcessLookupError):
                # Half the kills take the whole process group, as a closing terminal or a job scheduler would.
                kill = self.random.choice([os.kill, os.killpg])
                if process.is_alive():
                    kill(process.pid, signal.SIGKILL)
            killed_at = time.monotonic()
            done = crashes.flyorch.finish(process)
            crashes.wait_for_no_orphan()
            if done.code == KILLED:
                self.slowest_clean_up = max(self.slowest_clean_up, time.monotonic() - killed_at)
                self.counts["kills"] += 1
            elif done.code == 3 or reconciling:
                command = "reconcile" if done.expect(0 if reconciling else 3).code else "run"
            else:
                return

    def fill_the_disk(self, crashes: Crashes, disk: Path) -> None:
        process = crashes.start()
        wait_until(crashes.flyorch.run_dir.exists)
        time.sleep(self.random.uniform(0, self.run_seconds * 0.8))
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

    def judge(self, crashes: Crashes, disk_was_full: bool = False) -> None:
        crashes.recover()
        self.counts.update(crashes.broken_promises())
        lost = len(crashes.flyorch.records("reconciled"))
        self.counts.update({"runs": 1, "sends": len(crashes.agent.sends), "sends reconciled": lost})
        # The agent writes to the same disk, and an agent that failed has rightly ended its attempt.
        answers = crashes.flyorch.records("answered") if disk_was_full else []
        failed = sum(answer.outcome == "failed" for answer in answers)
        self.counts["agents that failed on the full disk"] += failed
        if not lost and not failed:
            self.counts["runs compared"] += 1
            if crashes.story() != self.reference.story():
                self.counts["decisions changed"] += 1
                kept = shutil.copytree(crashes.flyorch.run_dir, Path(tempfile.mkdtemp(), "run"))
                print(f"Run {self.counts['runs']} went otherwise, and is kept in {kept}.", file=sys.stderr)
        shutil.rmtree(crashes.flyorch.run_dir)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--full-disks", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--in-namespace", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if not asked.in_namespace:
        again = [sys.executable, "-m", "benchmarks.crash_campaign", *sys.argv[1:], "--in-namespace"]
        sys.exit(subprocess.call(["unshare", "--map-root-user", "--mount", *again]))

    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        campaign = Campaign(root, asked.seed)
        counts = campaign.counts
        while counts["kills"] < asked.kills:
            crashes = Crashes(root / str(counts["runs"]), campaign.flags)
            campaign.kill_until_it_ends(crashes, asked.kills)
            campaign.judge(crashes)
        (disk := root / "disk").mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m", "tmpfs", disk], check=True)
        try:
            while counts["full disks"] < asked.full_disks:
                crashes = Crashes(root / str(counts["runs"]), campaign.flags, run_dir=disk / "run")
                campaign.fill_the_disk(crashes, disk)
                campaign.judge(crashes, disk_was_full=True)
        finally:
            subprocess.run(["umount", disk], check=True)

    print("| What | Count |\n|---|---|")
    for what in (
        "kills",
        "full disks",
        "runs",
        "sends",
        "sends reconciled",
        "agents that failed on the full disk",
        "runs compared",
        *PROMISES,
    ):
        print(f"| {what} | {counts[what]:,} |")
    print(f"| longest from a kill until no descendant was left | {campaign.slowest_clean_up:.2f} s |")
    sys.exit(any(counts[promise] for promise in PROMISES))


if __name__ == "__main__":
    main()
