"""Shows the progress of preparing a brain on stderr."""

from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress

from flyneural.connectome.progress import Progress
from flyorch.cli import output

BAR_WIDTH = 20
BESIDE_STAGE = BAR_WIDTH + 15  # the bar, the percentage and the time


class Bars(Progress):
    def __init__(self, display: rich.progress.Progress) -> None:
        self.display = display
        self.tasks: dict[str, rich.progress.TaskID] = {}

    def update(self, stage: str, done: int, total: int) -> None:
        if stage not in self.tasks:
            room = max(10, output.progress.width - BESIDE_STAGE)
            shown = stage if len(stage) <= room else f"{stage[: room - 3]}..."
            self.tasks[stage] = self.display.add_task(shown, total=total)
            if not output.progress.is_terminal:
                output.progress.print(f"{stage}...")
        self.display.update(self.tasks[stage], completed=done)

    def warn(self, message: str) -> None:
        output.progress.print(f"Warning: {message}")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal, and a line for each stage elsewhere."""
    display = rich.progress.Progress(
        rich.progress.BarColumn(BAR_WIDTH),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(elapsed_when_finished=True),
        rich.progress.TextColumn("{task.description}", markup=False),
        console=output.progress,
        disable=not output.progress.is_terminal,
    )
    bars = Bars(display)
    try:
        if output.progress.is_terminal:
            display.start()
        yield bars
    finally:
        if output.progress.is_terminal:
            display.stop()
