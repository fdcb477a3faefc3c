"""Sends the workstation's prompts to a real agent: one at a time, each reserved on disk first, none twice."""

import hashlib
import math
import os
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from flyorch.agents.backend import Request, Session
from flyorch.agents.caps import describe_caps
from flyorch.agents.causes import CURES
from flyorch.agents.events import Entry, entry
from flyorch.agents.meter.tally import FILE_NAME, reading_left_in
from flyorch.agents.progress import Verdict
from flyorch.agents.registry import backend_kind, create_backend, outlook
from flyorch.agents.send import Reply, Send, end_leftover_agent
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Limit, Measure, Usage
from flyorch.journal.records import SILENCE
from flyorch.journal.summary import describe_cost, describe_tokens
from flyorch.known_secrets import KnownSecrets
from flyorch.process.access import state_home
from flyorch.process.sandbox import Sandbox, require_sandbox
from flyorch.runner.settings import Terms
from flyorch.server.copies import Copies, decode_changes, encode_changes, list_within_limits
from flyorch.server.desk_budget import budget_of, describe_reached, opening_record
from flyorch.server.desk_journal import SERVER_STOPPED, DeskJournal, SendEnded, SendReserved, SendUndone, Sent
from flyorch.server.desk_sandbox import DeskSandbox, disable_new_repositories
from flyorch.server.refusal import Refusal
from flyorch.server.terminal import CUT, MOST_ENTRIES, to_lines
from flyorch.server.undo import MOST_NAMED, describe_changes, undo
from flyorch.server.views import DeskSendView, DeskView, Line, UndoView
from flyorch.text import counted, one_line, plain, some_of

SECONDS_A_SEND = 3600
LIMITS: dict[Measure, float] = {"steps": 200, "output_bytes": 50_000_000}
MOST_LISTED = 200
OUTLIVES_SECONDS = 3  # how long an agent may go on writing after the server's last sign of life
CANCELLED = "cancelled"
STOPPED_MESSAGE = "The server stopped during this send. It counts, and is not sent again."
FORGOTTEN = "The next prompt starts a new conversation, so that the model does not act on this one."


def default_folder(workspace: Path) -> Path:
    """There is one for each workspace, outside it, so that the caps hold wherever the server is started."""
    return state_home() / "workstations" / hashlib.sha256(os.fsencode(workspace)).hexdigest()[:16]


@dataclass(frozen=True)
class Ended:
    """Holds a call that has ended, until the journal says so."""

    send_id: str
    reply: Reply
    send: Send | None = None
    until: float = math.inf
    """What changed after this time was not the agent's doing."""


