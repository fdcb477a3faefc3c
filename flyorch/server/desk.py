"""Sends the workstation's prompts to a real agent: one at a time, each reserved on disk first, none twice."""

import hashlib
import os
import shutil
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from flyorch.agents.backend import Backend, Request, Session
from flyorch.agents.causes import CURES
from flyorch.agents.events import Entry, entry
from flyorch.agents.progress import Verdict
from flyorch.agents.registry import check_backend, outlook
from flyorch.agents.send import Reply, Send
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Measure, Spending, Usage
from flyorch.journal.summary import describe_cost, describe_tokens
from flyorch.known_secrets import KnownSecrets
from flyorch.server.desk_journal import SERVER_STOPPED, DeskJournal, DeskOpened, SendEnded, SendReserved, Sent
from flyorch.server.file_changes import Stamps, describe_changes, stamps_of
from flyorch.server.refusal import Refusal
from flyorch.server.terminal import CUT, MOST_ENTRIES, to_lines
from flyorch.server.views import DeskSendView, DeskView, Line
from flyorch.text import one_line, plain

DEFAULT_MAX_CALLS = 20
SECONDS_A_SEND = 300
LIMITS: dict[Measure, float] = {"steps": 100, "output_bytes": 50_000_000}
CANCELLED = "cancelled"
STOPPED_MESSAGE = (
    "The server stopped during this send. It counts, and is not sent again. It may have changed files."
)
FORGOTTEN = "The next prompt starts a new conversation, so that the model does not act on this one."


def default_folder(workspace: Path) -> Path:
    """One for each workspace and outside it, so that the cap holds wherever the server is started."""
    home = Path(os.environ.get("XDG_STATE_HOME") or platformdirs.user_state_path())
    return (
        home / "flyorch" / "workstations" / hashlib.sha256(os.fsencode(workspace.resolve())).hexdigest()[:16]
    )


