"""The runs that a server shows. A client names one from this list, and never gives a path."""

import os
from contextlib import suppress
from pathlib import Path

from flyorch.evidence.archive import SUFFIX
from flyorch.journal.directory import JOURNAL, is_inside, is_journal
from flyorch.server.archives import DROPPED_PREFIX, Archives
from flyorch.server.feed import Feed
from flyorch.server.refusal import Refusal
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
    def __init__(self, attached: Path | None, home: Path, lab: Feed | None, archives: Archives) -> None:
        self._attached, self._home, self._lab = attached, home, lab
        self._archives = archives
        self.study = attached if attached and is_study(attached) else None
        if self.study:
            self._attached = None
        self._feeds: dict[Path, RunFeed] = {}

    @property
    def attached_name(self) -> str | None:
        if self._attached is None:
            return None
        # A run in the home folder keeps one name whether or not it is attached, so links to it last.
        path = self._attached.resolve()
        return path.name if path.parent == self._home.resolve() and _is_usable(path.name) else ATTACHED

    def _paths(self) -> dict[str, Path]:
        """The attached run, then the newest first, then the bundled one."""
        found = []
        with suppress(OSError):
            for folder in self._home.iterdir():
                with suppress(OSError):
                    if not _is_usable(folder.name) or folder.is_symlink():
                        continue
                    if folder.suffix == SUFFIX and folder.is_file():
                        found.append((folder.stat().st_mtime, folder))
                    elif is_journal(folder / JOURNAL):
                        found.append(((folder / JOURNAL).stat().st_mtime, folder))
        paths = {folder.name: folder for _, folder in sorted(found, reverse=True)[:MOST_LISTED]}
        attached = {name: self._attached} if (name := self.attached_name) and self._attached else {}
        return (
            attached
            | {key: path for key, path in paths.items() if key not in attached}
            | {BUNDLED: BUNDLED_RUN}
        )

    def listings(self) -> list[Listing]:
        titles = {name: path.resolve().name for name, path in self._paths().items()}
        titles[BUNDLED] = "Bundled recording"
        titles |= {name: title for name, (title, _) in self._archives.dropped.items()}
        return [Listing(name=name, title=one_line(title)) for name, title in titles.items()]

    def feed(self, name: str) -> Feed:
        if name == LAB and self._lab:
            return self._lab
        known = {path.name: path for path in self._feeds if path.parent == self._home}
        is_attached = name in (ATTACHED, self.attached_name)
        path = self._attached if is_attached else known.get(name) or self._paths().get(name)
        if name in self._archives.dropped:
            path = self._archives.dropped[name][1]
        if self.study and name.startswith(STUDY_PREFIX):
            path = self._attempt_of_study(self.study, name.removeprefix(STUDY_PREFIX))
        if path is None and name.startswith(DROPPED_PREFIX):
            raise Refusal(
                404, "This link is to an archive that is no longer open. Drop it on this page again."
            )
        if path is None:
            raise Refusal(404, "There is no run of that name. Choose one from the list at /recording.")
        path = self._archives.folder_of(path)
        feed = self._feeds.pop(path, None) or RunFeed(path)
        idle = [key for key, other in self._feeds.items() if not other.watchers]
        for key in idle[:-MOST_IDLE_FEEDS]:
            del self._feeds[key]
        self._feeds[path] = feed
        return feed

    @staticmethod
    def _attempt_of_study(study: Path, name: str) -> Path | None:
        path = StudyDirectory(study).unit(name)
        return path if UNIT_NAME.fullmatch(name) and is_inside(path, study) and path.is_dir() else None


def _is_usable(name: str) -> bool:
    """Not one of our own names, and not bytes that are no text."""
    return name not in (ATTACHED, BUNDLED, LAB) and os.fsencode(name).decode(errors="replace") == name