class Desk:
    def __init__(self, terms: Terms, workspace: Path, network: bool) -> None:
        self._workspace = workspace = workspace.resolve()
        flags = (terms.model, terms.base_url, terms.api_key_env, terms.agent_command)
        self._backend = create_backend(terms.backend, *flags, workspace)
        folder = default_folder(workspace).resolve()
        if folder.is_relative_to(workspace) or Path.home().resolve().is_relative_to(workspace):
            raise FlyorchError(
                f"The workspace {workspace} holds your home or flyorch's own state. Give a project's folder."
            )
        self._sandbox = None if terms.sandbox is False else DeskSandbox(workspace, folder / "user", network)
        if self._sandbox:
            require_sandbox()
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._session: Session | None = None
        self._entries: list[Entry] = []
        self._stop_cause: str | None = None
        self._broken: str | None = None
        self._unrecorded: Ended | None = None
        self._touched_at = 0.0
        self._journal = DeskJournal(folder)
        try:
            self._copies = Copies(workspace, folder / "copies")
            self._close_open_send()
            self._opened = opening_record(self._journal, terms, self._backend)
            self._budget, self.label = budget_of(self._opened), one_line(self._opened.backend.label)
            self.announcement = self._announce(is_paid=backend_kind(terms.backend).paid)
            self._journal.append(self._opened)
        except BaseException:
            self._journal.close()
            raise

    def send(self, send_id: str, prompt: str) -> None:
        """A second request with the same id changes nothing."""
        with self._lock:
            if send_id in self._journal.sends:
                return
            self._require_idle()
            if reached := self._reached():
                raise Refusal(409, describe_reached(reached))
            listing = list_within_limits(self._workspace)
            sandbox = self._sandbox.for_call(listing) if self._sandbox else None
            self._copies.take(send_id, listing)
            name = self._journal.store.put_private("prompt.txt", prompt.encode())
            self._entries, self._stop_cause = [], None
            self._journal.append(SendReserved(id=send_id, prompt=name))
            self._worker = threading.Thread(target=self._work, args=(send_id, prompt, sandbox))
            self._worker.start()

    def cancel(self, send_id: str) -> None:
        with self._lock:
            if not self._sent(send_id).ended:
                self._stop_cause = CANCELLED

    def undo(self, send_id: str, spares_changed: bool) -> None:
        """Undo the latest call whose changes stand. A second request with the same id changes nothing."""
        with self._lock:
            if (sent := self._sent(send_id)).is_undone:
                return
            self._require_idle()
            if not (sent is self._journal.undoable and sent.ended and sent.ended.changes):
                raise Refusal(409, "Only the latest call that changed files can be undone. Reload the page.")
            self._session = None  # the model would take its edits to be there still
            spared = undo(
                self._copies, decode_changes(self._journal.store.read(sent.ended.changes)), spares_changed
            )
            self._journal.append(SendUndone(id=send_id, spared=spared))

    def close(self) -> None:
        with self._lock:  # a call may be about to start
            self._stop_cause = self._stop_cause or SERVER_STOPPED
        if self._worker:
            self._worker.join()
        self._record_end()
        self._journal.close()

    def view(self) -> DeskView:
        with self._lock:
            last, spent, reached = self._journal.last, self._journal.spent, self._reached()
            return DeskView(
                calls_used=len(self._journal.sends),
                max_calls=self._opened.max_calls,
                spent=self._describe_spending() if spent.calls else "",
                reached=describe_reached(reached) if reached else None,
                last_send=self._describe(last) if last else None,
                undoable=self._describe_undoable(),
            )

    def progress(self) -> object:
        last = self._journal.last
        return len(self._entries), last and last.ended, self._broken

    def lines(self, send_id: str) -> tuple[list[Line], bool]:
        with self._lock:
            ended, entries = self._sent(send_id).ended, list(self._entries)
        if ended is None:
            return to_lines(entries), self._broken is not None
        stored = self._journal.store.read(ended.transcript) if ended.transcript else b""
        return to_lines(map(Entry.model_validate_json, stored.split(b"\n")[:-1])), True

    def _announce(self, is_paid: bool) -> list[str]:
        """Return what the user must be told before the first call, or refuse a workspace that is too big."""
        listing, opened = list_within_limits(self._workspace), self._opened
        said = [
            f"{self.label} may edit {self._workspace}. {len(self._journal.sends)} of {opened.max_calls} "
            f"sends are used; their journal is in {self._journal.folder}."
        ]
        if self._sandbox is None:
            said.append(
                "The sandbox is off (--no-sandbox), so the agent can read and change all that you can."
            )
        else:
            reach = "can reach any server" if self._sandbox.network else "reach no network without --network"
            said.append(f"It is confined to that folder, and its commands {reach}.")
            if hidden := self._sandbox.secret_files(listing):
                said.append(
                    f"These files hold secrets, and are hidden from it: {some_of(hidden, MOST_NAMED)}."
                )
        said += outlook(self._backend, opened.prices)
        if is_paid:
            said.append(describe_caps(self._budget.caps, bool(opened.default_cap), self._backend))
        if self._journal.spent.calls:
            said.append(f"Spent so far: {self._describe_spending()}.")
        return said

    def _reached(self) -> Limit | None:
        return self._budget.reached("run", self._journal.spent)

    def _require_idle(self) -> None:
        self._record_end()  # if the disk was full when the last send ended, there may be room now
        if self._broken:
            raise Refusal(507, self._broken)
        if self._journal.last and not self._journal.last.ended:
            raise Refusal(409, "The agent is still working on another prompt. Wait for it, or cancel it.")

    def _sent(self, send_id: str) -> Sent:
        if send_id not in self._journal.sends:
            raise Refusal(404, "The server has no record of that send. Reload the page.")
        return self._journal.sends[send_id]

    def _text(self, name: str) -> str:
        return plain(self._journal.store.read(name).decode())

    def _describe_spending(self) -> str:
        spent, caps = self._journal.spent, " and ".join(map(str, self._budget.caps))
        return f"tokens {describe_tokens(spent)}; cost {describe_cost(spent)}" + (caps and f"; cap {caps}")

    def _describe(self, sent: Sent) -> DeskSendView:
        ended, view = sent.ended, {"id": sent.reserved.id, "prompt": self._text(sent.reserved.prompt)}
        if ended is None:
            return DeskSendView(**view, state="failed" if self._broken else "running", message=self._broken)
        if ended.outcome == "completed":
            return DeskSendView(**view, state="completed", message=None)
        if ended.cause == CANCELLED:
            return DeskSendView(**view, state="cancelled", message=None)
        message = self._text(ended.message) if ended.message else STOPPED_MESSAGE
        return DeskSendView(**view, state="failed", message=message)

    def _describe_undoable(self) -> UndoView | None:
        sent = self._journal.undoable
        if not (sent and sent.ended and sent.ended.changes):
            return None
        files = describe_changes(decode_changes(self._journal.store.read(sent.ended.changes)))
        prompt = one_line(self._text(sent.reserved.prompt), 120)
        return UndoView(id=sent.reserved.id, prompt=prompt, files=files[:MOST_LISTED], total=len(files))

    def _keep(self, said: Entry) -> None:
        if len(self._entries) <= MOST_ENTRIES:
            self._entries.append(said if len(self._entries) < MOST_ENTRIES else CUT)

    def _should_stop(self) -> bool:
        """Also touch the marker, whose time tells the agent's edits from the user's after a crash."""
        if time.monotonic() > self._touched_at + 0.5:
            self._touched_at = time.monotonic()
            with suppress(OSError):
                os.utime(self._journal.marker)
        return self._stop_cause is not None

    def _work(self, send_id: str, prompt: str, sandbox: Sandbox | None) -> None:
        journal, workspace = self._journal, self._workspace
        left = {
            cap.measure: self._budget.left("run", cap.measure, journal.spent) for cap in self._budget.caps
        }
        secrets = partial(KnownSecrets.around, workspace)
        send = Send(self._backend, journal.output, LIMITS | left, self._opened.prices, self._keep, secrets)
        request = Request(
            *(prompt, Instruction.FIX, workspace, journal.folder / "home", SECONDS_A_SEND, self._session),
            network=sandbox.network if sandbox else False,
            sandbox=sandbox,
        )
        try:
            reply = send.run(request, self._should_stop, lambda: journal.marker)
        except (FlyorchError, OSError) as error:
            reply = Reply(
                Verdict("failed", "not_started", str(error)), self._usage_left(), 0, 0, self._session
            )
        # An agent's program keeps a prompt in its conversation whether or not it finished with it.
        is_cancelled = reply.verdict.outcome == "interrupted" and self._stop_cause == CANCELLED
        self._session = None if is_cancelled or reply.verdict.cause == "session_lost" else reply.session
        if is_cancelled:
            self._entries.append(entry("notice", f"Cancelled. {FORGOTTEN}"))
        with self._lock:
            self._unrecorded = Ended(send_id, reply, send)
            self._record_end()

    def _usage_left(self) -> Usage:
        usage = reading_left_in(self._journal.output / FILE_NAME).usage
        return usage if usage.requests else Usage()

    def _close_open_send(self) -> None:
        """Close a send that a crash left open. It stays spent, and its changes can be undone."""
        last, marker = self._journal.last, self._journal.marker
        if last and not last.ended:
            end_leftover_agent(marker)
            until = marker.stat().st_mtime + OUTLIVES_SECONDS if marker.exists() else 0
            self._stop_cause = SERVER_STOPPED
            reply = Reply(Verdict("interrupted"), self._usage_left(), 0, 0, None)
            self._unrecorded = Ended(last.reserved.id, reply, until=until)
            self._require_idle()

    def _record_end(self) -> None:
        if self._unrecorded is None:
            return
        try:
            self._journal.append(self._ending(self._unrecorded))
        except (FlyorchError, OSError) as error:
            self._broken = (
                f"The end of a send could not be written ({error}). Free some space, then send again."
            )
            if self._unrecorded.until == math.inf:
                self._unrecorded = replace(self._unrecorded, until=time.time())
            return
        self._unrecorded = self._broken = None
        shutil.rmtree(self._journal.output, ignore_errors=True)

    def _keep_changes(self, ended: Ended) -> tuple[str | None, list[str]]:
        """Return the file that lists what the call changed, if anything, and what is to be said of it."""
        if self._copies.send_id != ended.send_id:
            return None, ["What it changed is not known, and cannot be undone."]
        said, opened = [], self._journal.opened
        if opened and opened.sandbox and (renamed := disable_new_repositories(self._copies, ended.until)):
            said.append(
                f"A repository that the agent made could run its commands as you, so it is now "
                f"{some_of(renamed)}. Read its config and hooks before you rename it back."
            )
        changes, later = self._copies.keep_changes(ended.until)
        if files := [one.path for one in describe_changes(changes)]:
            said.append(f"It changed {counted(len(files), 'file')}: {some_of(files, MOST_NAMED)}.")
        if later:
            said.append(
                f"These have changed since it ended, so Undo leaves them: {some_of(later, MOST_NAMED)}."
            )
        return self._journal.store.put_private(
            "changes.json", encode_changes(changes)
        ) if changes else None, said

    def _ending(self, ended: Ended) -> SendEnded:
        verdict, send, put = ended.reply.verdict, ended.send, self._journal.store.put_private
        changes, said = self._keep_changes(ended)
        entries = [*self._entries, *(entry("notice", sentence) for sentence in said)]
        message = self._explain(verdict)
        return SendEnded(
            id=ended.send_id,
            outcome=verdict.outcome,
            cause=self._stop_cause if verdict.outcome == "interrupted" else verdict.cause,
            usage=ended.reply.usage,
            message=put("message.txt", message.encode(errors="replace")) if message else None,
            transcript=put("transcript.jsonl", (one.model_dump_json().encode() + b"\n" for one in entries)),
            output=put("output.txt", send.raw_output()) if send and send.stderr.exists() else None,
            changes=changes,
        )

    def _explain(self, verdict: Verdict) -> str | None:
        if verdict.outcome == "failed":
            return f"{verdict.message} {CURES.get(verdict.cause or '', '')}".strip()
        if verdict.outcome != "stopped":
            return None
        if verdict.cause == SILENCE:
            return "The agent was stopped, as it had gone silent. Send the prompt again."
        cure = "Raise the cap to go on" if verdict.cause in ("tokens", "cost") else "Ask for less at a time"
        return f"The agent was stopped at its limit on {verdict.cause}. {cure}."
