"""`flyorch prepare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli.options import DataDir, Json
from flyorch.cli.output import print_json, results


def prepare(
    data_dir: DataDir = None,
    standin: Annotated[bool, typer.Option("--standin", help="Generate a synthetic brain, offline.")] = False,
    seed: Annotated[
        int | None, typer.Option(help="With --standin: its seed. Default: 0.", metavar="N")
    ] = None,
    tables: Annotated[
        Path | None, typer.Option("--from", help="The MaleCNS tables are already here.", metavar="DIR")
    ] = None,
    unpinned: Annotated[
        bool, typer.Option("--unpinned", help="With --from: they are not the pinned release.")
    ] = False,
    mirror: Annotated[
        str | None, typer.Option(help="Download the same files from this address.", metavar="URL")
    ] = None,
    neurons: Annotated[
        list[Path] | None,
        typer.Option(help="Import this table of neurons. Repeat it to join more columns.", metavar="FILE"),
    ] = None,
    edges: Annotated[Path | None, typer.Option(help="Import this table of edges.", metavar="FILE")] = None,
    profile: Annotated[
        str | None, typer.Option(help="The import's TOML profile, or `malecns` or `larva`.", metavar="FILE")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the brain in the folder.")] = False,
    json: Json = False,
) -> None:
    """Download and compile MaleCNS, or generate or import another brain."""
    importing = bool(neurons or edges or profile)
    if sum([standin, tables is not None, mirror is not None, importing]) > 1:
        raise typer.BadParameter("give only one of --standin, --from, --mirror and --neurons.")
    if importing and not (neurons and edges and profile):
        raise typer.BadParameter("an import needs all of --neurons, --edges and --profile.")
    if unpinned and tables is None:
        raise typer.BadParameter("--unpinned goes with --from DIR.")
    if seed is not None and not standin:
        raise typer.BadParameter("--seed goes with --standin.")

    from flyneural.places import default_data_dir
    from flyneural.prepare import import_connectome, prepare_malecns, prepare_standin
    from flyorch.cli.progress_bars import progress_bars

    with progress_bars() as progress:
        if standin:
            brain = prepare_standin(data_dir, seed=seed or 0, replace=replace, progress=progress)
        elif neurons and edges and profile:
            brain = import_connectome(neurons, edges, profile, data_dir, replace=replace, progress=progress)
        else:
            brain = prepare_malecns(
                data_dir, tables=tables, unpinned=unpinned, mirror=mirror, replace=replace, progress=progress
            )
    info, folder = brain.info, data_dir or default_data_dir()
    if json:
        print_json({**asdict(info), "data_dir": str(folder)})
        return
    results.print(f"Ready in {folder}: {info.label}")
    results.print(
        f"{info.neurons:,} neurons ({info.positioned:,} with a position), {info.edges:,} edges, "
        f"{info.synapses:,} synapses"
    )
    results.print(f"SHA-256 {info.sha256}")
