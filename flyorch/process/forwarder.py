"""Lets a command that has no network reach some ports of this machine's loopback, and no others.

It runs as a script twice. Inside the sandbox, it listens on the sandbox's own loopback, hands those sockets
out, and becomes the command. Outside, it passes each of their connections on until the command ends.
"""

import os
import signal
import socket
import sys
import threading
from contextlib import suppress

HOSTS = {socket.AF_INET: "127.0.0.1", socket.AF_INET6: "::1"}
MOST_PORTS = 100
CHANNEL_VARIABLE = "FLYORCH_FORWARDER"
IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)  # a command would inherit that


def forwarding(sandbox: list[str], ports: list[int], command: list[str]) -> list[str]:
    """Return the arguments that run `command` behind the `sandbox` prefix, with these ports open."""
    script = [sys.executable, "-I", "-S", __file__]
    return [*script, "outside", *sandbox, *script, "inside", ",".join(map(str, ports)), *command]


def _inside(ports: str, *argv: str) -> None:
    listeners = []
    for port in map(int, ports.split(",")):
        listeners.append(socket.create_server((HOSTS[socket.AF_INET], port)))
        with suppress(OSError):  # the kernel may lack IPv6
            listeners.append(socket.create_server((HOSTS[socket.AF_INET6], port), family=socket.AF_INET6))
    with socket.socket(fileno=int(os.environ.pop(CHANNEL_VARIABLE))) as channel:
        socket.send_fds(channel, [b"."], [listener.fileno() for listener in listeners])
    for number in IGNORED_BY_PYTHON:
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(argv[0], argv)
    except OSError as error:
        print(f"{argv[0]}: {error.strerror} (in the sandbox)", file=sys.stderr)
        sys.exit(127)


def _outside(*argv: str) -> None:
    ours, theirs = socket.socketpair()
    with theirs:
        theirs.set_inheritable(True)
        env = {**os.environ, CHANNEL_VARIABLE: str(theirs.fileno())}
        child = os.posix_spawnp(argv[0], argv, env, setsigdef=IGNORED_BY_PYTHON)
    for descriptor in socket.recv_fds(ours, 1, len(HOSTS) * MOST_PORTS)[1]:
        threading.Thread(target=_accept, args=[socket.socket(fileno=descriptor)]).start()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os._exit(code if code >= 0 else 128 - code)


def _accept(listener: socket.socket) -> None:
    while True:
        with suppress(ConnectionError):
            threading.Thread(target=_join, args=[listener.accept()[0]]).start()


def _join(client: socket.socket) -> None:
    """Connect a client to the real port, which may listen on only one of the two loopback addresses."""
    dialled, port = client.getsockname()[:2]
    with client:
        for host in sorted(HOSTS.values(), key=lambda host: host != dialled):
            with suppress(OSError), socket.create_connection((host, port)) as server:
                back = threading.Thread(target=_pump, args=[server, client])
                back.start()
                _pump(client, server)
                back.join()
                return


def _pump(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while chunk := source.recv(1 << 18):
            target.sendall(chunk)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    (_inside if sys.argv[1] == "inside" else _outside)(*sys.argv[2:])
