"""Follows a run in the terminal, reading only its journal."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from flyorch.cli.live_view import LiveView
from flyorch.cli.output import progress, results
from flyorch.errors import FlyorchError
from flyorch.journal.endings import ending_of
from flyorch.journal.log import has_writer
from flyorch.journal.records import Answered, Reserved, RunRecord
from flyorch.journal.run import RunReader
from flyorch.runner.answers import read_transcript
from flyorch.runner.events import AgentSaid
from flyorch.server.terminal import sentence_of
from flyorch.text import counted, plain
from flyrig.keyboard import SECONDS_PER_CHARACTER
from flyrig.sound import Samples, taps
from flyrig.speaker import NoSound, open_speaker

POLL_SECONDS = 0.1
MOST_MESSAGES = 3
MOST_TURNS_BEHIND = 3  # older instructions of a live run are printed at once, and not typed


class Typist:
    """This types aloud while it can. Without a speaker it says why, once, and prints at once."""

    def __init__(self, resources: ExitStack, sound: bool) -> None:
        self._play: Callable[[Samples], None] | None = None
        self._chance = random.Random()
        try:
            self._play = resources.enter_context(open_speaker()) if sound else None
        except NoSound as reason:
            self._fall_silent(reason)

    def type(self, sentence: str, aloud: bool) -> None:
        results.print("  > ", end="", style="cyan")
        due = time.monotonic()
        for character, block in taps(sentence, self._chance):
            results.print(character, end="", style="cyan")
            if aloud and self._play:
                try:
                    self._play(block)
                except NoSound as reason:
                    self._fall_silent(reason)
                # A device takes a block before it has played it, so it cannot be the clock.
                due += SECONDS_PER_CHARACTER
                time.sleep(max(0, due - time.monotonic()))
        results.print()

    def _fall_silent(self, reason: NoSound) -> None:
        self._play = None
        progress.print(f"No sound: {reason} Carrying on without it.")


def _show(view: LiveView, run: RunReader, record: RunRecord) -> None:
    if isinstance(record, Answered):
        with _noting_gaps(view):
            messages = [entry for entry in read_transcript(run.store, record) if entry.kind == "message"]
            for message in messages[-MOST_MESSAGES:]:
                view.show(AgentSaid(message.kind, message.text))
    with _noting_gaps(view):
        view.show(record)


@contextmanager
def _noting_gaps(view: LiveView) -> Iterator[None]:
    """Go on without a file that the run lacks, as a published one does."""
    try:
        yield
    except FlyorchError:
        view.show(AgentSaid("notice", "(the details are not in this run directory)"))


def watch_run(path: Path, sound: bool) -> None:
    run, view = RunReader(path), LiveView(path, stderr=False)
    if not run.directory.journal.exists():
        progress.print(f"Waiting for a run to start in {path}. Press Ctrl-C to stop.")
    with ExitStack() as resources:
        typist = Typist(resources, sound)
        while True:
            # The writer is looked for first, so that its last records are not missed.
            alive = has_writer(run.directory.journal)
            news = [(record, run.state.open_call) for record in run.records()]
            to_type = sum(isinstance(record, Reserved) for record, _ in news)
            for record, turn in news:
                _show(view, run, record)
                if turn and isinstance(record, Reserved):
                    typist.type(sentence_of(run, turn), aloud=not alive or to_type <= MOST_TURNS_BEHIND)
                    to_type -= 1
            if run.exists and not alive:
                break
            time.sleep(POLL_SECONDS)
    status = run.state.status(has_writer=False)
    results.print(f"\nThe run stopped after {counted(run.state.spent.calls, 'call')}.")
    if ending := ending_of(run, status, str(path)):
        results.print(plain(ending.message))
