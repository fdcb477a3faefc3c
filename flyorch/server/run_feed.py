"""A run directory as a feed. It only reads, and the run need not exist yet."""

import asyncio
import io
import time
from functools import lru_cache, partial
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from flyneural import Bin, decode_anatomy, decode_bins
from flyneural.active_circuit import ActiveCircuit
from flyorch.errors import FlyorchError
from flyorch.evidence.run_masking import RunMasker
from flyorch.journal.answers import describe_answer, has_erred, trouble_with
from flyorch.journal.directory import LiveKind, is_inside
from flyorch.journal.log import has_writer
from flyorch.journal.note import note_on_run
from flyorch.journal.results import UNPROVEN, Results
from flyorch.journal.run import RunReader
from flyorch.journal.state import Turn
from flyorch.journal.store import DamagedFile
from flyorch.privacy.masking import Mask
from flyorch.runner.selectors import pinned_parts
from flyorch.server.anatomy import PIECES, AnatomyFiles
from flyorch.server.archives import identity_of
from flyorch.server.feed import Feed, missing
from flyorch.server.moments import Narrator
from flyorch.server.outcomes import damaged, for_viewers, status_of
from flyorch.server.routing import Refusal
from flyorch.server.terminal import MOST_ENTRIES, read_entries, to_lines, without_last_word
from flyorch.server.views import (
    ActiveCircuitView,
    Address,
    Line,
    StatusView,
    TestsView,
    TestView,
    TextView,
    View,
)
from flyorch.text import clip, one_line, plain

WRITER_CHECK_SECONDS = 0.5
RECORDS_PER_TURN_OF_THE_LOOP = 100
MOST_TEXT_BYTES = 200_000
MOST_TESTS = 500
MOST_LIVE_BYTES = 64_000_000
REMEMBERED_TEXTS = 2 * MOST_ENTRIES
FAILING_FIRST = {"failed": 0, "excused": 1, "skipped": 2, "passed": 3}


@lru_cache(REMEMBERED_TEXTS)
def _masked(mask: Mask, text: str) -> str:
    """Remember masked texts, as a growing transcript is read from its start many times a second."""
    return mask(text)


