"""The paid part of a turn: reserve a call, send the prompt once, and record what the agent did."""

from pathlib import Path

from flyorch.agents.backend import Request
from flyorch.agents.events import Entry
from flyorch.agents.send import Reply, Send
from flyorch.instructions import Instruction
from flyorch.journal.budget import Measure
from flyorch.journal.records import Answered, Decided, Reserved
from flyorch.journal.results import Results
from flyorch.journal.state import Attempt, RunState
from flyorch.runner.answers import Details, last_session, read_changes
from flyorch.runner.events import AgentSaid
from flyorch.runner.open_run import OpenRun, require_space
from flyorch.runner.stops import OpenSend
from flyorch.runner.workplace import claim_workplace
from flyorch.tasks.files import Changes, encode_changes
from flyorch.tasks.git import make_patch
from flyorch.tasks.workspace import Workspace

LISTED_PATHS = 100


class Calls:
    """An attempt's calls, which share a workspace and the agent's session."""

    def __init__(self, run: OpenRun, attempt: Attempt) -> None:
        self._run, self._attempt = run, attempt
        self._store, self._state = run.journal.store, run.journal.state
        self._folder = run.journal.directory.work_of(attempt.name)
        self._workplace = claim_workplace(run.journal, attempt.name)
        self._workspace: Workspace | None = None

    def make(self, decided: Decided) -> None:
        run, directory = self._run, self._run.journal.directory
        require_space(directory.path)
        before = read_changes(self._store, self._attempt.last_answer)
        if self._workspace is None:
            # Built from the journal, so that a resumed attempt never trusts what a crash left behind.
            self._workspace = run.task.create_workspace(self._workplace / "workspace", before)
            self._folder.mkdir(parents=True, exist_ok=True)
        request = self._request(decided.instruction, self._workspace)

        with directory.write_live(decided.attempt, decided.turn, "agent") as live:

            def on_entry(entry: Entry) -> None:
                live.write(entry.model_dump_json().encode() + b"\n")
                run.tell(AgentSaid(entry.kind, entry.text))

            limits = send_limits(self._state)
            send = Send(run.backend, self._folder, limits, self._state.started.prices, on_entry)
            reply = send.run(request, run.interruption.is_set, lambda: self._reserve(decided, request))
            with directory.live(decided.attempt, decided.turn, "agent").open("rb") as entries:
                transcript = self._store.put_private("transcript.jsonl", entries)
            output = self._store.put_private("output", send.raw_output())
            run.append(self._answer(decided, reply, self._workspace, before, transcript, output))
        send.discard_output()

    def _request(self, instruction: Instruction, workspace: Workspace) -> Request:
        home = self._workplace / "home"
        session = last_session(self._store, self._attempt)
        if session and (session.workspace != str(workspace.root) or not home.is_dir()):
            session = None
        prompt = self._run.settings.instructions[instruction]
        if session is None:
            results = self._store.read_model(self._attempt.score.results, Results)
            prompt += "\n\n" + self._run.task.briefing(results)
        return Request(
            prompt=prompt,
            instruction=instruction,
            workspace=workspace.root,
            home=home,
            seconds=self._state.budget.amount("turn", "seconds"),
            session=session,
            environment=workspace.environment,
            test_command=workspace.test_command,
            test_seconds=workspace.test_seconds,
            editable=workspace.editable_files,
        )

    def _reserve(self, decided: Decided, request: Request) -> Path:
        self._run.interruption.check()
        call = self._state.spent.calls + 1
        prompt = self._store.put_private("prompt.txt", request.prompt.encode())
        self._run.append(Reserved(attempt=decided.attempt, turn=decided.turn, call=call, prompt=prompt))
        marker = self._run.journal.directory.send_marker(call)
        if marker.exists():
            raise OpenSend  # the journal has lost its end, and this call has been sent before
        return marker

    def _answer(
        self,
        decided: Decided,
        reply: Reply,
        workspace: Workspace,
        before: Changes,
        transcript: str,
        output: str,
    ) -> Answered:
        ran = reply.verdict.outcome in ("completed", "stopped")
        found = workspace.inspect(before, keep_edits=ran and decided.instruction is Instruction.FIX)
        details = Details(
            message=reply.verdict.message,
            session=reply.session,
            session_ids=list(reply.session_ids),
            violations=found.violations[:LISTED_PATHS],
            undone_files=list(found.discarded)[:LISTED_PATHS],
        )
        last = self._attempt.last_answer
        changes, patch = (last.changes, last.patch) if last else (None, None)
        if found.changes != before:
            patch = self._put_patch(workspace, {}, found.changes)
            changes = (
                self._store.put_private("changes.json", encode_changes(found.changes)) if patch else None
            )
        return Answered(
            attempt=decided.attempt,
            turn=decided.turn,
            outcome=reply.verdict.outcome,
            cause=reply.verdict.cause,
            usage=reply.usage,
            steps=reply.steps,
            seconds=round(reply.seconds, 4),
            violations=len(found.violations),
            undone_files=len(found.discarded),
            details=self._store.put_model("details", details),
            transcript=transcript,
            output=output,
            changes=changes,
            patch=patch,
            undone_patch=self._put_patch(workspace, found.changes, found.discarded),
        )

    def _put_patch(self, workspace: Workspace, base: Changes, new: Changes) -> str | None:
        if not new:
            return None
        old = {path: base[path] if path in base else workspace.copy.snapshot.get(path) for path in new}
        return self._store.put_private("patch", make_patch(old, new))


def send_limits(state: RunState) -> dict[Measure, float]:
    """A turn's own limits, and what is left of the run's tokens and money."""
    own: tuple[Measure, ...] = ("steps", "output_bytes")
    shared: tuple[Measure, ...] = ("tokens", "cost")
    limits = {measure: state.budget.amount("turn", measure) for measure in own}
    return limits | {measure: state.budget.left("run", measure, state.spent) for measure in shared}
