"""Makes one call: runs the agent behind the meter, follows its output, and holds it to its limits."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import IO

from flyneural.progress import IsCancelled, never_cancelled
from flyorch.agents.backend import Backend, Request, Session
from flyorch.agents.confinement import confined
from flyorch.agents.events import Entry, entry
from flyorch.agents.meter.tally import FILE_NAME, Tally, reading_left_in
from flyorch.agents.progress import Progress, Silence, Verdict
from flyorch.agents.purse import Purse
from flyorch.errors import FlyorchError
from flyorch.journal.budget import Measure, Prices, Usage
from flyorch.journal.durable import write_durably
from flyorch.journal.records import SILENCE
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.process.supervisor import TAIL_BYTES, Command, Identity, end_tree, is_alive, supervise
from flyorch.text import counted

CHUNK_BYTES = 1 << 20
LONGEST_LINE_BYTES = 4 << 20
CHUNKS_PER_POLL = 4  # so that a flood of output cannot keep us from the limits and from Ctrl-C
STDERR_HEADING = b"\n--- stderr ---\n"
REQUESTS_HEADING = b"\n--- model requests ---\n"


class Tail:
    """This follows a file in bounded memory. Only LF ends a line, as events hold U+2028 and U+0085."""

    def __init__(self, file: IO[bytes]) -> None:
        self._descriptor = file.fileno()
        self._unfinished = b""
        self.offset = 0
        self.skipped_lines = 0

    @property
    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def read(self) -> list[bytes]:
        """Return the lines that end in the next chunk."""
        chunk = os.pread(self._descriptor, CHUNK_BYTES, self.offset)
        self.offset += len(chunk)
        return self.lines_ended_by(chunk)

    def lines_ended_by(self, chunk: bytes) -> list[bytes]:
        *lines, rest = (self._unfinished + chunk).split(b"\n")
        self._unfinished = rest[: LONGEST_LINE_BYTES + 1]  # which is enough to show that it is too long
        self.skipped_lines += sum(len(line) > LONGEST_LINE_BYTES for line in lines)
        return [line if len(line) <= LONGEST_LINE_BYTES else b"" for line in lines]


def json_objects(lines: Iterable[str]) -> Iterator[object]:
    """Yield the JSON objects among the lines, and pass over the rest."""
    for line in lines:
        if line.lstrip().startswith("{"):
            with suppress(ValueError, RecursionError):
                yield json.loads(line)


def struck_chunks(file: IO[bytes], secrets: KnownSecrets, most_bytes: float) -> Iterator[bytes]:
    """Yield the start of a file without the secrets, wherever the chunks happen to divide them."""
    offset, held = 0, b""
    while chunk := os.pread(file.fileno(), int(min(CHUNK_BYTES, most_bytes - offset)), offset):
        offset += len(chunk)
        content = secrets.strike(held + chunk)
        cut = max(0, len(content) - secrets.longest)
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
    """The next call resumes this session, which is as it stood after its last completed turn."""
    session_ids: Sequence[str] = ()


class Send:
    """`folder` gets the agent's stdout and stderr, as it writes them, and the meter's count.

    `find_secrets` is asked again whenever there is new output, since a login can be renewed meanwhile.
    """

    def __init__(
        self,
        backend: Backend,
        folder: Path,
        limits: Mapping[Measure, float],
        prices: Prices | None = None,
        on_entry: Callable[[Entry], None] = lambda entry: None,
        find_secrets: Callable[[], KnownSecrets] = KnownSecrets,
        purse: Purse | None = None,
    ) -> None:
        self.backend, self._purse = backend, purse or Purse()
        self.stdout, self.stderr, self.requests = folder / "stdout", folder / "stderr", folder / FILE_NAME
        self._limits, self._prices, self._on_entry = limits, prices, on_entry
        self._most_bytes = limits.get("output_bytes", float("inf"))
        self._find_secrets = find_secrets
        self._secrets = KnownSecrets([backend.secret or ""]) | find_secrets()

    def run(
        self,
        request: Request,
        cancelled: IsCancelled = never_cancelled,
        reserve: Callable[[], Path] | None = None,
    ) -> Reply:
        """Make the call, and return once the agent and all its descendants are dead.

        The agent starts only after `reserve` has counted the call on disk. It names a file, which then
        says whom `end_leftover_agent` must look for after a crash.
        """

        silence: Silence

        def before_start(guardian: Identity) -> None:
            nonlocal silence
            silence = Silence(guardian.pid, is_metered=tally is not None)
            if reserve:
                write_durably(reserve(), json.dumps(asdict(guardian)).encode(), "send")

        self.stdout.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.requests.unlink(missing_ok=True)
        destination = self.backend.destination()
        list_prices = destination.pricing().prices if destination else None
        progress = Progress(request.session, self._limits, self._prices, list_prices)
        with self.stdout.open("w+b") as stdout, self.stderr.open("w+b") as stderr:
            tail = Tail(stdout)
            logged = stale_stderr = 0

            def follow() -> bool:
                """Take in what is new, and return whether to stop the agent."""
                nonlocal logged, stale_stderr
                steps = progress.own_steps
                self._follow(tail, progress, CHUNKS_PER_POLL)
                if progress.own_steps > steps:
                    stale_stderr = logged
                logged = os.fstat(stderr.fileno()).st_size
                if tally:
                    progress.meter = tally.reading
                self._count_own_report(progress, tally)
                meter = progress.meter
                # The meter refuses a first request itself, and then the call is known to have cost nothing.
                is_past_meter = tally is None or progress.usage.tokens
                progress.check_limits(tail.size + logged, self._purse.emptied() if is_past_meter else None)
                if silence.is_too_long(tail.size + logged, meter.usage.requests or 0, meter.in_flight):
                    progress.stop(Verdict("stopped", SILENCE))
                if cancelled():
                    progress.stop(Verdict("interrupted"))
                return progress.verdict is not None or progress.lingering

            with ExitStack() as meters:
                command, tally = self._prepare(replace(request, limits=self._limits), meters)
                ended = supervise(command, stdout, stderr, follow, before_start)
            if tally:
                progress.meter = tally.reading
            self._drain(tail, progress)
            if tail.offset < tail.size:
                progress.stop(Verdict("stopped", "output_bytes"))
            start = max(stale_stderr, os.fstat(stderr.fileno()).st_size - TAIL_BYTES)
            log = self._secrets.strike(os.pread(stderr.fileno(), TAIL_BYTES, start)).decode(errors="replace")
        if self.backend.prints_prose:
            progress.take_exit(ended, log)
        verdict = progress.conclude(ended, log, self.backend.logged_errors(log))
        verdict = replace(verdict, message=self._secrets.strike_text(verdict.message))
        session = request.session
        if verdict.outcome == "completed" and progress.session_id:
            workspace = str(request.workspace)
            session = Session(id=progress.session_id, usage=progress.session_usage, workspace=workspace)
        return Reply(verdict, progress.usage, progress.steps, ended.seconds, session, progress.session_ids)

    def usage_left_behind(self, session: Session | None) -> Usage:
        """Return what had been counted or reported of a call that a crash cut short."""
        progress = Progress(session, self._limits, self._prices)
        progress.meter = reading_left_in(self.requests)
        with self.stdout.open("rb") as stdout:
            self._drain(Tail(stdout), progress)
        return progress.usage

    def raw_output(self) -> Iterator[bytes]:
        parts = [(b"", self.stdout), (STDERR_HEADING, self.stderr)]
        parts += [(REQUESTS_HEADING, self.requests)] if self.requests.exists() else []
        for heading, path in parts:
            with path.open("rb") as file:
                yield heading
                yield from struck_chunks(file, self._secrets, self._most_bytes)

    def discard_output(self) -> None:
        self.stdout.unlink()
        self.stderr.unlink()
        self.requests.unlink(missing_ok=True)

    def _count_own_report(self, progress: Progress, tally: Tally | None) -> None:
        with self._purse.lock:
            if not (tally and tally.reading.usage.requests):  # or else the meter counts it
                self._purse.note(self.requests, progress.usage)

    def _prepare(self, request: Request, meters: ExitStack) -> tuple[Command, Tally | None]:
        backend, destination = self.backend, self.backend.destination()
        if destination is None or (server := destination.server) is None:
            return confined(backend.command(request), backend, request), None
        from flyorch.agents.meter.meter import Meter  # slow to load, and the local agent needs none

        pricing = destination.pricing(self._prices)
        meter = meters.enter_context(Meter(server, pricing, self.requests, self._limits, self._purse))
        self._secrets |= KnownSecrets([meter.access.token, *server.secrets])
        request = replace(request, meter=meter.access)
        return confined(meter.before(backend.command(request)), backend, request), meter.tally

    def _follow(self, tail: Tail, progress: Progress, chunks: int) -> None:
        for _ in range(chunks):
            if tail.offset < min(tail.size, self._most_bytes) and (lines := tail.read()):
                self._take(lines, progress)

    def _drain(self, tail: Tail, progress: Progress) -> None:
        self._follow(tail, progress, tail.size // CHUNK_BYTES + 1)
        if any(last := tail.lines_ended_by(b"\n")):
            self._take(last, progress)
        if tail.skipped_lines:
            skipped = f"{counted(tail.skipped_lines, 'event')} of over {LONGEST_LINE_BYTES >> 20} MiB"
            self._on_entry(entry("notice", f"{skipped} went to the raw output only."))

    def _take(self, lines: Sequence[bytes], progress: Progress) -> None:
        self._secrets |= self._find_secrets()
        text = self._secrets.strike(b"\n".join(lines)).decode(errors="replace")
        for value in [text] if self.backend.prints_prose else json_objects(text.split("\n")):
            for event in self.backend.parse(value, progress.session_usage):
                for said in progress.take(event):
                    self._on_entry(said)


def end_leftover_agent(marker: Path) -> int:
    """Make sure that the agent of a call that a crash cut short is gone, and count the processes killed."""
    if not marker.exists() or not marker.stat().st_size:
        return 0  # the agent starts only after its marker is on the disk, and is dead before that is emptied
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
            f"Process {guardian.pid} may still be running the agent, and could not be stopped. "
            "End it yourself, and try again."
        )
    return killed
