"""`flyorch observe`."""

import statistics
import time
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flyorch.cli.options import DataDir, Json
from flyorch.cli.output import print_json, results
from flyorch.instructions import Instruction

if TYPE_CHECKING:
    from flyneural import Brain
    from flyorch.selectors.selector import Decision

TESTS = CALLS = 5  # as in the built-in task


class Uniform(StrEnum):
    DARK = "dark"
    LIGHT = "light"


def observe(
    data_dir: DataDir = None,
    selector: Annotated[
        str, typer.Option(help="Such as reflex. Default: frozen.", metavar="NAME")
    ] = "frozen",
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
    previous: Annotated[
        int | None,
        typer.Option(
            help="With --passed: the count before the last turn, a Fix by default.", min=0, metavar="N"
        ),
    ] = None,
    calls_left: Annotated[
        int | None,
        typer.Option(help="With --passed: the calls left. Default: 5.", min=1, max=10**6, metavar="N"),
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
    """Show the brain one task state or picture for 500 ms, and print its choice."""
    if sum(choice is not None for choice in (uniform, passed, image)) != 1:
        raise typer.BadParameter("give exactly one of --input, --passed and --image.")
    if passed is None and any(value is not None for value in (total, last, previous, calls_left)):
        raise typer.BadParameter("--total, --last, --previous and --calls-left go with --passed.")
    total, calls_left = TESTS if total is None else total, calls_left or CALLS
    if (most := max(passed or 0, previous or 0)) > total:
        raise typer.BadParameter(f"{most} of {total} tests cannot pass. Set --total.")
    if previous is not None:
        last = last or Instruction.FIX
    elif last:
        previous = passed

    import numpy as np

    import flyneural
    from flyneural.model import FRAME_HEIGHT, FRAME_WIDTH
    from flyorch.cli.run_options import parse_conditions
    from flyorch.journal.records import FIRST_SEED
    from flyorch.selectors.conditions import create_selector, kind_of, require_parts
    from flyorch.selectors.frame import draw_frame, read_image
    from flyorch.selectors.kind import SelectorOptions
    from flyorch.selectors.selector import Observation

    name, *others = parse_conditions(selector, "--selector")
    if others:
        raise typer.BadParameter("give one name.", param_hint="--selector")
    if passed is None and "eye" not in kind_of(name).brain_parts:
        raise typer.BadParameter(f"{name} does not look at a picture. Give it a state, with --passed.")
    if image:
        frame = read_image(image)
    elif passed is not None:
        frame = draw_frame(passed, total, last, calls_left, max(CALLS, calls_left))
    else:
        frame = np.full((FRAME_HEIGHT, FRAME_WIDTH, 3), 255 if uniform == Uniform.LIGHT else 0, np.uint8)
    brain = flyneural.load_brain(data_dir) if kind_of(name).needs_brain else None
    if brain:
        require_parts([name], brain)
    chooser = create_selector(name, SelectorOptions(brain, threads, learning=False, wiring_seed=FIRST_SEED))
    observation = Observation(frame, passed or 0, total, last, calls_left, previous)
    seconds = []
    for _ in range(1 + repeat):  # the first loads or compiles the engine, which is not a decision's time
        chooser.begin_attempt(FIRST_SEED)
        start = time.perf_counter()
        decision = chooser.decide(observation, lambda spike_bin: None)
        seconds.append(time.perf_counter() - start)
    show(name, decision, brain, statistics.median(seconds[1:]), json)


def show(selector: str, decision: "Decision", brain: "Brain | None", seconds: float, as_json: bool) -> None:
    from flyneural import ENGINE_VERSION

    readout, activity = decision.readout, decision.activity
    pathways = brain.reflexes.pathways if brain and brain.reflexes and decision.reflexes else []
    reflexes = list(zip(pathways, decision.reflexes or [], strict=True))
    if as_json:
        print_json(
            {
                "selector": selector,
                "action": decision.instruction.value,
                "reason": decision.reason,
                **(readout.model_dump() if readout else {}),
                "reflexes": [
                    {**answer.model_dump(mode="json"), "sense": reflex.sense, "output": reflex.output}
                    for reflex, answer in reflexes
                ],
                "total_spikes": activity.total_spikes if activity else None,
                "spike_sha256": activity.spike_sha256 if activity else None,
                "compute_seconds": seconds,
                "brain": asdict(brain.info) if brain else None,
                "engine_version": ENGINE_VERSION,
            }
        )
        return
    results.print(f"{decision.instruction.label} ({decision.reason})", style="bold")
    if readout:
        rates = f"left {readout.left_hz:g} Hz, right {readout.right_hz:g} Hz"
        results.print(f"Readout  {rates}, gate {readout.gate_spikes} spikes")
    for reflex, answer in reflexes:
        results.print(
            f"{answer.name.capitalize():<8} {reflex.sense} at {answer.stimulus_hz:g} Hz -> "
            f"{reflex.output} at {answer.output_hz:.0f} Hz, {answer.share:.0%} of its ceiling "
            f"({answer.instruction.label})"
        )
    if activity:
        results.print(
            f"Spikes   {activity.total_spikes:,} simulated in 500 ms, computed in {1000 * seconds:.0f} ms"
        )
    if brain:
        results.print(f"Brain    {brain.info.label}, {brain.info.neurons:,} neurons")
