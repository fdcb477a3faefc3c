"""The workstation's calls to a real agent: one at a time, each reserved on disk first, and none twice."""

import hashlib
import math
import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from flyorch.agents.backend import Request, Session
from flyorch.agents.caps import describe_caps
from flyorch.agents.causes import CURES
from flyorch.agents.events import Entry, entry
from flyorch.agents.progress import Verdict
from flyorch.agents.registry import backend_kind, check_backend, outlook
from flyorch.agents.send import Reply, Send, end_leftover_agent
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.answers import has_erred
from flyorch.journal.budget import Usage
from flyorch.journal.durable import make_folder
from flyorch.journal.records import SILENCE, Answered
from flyorch.journal.summary import describe_cost, describe_tokens
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.process.access import state_home
from flyorch.process.sandbox import Sandbox
from flyorch.runner.answers import put_reply, read_details, read_transcript
from flyorch.runner.settings import Terms
from flyorch.server.copies import Changes, Copies, Listing, decode_changes, encode_changes, list_within_limits
from flyorch.server.desk_journal import JOURNAL, Call, DeskJournal, Undone
from flyorch.server.desk_sandbox import DeskSandbox, disable_new_repositories
from flyorch.server.desk_upgrade import upgrade_journal
from flyorch.server.routing import Refusal, encode
from flyorch.server.terminal import CUT, MOST_ENTRIES, to_lines
from flyorch.server.undo import MOST_NAMED, describe_changes, undo
from flyorch.server.views import DeskSendView, DeskView, Line, UndoView
from flyorch.text import counted, one_line, plain, some_of

MOST_LISTED = 200
OUTLIVES_SECONDS = 3  # how long an agent may go on writing after the server's last sign of life
CANCELLED, SERVER_STOPPED = "cancelled", "server_stopped"
STOPPED_MESSAGE = "The server stopped during this call. It counts, and is not sent again."
UNCONFINED = "The sandbox is off (--no-sandbox), so the agent can read and change all that you can."
FORGOTTEN = "The next prompt starts a new conversation, so that the model does not act on this one."


@dataclass
class Ended:
    """This holds a call that has ended, until the journal says so."""

    call_id: str
    reply: Reply
    send: Send | None = None
    until: float = math.inf
    """What changed after this time was not the agent's doing."""


