"""The paid part of a turn: reserve a call, send the prompt once, and record what the agent did."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from flyorch.agents.backend import Hints, Request
from flyorch.agents.events import Entry
from flyorch.agents.registry import stand_in_named
from flyorch.agents.send import Send
from flyorch.instructions import Instruction
from flyorch.journal.records import Decided, Reserved
from flyorch.journal.state import Attempt
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.process.sandbox import Sandbox
from flyorch.runner.answers import last_session, put_answer, read_changes
from flyorch.runner.events import AgentSaid
from flyorch.runner.open_run import OpenRun, require_space
from flyorch.runner.policy import Policy
from flyorch.runner.recovery import claim_workplace, note_workspace
from flyorch.runner.selectors import observation_of
from flyorch.runner.stops import OpenCall
from flyorch.tasks.files import Changes
from flyorch.tasks.workspace import Workspace


class Calls:
    """An attempt's calls share a workspace and the agent's session."""

    def __init__(self, run: OpenRun, attempt: Attempt, policy: Policy) -> None:
        self._run, self._attempt, self._policy = run, attempt, policy
        self._store, self._state = run.journal.store, run.journal.state
        self._folder = run.journal.directory.work_of(attempt.name)
        self._workplace = claim_workplace(run.journal, attempt.name)
        self._workspace: Workspace | None = None
        self._holds: Changes | None = None
        """The workspace holds these changes and nothing else, if that is known."""

    def make(self, decided: Decided) -> None:
        run, directory = self._run, self._run.journal.directory
        require_space(directory.path)
        before = read_changes(self._store, self._attempt.files)
        workspace = self._workspace_with(before)
        request = self._request(decided.instruction, workspace)

        with directory.write_live(decided.attempt, decided.turn, "agent") as live:

            def on_entry(entry: Entry) -> None:
                live.write(entry.model_dump_json().encode() + b"\n")
                run.tell(AgentSaid(entry.kind, entry.text))

            limits, prices = self._state.limits_of_next_call(), self._state.prices
            secrets = partial(KnownSecrets.around, run.settings.project, workspace.environment)
            send = Send(run.backend, self._folder, limits, prices, on_entry, secrets)
            reply = send.run(request, run.interruption.is_set, lambda: self._reserve(decided, request))
            with directory.live(decided.attempt, decided.turn, "agent").open("rb") as entries:
                transcript = self._store.put_private("transcript.jsonl", entries)
            output = self._store.put_private("output", send.raw_output())
            if not self._policy.keeps_session(reply.verdict):
                reply = replace(reply, session=None)
            keep_edits = decided.instruction is Instruction.FIX and self._policy.keeps_edits(reply.verdict)
            found = workspace.inspect(before, keep_edits, decided.instruction is Instruction.TEST)
            snapshot = workspace.copy.snapshot
            run.append(put_answer(self._store, self._attempt, reply, found, snapshot, transcript, output))
        self._holds = None if found.discarded or found.violations else found.changes
        send.discard_output()
        run.series.storage.after_call(directory.call_marker(self._state.spent.calls))

    def _workspace_with(self, changes: Changes) -> Workspace:
        if self._workspace is None:
            # Built from the journal, so that a resumed attempt never trusts what a crash left behind.
            root, uses_git = self._workplace / "workspace", not stand_in_named(self._state.backend.name)
            self._workspace = self._run.task.create_workspace(root, changes, uses_git)
            note_workspace(self._folder, self._workspace.copy)
        elif changes != self._holds:
            self._workspace.copy.reset(changes)
        return self._workspace

    def _request(self, instruction: Instruction, workspace: Workspace) -> Request:
        home = self._workplace / "home"
        session = last_session(self._store, self._state, self._attempt)
        if session and (session.workspace != str(workspace.root) or not home.is_dir()):
            session = None
        briefing = self._policy.briefing(self._run, self._attempt, workspace.test_command, session is None)
        return Request(
            prompt="\n\n".join(filter(None, [self._run.settings.instructions[instruction], briefing])),
            instruction=instruction,
            workspace=workspace.root,
            home=home,
            seconds=self._state.budget.amount("turn", "seconds"),
            session=session,
            environment=workspace.environment,
            test_command=workspace.test_command,
            test_seconds=workspace.test_seconds,
            editable=workspace.editable_files,
            network=workspace.network,
            sandbox=self._sandbox(workspace),
            hints=self._hints() if self._run.settings.best_policy else None,
        )

    def _sandbox(self, workspace: Workspace) -> Sandbox | None:
        if not self._run.settings.is_sandboxed:
            return None
        sandbox = workspace.sandbox or Sandbox(self._workplace / "user", [workspace.root])
        return replace(sandbox, hidden=[*sandbox.hidden, self._run.journal.directory.path])

    def _hints(self) -> Hints:
        attempt, before = self._attempt, self._attempt.turns[:-1]
        return Hints(
            seed=f"{self._state.started.task.name} {attempt.plan.seed}",
            situation=observation_of(attempt).situation,
            fixes=sum(turn.decided.instruction is Instruction.FIX for turn in before if turn.decided),
            edit=partial(self._run.task.known_edit, read_changes(self._store, attempt.files)),
        )

    def _reserve(self, decided: Decided, request: Request) -> Path:
        self._run.interruption.check()
        call = self._state.spent.calls + 1
        prompt = self._store.put_private("prompt.txt", request.prompt.encode())
        self._run.append(Reserved(attempt=decided.attempt, turn=decided.turn, call=call, prompt=prompt))
        marker = self._run.journal.directory.call_marker(call)
        if marker.exists():
            raise OpenCall  # the journal has lost its end, and this call has been sent before
        return marker
