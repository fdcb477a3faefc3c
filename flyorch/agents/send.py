"""One call: runs the agent under the supervisor, follows its output, and holds it to its limits."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from flyorch.agents.backend import Backend, Request, Session
from flyorch.agents.events import Entry, entry
from flyorch.agents.progress import Progress, Verdict
from flyorch.errors import FlyorchError
from flyorch.journal.budget import Measure, Prices, Usage
from flyorch.journal.durable import write_durably
from flyorch.process.supervisor import TAIL_BYTES, Identity, end_tree, is_alive, supervise
from flyorch.text import counted

CHUNK_BYTES = 1 << 20
LONGEST_LINE_BYTES = 4 << 20
KEY_MASK = b"[key withheld]"
SHORTEST_KEY = 8  # anything shorter is a placeholder, and masking it would garble ordinary words
CHUNKS_PER_POLL = 4  # so that a flood of output cannot keep us from the limits and from Ctrl-C
STDERR_HEADING = b"\n--- stderr ---\n"


class Tail:
    """Follows a growing file of JSON lines in bounded memory.

    Lines end at LF alone, since CLIs print U+2028 and U+0085 unescaped inside events.
    """

    def __init__(self, file: IO[bytes], secret: str | None) -> None:
        self._descriptor = file.fileno()
        self._secret = secret
        self._pending = bytearray()
        self._too_long = False
        self.offset = 0
        self.skipped_lines = 0

    @property
    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def read(self) -> Iterator[object]:
        """The values in the next chunk. Prose and blank lines stay in the raw output only."""
        chunk = os.pread(self._descriptor, CHUNK_BYTES, self.offset)
        self.offset += len(chunk)
        *ended, rest = chunk.split(b"\n")
        for piece in ended:
            self._gather(piece)
            yield from self.end_line()
        self._gather(rest)

    def end_line(self) -> Iterator[object]:
        line, self._pending = self._pending, bytearray()
        self.skipped_lines += self._too_long
        self._too_long = False
        if line.lstrip().startswith(b"{"):
            try:
                value = json.loads(mask(bytes(line), self._secret).decode(errors="replace"))
            except (ValueError, RecursionError):
                return
            yield value

    def _gather(self, piece: bytes) -> None:
        if self._too_long or len(self._pending) + len(piece) > LONGEST_LINE_BYTES:
            self._pending, self._too_long = bytearray(), True
        else:
            self._pending += piece


def mask(content: bytes, secret: str | None) -> bytes:
    return content.replace(secret.encode(), KEY_MASK) if secret and len(secret) >= SHORTEST_KEY else content


def masked_chunks(file: IO[bytes], secret: str | None, most_bytes: float) -> Iterator[bytes]:
    """The start of a file without the key, wherever the chunks happen to divide it."""
    overlap = len(secret.encode()) if secret else 0
    offset, held = 0, b""
    while chunk := os.pread(file.fileno(), int(min(CHUNK_BYTES, most_bytes - offset)), offset):
        offset += len(chunk)
        content = mask(held + chunk, secret)
        cut = max(0, len(content) - overlap)
        held = content[cut:]
        yield content[:cut]
    yield held


@dataclass(frozen=True)
class Reply:
    verdict: Verdict
    usage: Usage
    steps: int
    seconds: float
    session: Session | None
    """What to resume next: the session as of its last completed turn."""
    session_ids: Sequence[str] = ()


class Send:
    """`folder` gets the agent's stdout and stderr, as it writes them."""

    def __init__(
        self,
        backend: Backend,
        folder: Path,
        limits: Mapping[Measure, float],
        prices: Prices | None = None,
        on_entry: Callable[[Entry], None] = lambda entry: None,
    ) -> None:
        self.backend = backend
        self.stdout, self.stderr = folder / "stdout", folder / "stderr"
        self._limits, self._prices, self._on_entry = limits, prices, on_entry
        self._most_bytes = limits.get("output_bytes", float("inf"))

    def run(
        self,
        request: Request,
        interrupted: Callable[[], bool] = lambda: False,
        reserve: Callable[[], Path] | None = None,
    ) -> Reply:
        """Returns once the agent and all its descendants are dead.

        The agent starts only after `reserve` has counted the call on disk. It names a file, which then
        says whom `end_leftover_agent` must look for after a crash.
        """

        def before_start(guardian: Identity) -> None:
            if reserve:
                write_durably(reserve(), json.dumps(asdict(guardian)).encode(), "send")

        command = self.backend.command(request)
        progress = Progress(request.session, self._limits, self._prices)
        self.stdout.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.stdout.open("w+b") as stdout, self.stderr.open("w+b") as stderr:
            tail = Tail(stdout, self.backend.secret)
            logged = stale_stderr = 0

            def should_stop() -> bool:
                nonlocal logged, stale_stderr
                steps = progress.steps
                self._follow(tail, progress, CHUNKS_PER_POLL)
                if progress.steps > steps:
                    stale_stderr = logged
                logged = os.fstat(stderr.fileno()).st_size
                progress.check_limits(tail.size + logged)
                if interrupted():
                    progress.stop(Verdict("interrupted"))
                return progress.verdict is not None or progress.lingering

            ended = supervise(command, stdout, stderr, should_stop, before_start)
            self._drain(tail, progress)
            if tail.offset < tail.size:
                progress.stop(Verdict("stopped", "output_bytes"))
            start = max(stale_stderr, os.fstat(stderr.fileno()).st_size - TAIL_BYTES)
            said = mask(os.pread(stderr.fileno(), TAIL_BYTES, start), self.backend.secret)
        log = said.decode(errors="replace")
        verdict = progress.conclude(ended, log, self.backend.logged_errors(log))
        session = request.session
        if verdict.outcome == "completed" and progress.session_id:
            workspace = str(request.workspace)
            session = Session(id=progress.session_id, usage=progress.session_usage, workspace=workspace)
        return Reply(verdict, progress.usage, progress.steps, ended.seconds, session, progress.session_ids)

    def usage_left_behind(self, session: Session | None) -> Usage:
        """What the output of a send that a crash cut short had reported."""
        progress = Progress(session, self._limits, self._prices)
        with self.stdout.open("rb") as stdout:
            self._drain(Tail(stdout, self.backend.secret), progress)
        return progress.usage

    def raw_output(self) -> Iterator[bytes]:
        for heading, path in ((b"", self.stdout), (STDERR_HEADING, self.stderr)):
            with path.open("rb") as file:
                yield heading
                yield from masked_chunks(file, self.backend.secret, self._most_bytes)

    def discard_output(self) -> None:
        self.stdout.unlink()
        self.stderr.unlink()

    def _follow(self, tail: Tail, progress: Progress, chunks: int) -> None:
        for _ in range(chunks):
            if tail.offset < min(tail.size, self._most_bytes):
                self._take(tail.read(), progress)

    def _drain(self, tail: Tail, progress: Progress) -> None:
        self._follow(tail, progress, tail.size // CHUNK_BYTES + 1)
        self._take(tail.end_line(), progress)
        if tail.skipped_lines:
            skipped = f"{counted(tail.skipped_lines, 'event')} of over {LONGEST_LINE_BYTES >> 20} MiB"
            self._on_entry(entry("notice", f"{skipped} went to the raw output only."))

    def _take(self, lines: Iterable[object], progress: Progress) -> None:
        for line in lines:
            for event in self.backend.parse(line, progress.session_usage):
                for said in progress.take(event):
                    self._on_entry(said)


def end_leftover_agent(marker: Path) -> int:
    """Makes sure that the agent of a call that a crash cut short is gone, and counts what it killed."""
    if not marker.exists():
        return 0  # the agent starts only after its marker is on the disk
    try:
        guardian = Identity(**json.loads(marker.read_bytes()))
    except (ValueError, TypeError):
        raise FlyorchError(
            f"{marker} is damaged, so the agent cannot be looked for. "
            "Make sure that it is not running, delete that file, and try again."
        ) from None
    killed = end_tree(guardian)
    if is_alive(guardian):
        raise FlyorchError(
            f"Process {guardian.pid} may still be running this send, and could not be stopped. "
            "End it yourself, and try again."
        )
    return killed
