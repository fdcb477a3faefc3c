"""Follows a run in the terminal, reading only its journal."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from flyorch.cli.output import progress, results
from flyorch.errors import FlyorchError
from flyorch.journal import records
from flyorch.journal.endings import describe_wait
from flyorch.journal.log import has_writer
from flyorch.journal.run import RunReader
from flyorch.journal.summary import brain_label, describe_answer, describe_reflexes
from flyorch.runner.answers import read_transcript
from flyorch.server.terminal import sentence_of
from flyorch.text import counted, one_line
from flyrig.keyboard import SECONDS_PER_CHARACTER
from flyrig.sound import Samples, taps
from flyrig.speaker import NoSound, open_speaker

POLL_SECONDS = 0.1
MOST_MESSAGES = 3
MOST_TURNS_BEHIND = 3  # older instructions of a live run are printed at once, and not typed


@dataclass(frozen=True)
class Said:
    text: str
    style: str = ""
    typed: bool = False


def _messages(run: RunReader, answered: records.Answered) -> list[str]:
    try:
        messages = [entry.text for entry in read_transcript(run.store, answered) if entry.kind == "message"]
    except FlyorchError:
        return ["(the transcript is not in this run directory)"]
    return [one_line(message, 300) for message in messages[-MOST_MESSAGES:]]


def _describe(run: RunReader, record: records.RunRecord) -> Iterator[Said]:
    match record:
        case records.RunStarted(backend=backend):
            yield Said(f"Brain: {one_line(brain_label(record.brain))}. Agent: {one_line(backend.label)}.")
        case records.Decided(readout=readout):
            rates = f", left {readout.left_hz:g} Hz, right {readout.right_hz:g} Hz" if readout else ""
            rates += f"; {describe_reflexes(record.reflexes)}" if record.reflexes else ""
            choice = f"{record.instruction.label} ({one_line(record.reason + rates, 400)})"
            yield Said(f"\n{record.attempt}, turn {record.turn}: {choice}", "bold")
        case records.Reserved() if turn := run.state.open_call:
            yield Said(sentence_of(run, turn), "cyan", typed=True)
        case records.Answered():
            yield from (Said(f"  {message}", "dim") for message in _messages(run, record))
            if record.outcome != "completed":
                yield Said(f"  The call ended: {one_line(describe_answer(record))}.", "yellow")
        case records.Evaluated(score=score):
            yield Said(f"  {score.passed}/{score.total} tests pass")
        case records.Waiting():
            yield Said(f"  {describe_wait(record)}", "yellow")
        case records.AttemptEnded(status=status):
            yield Said(
                f"{record.attempt}: {status.replace('_', ' ')}", "green" if status == "success" else "yellow"
            )


class Typist:
    """This types aloud while it can. Without a speaker it says why, once, and prints at once."""

    def __init__(self, resources: ExitStack, sound: bool) -> None:
        self._play: Callable[[Samples], None] | None = None
        self._chance = random.Random()
        try:
            self._play = resources.enter_context(open_speaker()) if sound else None
        except NoSound as reason:
            self._fall_silent(reason)

    def type(self, said: Said, aloud: bool) -> None:
        results.print("  > ", end="", style=said.style)
        due = time.monotonic()
        for character, block in taps(said.text, self._chance):
            results.print(character, end="", style=said.style)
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


def watch_run(path: Path, sound: bool) -> None:
    run = RunReader(path)
    if not run.directory.journal.exists():
        progress.print(f"Waiting for a run to start in {path}. Press Ctrl-C to stop.")
    with ExitStack() as resources:
        typist = Typist(resources, sound)
        while True:
            # The writer is looked for first, so that its last records are not missed.
            alive = has_writer(run.directory.journal)
            news = [said for record in run.records() for said in _describe(run, record)]
            to_type = sum(said.typed for said in news)
            for said in news:
                if said.typed:
                    typist.type(said, aloud=not alive or to_type <= MOST_TURNS_BEHIND)
                    to_type -= 1
                else:
                    results.print(said.text, style=said.style)
            if run.exists and not alive:
                break
            time.sleep(POLL_SECONDS)
    status = run.state.status(has_writer=False).replace("_", " ")
    results.print(f"\nRun {status}, after {counted(run.state.spent.calls, 'call')}.")