class RunFeed(Feed):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._seen: tuple[int, int] | None = None
        self._checked_at = -WRITER_CHECK_SECONDS
        self._restart("")

    def _restart(self, identity: str) -> None:
        self.identity, self._events, self._reader = identity, [], RunReader(self.path)
        self._masker = RunMasker(self._reader, skips_damaged=True)
        self._narrator = Narrator(identity, self._reader, self._mask)
        self._anatomy: AnatomyFiles | None = None

    def _mask(self, text: str) -> str:
        return _masked(self._masker.current(), text)

    async def _look(self) -> object:
        try:
            await self._catch_up()
        except (FlyorchError, OSError) as error:
            self.status = damaged(error)
        return await super()._look()

    async def _catch_up(self) -> None:
        journal = self._reader.directory.journal
        stat = journal.stat() if journal.is_file() else None
        seen = (stat.st_size, stat.st_mtime_ns) if stat else None
        changed, is_damaged = seen != self._seen, self.status.status == "damaged"
        if not changed and (is_damaged or time.monotonic() < self._checked_at + WRITER_CHECK_SECONDS):
            return
        # A journal only grows, so after any other change what was read of it may be wrong.
        is_rewritten = changed and bool(seen and self._seen and seen[0] <= self._seen[0])
        self._seen, self._checked_at = seen, time.monotonic()
        identity = identity_of(self._inside(journal).parent) if stat else ""
        if identity != self.identity or is_damaged or is_rewritten:
            self._restart(identity)
        # The writer is looked for first, so that a run that has just ended is not called dead.
        alive = bool(stat) and has_writer(journal)
        for record in self._reader.records() if identity else ():
            self._add(self._narrator.moment(record))
            if record.seq % RECORDS_PER_TURN_OF_THE_LOOP == 0:
                await asyncio.sleep(0)
        self.status = status_of(self._reader, self.path, alive, note_on_run(self.path).read("refused"))

    def for_viewers(self, status: StatusView) -> StatusView:
        return for_viewers(status, self.path, self._mask)

    def _inside(self, path: Path) -> Path:
        if not is_inside(path, self.path):
            raise Refusal(404, f"{path.name} is a link out of the run directory, so it is not shown.")
        return path

    def _open(self, name: str, what: str) -> BinaryIO:
        if self._reader.store.is_withheld(name):
            raise Refusal(404, f"The {what} was withheld when this recording was published.")
        if not self._inside(self._reader.store.path_of(name)).is_file():
            raise missing(what)
        try:
            return self._reader.store.open(name)
        except DamagedFile:
            raise Refusal(404, f"The {what} does not match its hash, so it is not shown.") from None

    def _read(self, name: str, what: str, most: int = -1) -> bytes:
        with self._open(name, what) as file:
            return file.read(most)

    def _text(self, name: str, what: str) -> str:
        content = self._read(name, what, MOST_TEXT_BYTES + 1)
        rest = f"\n(cut at {MOST_TEXT_BYTES:,} bytes)" if len(content) > MOST_TEXT_BYTES else ""
        return plain(content.decode(errors="backslashreplace")) + rest

    def anatomy(self) -> AnatomyFiles:
        name = self._reader.state.started.anatomy if self._reader.exists else None
        if name is None:
            raise missing("anatomy")
        if self._anatomy is None:
            setup = self._reader.state.started.setup
            for pinned in filter(None, (setup.reflexes, setup.compartments)):
                self._open(pinned, "list of its selectors' cells").close()  # refuses a link or a damaged file
            cells = decode_anatomy(self._read(name, "anatomy"))
            layout = self._reader.state.started.layout
            read_layout = partial(self._read, layout, "schematic layout") if layout else None
            reflexes, compartments = pinned_parts(self._reader)
            self._anatomy = AnatomyFiles(cells, reflexes, read_layout, compartments)
        return self._anatomy

    def file(self, address: Address) -> bytes | View:
        if address in PIECES:
            return self.anatomy().piece(address)
        if (name := self._narrator.files.get(address)) is None:
            raise missing("such file")
        if address.startswith("frames/"):
            return self._read(name, "frame for this turn")
        if address.startswith("texts/"):
            return TextView(text=self._text(name, "text for this turn"))
        if address.startswith("circuits/"):
            return ActiveCircuitView.of(ActiveCircuit.decode(self._read(name, "circuit for this turn")))
        return self._tests(name)

    def _results(self, name: str) -> Results:
        try:
            return Results.model_validate_json(self._read(name, "list of tests for this turn"))
        except ValidationError:
            raise missing("readable list of tests for this turn") from None

    def _tests(self, name: str) -> TestsView:
        results, ground = self._results(name), self._narrator.grounds[name]
        frozen = {test.name for test in self._results(ground.baseline.results).goal_tests} if ground else ()
        tests = [test for test in results.tests if test.name != UNPROVEN]
        tests += [
            check.model_copy(update={"name": f"(the check {check.name})"})
            for check in results.checks
            if check.outcome == "passed" or check.excused  # any other is among the tests
        ]
        outcomes = [("excused" if test.excused else test.outcome, test) for test in tests]
        shown = [
            TestView(
                name=one_line(test.name),
                outcome=outcome,
                message=clip(plain(test.message), 300),
                frozen=test.name in frozen,
            )
            for outcome, test in sorted(outcomes, key=lambda pair: FAILING_FIRST[pair[0]])[:MOST_TESTS]
        ]
        return TestsView(note=one_line(results.note, 300), tests=shown, left_out=len(tests) - len(shown))

    def _turn(self, address: Address) -> Turn:
        if address not in self._narrator.turns:
            raise missing("such turn")
        return self._narrator.turns[address]

    def _live_path(self, turn: Turn, kind: LiveKind) -> Path:
        return self._reader.directory.live(turn.observed.attempt, turn.number, kind)

    def _live(self, turn: Turn, kind: LiveKind, what: str) -> bytes:
        """Return what has been written so far of something that no record names yet."""
        is_running = self.status.status == "running"
        # A killed call's transcript is all there will be. A killed window is computed again.
        if turn.closed or not (is_running or kind == "agent"):
            raise missing(what)
        try:
            with self._inside(self._live_path(turn, kind)).open("rb") as file:
                return file.read(MOST_LIVE_BYTES if kind != "agent" else 4_000_000)
        except FileNotFoundError:
            if is_running:
                return b""
            raise missing(what) from None

    def progress(self, turn: Address, part: str) -> object:
        kinds: dict[str, LiveKind] = {"choice": "choice", "feedback": "feedback"}
        try:
            size = self._live_path(self._turn(turn), kinds.get(part, "agent")).stat().st_size
        except OSError:
            size = 0
        return len(self._events), self.status, size

    def bins(self, turn: Address, window: str) -> tuple[list[Bin], bool]:
        found = self._turn(turn)
        record = found.decided if window == "choice" else found.fed_back
        what = f"spike file for this {window} window"
        if record is None:
            live = self._live(found, "choice" if window == "choice" else "feedback", what)
            return decode_bins(live, partial=True), False
        return decode_bins(self._read(record.window.spikes, what)) if record.window else [], True

    def lines(self, turn: Address, masked: bool) -> tuple[list[Line], bool]:
        found, what = self._turn(turn), "transcript for this turn"
        answered, is_cut_off = found.answered, self.status.status != "running"
        hide: Mask = partial(_masked, self._masker.current()) if masked else str
        with (
            self._open(answered.transcript, what)
            if answered
            else io.BytesIO(self._live(found, "agent", what)) as file
        ):
            entries = read_entries(file)
            if masked and self._reader.state.is_work:
                entries = without_last_word(entries, is_whole=answered is not None)
            lines = to_lines(entries, hide)
        if answered and (trouble := trouble_with(self._reader, answered)):
            is_fault = answered.outcome != "completed" or has_erred(answered)
            said = describe_answer(answered) if masked else trouble  # an error may quote anything
            lines.append(Line(kind="error" if is_fault else "notice", text=f"The call: {said}"))
        return lines, answered is not None or is_cut_off
