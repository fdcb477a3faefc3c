"""`flyorch observe`."""

import statistics
import time
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli.options import DataDir, Json
from flyorch.cli.output import print_json, results
from flyorch.instructions import Instruction

TESTS = CALLS = 5  # as in the built-in task


class Uniform(StrEnum):
    DARK = "dark"
    LIGHT = "light"


def observe(
    data_dir: DataDir = None,
    uniform: Annotated[
        Uniform | None, typer.Option("--input", help="Show a black or a white frame.", case_sensitive=False)
    ] = None,
    passed: Annotated[
        int | None, typer.Option(help="Show a task with so many tests passing.", min=0, metavar="N")
    ] = None,
    total: Annotated[
        int | None, typer.Option(help="With --passed: the number of tests. Default: 5.", min=0, metavar="N")
    ] = None,
    last: Annotated[
        Instruction | None, typer.Option(help="With --passed: the last instruction.", case_sensitive=False)
    ] = None,
    image: Annotated[
        Path | None, typer.Option(help="Show a picture, scaled to 320x180.", metavar="FILE")
    ] = None,
    threads: Annotated[
        int, typer.Option(help="Threads; the spikes do not depend on it.", min=1, max=64, metavar="N")
    ] = 1,
    repeat: Annotated[
        int, typer.Option(help="Compute it so often, and report the median time.", min=1, metavar="N")
    ] = 1,
    json: Json = False,
) -> None:
    """Show the frozen brain one frame for 500 ms, and print its choice."""
    if sum(choice is not None for choice in (uniform, passed, image)) != 1:
        raise typer.BadParameter("give exactly one of --input, --passed and --image.")
    if passed is None and (total is not None or last):
        raise typer.BadParameter("--total and --last go with --passed.")
    total = TESTS if total is None else total
    if passed is not None and passed > total:
        raise typer.BadParameter(f"{passed} of {total} tests cannot pass. Set --total.")

    import numpy as np

    import flyneural
    from flyneural.model import BIN_MILLISECONDS, CHOICE_MILLISECONDS, FRAME_HEIGHT, FRAME_WIDTH
    from flyorch.selectors.frame import draw_frame, read_image

    if image:
        frame = read_image(image)
    elif passed is not None:
        frame = draw_frame(passed, total, last, CALLS, CALLS)
    else:
        frame = np.full((FRAME_HEIGHT, FRAME_WIDTH, 3), 255 if uniform == Uniform.LIGHT else 0, np.uint8)
    brain = flyneural.load_brain(data_dir)
    simulation = flyneural.Simulation(brain, threads=threads)
    simulation.run(BIN_MILLISECONDS)  # loads or compiles the engine, which is not the window's time
    seconds = []
    for _ in range(repeat):
        simulation.reset()
        start = time.perf_counter()
        window = simulation.run(CHOICE_MILLISECONDS, frame)
        seconds.append(time.perf_counter() - start)

    readout, median = flyneural.read_out(brain, window), statistics.median(seconds)
    if json:
        print_json(
            {
                **asdict(readout),
                "total_spikes": window.total_spikes,
                "spike_sha256": window.spike_sha256,
                "compute_seconds": median,
                "brain": asdict(brain.info),
                "engine_version": flyneural.ENGINE_VERSION,
            }
        )
        return
    results.print(f"{Instruction(readout.action).label} ({readout.reason})", style="bold")
    rates = f"left {readout.left_hz:g} Hz, right {readout.right_hz:g} Hz"
    results.print(f"Readout  {rates}, gate {readout.gate_spikes} spikes")
    results.print(f"Spikes   {window.total_spikes:,} simulated in 500 ms, computed in {1000 * median:.0f} ms")
    results.print(f"Brain    {brain.info.label}, {brain.info.neurons:,} neurons")
