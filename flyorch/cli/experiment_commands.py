"""The commands that experiment on a brain's cells."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flyneural.progress import OnProgress
from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.cli.output import counter, print_json, progress, progress_bars

if TYPE_CHECKING:
    from flyneural import Brain, Group

FILE_NAME = re.compile(r"\.(txt|csv|tsv|gz|parquet|feather|json|xlsx?)$|^[./~]")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
CELLS = "Types, aliases, ids, a file of ids or conditions, as in LPLC2,LC4:R or sub_class=bitter."


class NeuronModel(StrEnum):
    SHIU = "shiu"
    FLYORCH = "flyorch"


class Unit(StrEnum):
    CELL = "cell"
    TYPE = "type"


def plot_file(path: Path | None) -> Path | None:
    if path and (path.suffix.lower() not in PLOT_SUFFIXES or path.is_dir()):
        raise typer.BadParameter("give a file that ends in .png, .svg or .pdf.")
    return path


Driven = Annotated[
    list[str], typer.Option("--cells", help=f"{CELLS} Repeat it for several groups.", metavar="CELLS")
]
Side = Annotated[str | None, option("Take only the cells on this side.", "L|R")]
Milliseconds = Annotated[int, option("The length of a trial, up to 60,000.")]
Trials = Annotated[int, option("The number of trials, up to 10,000.")]
Silence = Annotated[list[str] | None, option("Silence these cells in every trial.", "CELLS")]
Shuffled = Annotated[int, option("Repeat it on N brains with shuffled wiring.")]
Seed = Annotated[int, option("The seed of the random input.")]
Model = Annotated[
    NeuronModel, typer.Option(help="Use Shiu et al.'s neuron model, or flyorch's.", case_sensitive=False)
]
Workers = Annotated[int | None, option("Cores to use; results do not depend on it. Default: all.")]
Plot = Annotated[
    Path | None, typer.Option(help="Draw the result as PNG, SVG or PDF.", metavar="FILE", callback=plot_file)
]


def named(brain: "Brain", texts: list[str] | None) -> list[str | Path]:
    """Return each text as it is, or as a path if it names no cells and may be a file of ids."""
    from flyneural import BrainError, find_cells

    def one(text: str) -> str | Path:
        try:
            find_cells(brain, text)
        except BrainError:
            if os.path.isfile(text) or FILE_NAME.search(text):  # noqa: PTH113  Path fails on a long list of ids
                return Path(text)
            raise
        return text

    return [one(text) for text in texts or ()]


def groups_of(brain: "Brain", texts: list[str], hertz: list[str] | None) -> list["Group"]:
    """One --hertz is for all the cells, and several go with the --cells in order."""
    from flyneural import Group

    try:
        rates = [list(map(float, re.findall(r"[^,\s]+", text))) for text in hertz or ["100"]]
    except ValueError:
        raise typer.BadParameter("give a rate, or rates such as 10,50,100.", param_hint="--hertz") from None
    cells = named(brain, texts)
    if len(rates) == 1:
        return [Group(cells, rates[0])]
    if len(rates) != len(cells):
        raise typer.BadParameter("give it once, or once for each --cells.", param_hint="--hertz")
    return [Group(*pair) for pair in zip(cells, rates, strict=True)]


@contextmanager
def counting(noun: str, before: str | None = None) -> Iterator[OnProgress]:
    with progress_bars() as bars:
        count = counter(bars, noun, quiet_up_to=100)
        if before:
            bars(before)(0, 1)

        def report(done: int, total: int) -> None:
            if before:
                bars(before)(1, 1)
            count(done, total)

        yield report


def stimulate(
    cells: Driven,
    hertz: Annotated[
        list[str] | None,
        option(
            "A rate up to 1,000, or a list such as 10,50,100. Once, or once for each --cells. Default: 100.",
            "HZ",
        ),
    ] = None,
    side: Side = None,
    milliseconds: Milliseconds = 1000,
    trials: Trials = 30,
    silence: Silence = None,
    readout: Annotated[list[str] | None, option("Also report the mean rate of these cells.", "CELLS")] = None,
    shuffled: Shuffled = 0,
    seed: Seed = 0,
    neuron_model: Model = NeuronModel.SHIU,
    workers: Workers = None,
    output: Annotated[Path | None, option("Write every spike to a .parquet or .nwb file.", "FILE")] = None,
    plot: Plot = None,
    top: Annotated[int, option("Print so many types.", "N", 1)] = 15,
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Drive cells with random input for many trials, and print the rates that result."""
    import flyneural
    from flyorch.cli import experiment_view

    brain = flyneural.load_brain(data_dir)
    groups = groups_of(brain, cells, hertz)
    with counting("trial") as report:
        result = flyneural.stimulate(
            brain,
            *groups,
            side=side,
            milliseconds=milliseconds,
            trials=trials,
            silence=named(brain, silence) or None,
            readout=named(brain, readout) or None,
            shuffled=shuffled,
            seed=seed,
            neuron_model=neuron_model.value,
            workers=workers,
            output=output,
            on_progress=report,
        )
    if json:
        print_json(result.as_json())
    else:
        experiment_view.show_stimulation(result, top)
    if output:
        progress.print(f"The spikes are in {output}")
    if plot:
        from flyorch.cli.experiment_plots import plot_stimulation

        plot_stimulation(result, plot)
        progress.print(f"The plot is in {plot}")


