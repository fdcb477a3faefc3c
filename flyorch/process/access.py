"""The secrets that let a page or `flyorch mcp` change something, and the files that keep them.

A port's *token* is in the printed address, and lasts. A request carries a *credential*, which is derived
from the token for one role and one launch. So whoever takes the port of a stopped server, and gets what
the open pages send there, has nothing that a later server accepts.
"""

import hmac
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

KEY_BYTES = 32
TOKEN_CHARACTERS = 48


def state_home() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or platformdirs.user_state_path()).absolute() / "flyorch"


def access_folder() -> Path:
    return state_home() / "access"


def token_for(port: int) -> str:
    """Return the port's token, which is the same at each launch if the state folder can be written."""
    path = access_folder() / "key"
    if len(key := _read_private(path)) != KEY_BYTES:
        key = secrets.token_bytes(KEY_BYTES)
        with suppress(OSError):
            _write_private(path, key)
    return hmac.digest(key, b"port %d" % port, "sha256").hex()[:TOKEN_CHARACTERS]


def credential(token: str, role: str, launch: str) -> str:
    """Derive a credential exactly as `web/src/api/access.ts` does."""
    return hmac.digest(token.encode(), f"{role} {launch}".encode(), "sha256").hex()


def keep_tools_credential(port: int, value: str) -> Path:
    path = access_folder() / f"tools-{port}"
    _write_private(path, f"tools {port} {value}".encode())
    return path


def read_tools_credential(folder: Path, port: int) -> str | None:
    """Read what `keep_tools_credential` wrote for this port, and nothing else, as a server names `folder`."""
    found = re.fullmatch(rb"tools %d ([0-9a-f]{64})" % port, _read_private(folder / f"tools-{port}"))
    return found[1].decode() if found else None


def _read_private(path: Path) -> bytes:
    """Return nothing from a file that another account could have read or written."""
    with suppress(OSError, ValueError):
        status = path.stat()
        if path.is_file() and status.st_uid == os.getuid() and not status.st_mode & 0o077:
            with path.open("rb") as file:
                return file.read(1000)
    return b""


def _write_private(path: Path, content: bytes) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)  # only its owner can read it
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
    Path(draft).replace(path)
