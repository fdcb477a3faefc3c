"""The listening socket. It imports nothing heavy, so a run can claim its port before the server loads."""

import errno
import socket

from flyorch.errors import FlyorchError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port), backlog=256)
        # Connections inherit it. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except OverflowError:
        problem = "is not a port number"
    except OSError as error:
        problem = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
    raise FlyorchError(f"Port {port} {problem}. Choose another with --port, or any free one with --port 0.")


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}"
