"""What is private about one run. Its exports, its overlay and its clips are all masked with this."""

import getpass
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

from flyorch.errors import FlyorchError
from flyorch.journal.directory import is_inside
from flyorch.journal.run import RunReader
from flyorch.journal.store import PRIVATE
from flyorch.privacy.fingerprints import Fingerprints, fingerprint_files, read_fingerprints
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.privacy.masking import PATH, SECRET, Mask, Masker
from flyorch.runner.answers import Details
from flyorch.runner.settings import Settings
from flyorch.runner.upgrade import read_settings

SHORTEST_MASKED = 6  # the local agent calls its session "local"
UNREADABLE = (FlyorchError, OSError, ValueError)
_PATCHED_FILE = re.compile(r'(?m)^\+\+\+ "?b/([^"\t\n]+)')


class RunMasker:
    """This masker follows a run that may still be growing.

    A viewer shows what it can of a damaged run. An export must not go ahead with less than is known.
    """

    def __init__(self, run: RunReader, skips_damaged: bool = False) -> None:
        self._run, self._skips_damaged = run, skips_damaged
        self._seen: set[str] = set()
        self._listed_at: int | None = None
        self._words = _words_for_place(Path(os.path.realpath(run.directory.path)), PATH)
        self._secrets = KnownSecrets.around(None)
        self._fingerprints: list[Fingerprints] = []
        self._project_files: set[str] = set()
        self._masker: Mask | None = None
        self._lock = Lock()

    def current(self) -> Mask:
        """Return the mask as of the records that have been read."""
        passed_over = UNREADABLE if self._skips_damaged else ()
        with self._lock:
            with suppress(*passed_over):
                for name, take in self._sources():
                    if name not in self._seen and self._is_own_file(name):
                        self._seen.add(name)
                        self._masker = None
                        with suppress(*passed_over):
                            take(name)
            self._masker = self._masker or self._make_masker()
            return self._masker

    def _sources(self) -> Iterator[tuple[str, Callable[[str], None]]]:
        run = self._run
        if not run.exists:
            return
        turns = [turn for attempt in run.state.attempts for turn in attempt.turns]
        patches = (turn.answered.patch for turn in turns if turn.answered and turn.answered.patch)
        yield run.state.started.snapshot, self._take_snapshot
        yield from ((name, self._take_patch) for name in patches)
        if run.store.manifest:
            return  # a published copy names no place or session, and is masked already
        yield from ((name, self._take_settings) for name in run.state.settings)
        yield from ((turn.answered.details, self._take_details) for turn in turns if turn.answered)
        # No record names these, and a long run has too many files to list for each text.
        if (changed := (run.store.root / PRIVATE).stat().st_mtime_ns) != self._listed_at:
            self._listed_at = changed
            yield from ((name, self._take_fingerprints) for name in fingerprint_files(run.store))

    def _is_own_file(self, name: str) -> bool:
        """A stranger's run may link to anything, and a pipe would never end."""
        path = self._run.store.path_of(name)
        return not self._skips_damaged or (is_inside(path, self._run.directory.path) and path.is_file())

    def _take_snapshot(self, name: str) -> None:
        # Only its list is read, as it may be huge. Without it, more is masked and never less.
        with (
            suppress(OSError, zipfile.BadZipFile),
            zipfile.ZipFile(self._run.store.path_of(name)) as snapshot,
        ):
            self._project_files.update(snapshot.namelist())

    def _take_patch(self, name: str) -> None:
        with suppress(*UNREADABLE):
            self._project_files.update(
                _PATCHED_FILE.findall(self._run.store.read(name).decode(errors="replace"))
            )

    def _take_fingerprints(self, name: str) -> None:
        self._fingerprints.append(read_fingerprints(self._run.store, name))

    def _take_settings(self, name: str) -> None:
        settings = read_settings(self._run.store, name, Settings)
        if task := settings.task:
            self._secrets |= KnownSecrets.around(Path(task.workspace), task.env)
        self._secrets |= KnownSecrets([os.environ.get(settings.api_key_env or "", "")])
        for place in filter(None, (settings.data_dir, settings.place, task and task.workspace)):
            self._words |= _words_for_place(Path(str(place)), PATH)
        server = urlsplit(settings.base_url or "")
        host = None if server.hostname in ("localhost", "127.0.0.1") else server.hostname
        self._words |= dict.fromkeys(filter(None, (settings.base_url, server.netloc, host)), SECRET)

    def _take_details(self, name: str) -> None:
        details = self._run.store.read_model(name, Details)
        self._words |= dict.fromkeys(details.session_ids, SECRET)
        if details.session:
            self._words |= _words_for_place(Path(details.session.workspace), ".")

    def _make_masker(self) -> Mask:
        secrets, fingerprints = self._secrets, list(self._fingerprints)

        def strike(text: str) -> str:
            content = text.encode(errors="replace")
            found = [secret for some in fingerprints for secret in some.found_in(content)]
            return (secrets | KnownSecrets(found) if found else secrets).strike_clipped(text)

        words = {word: stand_in for word, stand_in in self._words.items() if len(word) >= SHORTEST_MASKED}
        return Masker(strike, words, _user_names(words), self._project_files)


def _words_for_place(place: Path, stand_in: str) -> dict[str, str]:
    """Where a name has spaces, no pattern can tell where it ends, or that a relative path starts with it."""
    return {**{name: PATH for name in place.parts if " " in name}, str(place): stand_in}


def _user_names(paths: Iterable[str]) -> set[str]:
    """Name whoever made the run, and whoever publishes it."""
    users = set(re.findall(r"/(?:home|Users)/([^/\n]+)", "\n".join(paths)))
    with suppress(KeyError, OSError):
        users.add(getpass.getuser())
    return users
