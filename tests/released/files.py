"""These are the files that releases wrote, and the names that they gave scripts. Never make them again.

Each folder that a release wrote is a `.tar.xz`. They were made under the made-up folder /srv/example,
so every path that they store leads nowhere, as after a move to another machine.

`written/`, the flags and the JSON keys are those of release 9b06c2e. `written/earlier/` is of the same
formats, from before some optional fields were added. `written/78d6599/` is what release 78d6599 wrote.
Add a folder for each later release.
"""

import json
import shutil
from pathlib import Path

HERE = Path(__file__).parent
WRITTEN = HERE / "written"
EARLIER = WRITTEN / "earlier"
SECOND = WRITTEN / "78d6599"
FLAGS = json.loads((HERE / "flags.json").read_text())
JSON_KEYS = json.loads((HERE / "json-keys.json").read_text())


def unpack(name, folder, release=WRITTEN):
    shutil.unpack_archive(release / f"{name}.tar.xz", folder, filter="data")
    return folder


def keys_in(value, prefix=""):
    """Every key at any depth, as in `attempts.status`."""
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item, prefix)}
    if not isinstance(value, dict):
        return set()
    inner = {key for name, item in value.items() for key in keys_in(item, f"{prefix}{name}.")}
    return {prefix + name for name in value} | inner


def answer(done, case):
    """The JSON of a command that succeeded, which must have every key that the release gave in this case."""
    result = done.expect(0).json
    missing = set(JSON_KEYS[case].split()) - keys_in(result)
    assert not missing, f"{case} has lost {sorted(missing)}"
    return result
