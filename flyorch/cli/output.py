"""Results go to stdout and progress to stderr, and neither reads markup in the text it is given."""

import json
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import partial

import rich.progress
from rich.console import Console
from rich.live import Live

from flyneural import BrainWarning
from flyneural.progress import OnProgress, OnStage
from flyorch.text import counted, plain

results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
progress = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
LINES_OF_PROGRESS = 10
BAR_WIDTH = 20
BESIDE_STAGE = BAR_WIDTH + 15  # the bar, the percentage and the time


class QuietConsole(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True  # nobody is watching, which is no reason to drop a paid turn


@contextmanager
def showing(live: Live) -> Iterator[None]:
    """Keep a display up to date on a terminal, which may close meanwhile."""
    try:
        if live.console.is_terminal:
            live.start(refresh=True)
        yield
    finally:
        with suppress(OSError):
            live.stop()


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))


def tell(as_json: bool, said: str, /, **facts: object) -> None:
    """Print one result, as JSON for a script or as text for a person."""
    if as_json:
        print_json(facts)
    else:
        print(plain(said))


@contextmanager
def progress_bars() -> Iterator[OnStage]:
    """Show bars on a terminal, and a line for each stage elsewhere. Warnings appear among them."""
    display = rich.progress.Progress(
        rich.progress.BarColumn(BAR_WIDTH),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(elapsed_when_finished=True),
        rich.progress.TextColumn("{task.description}", markup=False),
        console=progress,
        disable=not progress.is_terminal,
    )
    bars: dict[str, rich.progress.TaskID] = {}

    def update(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            room = max(10, progress.width - BESIDE_STAGE)
            shown = stage if len(stage) <= room else f"{stage[: room - 3]}..."
            bars[stage] = display.add_task(shown, total=total)
            if not progress.is_terminal:
                progress.print(f"{stage}...")
        display.update(bars[stage], completed=done)

    with (
        warnings.catch_warnings(action="always", category=BrainWarning),
        display if progress.is_terminal else nullcontext(),
    ):
        warnings.showwarning = lambda message, *_: progress.print(f"Warning: {message}")
        yield lambda stage: partial(update, stage)


def counter(on_stage: OnStage, noun: str, quiet_up_to: int = 0, verb: str = "Running") -> OnProgress:
    """Return a callback for "Running 30 trials". Where no bar is seen, it prints each tenth of the way."""
    told = 0

    def report(done: int, total: int) -> None:
        nonlocal told
        on_stage(f"{verb} {counted(total, noun)}")(done, total)
        step = LINES_OF_PROGRESS * done // total
        if not progress.is_terminal and total > quiet_up_to and step > told:
            told = step
            progress.print(f"{done:,} of {total:,}")

    return report


def stay(address: str) -> None:
    if sys.stdin.isatty():
        progress.print(f"\nThe page stays at {address} until you press Enter.")
        with suppress(KeyboardInterrupt):
            sys.stdin.readline()