def screen(
    cells: Driven,
    readout: Annotated[list[str], option("The cells whose mean rate counts.", "CELLS")],
    hertz: Annotated[
        list[str] | None, option("A rate up to 1,000. Once, or once for each --cells. Default: 100.", "HZ")
    ] = None,
    side: Annotated[str | None, option("Drive only the cells on this side.", "L|R")] = None,
    top: Annotated[int, option("Try the N most active, up to 5,000.")] = 200,
    by: Annotated[Unit, option("Try single cells, or whole types.")] = Unit.CELL,
    among: Annotated[list[str] | None, option("Try only these cells.", "CELLS")] = None,
    driven: Annotated[bool, typer.Option(help="Try the driven cells too.")] = True,
    activate: Annotated[float | None, option("Drive each at this rate, and silence none.", "HZ")] = None,
    alone: Annotated[bool, switch("--alone", "With --activate: leave the stimulus off.")] = False,
    milliseconds: Milliseconds = 1000,
    trials: Trials = 30,
    silence: Silence = None,
    seed: Seed = 0,
    neuron_model: Model = NeuronModel.SHIU,
    workers: Workers = None,
    scheduler: Annotated[str | None, option("Spread the trials over this Dask cluster.", "ADDRESS")] = None,
    plot: Plot = None,
    rows: Annotated[int, option("Print so many rows.", "N", 1)] = 20,
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Silence or activate each of the most active cells in turn, and rank the change in a readout.

    After an interruption, the same command carries on.
    """
    if alone and activate is None:
        raise typer.BadParameter("--alone goes with --activate HZ.")

    import flyneural
    from flyneural.places import cache_home
    from flyorch.cli import experiment_view

    brain = flyneural.load_brain(data_dir)
    groups = groups_of(brain, cells, hertz)
    with ExitStack() as stack:
        client = None
        if scheduler:
            from flyorch.studies.workers import open_client

            client = stack.enter_context(open_client(scheduler))
        try:
            result = flyneural.screen(
                brain,
                *groups,
                readout=named(brain, readout),
                side=side,
                top=top,
                by=by.value,
                among=named(brain, among) or None,
                driven=driven,
                activate=activate,
                alone=alone,
                milliseconds=milliseconds,
                trials=trials,
                silence=named(brain, silence) or None,
                seed=seed,
                neuron_model=neuron_model.value,
                workers=workers,
                client=client,
                resume_dir=cache_home() / "screens",
                on_progress=stack.enter_context(counting("trial", "Finding the most active cells")),
            )
        except KeyboardInterrupt:
            progress.print("Interrupted. The same command carries on from here.")
            raise
    if json:
        print_json(result.as_json())
    else:
        experiment_view.show_screen(result, rows)
    if plot:
        from flyorch.cli.experiment_plots import plot_screen

        plot_screen(result, plot)
        progress.print(f"The plot is in {plot}")


def cells(
    cells: Annotated[list[str], typer.Argument(help=CELLS, metavar="CELLS", show_default=False)],
    side: Side = None,
    to: Annotated[list[str] | None, option("Show the strongest paths to these cells.", "CELLS")] = None,
    hops: Annotated[int, option("With --to: the longest path.", "N", 1, 5)] = 3,
    top: Annotated[int, option("The rows of each table.", "N", 1, 100)] = 10,
    ids: Annotated[bool, switch("--ids", "Print only the ids, one on each line.")] = False,
    neuron_model: Annotated[
        NeuronModel, typer.Option(help="Show this neuron model's signs.", case_sensitive=False)
    ] = NeuronModel.SHIU,
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Find cells, and show their strongest inputs and outputs, or their paths to other cells."""
    if ids and (to or json):
        raise typer.BadParameter("--ids goes with neither --to nor --json.")

    import flyneural
    from flyorch.cli import experiment_view

    brain, model = flyneural.load_brain(data_dir), neuron_model.value
    found = flyneural.find_cells(brain, named(brain, cells), side)
    if ids:
        print(*brain.cells.ids[found], sep="\n")
        return
    types = flyneural.cell_types(brain, found)
    inputs, outputs = flyneural.partners(brain, found, top=top, neuron_model=model)
    target = named(brain, to)
    paths = flyneural.paths(brain, found, target, hops=hops, top=top, neuron_model=model) if target else None
    if json:
        tables: dict[str, list[Any]] = {
            "types": types,
            "inputs": inputs,
            "outputs": outputs,
            "paths": paths or [],
        }
        print_json(
            {
                "provenance": "connectome_inferred",
                "brain": asdict(brain.info),
                "neuron_model": model,
                "cells": len(found),
                **{name: [asdict(row) for row in table] for name, table in tables.items()},
            }
        )
        return
    experiment_view.show_types(brain, types, top)
    if paths is None:
        experiment_view.show_partners(inputs, outputs)
    else:
        experiment_view.show_paths(paths, hops)


def reproduce(
    published: Annotated[
        list[Path] | None, option("Compare each cell's rate with one of Shiu et al.'s sugarR files.", "FILE")
    ] = None,
    trials: Trials = 30,
    shuffled: Shuffled = 5,
    seed: Seed = 0,
    neuron_model: Model = NeuronModel.SHIU,
    workers: Workers = None,
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Try known results on the brain, each beside shuffled wiring, and say which hold and which fail."""
    import flyneural
    from flyorch.cli import experiment_view

    brain = flyneural.load_brain(data_dir)
    with counting("experiment") as report:
        result = flyneural.reproduce(
            brain,
            published=published or (),
            trials=trials,
            shuffled=shuffled,
            seed=seed,
            neuron_model=neuron_model.value,
            workers=workers,
            on_progress=report,
        )
    if json:
        print_json(result.as_json())
    else:
        experiment_view.show_reproduction(result)
