"""A run as it is published: its whole journal, its public files, and masked copies of private ones."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from flyorch.agents.events import Entry
from flyorch.evidence.run_masking import RunMasker
from flyorch.journal.chain import Model
from flyorch.journal.directory import JOURNAL
from flyorch.journal.records import files_named_by
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.journal.store import MANIFEST, PRIVATE, PUBLIC, Manifest, redacted_name
from flyorch.privacy.secret_sources import is_made_for_secrets
from flyorch.runner.answers import Details
from flyorch.runner.settings import Settings
from flyorch.runner.upgrade import read_settings
from flyorch.tasks.files import File
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile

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
MOST_PUBLISHED_BYTES = 20_000_000
_KEY_FILE = re.compile(r"\.env.*|.*\.(pem|key|ppk)|id_(rsa|dsa|ecdsa|ed25519)")
_PATCHED_FILE = re.compile(rb'(?m)^diff --git .*/([^/"\n]+)"?$')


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


class Redactor:
    """This decides what becomes of each private file.

    `with_source` also lets through what quotes the task's code: diffs, agent text and test names.
    """

    def __init__(self, run: RunReader, with_source: bool) -> None:
        self._store, started = run.store, run.state.started
        self.text = RunMasker(run).current()
        self._rules: dict[str, Callable[[str], bytes | None]] = {
            "details.json": self._details,
            "prompt.txt": self._prompt,
        }
        self._with_source = with_source or started.task.built_in
        if self._with_source:
            self._rules |= {"message.txt": self._plain, "transcript.jsonl": self._transcript}
            self._rules |= {"results.json": self._results, "patch": self._patch}
        if with_source and not started.task.built_in:
            self._rules |= {"settings.json": self._settings, "snapshot.zip": self._snapshot}

    def published(self, name: str) -> bytes | None:
        """Return the file as it is published, or None to withhold it, as for any kind that has no rule."""
        rule = self._rules.get(name.partition(".")[2])
        return rule(name) if rule and not self._store.is_withheld(name) else None

    def _masked(self, model: Model, *names: str) -> Model:
        """Return a copy in which these fields, each a text or a list of texts, are masked."""
        texts = {name: getattr(model, name) for name in names}
        masked = {
            name: self.text(text) if isinstance(text, str) else list(map(self.text, text))
            for name, text in texts.items()
        }
        return model.model_copy(update=masked)

    def _code(self, content: bytes, prefix: int = 0) -> bytes:
        """Mask all but the first `prefix` characters of each line, so that a patch still fits its file."""
        lines = content.decode(errors="surrogateescape").split("\n")
        bodies = self.text("\n".join(line[prefix:] for line in lines)).split("\n")
        masked = (line[:prefix] + body for line, body in zip(lines, bodies, strict=True))
        return "\n".join(masked).encode(errors="surrogateescape")

    def _plain(self, name: str) -> bytes:
        return self.text(self._store.read(name).decode()).encode()

    def _prompt(self, name: str) -> bytes:
        prompt = self._plain(name)
        return prompt if self._with_source else prompt.partition(b"\n\n")[0]

    def _details(self, name: str) -> bytes:
        details = Details(message="", session=None, violations=[], undone_files=[])
        if self._with_source:  # an error can quote the code too
            stored, texts = (
                self._store.read_model(name, Details),
                {"message", "violations", "undone_files", "last_word"},
            )
            details = self._masked(details.model_copy(update=stored.model_dump(include=texts)), *texts)
        return details.model_dump_json().encode()

    def _transcript(self, name: str) -> bytes:
        entries = map(Entry.model_validate_json, self._store.read(name).splitlines())
        masked = (self._masked(one, "text", "output") for one in entries)
        return b"".join(one.model_dump_json().encode() + b"\n" for one in masked)

    def _results(self, name: str) -> bytes:
        lists, stored = ("tests", "checks", "goal_tests"), self._store.read_model(name, Results)
        results = self._masked(stored, "note", "review", "remarks", "broken", "added", "needs_undone")
        texts = ("name", "message", "file", "id", "place", "detail")
        tests = {field: [self._masked(test, *texts) for test in getattr(stored, field)] for field in lists}
        return results.model_copy(update=tests).model_dump_json().encode()

    def _patch(self, name: str) -> bytes | None:
        patch = self._store.read(name)
        names = (name.decode(errors="replace") for name in _PATCHED_FILE.findall(patch))
        if b"\nGIT binary patch\n" in patch or any(map(_is_secret_file, names)):
            return None
        return self._code(patch, prefix=1)

    def _snapshot(self, name: str) -> bytes:
        """Leave out binary files, in which nothing can be masked, huge ones, and files made for secrets."""
        with closing(Snapshot(self._store.open(name))) as snapshot:
            paths = (path for path in snapshot.paths if snapshot.size(path) <= MOST_PUBLISHED_BYTES)
            files = ((path, snapshot.get(path)) for path in paths if not _is_secret_file(path))
            texts = ((path, file) for path, file in files if file and b"\0" not in file.content)
            masked = ((self.text(path), File(self._code(file.content), file.kind)) for path, file in texts)
            with closing(Snapshot.of_files(masked)) as published:
                return b"".join(published.chunks())

    def _settings(self, name: str) -> bytes:
        """Keep only what scoring needs."""
        settings = read_settings(self._store, name, Settings)
        task = self._task(settings.task) if settings.task else None
        flags = settings.model_dump(include={"conditions", "repeats", "rules", "strict", "excuse_failing"})
        kept = Settings(task=task, goal=self.text(settings.goal_text) or None, **flags)
        return kept.model_dump_json().encode()

    def _task(self, task: TaskFile) -> TaskFile:
        texts = ("editable", "test", "setup", "reports", "require")
        kept = self._masked(task, *texts).model_dump(
            include={*texts, "timeout", "sandbox", "network", "excuse_failing"}
        )
        kept["checks"] = {self.text(name)[:40]: self.text(line) for name, line in task.checks.items()}
        env = {name: self.text(f"{name}={value}").partition("=")[2] for name, value in task.env.items()}
        return TaskFile(name=self.text(task.name)[:80], env=env, **kept)


def _is_secret_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    return is_made_for_secrets(name) or bool(_KEY_FILE.fullmatch(name))
