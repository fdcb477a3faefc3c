"""Makes an agent's private home and its variables.

The agent can write there between our writes, so nothing here follows a link that it has left.
"""

import shutil
import site
from collections.abc import Mapping
from os import environ
from pathlib import Path

from flyorch.process.variables import usual_variables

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
    return Path(environ.get(variable) or Path.home() / default).absolute()
