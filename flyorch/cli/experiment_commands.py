"""The commands that experiment on a brain's cells."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flyneural.progress import OnProgress
from flyorch.cli.experiment_options import (
    CELLS,
    Model,
    NeuronModel,
    Plot,
    Robust,
    Run,
    Stimulus,
    by_name,
    named,
    with_shared_options,
)
from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.cli.output import counter, print_json, progress, progress_bars

if TYPE_CHECKING:
    from flyneural import Screen, Stimulation

ROBUSTNESS_KEYS = ("compute_seconds", "confidence", "variants", "summary", "rows")
Shuffled = Annotated[int, option("Repeat it on N brains with shuffled wiring.")]


@contextmanager
def counting(noun: str, before: str | None = None) -> Iterator[OnProgress]:
    from flyneural.runaway import mute_runaway_warnings

    with progress_bars() as bars:
        mute_runaway_warnings()
        count = counter(bars, noun, quiet_up_to=100)
        if before:
            bars(before)(0, 1)

        def report(done: int, total: int) -> None:
            if before:
                bars(before)(1, 1)
            count(done, total)

        yield report


def beside(path: Path, parts: Mapping[str, Any]) -> Iterator[tuple[Path, Any]]:
    """Give the first part the file that was asked for, and each other one a name beside it."""
    for number, (name, part) in enumerate(parts.items()):
        yield (file := path.with_stem(f"{path.stem}-{name}") if number else path), part
        progress.print(f"Wrote {file}")


def write_tables(path: Path, tables: Mapping[str, Any]) -> None:
    from flyneural.experiments.tables import METADATA_KEY, write_table

    for file, table in beside(path, tables):
        write_table(table, file)
    if path.suffix.lower() == ".csv":  # which has no room for the settings
        record = next(iter(tables.values())).schema.metadata[METADATA_KEY.encode()]
        (file := path.with_name(f"{path.stem}-settings.json")).write_bytes(record)
        progress.print(f"Wrote {file}")


def finish(
    result: "Stimulation | Screen",
    run: Run,
    robust: bool,
    plot: Path | None,
    as_json: dict[str, Any] | None,
    tables: Mapping[str, Any],
    by: str = "type",
) -> None:
    """Test the result's robustness if asked, which then takes the first place among the files."""
    import flyneural
    from flyorch.cli import experiment_view

    figures: dict[str, Any] = {"result": result}
    if robust:
        with counting("variant") as report:
            tested = flyneural.robustness(result, workers=run.workers, on_progress=report)
        figures, tables = {"": tested, **figures}, {"": tested.table(), **tables}
        if as_json:
            as_json["robustness"] = {
                key: value for key, value in tested.as_json().items() if key in ROBUSTNESS_KEYS
            }
        else:
            experiment_view.show_robustness(tested)
    if as_json:
        print_json(as_json)
    if run.table:
        write_tables(run.table, tables)
    for file, drawn in beside(plot, figures) if plot else ():
        flyneural.plot(drawn, file, by)


@with_shared_options
def stimulate(
    stimulus: Stimulus,
    *,
    record: Annotated[
        list[str] | None, option("Keep these cells' spikes, for a raster and a time course.", "[NAME=]CELLS")
    ] = None,
    voltage: Annotated[list[str] | None, option("Record these cells' voltage.", "CELLS")] = None,
    bin_ms: Annotated[float, option("The width of a time course's bins.", "MS")] = 10,
    shuffled: Shuffled = 0,
    model: Model,
    robust: Robust = False,
    by: Annotated[
        str | None, option("Group the rates by these columns, as in muscle or type,side.", "COLUMNS")
    ] = None,
    top: Annotated[int, option("Print so many types or groups.", "N", 1)] = 15,
    output: Annotated[Path | None, option("Write every spike to a .parquet or .nwb file.", "FILE")] = None,
    plot: Plot = None,
    annotations: Annotated[
        bool, switch("--annotations", "With --table: add all the brain's columns.")
    ] = False,
    silent: Annotated[bool, switch("--silent", "With --table: add the cells that never spiked.")] = False,
    run: Run,
) -> None:
    """Drive cells for many trials, and print the rates that result."""
    if not (stimulus.cells or stimulus.rates or stimulus.spike_times):
        raise typer.BadParameter("name the cells to drive, such as LPLC2,LC4.", param_hint="--cells")
    if (annotations or silent) and not run.table:
        raise typer.BadParameter("--annotations and --silent go with --table FILE.")
    if robust and model.trials < 2:
        raise typer.BadParameter("--robust compares intervals, which need 2 or more trials.")
    if output and run.table and output.resolve() == run.table.resolve():
        raise typer.BadParameter("give --output and --table different files.")

    import flyneural
    from flyneural.cell_names import Grouping
    from flyorch.cli import experiment_view

    brain = flyneural.load_brain(run.data_dir)
    if by:
        Grouping(brain, by)  # so that a wrong column is refused before the trials
    groups, settings = stimulus.read(brain)
    with counting("trial") as report:
        result = flyneural.stimulate(
            brain,
            *groups,
            **settings,
            **model.read(brain),
            record=by_name(brain, record),
            voltage=named(brain, voltage) or None,
            bin_ms=bin_ms,
            shuffled=shuffled,
            workers=run.workers,
            output=output,
            on_progress=report,
        )
    if not run.json:
        experiment_view.show_stimulation(result, top, by or "type")
    if output:
        progress.print(f"The spikes are in {output}")
    tables = {}
    if run.table:
        tables["rates"] = result.table(by, annotations=annotations, silent=silent)
        for name, kept, table in (
            ("readouts", stimulus.readout, result.readout_table),
            ("time-course", stimulus.readout or record, result.time_course),
            ("spikes", record, result.spike_table),
            ("voltages", voltage, result.voltage_table),
        ):
            tables |= {name: table()} if kept else {}
    finish(
        result, run, robust, plot, result.as_json(by or "type") if run.json else None, tables, by or "type"
    )


