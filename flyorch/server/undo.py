"""Puts back what a call changed, and never overwrites what has changed since."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.durable import draft_in, fault_point
from flyorch.server.copies import Changes, Copies, State, hash_of, walk
from flyorch.server.routing import Refusal
from flyorch.server.views import ChangeView
from flyorch.tasks.files import folders_above
from flyorch.text import one_line, some_of

CHANGED_SINCE = 412
MOST_NAMED = 10


def describe_changes(changes: Changes) -> list[ChangeView]:
    """List the changes, without the folders that only hold others. Those nearest the top come first."""
    holders = {path.rpartition("/")[0] for path in changes}
    return [
        ChangeView(
            path=one_line(path) + "/" * _is_folder(new or old),
            kind="changed" if old and new else "added" if new else "deleted",
        )
        for path, (old, new) in sorted(changes.items(), key=lambda item: (item[0].count("/"), item[0]))
        if not (path in holders and all(map(_is_folder, filter(None, (old, new)))))
    ]


def undo(copies: Copies, changes: Changes, spares_changed: bool) -> int:
    """Return how many paths were spared. An undo that was cut short is finished by the next."""
    now = copies.states_of(dict(walk(copies.workspace)))
    spared = _changed_since(changes, now)
    if spared and not spares_changed:
        raise Refusal(
            CHANGED_SINCE,
            f"Nothing was undone, because these have changed since: {some_of(sorted(spared), MOST_NAMED)}. "
            "Put them back first, or undo only the others.",
        )
    wanted = {
        path: old
        for path, (old, _) in changes.items()
        if now.get(path) != old and spared.isdisjoint([path, *folders_above(path)])
    }
    for path, old in wanted.items():
        if old and stat.S_ISREG(old.mode) and hash_of(copies.replaced / old.content) != old.content:
            raise FlyorchError(
                f"Nothing was undone, because the copy of {one_line(path)} is missing or damaged. "
                "Restore the files from your version control or a backup."
            )
    _restore(copies, wanted, now)
    return len(spared)


def _is_folder(state: State | None) -> bool:
    return state is not None and stat.S_ISDIR(state.mode)


def _changed_since(changes: Changes, now: dict[str, State]) -> set[str]:
    found = set()
    for path, (old, new) in changes.items():
        state = now.get(path)
        # An undo that was cut short may leave a folder with another mode, or a gap between folder and file.
        is_half_undone = (_is_folder(old) or _is_folder(new)) and (state is None or _is_folder(state))
        if state not in (old, new) and not is_half_undone:
            found.add(path)
        if old:
            above = (up for up in folders_above(path) if up in now and up not in changes)
            found.update(up for up in above if not _is_folder(now[up]))
    # A folder cannot turn back into a file while it holds something of the user's.
    doomed = {path for path, (old, new) in changes.items() if old and not _is_folder(old) and _is_folder(new)}
    users = found | (now.keys() - changes.keys()) if doomed else ()
    return found | {up for path in users for up in folders_above(path) if up in doomed}


def _restore(copies: Copies, wanted: dict[str, State | None], now: dict[str, State]) -> None:
    root, parents = copies.workspace, {path.rpartition("/")[0] for path in wanted}
    read_only = {up: now[up] for up in parents & now.keys() if not now[up].mode & stat.S_IWUSR}
    wanted = dict(sorted((read_only | wanted).items()))  # so that they are opened, and closed again
    for path in wanted:
        if _is_folder(now.get(path)):
            (root / path).chmod(stat.S_IMODE(now[path].mode) | stat.S_IRWXU)  # tools leave read-only folders
    for path, old in reversed(wanted.items()):
        if _is_folder(now.get(path)):
            if not _is_folder(old):
                with suppress(OSError):  # the user has put something there since
                    (root / path).rmdir()
        elif path in now and (old is None or _is_folder(old)):
            (root / path).unlink()
    for path, old in wanted.items():
        if old:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            _put_back(root / path, old, copies.replaced)
    for path, old in reversed(wanted.items()):
        if old and _is_folder(old):
            (root / path).chmod(stat.S_IMODE(old.mode))


def _put_back(place: Path, old: State, replaced: Path) -> None:
    if stat.S_ISDIR(old.mode):
        place.mkdir(0o700, exist_ok=True)
        return
    with draft_in(place.parent) as draft:
        if stat.S_ISLNK(old.mode):
            Path(draft.name).unlink()
            Path(draft.name).symlink_to(old.content)
            Path(draft.name).replace(place)
            return
        os.fchmod(draft.fileno(), stat.S_IMODE(old.mode))
        with (replaced / old.content).open("rb") as copy:
            shutil.copyfileobj(copy, draft)
        draft.flush()
        Path(draft.name).replace(place)
    fault_point("undo.restored")
