"""Decides what becomes of each private file when a run is published."""

import re
from collections.abc import Callable
from contextlib import closing

from flyorch.agents.events import Entry
from flyorch.evidence.run_masking import RunMasker
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.privacy.secret_sources import is_made_for_secrets
from flyorch.runner.answers import Details
from flyorch.runner.settings import Settings
from flyorch.runner.upgrade import read_settings
from flyorch.tasks.files import File
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile

MOST_PUBLISHED_BYTES = 20_000_000
_KEY_FILE = re.compile(r"\.env.*|.*\.(pem|key|ppk)|id_(rsa|dsa|ecdsa|ed25519)")
_PATCHED_FILE = re.compile(rb'(?m)^diff --git .*/([^/"\n]+)"?$')


class Redactor:
    """`with_source` also lets through what quotes the task's code: diffs, agent text and test names."""

    def __init__(self, run: RunReader, with_source: bool) -> None:
        self._store, started = run.store, run.state.started
        self.text = RunMasker(run).current()
        rules: dict[str, Callable[[str], bytes | None]] = {
            "details.json": self._details,
            "prompt.txt": self._prompt,
        }
        self._with_source = with_source or started.task.built_in
        if self._with_source:
            rules |= {"message.txt": self._plain, "transcript.jsonl": self._transcript}
            rules |= {"results.json": self._results, "patch": self._patch}
        if with_source and not started.task.built_in:
            rules |= {"settings.json": self._settings, "snapshot.zip": self._snapshot}
        self._rules = rules

    def published(self, name: str) -> bytes | None:
        """Return None to withhold the file, as for any kind that has no rule."""
        rule = self._rules.get(name.partition(".")[2])
        return rule(name) if rule and not self._store.is_withheld(name) else None

    def _code(self, content: bytes, prefix: int = 0) -> bytes:
        """`prefix` characters of each line are kept, so that a patch still fits its file."""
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
        details = self._store.read_model(name, Details)
        if not self._with_source:  # an error can quote the code too
            details = Details(message="", session=None, violations=[], undone_files=[])
        masked = Details(
            message=self.text(details.message),
            session=None,
            violations=list(map(self.text, details.violations)),
            undone_files=list(map(self.text, details.undone_files)),
        )
        return masked.model_dump_json().encode()

    def _transcript(self, name: str) -> bytes:
        entries = map(Entry.model_validate_json, self._store.read(name).splitlines())
        masked = (
            one.model_copy(update={"text": self.text(one.text), "output": self.text(one.output)})
            for one in entries
        )
        return b"".join(one.model_dump_json().encode() + b"\n" for one in masked)

    def _results(self, name: str) -> bytes:
        results = self._store.read_model(name, Results)
        tests = [
            test.model_copy(
                update={key: self.text(getattr(test, key)) for key in ("name", "message", "file")}
            )
            for test in results.tests
        ]
        masked = Results(
            tests=tests, note=self.text(results.note), review=list(map(self.text, results.review))
        )
        return masked.model_dump_json().encode()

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
        return (
            Settings(
                task=task, conditions=settings.conditions, repeats=settings.repeats, rules=settings.rules
            )
            .model_dump_json()
            .encode()
        )

    def _task(self, task: TaskFile) -> TaskFile:
        return TaskFile(
            name=self.text(task.name)[:80],
            editable=list(map(self.text, task.editable)),
            test=self.text(task.test),
            setup=self.text(task.setup),
            env={name: self.text(f"{name}={value}").partition("=")[2] for name, value in task.env.items()},
            timeout=task.timeout,
            reports=list(map(self.text, task.reports)),
            require=list(map(self.text, task.require)),
            sandbox=task.sandbox,
            network=task.network,
        )


def _is_secret_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    return is_made_for_secrets(name) or bool(_KEY_FILE.fullmatch(name))
