"""Copies the workstation's journal of format 1 into today's, once. The old file stays as it is."""

from contextlib import closing
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from flyorch.agents.progress import Verdict
from flyorch.agents.send import Reply
from flyorch.journal.budget import Usage
from flyorch.journal.chain import LogFormat, Record
from flyorch.journal.durable import sync_folder
from flyorch.journal.log import LogReader
from flyorch.journal.records import BackendInfo
from flyorch.runner.answers import put_reply
from flyorch.runner.settings import Terms
from flyorch.server.desk_journal import DeskJournal


class _Old(Record):
    model_config = ConfigDict(extra="allow")


def upgrade_journal(path: Path, backend: BackendInfo) -> None:
    old, draft = path.with_name("sends.jsonl"), path.with_suffix(".draft")
    if path.exists() or not old.exists():
        return
    draft.unlink(missing_ok=True)
    journal = DeskJournal(draft, backend)
    with closing(journal.log):
        for record in LogReader(old, LogFormat(TypeAdapter(_Old))).read():
            _copy(record.model_dump(), journal)
    draft.rename(path)
    sync_folder(path.parent)


def _copy(old: dict[str, Any], journal: DeskJournal) -> None:
    store = journal.store
    if old["type"] == "desk_opened":
        journal.resume(Terms(max_calls=old["max_calls"]), BackendInfo(**old["backend"]))
    elif old["type"] == "send_reserved":
        journal.reserve(old["id"], old["prompt"])
    else:
        message = store.read(old["message"]).decode() if old["message"] else ""
        reply = Reply(Verdict(old["outcome"], old["cause"], message), Usage(**old["usage"]), 0, 0, None)
        transcript, output = (old[part] or store.put_private(part, b"") for part in ("transcript", "output"))
        journal.log.append(put_reply(store, old["id"], 1, reply, transcript, output))