class Desk:
    def __init__(self, terms: Terms, workspace: Path, network: bool) -> None:
        self._workspace = workspace = workspace.resolve()
        self._backend = terms.create_backend(workspace)
        # Each workspace has one folder, outside it, so that the caps hold wherever the server is started.
        name = hashlib.sha256(os.fsencode(workspace)).hexdigest()[:16]
        self._folder = folder = (state_home() / "workstations" / name).resolve()
        self._marker, self._output = folder / "process.json", folder / "output"
        if folder.is_relative_to(workspace) or Path.home().resolve().is_relative_to(workspace):
            raise FlyorchError(
                f"The workspace {workspace} holds your home or flyorch's own state. Give a project's folder."
            )
        self._sandbox = None if terms.sandbox is False else DeskSandbox(workspace, folder / "user", network)
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._session: Session | None = None
        self._entries: list[Entry] = []
        self._stop_cause: str | None = None
        self._unrecorded: Ended | None = None
        self._broken: str | None = None
        info = check_backend(self._backend, terms.prices)
        make_folder(folder, mode=0o700)
        upgrade_journal(folder / JOURNAL, info)
        self._journal = DeskJournal(folder / JOURNAL, info)
        self._account, self.label = self._journal.account, one_line(info.label)
        try:
            self._copies = Copies(workspace, folder / "copies")
            self._close_open_call()
            terms, listing = self._journal.with_earlier_caps(terms), list_within_limits(workspace)
            self._require_countable(terms)
            self._journal.resume(terms, info, terms.default_cap(self._backend))
            self.announcement = list(self._announce(listing, is_paid=backend_kind(terms.backend).paid))
        except BaseException:
            self._journal.log.close()
            raise

    def call(self, call_id: str, prompt: str) -> None:
        """Reserve a call and start it. A second request with the same id changes nothing."""
        with self._lock:
            if call_id in self._journal.calls:
                return
            self._require_idle()
            if reached := self._reached():
                raise Refusal(409, reached)
            listing = list_within_limits(self._workspace)
            sandbox = self._sandbox.for_call(listing) if self._sandbox else None
            self._copies.take(call_id, listing)
            self._entries, self._stop_cause, send = [], None, self._new_send()
            self._journal.reserve(call_id, self._journal.store.put_private("prompt.txt", prompt.encode()))
            self._worker = threading.Thread(target=self._work, args=(call_id, send, prompt, sandbox))
            self._worker.start()

    def cancel(self, call_id: str) -> None:
        with self._lock:
            if not self._journal.call(call_id).answered:
                self._stop_cause = CANCELLED

    def undo(self, call_id: str, spares_changed: bool) -> None:
        """Undo the latest call whose changes stand. A second request with the same id changes nothing."""
        with self._lock:
            if self._journal.call(call_id).is_undone:
                return
            self._require_idle()
            if not ((latest := self._journal.undoable) and latest.attempt == call_id):
                raise Refusal(409, "Only the latest call that changed files can be undone. Reload the page.")
            self._session = None  # the model would take its edits to be there still
            spared = undo(self._copies, self._changes_of(latest), spares_changed)
            self._journal.log.append(Undone(attempt=call_id, turn=1, spared=spared))

    def close(self) -> None:
        with self._lock:  # a call may be about to start
            self._stop_cause = self._stop_cause or SERVER_STOPPED
        if self._worker:
            self._worker.join()
        self._record_end()
        self._journal.log.close()

    def view(self) -> DeskView:
        with self._lock:
            last, latest = self._journal.last, self._journal.undoable
            return DeskView(
                calls_used=self._account.spent.calls,
                max_calls=int(self._account.budget.amount("run", "calls")),
                spent=self._describe_spending() if last else "",
                reached=self._reached(),
                last_send=self._describe(last) if last else None,
                undoable=self._describe_undoable(latest) if latest else None,
            )

    def progress(self) -> object:
        last = self._journal.last
        return len(self._entries), last and last.answered, self._broken

    def lines(self, call_id: str) -> tuple[list[Line], bool]:
        with self._lock:
            answered, entries = self._journal.call(call_id).answered, list(self._entries)
        if answered:
            return to_lines(read_transcript(self._journal.store, answered)), True
        return to_lines(entries), self._broken is not None

    def _require_countable(self, terms: Terms) -> None:
        destination = self._backend.destination()
        if (terms.max_tokens or terms.cost_cap) and destination and not destination.reports_usage:
            raise FlyorchError(
                "The agent's usage cannot be known, so a cap on tokens or cost cannot hold. "
                "Give `--max-cost none`, and bound it with --max-calls."
            )
        if terms.cost_cap:
            terms.require_prices(self._backend)

    def _announce(self, listing: Listing, is_paid: bool) -> Iterator[str]:
        budget, used = self._account.budget, self._account.spent.calls
        yield (
            f"{self.label} may edit {self._workspace}. {used} of "
            f"{budget.amount('run', 'calls'):.0f} calls are used; their journal is in {self._folder}."
        )
        yield from self._sandbox.describe(listing) if self._sandbox else [UNCONFINED]
        yield from outlook(self._backend, self._account.prices)
        if is_paid:
            yield describe_caps(budget.caps, bool(budget.default_measure), self._backend)
        if used:
            yield f"Spent so far: {self._describe_spending()}."

    def _reached(self) -> str | None:
        if (limit := self._account.budget.reached("run", self._account.spent)) is None:
            return None
        spent = "Every call is spent" if limit.measure == "calls" else f"The cap of {limit} is reached"
        return f"{spent}. Start flyorch serve with a higher --max-{limit.measure}."

    def _require_idle(self) -> None:
        self._record_end()  # if the disk was full when the last call ended, there may be room now
        if self._broken:
            raise Refusal(507, self._broken)
        if self._journal.last and not self._journal.last.answered:
            raise Refusal(409, "The agent is still working on another prompt. Wait for it, or cancel it.")

    def _describe_spending(self) -> str:
        spent, caps = self._account.spent, " and ".join(map(str, self._account.budget.caps))
        return f"tokens {describe_tokens(spent)}; cost {describe_cost(spent)}" + (caps and f"; cap {caps}")

    def _changes_of(self, answered: Answered) -> Changes:
        return decode_changes(self._journal.store.read(answered.changes)) if answered.changes else {}

    def _describe(self, call: Call) -> DeskSendView:
        view = partial(DeskSendView, id=call.id, prompt=self._journal.prompt_of(call.id))
        if (answered := call.answered) is None:
            return view(state="failed" if self._broken else "running", message=self._broken)
        if (answered.outcome == "completed" and not has_erred(answered)) or answered.cause == CANCELLED:
            return view(state="cancelled" if answered.cause == CANCELLED else "completed", message=None)
        message = plain(read_details(self._journal.store, answered).message)
        return view(state="failed", message=message or STOPPED_MESSAGE)

    def _describe_undoable(self, latest: Answered) -> UndoView:
        files = describe_changes(self._changes_of(latest))
        prompt = one_line(self._journal.prompt_of(latest.attempt), 120)
        return UndoView(id=latest.attempt, prompt=prompt, files=files[:MOST_LISTED], total=len(files))

    def _new_send(self) -> Send:
        limits, secrets = self._account.limits_of_next_call(), partial(KnownSecrets.around, self._workspace)
        return Send(self._backend, self._output, limits, self._account.prices, self._keep, secrets)

    def _keep(self, said: Entry) -> None:
        if len(self._entries) <= MOST_ENTRIES:
            self._entries.append(said if len(self._entries) < MOST_ENTRIES else CUT)

    def _cancelled(self) -> bool:
        with suppress(OSError):
            os.utime(self._marker)  # after a crash, its time tells the agent's edits from the user's
        return self._stop_cause is not None

    def _work(self, call_id: str, send: Send, prompt: str, sandbox: Sandbox | None) -> None:
        seconds = self._account.budget.amount("turn", "seconds")
        request = Request(
            *(prompt, Instruction.FIX, self._workspace, self._folder / "home", seconds, self._session),
            network=sandbox.network if sandbox else False,
            sandbox=sandbox,
        )
        try:
            reply = send.run(request, self._cancelled, lambda: self._marker)
        except (FlyorchError, OSError) as error:
            reply = self._cut_short(send, Verdict("failed", "not_started", str(error)))
        # An agent's program keeps a prompt in its conversation whether or not it finished with it.
        is_cancelled = reply.verdict.outcome == "interrupted" and self._stop_cause == CANCELLED
        self._session = None if is_cancelled or reply.verdict.cause == "session_lost" else reply.session
        if is_cancelled:
            self._entries.append(entry("notice", f"Cancelled. {FORGOTTEN}"))
        with self._lock:
            self._unrecorded = Ended(call_id, reply, send)
            self._record_end()

    def _cut_short(self, send: Send, verdict: Verdict) -> Reply:
        usage = send.usage_left_behind(self._session) if send.stdout.exists() else Usage()
        return Reply(verdict, usage, 0, 0, self._session)

    def _close_open_call(self) -> None:
        """Close a call that a crash left open. It stays spent, and its changes can be undone."""
        if (last := self._journal.last) and not last.answered:
            end_leftover_agent(self._marker)
            until = self._marker.stat().st_mtime + OUTLIVES_SECONDS if self._marker.exists() else 0
            reply = self._cut_short(self._new_send(), Verdict("interrupted"))
            self._stop_cause, self._unrecorded = SERVER_STOPPED, Ended(last.id, reply, until=until)
            self._require_idle()

    def _record_end(self) -> None:
        if (ended := self._unrecorded) is None:
            return
        try:
            self._journal.log.append(self._answer(ended))
        except (FlyorchError, OSError) as error:
            self._broken = (
                f"The end of a call could not be written ({error}). Free some space, then try again."
            )
            ended.until = min(ended.until, time.time())
        else:
            self._unrecorded = self._broken = None
            shutil.rmtree(self._output, ignore_errors=True)

    def _answer(self, ended: Ended) -> Answered:
        verdict, send, store = ended.reply.verdict, ended.send, self._journal.store
        changes, notices = self._keep_changes(ended)
        entries = [*self._entries, *(entry("notice", notice) for notice in notices)]
        transcript = store.put_private("transcript.jsonl", (encode(one) + b"\n" for one in entries))
        output = store.put_private("output", send.raw_output() if send and send.stderr.exists() else b"")
        cause = self._stop_cause if verdict.outcome == "interrupted" else verdict.cause
        reply = replace(ended.reply, verdict=Verdict(verdict.outcome, cause, plain(_explain(verdict))))
        name = store.put_private("changes.json", encode_changes(changes)) if changes else None
        return put_reply(store, ended.call_id, 1, reply, transcript, output).model_copy(
            update={"changes": name}
        )

    def _keep_changes(self, ended: Ended) -> tuple[Changes, list[str]]:
        """Return what the call changed, and the notices that tell the user of it."""
        if self._copies.call_id != ended.call_id:
            return {}, ["What the call changed is not known, and cannot be undone."]
        was_confined = self._journal.terms.sandbox is not False
        renamed = disable_new_repositories(self._copies, ended.until) if was_confined else []
        changes, later = self._copies.keep_changes(ended.until)
        files = [one.path for one in describe_changes(changes)]
        notices = {
            "A repository that the agent made could run its commands as you, so it is now {}. "
            "Read its config and hooks before you rename it back.": renamed,
            f"It changed {counted(len(files), 'file')}: {{}}.": files,
            "These have changed since it ended, so Undo leaves them: {}.": later,
        }
        return changes, [text.format(some_of(paths, MOST_NAMED)) for text, paths in notices.items() if paths]


def _explain(verdict: Verdict) -> str:
    if verdict.outcome == "failed":
        return f"{verdict.message} {CURES.get(verdict.cause or '', '')}".strip()
    if verdict.outcome != "stopped":
        return ""
    if verdict.cause == SILENCE:
        return "The agent was stopped, as it had gone silent. Send the prompt again."
    cure = "Raise the cap to go on" if verdict.cause in ("tokens", "cost") else "Ask for less at a time"
    return f"The agent was stopped at its limit on {verdict.cause}. {cure}."
