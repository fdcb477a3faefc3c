"""Turns changes into a patch that `git apply` takes, and back."""

import os
import tempfile
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.tasks.files import Changes, Kind, checked_path, read_file, write_file
from flyorch.tasks.git import git, names
from flyorch.tasks.snapshot import Snapshot

_MODES: dict[Kind, bytes] = {"file": b"100644", "executable": b"100755", "link": b"120000"}


def make_patch(old: Changes, new: Changes) -> bytes:
    """Both give the same paths. They go straight into Git's store, so no attribute alters a byte."""
    with tempfile.TemporaryDirectory(prefix="flyorch-") as name:
        scratch = Path(name)
        git(scratch, "init", "--quiet", "--bare")
        git(scratch, "fast-import", "--quiet", stdin=_commit(b"old", old) + _commit(b"new", new))
        return git(
            scratch, "-c", "core.quotePath=false", "diff", "--binary", "--no-renames", "old", "new", "--"
        )


class BadPatch(Exception):
    pass


def changes_in(patch: bytes, snapshot: Snapshot) -> Changes:
    with tempfile.TemporaryDirectory(prefix="flyorch-") as name:
        scratch = Path(name)
        git(scratch, "init", "--quiet")
        try:
            listed = names(git(scratch, "apply", "--numstat", "-z", stdin=patch))
            paths = [checked_path(row.split("\t", 2)[-1]) for row in listed]
            for path in paths:
                if original := snapshot.get(path):
                    write_file(scratch, path, original)
            git(scratch, "apply", stdin=patch)
        except FlyorchError as error:
            raise BadPatch from error
        return {path: read_file(scratch / path) for path in paths}


def _commit(branch: bytes, files: Changes) -> bytes:
    parts = [b"commit refs/heads/%s\ncommitter flyorch <> 0 +0000\ndata 0\n" % branch]
    for path, file in files.items():
        if file:
            quoted = b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
            parts.append(b'M %s inline "%s"\n' % (_MODES[file.kind], quoted))
            parts.append(b"data %d\n%s\n" % (len(file.content), file.content))
    return b"".join(parts)