class Desk:
    def __init__(self, backend: Backend, workspace: Path, folder: Path, max_calls: int | None) -> None:
        info = check_backend(backend)
        self.label, self.outlook = one_line(info.label), outlook(backend)
        self._backend, self._workspace = backend, workspace.resolve()
        self._journal = DeskJournal(folder.resolve())
        if max_calls is None:
            max_calls = self._journal.max_calls
        self.max_calls = DEFAULT_MAX_CALLS if max_calls is None else max_calls
        self._journal.append(DeskOpened(backend=info, max_calls=self.max_calls))
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._session: Session | None = None
        self._entries: list[Entry] = []
        self._stop_cause: str | None = None
        self._broken: str | None = None
        self._unrecorded: tuple[str, Reply, Send] | None = None
        """A send that has ended, until the journal says so."""

    def send(self, send_id: str, prompt: str) -> None:
        """A second request with the same id changes nothing."""
        with self._lock:
            if send_id in self._journal.sends:
                return
            self._record_end()  # if the disk was full when the last send ended, there may be room now
            if self._broken:
                raise Refusal(507, self._broken)
            if self._journal.last and not self._journal.last.ended:
                raise Refusal(409, "The agent is still working on another prompt. Wait for it, or cancel it.")
            if len(self._journal.sends) >= self.max_calls:
                raise Refusal(409, "Every send is spent. Start flyorch serve with a higher --max-calls.")
            name = self._journal.store.put_private("prompt.txt", prompt.encode())
            self._entries, self._stop_cause = [], None
            self._journal.append(SendReserved(id=send_id, prompt=name))
            self._worker = threading.Thread(target=self._work, args=(send_id, prompt))
            self._worker.start()

    def cancel(self, send_id: str) -> None:
        with self._lock:
            if not self._sent(send_id).ended:
                self._stop_cause = CANCELLED

    def close(self) -> None:
        self._stop_cause = self._stop_cause or SERVER_STOPPED
        if self._worker:
            self._worker.join()
        self._record_end()
        self._journal.close()

    def view(self) -> DeskView:
        with self._lock:
            last = self._journal.last
            last_send = self._describe(last) if last else None
            spent = Spending()
            for ended in filter(None, (sent.ended for sent in self._journal.sends.values())):
                spent.reserve()
                spent.settle(ended.usage)
            return DeskView(
                calls_used=len(self._journal.sends),
                max_calls=self.max_calls,
                spent=f"tokens {describe_tokens(spent)}; cost {describe_cost(spent)}" if spent.calls else "",
                last_send=last_send,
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

    def _sent(self, send_id: str) -> Sent:
        if send_id not in self._journal.sends:
            raise Refusal(404, "The server has no record of that send. Reload the page.")
        return self._journal.sends[send_id]

    def _describe(self, sent: Sent) -> DeskSendView:
        def text(name: str) -> str:
            return plain(self._journal.store.read(name).decode())

        ended, view = sent.ended, {"id": sent.reserved.id, "prompt": text(sent.reserved.prompt)}
        if ended is None:
            return DeskSendView(**view, state="failed" if self._broken else "running", message=self._broken)
        if ended.outcome == "completed":
            return DeskSendView(**view, state="completed", message=None)
        if ended.cause == CANCELLED:
            return DeskSendView(**view, state="cancelled", message=None)
        return DeskSendView(
            **view, state="failed", message=text(ended.message) if ended.message else STOPPED_MESSAGE
        )

    def _keep(self, said: Entry) -> None:
        if len(self._entries) <= MOST_ENTRIES:
            self._entries.append(said if len(self._entries) < MOST_ENTRIES else CUT)

    def _work(self, send_id: str, prompt: str) -> None:
        folder = self._journal.folder
        secrets = partial(KnownSecrets.around, self._workspace)
        send = Send(self._backend, self._journal.output, LIMITS, on_entry=self._keep, find_secrets=secrets)
        request = Request(
            prompt, Instruction.FIX, self._workspace, folder / "home", SECONDS_A_SEND, self._session
        )
        before = stamps_of(self._workspace)
        try:
            reply = send.run(request, lambda: self._stop_cause is not None, lambda: self._journal.marker)
        except (FlyorchError, OSError) as error:
            reply = Reply(Verdict("failed", "not_started", str(error)), Usage(), 0, 0, self._session)
        # An agent's program keeps a prompt in its conversation whether or not it finished with it.
        is_cancelled = reply.verdict.outcome == "interrupted" and self._stop_cause == CANCELLED
        self._session = None if is_cancelled or reply.verdict.cause == "session_lost" else reply.session
        if reply.verdict.outcome != "completed" and reply.verdict.cause != "not_started":
            self._note_changes(before, is_cancelled)
        with self._lock:
            self._unrecorded = send_id, reply, send
            self._record_end()

    def _note_changes(self, before: Stamps | None, is_cancelled: bool) -> None:
        """An agent reports a command once it has ended, so one that was cut off shows only in the files."""
        said = ["A command that was still running is not listed.", describe_changes(before, self._workspace)]
        self._entries.append(
            entry("notice", " ".join(["Cancelled.", *said, FORGOTTEN] if is_cancelled else said))
        )

    def _record_end(self) -> None:
        if self._unrecorded is None:
            return
        try:
            self._journal.append(self._ending(*self._unrecorded))
        except (FlyorchError, OSError) as error:
            self._broken = (
                f"The end of a send could not be written ({error}). Free some space, then send again."
            )
            return
        self._unrecorded = self._broken = None
        with suppress(OSError):
            shutil.rmtree(self._journal.output)

    def _ending(self, send_id: str, reply: Reply, send: Send) -> SendEnded:
        verdict, put = reply.verdict, self._journal.store.put_private
        messages = {
            "failed": f"{verdict.message} {CURES.get(verdict.cause or '', '')}".strip(),
            "stopped": f"The agent was stopped at its limit on {verdict.cause}. Ask for less at a time.",
        }
        message = messages.get(verdict.outcome)
        return SendEnded(
            id=send_id,
            outcome=verdict.outcome,
            cause=self._stop_cause if verdict.outcome == "interrupted" else verdict.cause,
            usage=reply.usage,
            message=put("message.txt", message.encode(errors="replace")) if message else None,
            transcript=put("transcript.jsonl", (e.model_dump_json().encode() + b"\n" for e in self._entries)),
            output=put("output.txt", send.raw_output() if send.stderr.exists() else b""),
        )
