"""The paid part of a turn: reserve a call, send the prompt once, and record what the agent did."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from flyorch.agents.backend import Hints, Request
from flyorch.agents.events import Entry
from flyorch.agents.progress import Verdict
from flyorch.agents.registry import stand_in_named
from flyorch.agents.send import Reply, Send
from flyorch.instructions import Instruction, Want
from flyorch.journal.budget import Usage
from flyorch.journal.records import FREE, Reserved
from flyorch.journal.state import Attempt, Turn
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.process.sandbox import Sandbox
from flyorch.runner.answers import last_session, put_answer, read_changes
from flyorch.runner.events import AgentSaid, Notice
from flyorch.runner.open_run import OpenRun, require_space
from flyorch.runner.policy import Policy
from flyorch.runner.recovery import claim_workplace, note_workspace
from flyorch.runner.selectors import observation_of
from flyorch.runner.stops import FINISHING, OpenCall
from flyorch.tasks.files import Changes
from flyorch.tasks.workspace import Inspection, Workspace

NOTHING_TO_WRITE = "There is no test to write, and the results are known, so no call was made."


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
        self._has_warned = False

    def make(self, turn: Turn, given: Changes) -> None:
        run, directory, job = self._run, self._run.journal.directory, turn.job
        assert job, "a call follows a decision"
        require_space(directory.path)
        before = given | read_changes(self._store, self._attempt.files)
        if self._state.is_work and turn.has_nothing_to_write:
            self._answer_for_free()
            return
        workspace = self._workspace_with(before)
        run.heed_user()
        request = self._request(job, turn.observed.wants, workspace)

        with directory.write_live(self._attempt.name, turn.number, "agent") as live:

            def on_entry(entry: Entry) -> None:
                live.write(entry.model_dump_json().encode() + b"\n")
                run.tell(AgentSaid(entry.kind, entry.text))

            limits, prices = self._state.limits_of_next_call(), self._state.prices
            secrets = partial(KnownSecrets.around, run.settings.project, workspace.environment)
            send = Send(
                run.backend, self._folder, limits, prices, on_entry, secrets, purse := run.series.purse
            )
            used = {measure: self._state.spent.used(measure) for measure in purse.measures}
            reply = send.run(request, self._is_cancelled, lambda: self._reserve(turn, request))
            with directory.live(self._attempt.name, turn.number, "agent").open("rb") as entries:
                transcript = self._store.put_private("transcript.jsonl", entries)
            output = self._store.put_private("output", send.raw_output())
            if not self._policy.keeps_session(reply.verdict) or turn.observed.wants == "challenge":
                reply = replace(reply, session=None)
            keep_edits = job is Instruction.FIX and self._policy.keeps_edits(reply.verdict)
            found = workspace.inspect(before, keep_edits, request.writes_tests)
            snapshot = workspace.copy.snapshot
            answered = put_answer(self._store, self._attempt, reply, found, snapshot, transcript, output)
            run.append(answered)
        purse.close(send.requests, {one: self._state.spent.used(one) - was for one, was in used.items()})
        self._holds = None if answered.undone_files or found.violations else found.changes
        send.discard_output()
        run.series.storage.after_call(directory.call_marker(self._state.spent.calls))

    def _is_cancelled(self) -> bool:
        interruption = self._run.interruption
        if interruption.signal and not (interruption.is_set() or self._has_warned):
            self._has_warned = True
            self._run.tell(Notice("warning", FINISHING))
        return interruption.is_set()

    def _answer_for_free(self) -> None:
        store, attempt = self._store, self._attempt
        said = Entry(kind="notice", text=NOTHING_TO_WRITE).model_dump_json().encode() + b"\n"
        usage, session = Usage(cost=0, complete=True), last_session(store, self._state, attempt)
        reply, found = (
            Reply(Verdict("completed", FREE), usage, 0, 0, session),
            Inspection(read_changes(store, attempt.files), {}, []),
        )
        files = store.put_private("transcript.jsonl", said), store.put_private("output", b"")
        self._run.append(put_answer(store, attempt, reply, found, self._run.snapshot, *files))

    def _workspace_with(self, changes: Changes) -> Workspace:
        if self._workspace is None:
            # Built from the journal, so that a resumed attempt never trusts what a crash left behind.
            root, uses_git = self._workplace / "workspace", not stand_in_named(self._state.backend.name)
            self._workspace = self._run.task.create_workspace(root, changes, uses_git)
            note_workspace(self._folder, self._workspace.copy)
        elif changes != self._holds:
            self._workspace.copy.reset(changes)
        return self._workspace

    def _request(self, instruction: Instruction, wants: Want | None, workspace: Workspace) -> Request:
        home = self._workplace / "home"
        session = last_session(self._store, self._state, self._attempt)
        if session and (
            session.workspace != str(workspace.root) or not home.is_dir() or wants == "challenge"
        ):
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
            writes_tests=instruction is Instruction.TEST and wants is not None,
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

    def _reserve(self, turn: Turn, request: Request) -> Path:
        self._run.interruption.check()
        call = self._state.spent.calls + 1
        prompt = self._store.put_private("prompt.txt", request.prompt.encode())
        destination, given = self._run.backend.destination(), self._state.prices
        self._run.append(
            Reserved(
                attempt=self._attempt.name,
                turn=turn.number,
                call=call,
                prompt=prompt,
                model=self._state.backend.model,
                prices=destination.pricing(given).prices if destination else given,
            )
        )
        marker = self._run.journal.directory.call_marker(call)
        if marker.exists():
            raise OpenCall  # the journal has lost its end, and this call has been sent before
        return marker
