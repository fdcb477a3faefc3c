"""Lets a command that has no network reach one server of ours.

Run as a script inside the sandbox, this listens on the sandbox's own loopback, hands the listening socket
out through a Unix socket, and becomes the command. So nothing is relayed, and no other port is opened.
"""

import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path


class Doorway:
    def __init__(self, folder: Path, port: int) -> None:
        """The sandbox must show `folder`, whose path must be short."""
        self.folder, self._path, self._port = folder, str(folder / "door"), port
        self._door = socket.create_server(self._path, family=socket.AF_UNIX)

    @property
    def prefix(self) -> list[str]:
        """What goes before the command."""
        return [sys.executable, "-I", "-S", __file__, self._path, str(self._port)]

    def listener(self) -> socket.socket | None:
        """Waits for the command to start, or for `release`."""
        with self._door, self._door.accept()[0] as visitor:
            descriptors = socket.recv_fds(visitor, 1, 1)[1]
        return socket.socket(fileno=descriptors[0]) if descriptors else None

    def release(self) -> None:
        with socket.socket(socket.AF_UNIX) as visitor, suppress(OSError):
            visitor.connect(self._path)


def _enter(door: str, port: str, *argv: str) -> None:
    with socket.create_server(("127.0.0.1", int(port))) as listener, socket.socket(socket.AF_UNIX) as outside:
        outside.connect(door)
        socket.send_fds(outside, [b"."], [listener.fileno()])
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and that is inherited
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(argv[0], argv)
    except OSError as error:
        print(f"{argv[0]}: {error.strerror} (in the sandbox)", file=sys.stderr)
        sys.exit(127)


if __name__ == "__main__":
    _enter(*sys.argv[1:])
