"""An agent's private home, its variables and its login.

The agent can write in its home between our writes, so nothing here follows a link that it has left.
"""

import hashlib
import os
import re
import shutil
import site
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flyorch.process.scratch import PREFIX
from flyorch.process.toolchains import usual_variables

# Version managers and compilers would otherwise look for their downloads in the private home.
_TOOL_HOMES = {
    "ASDF_DATA_DIR": ".asdf",
    "CARGO_HOME": ".cargo",
    "GOMODCACHE": "go/pkg/mod",
    "MISE_DATA_DIR": ".local/share/mise",
    "RUSTUP_HOME": ".rustup",
    "VOLTA_HOME": ".volta",
}
_PRIVATE_FOLDERS = {
    "XDG_CONFIG_HOME": "config",
    "XDG_DATA_HOME": "data",
    "XDG_CACHE_HOME": "cache",
    "XDG_STATE_HOME": "state",
    "TMPDIR": "tmp",
}
# For each cloud: the variables and the folder that its libraries read.
AWS, AZURE = (r"AWS_\w+", ".aws"), (r"AZURE_\w+", ".azure")
GOOGLE = (
    r"GOOGLE_APPLICATION_CREDENTIALS|(GOOGLE_CLOUD|GOOGLE_VERTEX|GCLOUD|GCP|CLOUDSDK|CLOUD_ML|VERTEX)_\w+",
    ".config/gcloud",
)
KEYRING_VARIABLES = "DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR"
_SALT = os.urandom(16)  # so that no other account can foresee the name of a copy


def private_environment(home: Path, task: Mapping[str, str]) -> dict[str, str]:
    env = usual_variables() | {"PYTHONUSERBASE": site.getuserbase()}
    for variable, folder in _TOOL_HOMES.items():
        if (place := users_folder(variable, folder)).is_dir():
            env[variable] = str(place)
    env |= {**task, "HOME": str(home)}
    return env | {variable: str(private_folder(home, name)) for variable, name in _PRIVATE_FOLDERS.items()}


def private_folder(home: Path, name: str) -> Path:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = home
    for part in Path(name).parts:
        if (folder := folder / part).is_symlink() or not folder.is_dir():
            folder.unlink(missing_ok=True)
            folder.mkdir()
    return folder


def private_file(home: Path, name: str, content: str | Path) -> Path:
    """Write a file anew, or make it a link if the content is a path."""
    file = private_folder(home, str(Path(name).parent)) / Path(name).name
    if file.is_dir() and not file.is_symlink():
        shutil.rmtree(file)
    file.unlink(missing_ok=True)
    if isinstance(content, Path):
        file.symlink_to(content)
    else:
        file.write_bytes(content.encode())
    return file


def users_folder(variable: str, default: str) -> Path:
    """Return the folder that the variable names, or else the default one in the user's home."""
    return Path(os.environ.get(variable) or Path.home() / default).absolute()


@dataclass(frozen=True)
class Login:
    """An agent that is not metered needs this much of the user's in order to log in."""

    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    paths: Sequence[Path] = ()
    """The agent may read these, and whatever the variables name."""
    file: Path | None = None
    """This JSON file holds tokens that the agent renews, so it is lent a copy for each call."""
    entries: Sequence[str] = ()
    """The copy holds only these keys of the file, if any are named."""
    is_in_home: bool = False
    """Whether the agent looks for its login under HOME, where a sandbox shows only `paths`."""
    keyring_cure: str = ""
    """This says what to do about a login in the system's keyring, which no sandbox can reach."""

    def copy_for(self, home: Path) -> Path | None:
        """Return where the copy lies during a call. It is a temporary file, and never in a run."""
        if self.file is None or not self.file.is_file():
            return None
        folder = PREFIX + hashlib.sha256(_SALT + bytes(home)).hexdigest()[:16]
        # Claude Code takes a lock beside the folder that holds its login.
        return Path(tempfile.gettempdir()).resolve() / folder / "login" / self.file.name


def login_from(
    variables: Mapping[str, str],
    names: Sequence[str],
    clouds: Sequence[tuple[str, str]] = (),
    paths: Sequence[Path] = (),
) -> Login:
    """Make a login of the variables that match these patterns, and of what these clouds' libraries read."""
    paths = [*paths, *(Path.home() / folder for _, folder in clouds)]
    paths = [path for path in paths if os.path.exists(path)]  # noqa: PTH110 (never raises)
    chosen = matching(variables, *names, *(pattern for pattern, _ in clouds))
    return Login(chosen, paths, is_in_home=bool(paths))


def matching(variables: Mapping[str, str], *patterns: str) -> dict[str, str]:
    """Return the variables whose whole name matches one of the patterns."""
    return {name: variables[name] for name in variables if any(re.fullmatch(one, name) for one in patterns)}
