"""Git: our scratch repositories, questions about the user's, and patches that `git apply` takes."""

import os
import signal
import subprocess
from functools import lru_cache
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.process.scratch import Scratch
from flyorch.tasks.files import Changes, Kind, checked_path, read_file, write_file
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import last_words

# The user's hooks, signing, line-ending and diff settings must not reach a copy or a patch.
_ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_TEMPLATE_DIR": ""}
STREAMING = ("-c", "core.compression=0", "-c", "core.bigFileThreshold=8m")
"""These settings add files to a copy quickly, and without holding a big one in memory."""
_THROWAWAY = ("--bare", "-c", "core.fsync=none", "-c", "fastimport.unpackLimit=0")
_DIFF = ("-c", "core.quotePath=false", "diff", "--binary", "--no-renames")
MOST_REMEMBERED_BYTES = 20_000
_CONTROL = "a-name-that-only-a-blanket-rule-matches"
_AUTHOR = ("-c", "user.name=flyorch", "-c", "user.email=flyorch@localhost")
_MODES: dict[Kind, bytes] = {"file": b"100644", "executable": b"100755", "link": b"120000"}


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    isolated: bool = True,
    fine: tuple[int, ...] = (0,),
    seconds: float | None = None,
) -> bytes:
    # Inside a hook, GIT_DIR and its kin would point every command at the user's repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}

    def run() -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            ["git", "-C", str(folder), *_AUTHOR, "-c", "maintenance.auto=false", *arguments],
            input=stdin,
            capture_output=True,
            env=env | _ISOLATED if isolated else env,
            timeout=seconds,
            start_new_session=True,  # Ctrl-C is ours to handle, at a safe moment
        )

    try:
        done = run()
        if -done.returncode in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
            done = run()  # a signal to our group caught it in the instant before it had a session
    except FileNotFoundError:
        raise FlyorchError("git is not on PATH, and flyorch needs it. Install Git.") from None
    if done.returncode not in fine:
        raise FlyorchError(f"Git failed in {folder}: {last_words(done.stderr.decode(errors='replace'))}")
    return done.stdout


def names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def make_repository(folder: Path) -> None:
    """A Git root of its own keeps an agent out of any enclosing repository, and gives it `git diff`."""
    git(folder, "init", "--quiet")
    git(folder, *STREAMING, "add", "--all", "--force")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Before the attempt")


def ignored_among(folder: Path, paths: list[str]) -> set[str]:
    """Return the paths that Git ignores, or none if the folder is in no repository or is itself ignored."""
    asked = b"\0".join(b"./" + os.fsencode(path) for path in [_CONTROL, *paths])
    answer = git(folder, "check-ignore", "--no-index", "-z", "--stdin", stdin=asked, fine=(0, 1, 128))
    ignored = {name.removeprefix("./") for name in names(answer)}
    return set() if _CONTROL in ignored else ignored


def make_patch(old: Changes, new: Changes) -> bytes:
    """Compare two versions of the same paths, straight in Git's store so that no attribute alters a byte."""
    commits = _commit(b"old", old) + _commit(b"new", new)
    return _diff(commits) if len(commits) > MOST_REMEMBERED_BYTES else _remembered_diff(commits)


def _diff(commits: bytes) -> bytes:
    with Scratch() as name:
        scratch = Path(name)
        # All that a repository needs. `git init` would take longer than the rest together.
        (scratch / "objects").mkdir()
        (scratch / "refs").mkdir()
        (scratch / "HEAD").write_text("ref: refs/heads/old\n")
        git(scratch, *_THROWAWAY, "fast-import", "--quiet", stdin=commits)
        return git(scratch, "--bare", *_DIFF, "old", "new", "--")


_remembered_diff = lru_cache(maxsize=256)(_diff)  # the selectors of a study make the same edits


class BadPatch(Exception):
    pass


def changes_in(patch: bytes, snapshot: Snapshot) -> Changes:
    with Scratch() as name:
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
