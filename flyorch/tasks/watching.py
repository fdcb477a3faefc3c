"""Watches a run of the tests: how long it has taken, and which files it reads, writes and imports."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from flyneural.progress import IsCancelled
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import Command, Exit, capture
from flyorch.tasks.origin import files_in
from flyorch.tasks.workspace import Copy

QUIET_SECONDS = 5


@dataclass
class Stopwatch:
    """This tells the user which run of the tests is under way, why, and for how long."""

    tell: Callable[[str], object] = lambda message: None
    last_seconds: float = 0
    count: int = 0

    def capture(
        self, command: Command, cancelled: IsCancelled, most_bytes: int, why: str
    ) -> tuple[Exit, str]:
        """Run the command. This speaks less and less often, and never of a run that has no `why`."""
        self.count += bool(why)
        title, began, due = f"Test run {self.count}, {why}", time.monotonic(), 0.0
        last = [f"the last took {self.last_seconds:.1f} s"] if self.last_seconds else []

        def poll() -> bool:
            nonlocal due
            if why and (seconds := time.monotonic() - began) >= due:
                times = [f"{seconds:.0f} s so far", *last] if due else last
                self.tell(f"{title} ({', '.join(times)})" if times else title)
                due = seconds + max(QUIET_SECONDS, seconds / 4)
            return cancelled()

        ended, output = capture(command, poll, most_bytes)
        self.last_seconds = ended.seconds if why else self.last_seconds
        return ended, output


@dataclass
class Use:
    """This is what a run did with the files of a copy, but for its installed packages."""

    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    imported: set[Path] = field(default_factory=set)
    """Python imported these files, from anywhere."""
    brought: set[str] = field(default_factory=set)
    """These files were there, and are not the snapshot's. They count as read if the disk does not tell."""


@contextmanager
def watching(copy: Copy) -> Iterator[tuple[Use, Path]]:
    """Yield what is filled in at the end, and the folder in which Python must keep its bytecode."""
    use, before = Use(), dict(_statuses(copy, _watched(copy)))
    for path, status in before.items():
        # Most disks note only the first read since a file last changed.
        if status.st_atime_ns > status.st_ctime_ns:
            with suppress(OSError):
                os.utime(copy.root / path, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)
    with Scratch() as name:
        yield use, (traces := Path(name).resolve())
        use.imported.update(_imported(traces))
    after = dict(_statuses(copy, before))
    for path, old in before.items():
        if path not in after or after[path].st_mtime_ns != old.st_mtime_ns:
            use.written.add(path)
        if path in after and after[path].st_atime_ns != old.st_atime_ns:
            use.read.add(path)
    use.brought = before.keys() - copy.snapshot.paths
    imported = {str(file).removeprefix(f"{copy.root}/") for file in use.imported}
    use.read = (use.read or use.brought) | (imported & copy.snapshot.paths)


def _watched(copy: Copy) -> Iterator[str]:
    yield from copy.snapshot.paths
    for place in (copy.root / path for path in copy.kept):
        if (
            place.exists()
            and place.name not in (".git", "node_modules")
            and not (place / "pyvenv.cfg").exists()
        ):
            files = (file.removeprefix(f"{copy.root}/") for file, _ in files_in(place))
            yield from (file for file in files if "node_modules/" not in file)


def _statuses(copy: Copy, paths: Iterable[str]) -> Iterator[tuple[str, os.stat_result]]:
    for path in paths:
        with suppress(OSError):
            yield path, os.lstat(f"{copy.root}/{path}")


def _imported(traces: Path) -> Iterator[Path]:
    for folder, _, files in os.walk(traces):
        source = Path("/", Path(folder).relative_to(traces)).resolve()
        yield from (source / f"{name.partition('.')[0]}.py" for name in files)
