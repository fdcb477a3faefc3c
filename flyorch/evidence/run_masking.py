"""What is private about one run. Its exports, its overlay and its clips are all masked with this."""

import getpass
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

from pydantic import ValidationError

from flyorch.fingerprints import Fingerprints, fingerprint_files
from flyorch.journal.run import RunReader
from flyorch.journal.store import Model
from flyorch.known_secrets import KnownSecrets
from flyorch.masking import PATH, SECRET, Mask, Masker
from flyorch.runner.answers import Details
from flyorch.runner.settings import Settings

SHORTEST_MASKED = 6  # the local agent calls its session "local"


class RunMasker:
    """Follows a run that may still be growing. `can_read` lets a viewer pass over damaged files."""

    def __init__(self, run: RunReader, can_read: Callable[[str], bool] = lambda name: True) -> None:
        self._run, self._can_read = run, can_read
        self._seen: set[str] = set()
        self._words = _words_for_place(Path(os.path.realpath(run.directory.path)), PATH)
        self._secrets = KnownSecrets.around(None)
        self._fingerprints: list[Fingerprints] = []
        self._masker: Mask | None = None
        self._lock = Lock()

    def current(self) -> Mask:
        """As of the records that have been read."""
        with self._lock:
            store, state = self._run.store, self._run.state
            answers = [turn.answered for attempt in state.attempts for turn in attempt.turns if turn.answered]
            for settings in self._unseen(state.settings, Settings):
                self._take_settings(settings)
            for details in self._unseen((answer.details for answer in answers), Details):
                self._take_details(details)
            self._fingerprints += self._unseen(fingerprint_files(store), Fingerprints)
            self._masker = self._masker or self._make_masker()
            return self._masker

    def _unseen(self, names: Iterable[str], model: type[Model]) -> Iterator[Model]:
        store = self._run.store
        for name in [name for name in names if name not in self._seen]:
            self._seen.add(name)
            self._masker = None
            if not store.is_withheld(name) and self._can_read(name):
                with suppress(ValidationError):  # a stranger's archive may hold anything
                    yield store.read_model(name, model)

    def _take_settings(self, settings: Settings) -> None:
        task = settings.task
        if self._run.store.manifest:
            return  # a published copy names no place, and its `env` is masked already
        if task:
            self._secrets |= KnownSecrets.around(Path(task.workspace), task.env)
        self._secrets |= KnownSecrets([os.environ.get(settings.api_key_env or "", "")])
        for place in filter(None, (settings.data_dir, settings.place, task and task.workspace)):
            self._words |= _words_for_place(Path(str(place)), PATH)
        server = urlsplit(settings.base_url or "")
        host = None if server.hostname in ("localhost", "127.0.0.1") else server.hostname
        self._words |= dict.fromkeys(filter(None, (settings.base_url, server.netloc, host)), SECRET)

    def _take_details(self, details: Details) -> None:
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
        return Masker(strike, words, _user_names(words))


def _words_for_place(place: Path, stand_in: str) -> dict[str, str]:
    """Where a name has spaces, no pattern can tell where it ends, or that a relative path starts with it."""
    return {**{name: PATH for name in place.parts if " " in name}, str(place): stand_in}


def _user_names(paths: Iterable[str]) -> set[str]:
    """Whoever made the run, and whoever publishes it."""
    users = set(re.findall(r"/(?:home|Users)/([^/\n]+)", "\n".join(paths)))
    with suppress(KeyError, OSError):
        users.add(getpass.getuser())
    return users
