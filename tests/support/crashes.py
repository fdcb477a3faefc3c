"""Kills runs, brings them back, and checks the promises from the agent's side."""

import os
import signal

from tests.support.fake import CODEX, SOLVES, FakeAgent
from tests.support.forked import ForkedFlyorch
from tests.support.running import DAEMON, processes_inside, wait_until

KILLED = -signal.SIGKILL


class Crashes:
    """One run of a fake agent, which leaves a daemon behind in every turn."""

    def __init__(self, folder, flags, run_dir=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.flyorch = ForkedFlyorch(folder)
        self.flyorch.run_dir = run_dir or self.flyorch.run_dir
        self.agent = FakeAgent(folder / "fake")
        self.agent.script(
            fix={**SOLVES, "shell": DAEMON}, always={"write": {"notes.txt": "undone"}, "shell": DAEMON}
        )
        self.flyorch.env["PATH"] = f"{self.agent.folder}{os.pathsep}{self.flyorch.env['PATH']}"
        self.flags = (*CODEX, *flags)

    def run(self, **env):
        return self.flyorch.run(*self.flags, **env)

    def start(self):
        return self.flyorch.start_run(*self.flags)

    def wait_for_no_orphan(self, seconds=20):
        wait_until(lambda: not processes_inside(self.flyorch.run_dir), seconds)

    def recover(self):
        """Does what the messages say, until the run has ended."""
        self.wait_for_no_orphan()
        if (done := self.run()).code == 3:
            sends = len(self.agent.sends)
            assert self.flyorch.on_run("reconcile").expect(0).json["reconciled"]
            assert len(self.agent.sends) == sends
            done = self.run()
        assert done.code in (0, 4), done.stderr
        return done.json

    def broken_promises(self):
        state, sends = self.flyorch.reader.state, self.agent.sends
        turns = [(send["attempt"], send["turn"]) for send in sends]
        reserved = {(record.attempt, record.turn) for record in self.flyorch.records("reserved")}
        per_attempt = [
            sum(name == attempt.name for name, _ in turns) - attempt.calls_allowed
            for attempt in state.attempts
        ]
        return {
            "sends repeated": len(turns) - len(set(turns)),
            "reservations lost": len(set(turns) - reserved)
            + sum(send["reservations"] < number for number, send in enumerate(sends, 1)),
            "caps exceeded": (len(sends) > state.budget.amount("run", "calls"))
            + sum(over > 0 for over in per_attempt),
            "orphans": len(processes_inside(self.flyorch.run_dir)),
        }

    def story(self):
        """Everything that a crash outside a send must leave as it would have been."""
        return (
            [(record.attempt, record.turn, record.seal) for record in self.flyorch.records("decided")],
            [(record.reward, record.frame, record.window) for record in self.flyorch.records("fed_back")],
            [record.checkpoint for record in self.flyorch.records("committed")],
            [(record.attempt, record.status) for record in self.flyorch.records("attempt_ended")],
            [send["prompt"] for send in self.agent.sends],
            {path.name: path.read_bytes() for path in self.flyorch.run_dir.glob("patches/*")},
        )
