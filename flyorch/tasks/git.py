"""Runs Git on our own scratch repositories, and asks it about the user's."""

import os
import subprocess
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.text import last_words

# The user's hooks, signing, line-ending and diff settings must not reach a copy or a patch.
_ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_TEMPLATE_DIR": ""}
_CONTROL = "a-name-that-only-a-blanket-rule-matches"
_AUTHOR = ("-c", "user.name=flyorch", "-c", "user.email=flyorch@localhost")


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
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *_AUTHOR, "-c", "maintenance.auto=false", *arguments],
            input=stdin,
            capture_output=True,
            env=env | _ISOLATED if isolated else env,
            timeout=seconds,
            start_new_session=True,  # Ctrl-C is ours to handle, at a safe moment
        )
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
    git(folder, "-c", "core.compression=0", "add", "--all", "--force")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Before the attempt")


def ignored_among(folder: Path, paths: list[str]) -> set[str]:
    """None, where the folder is in no repository or is itself ignored."""
    asked = b"\0".join(b"./" + os.fsencode(path) for path in [_CONTROL, *paths])
    answer = git(folder, "check-ignore", "--no-index", "-z", "--stdin", stdin=asked, fine=(0, 1, 128))
    ignored = {name.removeprefix("./") for name in names(answer)}
    return set() if _CONTROL in ignored else ignored
