"""Results go to stdout and progress to stderr, and neither reads markup in the text it is given."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import rich.progress
from rich.console import Console

from flyneural.connectome.progress import Progress
from flyorch.text import plain

results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
progress = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
BAR_WIDTH = 20
BESIDE_STAGE = BAR_WIDTH + 15  # the bar, the percentage and the time


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))


def tell(as_json: bool, said: str, /, **facts: object) -> None:
    """One result, for a script or for a person."""
    if as_json:
        print_json(facts)
    else:
        print(plain(said))


class Bars(Progress):
    def __init__(self, display: rich.progress.Progress) -> None:
        self.display = display
        self.tasks: dict[str, rich.progress.TaskID] = {}

    def update(self, stage: str, done: int, total: int) -> None:
        if stage not in self.tasks:
            room = max(10, progress.width - BESIDE_STAGE)
            shown = stage if len(stage) <= room else f"{stage[: room - 3]}..."
            self.tasks[stage] = self.display.add_task(shown, total=total)
            if not progress.is_terminal:
                progress.print(f"{stage}...")
        self.display.update(self.tasks[stage], completed=done)

    def warn(self, message: str) -> None:
        progress.print(f"Warning: {message}")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal, and a line for each stage elsewhere."""
    display = rich.progress.Progress(
        rich.progress.BarColumn(BAR_WIDTH),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(elapsed_when_finished=True),
        rich.progress.TextColumn("{task.description}", markup=False),
        console=progress,
        disable=not progress.is_terminal,
    )
    bars = Bars(display)
    try:
        if progress.is_terminal:
            display.start()
        yield bars
    finally:
        if progress.is_terminal:
            display.stop()


def stay(address: str) -> None:
    if sys.stdin.isatty():
        progress.print(f"\nThe page stays at {address} until you press Enter.")
        with suppress(KeyboardInterrupt):
            sys.stdin.readline()
