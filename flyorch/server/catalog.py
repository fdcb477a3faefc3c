"""The runs that a server shows. A client names one from this list, and never gives a path."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from flyorch.evidence.archive import SUFFIX
from flyorch.journal.directory import JOURNAL, is_inside, is_journal, is_queue, journal_in
from flyorch.runner.location import runs_home
from flyorch.server.archives import DROPPED_PREFIX, Archives, identity_of
from flyorch.server.errands import Errands
from flyorch.server.feed import Feed
from flyorch.server.routing import Refusal
from flyorch.server.run_feed import RunFeed
from flyorch.server.views import Listing
from flyorch.studies.directory import UNIT_NAME, StudyDirectory, is_study
from flyorch.text import one_line

ATTACHED, BUNDLED, LAB = "~attached", "~bundled", "~lab"
STUDY_PREFIX = "~study."
PART = "~"
_ITEM = re.compile(rf"(.+){PART}([0-9]+(?:\.[0-9]+)?)")
"""An item's run has its queue's name, and then its own."""
BUNDLED_RUN = Path(__file__).parent / "recording"
MOST_LISTED = 500
MOST_IDLE_FEEDS = 4


class Catalog:
    def __init__(self, shown: Path | None, lab: Feed | None = None) -> None:
        """`shown` is a run, a queue, a race, an archive or a study."""
        self.study = shown if shown and is_study(shown) else None
        self.attached = None if self.study else shown
        self.archives, self._home, self._lab = Archives(), runs_home(), lab
        self.errands = Errands()
        self._feeds: dict[Path, RunFeed] = {}
        if self.attached:
            self.archives.folder_of(self.attached)  # a bad archive is refused in the terminal, at once

    def close(self) -> None:
        self.errands.close()
        self.archives.close()

    @property
    def attached_name(self) -> str | None:
        """A run has its own name wherever that is free, so that links to it last."""
        if self.attached is None:
            return None
        path = self.attached.resolve()
        is_free = not os.path.lexists(twin := self._home / path.name) or twin.resolve() == path
        return path.name if is_free and _is_usable(path.name) else ATTACHED

    @property
    def attached_run(self) -> str | None:
        """Name the attached run, or the one that changed last in an attached queue."""
        if not (self.attached and is_queue(self.attached)):
            return self.attached_name
        latest = max(
            _runs_of(self.attached), key=lambda run: (run / JOURNAL).stat().st_mtime, default=Path("1")
        )
        return f"{self.attached_name}{PART}{latest.name}"

    def listings(self, with_groups: bool = False) -> list[Listing]:
        """List the attached run, then the others from the newest, the bundled one, and dropped archives."""
        first = self.attached_name if with_groups else self.attached_run
        at_home = (name for name in self._names_at_home() if with_groups or not is_queue(self._home / name))
        names = dict.fromkeys(filter(None, [first, *at_home, BUNDLED, *self.archives.dropped]))
        return [Listing(name=name, title=self.title_of(name)) for name in names]

    def title_of(self, name: str) -> str:
        if archive := self.archives.dropped.get(name):
            return one_line(archive.title)
        if self.attached and name.startswith(ATTACHED):
            name = self.attached.resolve().name + name.removeprefix(ATTACHED)
        title = _ITEM.sub(r"\1, item \2", name.removeprefix(STUDY_PREFIX))
        return "Bundled recording" if name == BUNDLED else one_line(title)

    def linked(self, name: str, identity: str) -> Listing:
        """Find the run of a link, which another start of the server may have known by another name."""
        for candidate in self._candidates(name):
            with suppress(Refusal):
                if identity_of(self._path_of(candidate)) == identity:
                    return Listing(name=candidate, title=self.title_of(candidate))
        return Listing(name=name, title=self.title_of(name))

    def _candidates(self, first: str) -> Iterator[str]:
        yield first
        for listing in self.listings(with_groups=True):
            yield listing.name
            path = self._path_of(listing.name)
            yield from (
                f"{listing.name}{PART}{run.name}" for run in (_runs_of(path) if is_queue(path) else ())
            )

    def name_of(self, path: Path) -> str | None:
        """Return the name of a folder that is listed, or that is a run of a queue which is."""
        if self.attached and self.attached.resolve() == path.resolve():
            return self.attached_name
        if self._home.resolve() == path.resolve().parent:
            return path.name
        group = self.name_of(path.parent) if is_queue(path.parent) else None
        return group and f"{group}{PART}{path.name}"

    def folder_of(self, name: str) -> Path:
        return self.archives.folder_of(self._path_of(name))

    def feed(self, name: str) -> Feed:
        if name == LAB and self._lab:
            return self._lab
        path = self.folder_of(name)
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
        if is_open or (Path(name).name == name and _changed_at(self._home / name)):
            return self._home / name
        item = _ITEM.fullmatch(name)
        if item and is_queue(group := self._path_of(item[1])) and is_inside(group / item[2], group):
            return group / item[2]
        if name.startswith(DROPPED_PREFIX):
            raise Refusal(
                404, "This link is to an archive that is no longer open. Drop it on this page again."
            )
        raise Refusal(404, "There is no run of that name. Choose one from the list at /recording.")

    def _names_at_home(self) -> list[str]:
        found = [(time, path.name) for path in self._home.glob("*") if (time := _changed_at(path))]
        return [name for _, name in sorted(found, reverse=True)[:MOST_LISTED]]


def _changed_at(path: Path) -> float | None:
    """Return the time of a run, an archive or a queue that may be shown, and None for anything else."""
    with suppress(OSError, ValueError):
        is_archive = path.suffix == SUFFIX and path.is_file()
        is_ours = is_archive or is_journal(path / JOURNAL) or is_queue(path)
        if is_ours and _is_usable(path.name) and not path.is_symlink():
            return (path if is_archive else journal_in(path)).stat().st_mtime or 1
    return None


def _runs_of(group: Path) -> list[Path]:
    return [path for path in group.glob("[0-9]*") if is_journal(path / JOURNAL)]


def _is_usable(name: str) -> bool:
    """Whether the name is text, and none of the server's own."""
    is_text = os.fsencode(name).decode(errors="replace") == name
    return is_text and name not in ("", "..", ATTACHED, BUNDLED, LAB)
