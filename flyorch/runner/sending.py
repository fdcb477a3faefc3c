"""The paid part of a turn: reserve a call, send the prompt once, and record what the agent did."""

import json
from dataclasses import asdict

from flyorch.agents.backend import Request
from flyorch.agents.events import Entry
from flyorch.agents.send import Reply, Send
from flyorch.instructions import Instruction
from flyorch.journal.budget import Measure
from flyorch.journal.durable import write_durably
from flyorch.journal.records import Answered, Decided, Reserved
from flyorch.journal.state import Attempt, RunState
from flyorch.process.supervisor import Identity
from flyorch.runner.context import Context, require_space
from flyorch.runner.details import Details, last_session, read_changes
from flyorch.runner.stops import OpenSend
from flyorch.tasks.files import Changes, encode_changes
from flyorch.tasks.git import make_patch
from flyorch.tasks.results import Results
from flyorch.tasks.workspace import Workspace

LISTED_PATHS = 100


class Sending:
    def __init__(self, context: Context, attempt: Attempt) -> None:
        self._context, self._attempt = context, attempt
        self._store, self._state = context.run.store, context.run.state
        self._folder = context.run.directory.work_of(attempt.name)
        self._workspace: Workspace | None = None

    def send(self, decided: Decided) -> None:
        context, directory = self._context, self._context.run.directory
        require_space(directory.path)
        before = read_changes(self._store, self._attempt.last_answer)
        if self._workspace is None:
            # Built from the journal, so that a resumed attempt never trusts what a crash left behind.
            self._workspace = context.task.create_workspace(self._folder / "workspace", before)
        request = self._request(decided.instruction, self._workspace)

        with directory.write_live(decided.attempt, decided.turn, "agent") as live:

            def on_entry(entry: Entry) -> None:
                live.write(entry.model_dump_json().encode() + b"\n")
                context.watcher.entry(entry)

            limits = send_limits(self._state)
            send = Send(context.backend, self._folder, limits, self._state.started.prices, on_entry)
            reply = send.run(
                request,
                context.interruption.is_set,
                lambda guardian: self._reserve(decided, request, guardian),
            )
            with directory.live(decided.attempt, decided.turn, "agent").open("rb") as entries:
                transcript = self._store.put_private("transcript.jsonl", entries)
            output = self._store.put_private("output", send.raw_output())
            context.append(self._answer(decided, reply, self._workspace, before, transcript, output))
        send.discard_output()

    def _request(self, instruction: Instruction, workspace: Workspace) -> Request:
        home = self._folder / "home"
        session = last_session(self._store, self._attempt)
        if session and (session.workspace != str(workspace.root) or not home.is_dir()):
            session = None
        prompt = self._context.settings.instructions[instruction]
        if session is None:
            results = self._store.read_model(self._attempt.score.results, Results)
            prompt += "\n\n" + self._context.task.briefing(results)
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
            editable=workspace.editable_files(),
        )

    def _reserve(self, decided: Decided, request: Request, guardian: Identity) -> None:
        """The agent starts only if this returns."""
        self._context.interruption.check()
        call = self._state.spent.calls + 1
        prompt = self._store.put_private("prompt.txt", request.prompt.encode())
        self._context.append(Reserved(attempt=decided.attempt, turn=decided.turn, call=call, prompt=prompt))
        marker = self._context.run.directory.send_marker(call)
        if marker.exists():
            raise OpenSend  # the journal has lost its end, and this call has been sent before
        write_durably(marker, json.dumps(asdict(guardian)).encode(), "send")

    def _answer(
        self,
        decided: Decided,
        reply: Reply,
        workspace: Workspace,
        before: Changes,
        transcript: str,
        output: str,
    ) -> Answered:
        may_keep = decided.instruction is Instruction.FIX and reply.verdict.outcome in (
            "completed",
            "stopped",
        )
        found = workspace.inspect(before, keep_edits=may_keep)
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