@with_shared_options
def screen(
    stimulus: Stimulus,
    *,
    top: Annotated[int | None, option("Try the N most active, up to 5,000. Default: 200.")] = None,
    by: Annotated[
        str, option("Try single cells, whole types, or the values of another column.", "cell|type|COLUMN")
    ] = "cell",
    among: Annotated[list[str] | None, option("Try only these cells.", "CELLS")] = None,
    driven: Annotated[bool, typer.Option(help="Try the driven cells too.")] = True,
    groups: Annotated[Path | None, option("Try your own groups: a table with group and id.", "FILE")] = None,
    outcomes: Annotated[
        Path | None, option("Score them against a table with group and an outcome.", "FILE")
    ] = None,
    outcome_column: Annotated[
        str | None, option("The column of outcomes. Default: outcome, or the first.", "NAME")
    ] = None,
    activate: Annotated[float | None, option("Drive each at this rate, and silence none.", "HZ")] = None,
    alone: Annotated[bool, switch("--alone", "With --activate: leave the stimulus off.")] = False,
    model: Model,
    robust: Robust = False,
    scheduler: Annotated[str | None, option("Spread the trials over this Dask cluster.", "ADDRESS")] = None,
    rows: Annotated[int, option("Print so many rows.", "N", 1)] = 20,
    plot: Plot = None,
    run: Run,
) -> None:
    """Silence or activate each of the most active cells in turn, and rank the change in a readout.

    With no --cells, each of --groups is activated. After an interruption, the same command carries on.
    """
    if not stimulus.readout:
        raise typer.BadParameter("name the cells whose rate counts.", param_hint="--readout")
    if alone and activate is None:
        raise typer.BadParameter("--alone goes with --activate HZ.")

    import flyneural
    from flyneural.places import cache_home
    from flyorch.cli import experiment_view

    brain = flyneural.load_brain(run.data_dir)
    driving, settings = stimulus.read(brain)
    with ExitStack() as stack:
        client = None
        if scheduler:
            from flyorch.studies.workers import open_client

            client = stack.enter_context(open_client(scheduler))
        try:
            result = flyneural.screen(
                brain,
                *driving,
                **settings,
                **model.read(brain),
                top=top,
                by=by,
                among=named(brain, among) or None,
                driven=driven,
                groups=groups,
                outcomes=outcomes,
                outcome_column=outcome_column,
                activate=activate,
                alone=alone,
                workers=run.workers,
                client=client,
                resume_dir=cache_home() / "screens",
                on_progress=stack.enter_context(
                    counting("trial", None if groups else "Finding the most active cells")
                ),
            )
        except KeyboardInterrupt:
            progress.print("Interrupted. The same command carries on from here.")
            raise
    if not run.json:
        experiment_view.show_screen(result, rows)
    tables = {"effects": result.table()} if run.table else {}
    finish(result, run, robust, plot, result.as_json() if run.json else None, tables)


def cells(
    cells: Annotated[list[str], typer.Argument(help=CELLS, metavar="CELLS", show_default=False)],
    side: Annotated[str | None, option("Take only the cells on this side.", "L|R")] = None,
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


@with_shared_options
def reproduce(
    *,
    published: Annotated[
        list[Path] | None, option("Compare each cell's rate with one of Shiu et al.'s sugarR files.", "FILE")
    ] = None,
    shuffled: Shuffled = 5,
    model: Model,
    run: Run,
) -> None:
    """Try known results on the brain, each beside shuffled wiring, and say which hold and which fail."""
    import flyneural
    from flyorch.cli import experiment_view

    brain = flyneural.load_brain(run.data_dir)
    with counting("experiment") as report:
        result = flyneural.reproduce(
            brain,
            published=published or (),
            shuffled=shuffled,
            workers=run.workers,
            on_progress=report,
            **model.read(brain),
        )
    if run.json:
        print_json(result.as_json())
    else:
        experiment_view.show_reproduction(result)
    if run.table:
        write_tables(run.table, {"findings": result.table()})
