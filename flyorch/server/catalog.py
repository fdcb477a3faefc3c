"""The runs that a server shows. A client names one from this list, and never gives a path."""

import os
from contextlib import suppress
from pathlib import Path

from flyorch.evidence.archive import SUFFIX
from flyorch.journal.directory import JOURNAL, is_inside, is_journal
from flyorch.runner.location import runs_home
from flyorch.server.archives import DROPPED_PREFIX, Archives
from flyorch.server.feed import Feed
from flyorch.server.routing import Refusal
from flyorch.server.run_feed import RunFeed
from flyorch.server.views import Listing
from flyorch.studies.directory import UNIT_NAME, StudyDirectory, is_study
from flyorch.text import one_line

ATTACHED, BUNDLED, LAB = "~attached", "~bundled", "~lab"
STUDY_PREFIX = "~study."
BUNDLED_RUN = Path(__file__).parent / "recording"
MOST_LISTED = 500
MOST_IDLE_FEEDS = 4


class Catalog:
    def __init__(self, shown: Path | None, lab: Feed | None = None) -> None:
        """`shown` is a run, an archive or a study."""
        self.study = shown if shown and is_study(shown) else None
        self.attached = None if self.study else shown
        self.archives, self._home, self._lab = Archives(), runs_home(), lab
        self._feeds: dict[Path, RunFeed] = {}
        if self.attached:
            self.archives.folder_of(self.attached)  # a bad archive is refused in the terminal, at once

    def close(self) -> None:
        self.archives.close()

    @property
    def attached_name(self) -> str | None:
        if self.attached is None:
            return None
        # A run in the home folder keeps one name whether or not it is attached, so links to it last.
        path = self.attached.resolve()
        return path.name if path.parent == self._home.resolve() and _is_usable(path.name) else ATTACHED

    def listings(self) -> list[Listing]:
        """List the attached run, then the others from the newest, the bundled one, and dropped archives."""
        titles = (
            {name: self.attached.resolve().name} if self.attached and (name := self.attached_name) else {}
        )
        titles |= {name: name for name in self._names_at_home()} | {BUNDLED: "Bundled recording"}
        titles |= {name: archive.title for name, archive in list(self.archives.dropped.items())}
        return [Listing(name=name, title=one_line(title)) for name, title in titles.items()]

    def feed(self, name: str) -> Feed:
        if name == LAB and self._lab:
            return self._lab
        path = self.archives.folder_of(self._path_of(name))
        feed = self._feeds.pop(path, None) or RunFeed(path)
        idle = [key for key, other in self._feeds.items() if not other.watchers]
        for key in idle[:-MOST_IDLE_FEEDS]:
            del self._feeds[key]
        self._feeds[path] = feed
        return feed

    def _path_of(self, name: str) -> Path:
        if self.attached and name in (ATTACHED, self.attached_name):
            return self.attached
        if name == BUNDLED:
            return BUNDLED_RUN
        if name in self.archives.dropped:
            return self.archives.dropped[name].folder
        if self.study and name.startswith(STUDY_PREFIX):
            path = StudyDirectory(self.study).unit(unit := name.removeprefix(STUDY_PREFIX))
            if UNIT_NAME.fullmatch(unit) and is_inside(path, self.study) and path.is_dir():
                return path
        is_open = any(path.parent == self._home and path.name == name for path in self._feeds)
        if is_open or name in self._names_at_home():
            return self._home / name
        if name.startswith(DROPPED_PREFIX):
            raise Refusal(
                404, "This link is to an archive that is no longer open. Drop it on this page again."
            )
        raise Refusal(404, "There is no run of that name. Choose one from the list at /recording.")

    def _names_at_home(self) -> list[str]:
        found = []
        for path in self._home.glob("*"):
            with suppress(OSError):
                is_archive = path.suffix == SUFFIX and path.is_file()
                if (
                    _is_usable(path.name)
                    and not path.is_symlink()
                    and (is_archive or is_journal(path / JOURNAL))
                ):
                    found.append(((path if is_archive else path / JOURNAL).stat().st_mtime, path.name))
        return [name for _, name in sorted(found, reverse=True)[:MOST_LISTED]]


def _is_usable(name: str) -> bool:
    """Whether the name is text, and none of the server's own."""
    return name not in (ATTACHED, BUNDLED, LAB) and os.fsencode(name).decode(errors="replace") == name
