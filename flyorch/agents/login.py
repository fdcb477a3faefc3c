"""What an unmetered agent needs of the user's variables and files in order to log in."""

import hashlib
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flyorch.process.scratch import PREFIX

_SALT = os.urandom(16)  # so that no other account can foresee the name of a copy


@dataclass(frozen=True)
class Login:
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


@dataclass(frozen=True)
class Cloud:
    variables: str
    folder: str


AWS = Cloud(r"AWS_\w+", ".aws")
GOOGLE = Cloud(
    r"GOOGLE_APPLICATION_CREDENTIALS|(GOOGLE_CLOUD|GOOGLE_VERTEX|GCLOUD|GCP|CLOUDSDK|CLOUD_ML|VERTEX)_\w+",
    ".config/gcloud",
)
AZURE = Cloud(r"AZURE_\w+", ".azure")
KEYRING_VARIABLES = "DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR"


def login_from(
    variables: Mapping[str, str],
    names: Sequence[str],
    clouds: Sequence[Cloud] = (),
    paths: Sequence[Path] = (),
) -> Login:
    """Make a login of the variables that match these patterns, and of what these clouds' libraries read."""
    paths = [*paths, *(Path.home() / cloud.folder for cloud in clouds)]
    paths = [path for path in paths if os.path.exists(path)]  # noqa: PTH110 (never raises)
    chosen = matching(variables, *names, *(cloud.variables for cloud in clouds))
    return Login(chosen, paths, is_in_home=bool(paths))


def matching(variables: Mapping[str, str], *patterns: str) -> dict[str, str]:
    """Return the variables whose whole name matches one of the patterns."""
    return {name: variables[name] for name in variables if any(re.fullmatch(one, name) for one in patterns)}
