"""A run as it is published: its whole journal, its public files, and masked copies of private ones."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from flyorch.evidence.redaction import Redactor
from flyorch.journal.directory import JOURNAL
from flyorch.journal.records import files_named_by
from flyorch.journal.run import RunReader
from flyorch.journal.store import MANIFEST, PRIVATE, PUBLIC, Manifest, redacted_name

KINDS = {
    "changes.json": "the agent's files",
    "checkpoint": "brain checkpoints",
    "details.json": "session ids and error messages",
    "flymem": "learned memories",
    "message.txt": "the runner's messages",
    "output": "raw provider events",
    "patch": "diffs",
    "prompt.txt": "prompts",
    "results.json": "test names and messages",
    "settings.json": "settings with local paths",
    "snapshot.zip": "the task's source",
    "torn": "torn journal lines",
    "transcript.jsonl": "agent text",
}


def published_files(path: Path, with_source: bool) -> Iterator[tuple[str, bytes]]:
    run = RunReader(path)
    names = sorted({name for record in run.records() for name in files_named_by(record)})
    store, redactor = run.store, Redactor(run, with_source)
    with run.directory.journal.open("rb") as journal:
        yield JOURNAL, journal.read(run.chain.offset)

    withheld, redacted = [], {}
    for name in names:
        if name.startswith(PUBLIC):
            yield name, store.read(name)
        elif not name.startswith(PRIVATE) or (content := redactor.published(name)) is None:
            withheld.append(name)
        elif not store.is_redacted(name) and content == store.read(name):
            yield name, store.path_of(name).read_bytes()  # with its salt, so that it can still be checked
        else:
            redacted[name] = hashlib.sha256(content).hexdigest()
            yield redacted_name(name), content
    manifest = Manifest(journal_sha256=run.chain.head, withheld=withheld, redacted=redacted)
    yield MANIFEST, manifest.model_dump_json(indent=1).encode() + b"\n"


def kinds_among(names: list[str]) -> list[str]:
    """Count these files by kind, in words for a reader."""
    counts = Counter(KINDS.get(name.partition(".")[2], "other files") for name in names)
    return [f"{kind} ({count})" for kind, count in sorted(counts.items())]
