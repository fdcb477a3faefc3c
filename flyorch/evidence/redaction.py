"""Decides what becomes of each private file when a run is published."""

import getpass
import os
import re
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from urllib.parse import urlsplit

from flyorch.agents.events import Entry
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.masking import PATH, SECRET, mask, mask_user
from flyorch.runner.answers import Details, read_details
from flyorch.runner.settings import Settings
from flyorch.tasks.files import File
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile

SHORTEST_MASKED = 6  # the local agent calls its session "local"
MOST_PUBLISHED_BYTES = 20_000_000
_SECRET_FILE = re.compile(r"(^|/)(\.env[^/]*|\.netrc|\.npmrc|\.pypirc|[^/]*\.(env|pem|key))$")
_KEY_BLOCK = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)", re.S)


class Redactor:
    """`with_source` also lets through what quotes the task's code: diffs, agent text and test names."""

    def __init__(self, run: RunReader, with_source: bool) -> None:
        self._store, started = run.store, run.state.started
        self._known = _known_private_words(run)
        self._users = _user_names(self._known)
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
        """None withholds the file, as it does any kind that has no rule."""
        rule = self._rules.get(name.partition(".")[2])
        return rule(name) if rule and not self._store.is_withheld(name) else None

    def text(self, text: str) -> str:
        for word in sorted(self._known, key=lambda word: (-len(word), word)):
            text = text.replace(word, self._known[word])
        text = mask(text)
        # Names go last, since one masked inside a path would hide the path's shape.
        for user in self._users:
            text = mask_user(text, user)
        return text

    def _code(self, content: bytes, prefix: int = 0) -> bytes:
        """Line by line, so that a patch still fits its file. `prefix` characters of each line are kept."""
        lines = content.decode(errors="surrogateescape").split("\n")
        bodies = "\n".join(line[prefix:] for line in lines)
        # The quotes or comment signs around a key's lines stay, so that the code still parses.
        bodies = _KEY_BLOCK.sub(lambda block: re.sub(r"[A-Za-z0-9+/=]{3,}", SECRET, block[0]), bodies)
        masked = (
            line if line in ("--- /dev/null", "+++ /dev/null") else line[:prefix] + self.text(body)
            for line, body in zip(lines, bodies.split("\n"), strict=True)
        )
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
        return None if b"\nGIT binary patch\n" in patch else self._code(patch, prefix=1)

    def _snapshot(self, name: str) -> bytes:
        """Leaves out binary files, in which nothing can be masked, huge ones, and files made for secrets."""
        with closing(Snapshot(self._store.open(name))) as snapshot:
            paths = (path for path in snapshot.paths if snapshot.size(path) <= MOST_PUBLISHED_BYTES)
            files = ((path, snapshot.get(path)) for path in paths if not _SECRET_FILE.search(path))
            texts = ((path, file) for path, file in files if file and b"\0" not in file.content)
            masked = ((self.text(path), File(self._code(file.content), file.kind)) for path, file in texts)
            with closing(Snapshot.of_files(masked)) as published:
                return b"".join(published.chunks())

    def _settings(self, name: str) -> bytes:
        """Only what scoring needs."""
        settings = self._store.read_model(name, Settings)
        task = self._task(settings.task) if settings.task else None
        return (
            Settings(task=task, conditions=settings.conditions, repeats=settings.repeats)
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
            rules=task.rules,
        )


def _known_private_words(run: RunReader) -> dict[str, str]:
    """What this run is known to have used, whatever its shape, and what stands in for each."""
    store, state = run.store, run.state
    words = {str(run.directory.path.resolve()): PATH}
    for answered in (turn.answered for attempt in state.attempts for turn in attempt.turns if turn.answered):
        if not store.is_withheld(answered.details):
            details = read_details(store, answered)
            words |= dict.fromkeys(details.session_ids, SECRET)
            words |= {details.session.workspace: "."} if details.session else {}
    for name in (name for name in state.settings if not store.is_withheld(name)):
        settings = store.read_model(name, Settings)
        places = (settings.data_dir, settings.place, settings.task and settings.task.workspace)
        words |= {str(place): PATH for place in places if place}
        server = urlsplit(settings.base_url or "")
        host = None if server.hostname in ("localhost", "127.0.0.1") else server.hostname
        secrets = (settings.base_url, server.netloc, host, os.environ.get(settings.api_key_env or ""))
        words |= {secret: SECRET for secret in secrets if secret}
    return {word: stand_in for word, stand_in in words.items() if len(word) >= SHORTEST_MASKED}


def _user_names(paths: Iterable[str]) -> list[str]:
    """Whoever made the run, and whoever publishes it."""
    users = set(re.findall(r"/(?:home|Users)/([^/\n]+)", "\n".join(paths)))
    with suppress(KeyError, OSError):
        users.add(getpass.getuser())
    return sorted(users)
