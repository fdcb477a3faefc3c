"""The command that makes a video of a run."""

import signal
from contextlib import closing
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli.options import Item, RunOrArchive, one_run, option, signalled
from flyorch.cli.output import counter, progress, progress_bars, results
from flyorch.errors import FlyorchError


class Shape(StrEnum):
    WIDE = "wide"
    UPRIGHT = "upright"


def clip(
    run_dir: RunOrArchive = None,
    output: Annotated[Path, option("The MP4 file to write.", "FILE")] = Path("story.mp4"),
    turn: Annotated[int | None, option("Film this turn. Default: up to 4 highlights.", "N", 1)] = None,
    attempt: Annotated[
        str | None, option("Film this attempt, such as reflex-1. Default: the one with most to see.", "NAME")
    ] = None,
    item: Item = None,
    shape: Annotated[Shape, option("16:9, or 9:16 for a phone.", "wide|upright")] = Shape.WIDE,
    size: Annotated[int, option("The pixels of the shorter side.", "N", 144, 2160)] = 720,
    start: Annotated[float, option("Leave out this much at the start.", "SECONDS", 0, 3600)] = 0,
    seconds: Annotated[float | None, option("End after this long.", "SECONDS", 0.1, 3600)] = None,
) -> None:
    """Render a turn, or a run's highlights, to a video with captions and sound."""
    if output.suffix.lower() != ".mp4" or output.is_dir():
        raise FlyorchError(
            f"A clip is an MP4 file. Give --output a file's name that ends in .mp4, not {output}."
        )
    if not (find_spec("playwright") and find_spec("av")):
        raise FlyorchError(
            "This needs Playwright and PyAV. Install flyorch with its extra: pip install '.[clip]'."
        )

    import asyncio

    from flyneural.experiments.tables import drafted
    from flyorch.journal.log import has_writer
    from flyorch.journal.run import RunReader
    from flyorch.server.archives import Archives
    from flyorch.server.filming import Order, film
    from flyorch.server.story import turns_to_film

    async def until_stopped(folder: Path, order: Order, draft: Path) -> float:
        """A signal cancels the filming, so that the browser is closed and the draft removed."""
        work = asyncio.create_task(film(folder, order, draft, counter(on_stage, "frame", verb="Drawing")))
        caught: list[int] = []

        def stop(number: int) -> None:
            caught.append(number)
            work.cancel()

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
        await asyncio.wait([work])
        if caught:
            progress.print("Stopped, so no clip was written.")
            raise typer.Exit(signalled(caught[0]))
        return work.result()

    with closing(Archives()) as archives:
        folder = archives.folder_of(one_run(run_dir, item))
        run = RunReader(folder).catch_up()
        turns = turns_to_film(run.state, has_writer(run.directory.journal), attempt, turn)
        order = Order([one.observed.seq for one in turns], shape, size, start, seconds)
        with drafted(output) as draft, progress_bars() as on_stage:
            length = asyncio.run(until_stopped(folder, order, draft))
    numbers = ", ".join(str(one.number) for one in turns)
    which = f"turn{'s' * (len(turns) > 1)} {numbers} of {turns[0].observed.attempt}"
    results.print(f"Wrote {output}: {which}, in {length:.1f} s.")
