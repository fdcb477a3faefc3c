"""Kills runs, brings them back, and checks the promises from the agent's side."""

import os
import re
import shlex
import signal
from collections import Counter

import psutil

from flyorch.journal.run import RunReader
from tests.support.fake import OPENCODE, SOLUTION, FakeAgent
from tests.support.forked import ForkedFlyorch
from tests.support.projects import FLAG_NAMES, FLAGS, flag_project
from tests.support.running import DAEMON, wait_until

KILLED = -signal.SIGKILL
RUN, RECONCILE = ("run",), ("reconcile",)
SOLVE = f"printf '%s' {shlex.quote(SOLUTION + '# ')}\"$edit\" > discount.py"
TURN_ONE_ON = f"""for name in {" ".join(FLAG_NAMES)}; do grep -q "^$name = 1" {FLAGS} || break; done
echo "$name = 1  # $edit" >> {FLAGS}"""


class Crashes:
    """This is one run of a fake agent, which leaves a daemon behind in each turn, and logs its edits.

    With `is_work`, the task is a project that holds the run directory, and takes three Fixes.
    """

    def __init__(self, folder, flags, is_work=False, place=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.flyorch = ForkedFlyorch(folder)
        self._settle_in(place or folder / "place")
        self.flyorch.folder.mkdir()
        self.agent = FakeAgent(folder / "fake")
        self._edits = self.agent.folder / "edits"
        self._edits.touch()
        self._edit = TURN_ONE_ON if is_work else SOLVE
        self._naming = "edit=edit-$CALL."
        self._script(DAEMON)
        self.flyorch.env["PATH"] = f"{self.agent.folder}{os.pathsep}{self.flyorch.env['PATH']}"
        self.flags = (*OPENCODE, *flags, *(("--task", ".") if is_work else ()))
        if is_work:
            flag_project(self.flyorch.folder)

    def _script(self, daemon):
        fix = f"{self._naming}\n{daemon}\n{self._edit} && echo $edit >> {self._edits}"
        self.agent.script(fix={"shell": fix}, always={"write": {"notes.txt": "undone"}, "shell": daemon})

    def _settle_in(self, place):
        self.flyorch.folder, self.flyorch.run_dir = place, place / "run"

    def move(self):
        self._settle_in(self.flyorch.folder.rename(f"{self.flyorch.folder}+"))

    def run(self, command=RUN, **env):
        return self.flyorch.finish(self.start(command, **env))

    def start(self, command=RUN, **env):
        flags = self.flags if command == RUN else ()
        return self.flyorch.start(*command, "--run-dir", self.flyorch.run_dir, "--json", *flags, **env)

    def after(self, command, done):
        """Return the command that the messages of a finished one ask for, if there is more to do."""
        if command == RECONCILE:
            done.expect(0)
            return RUN
        assert done.code in (0, 3, 4), done.stderr
        return RECONCILE if done.code == 3 else None

    def descendants(self):
        """List the processes of the agent and of the tests, which are known by their PATH."""
        found = psutil.process_iter(["environ"])
        return [
            one for one in found if f"{self.agent.folder}:" in (one.info["environ"] or {}).get("PATH", "")
        ]

    def wait_for_no_orphan(self, seconds=20):
        wait_until(lambda: not self.descendants(), seconds)

    def recover(self, command=RUN):
        """Do what the messages say, from this command on, until there is no more to do."""
        self.wait_for_no_orphan()
        self._script("")  # no crash follows, and hunting a daemon doubles the cost of a call
        while command:
            sends, done = len(self.agent.sends), self.run(command)
            assert command != RECONCILE or len(self.agent.sends) == sends
            command = self.after(command, done)
        return done.json

    def runs(self):
        return [self.flyorch.run_dir]

    def records(self, kind=None):
        found = (record for run in self.runs() for record in RunReader(run).records())
        return [record for record in found if kind in (None, record.type)]

    def journal_lines(self):
        journals = (path for run in self.runs() for path in run.glob("journal.jsonl"))
        return [line for journal in journals for line in journal.read_bytes().splitlines()]

    def broken_promises(self):
        broken = Counter(
            {"edits lost": len(self.edits_made() - self._edits_kept()), "orphans": len(self.descendants())}
        )
        for run in map(RunReader, self.runs()):
            sends = [send for send in self.agent.sends if send["run"] == run.directory.path.name]
            turns = [(send["attempt"], send["turn"]) for send in sends]
            reserved = {(one.attempt, one.turn) for one in run.records() if one.type == "reserved"}
            broken["calls repeated"] += len(turns) - len(set(turns))
            broken["reservations lost"] += len(set(turns) - reserved)
            broken["reservations lost"] += sum(
                send["reservations"] < number for number, send in enumerate(sends, 1)
            )
            broken["caps exceeded"] += len(sends) > run.state.budget.amount("run", "calls")
            for attempt in run.state.attempts:
                broken["caps exceeded"] += (
                    sum(name == attempt.name for name, _ in turns) > attempt.calls_allowed
                )
        return dict(broken)

    def edits_made(self):
        return set(self._edits.read_text().split())

    def _edits_kept(self):
        kept = set()
        for run in map(RunReader, self.runs()):
            names = {
                getattr(record, key, None) for record in run.records() for key in ("patch", "undone_patch")
            }
            patches = "".join(run.store.read(name).decode() for name in names if name)
            kept.update(re.findall(r"edit-[\w.]+:\d+\.", patches))
        return kept

    def cut_calls(self):
        """Count the calls that a crash or a signal came into."""
        answers = self.records("answered")
        return len(self.records("reconciled")) + sum(one.outcome == "interrupted" for one in answers)

    def story(self):
        """Return all that a crash outside a call must leave as it would have been."""
        return {
            "seals": [(one.attempt, one.turn, one.seal) for one in self.flyorch.records("decided")],
            "feedback": [(one.reward, one.frame, one.window) for one in self.flyorch.records("fed_back")],
            "checkpoints": [one.checkpoint for one in self.flyorch.records("committed")],
            "endings": [(one.attempt, one.status) for one in self.flyorch.records("attempt_ended")],
            "prompts": [send["prompt"] for send in self.agent.sends],
            "patches": {path.name: path.read_bytes() for path in self.flyorch.run_dir.glob("patches/*")},
        }
