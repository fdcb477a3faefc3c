"""`flyorch prepare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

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
        Path | None,
        typer.Option(
            "--from", help="A folder with FlyWire Codex's, Shiu et al.'s or MaleCNS's tables.", metavar="DIR"
        ),
    ] = None,
    unpinned: Annotated[
        bool, typer.Option("--unpinned", help="With --from: they are not the pinned MaleCNS.")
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
        str | None,
        typer.Option(help="The import's TOML profile, or `flywire`, `malecns` or `larva`.", metavar="FILE"),
    ] = None,
    min_synapses: Annotated[
        int, typer.Option(help="Leave out pairs with fewer synapses.", min=1, max=32_767, metavar="N")
    ] = 1,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the brain in the folder.")] = False,
    json: Json = False,
) -> None:
    """Download and compile MaleCNS, or generate or import another brain.

    For FlyWire, download neurons, classification, consolidated_cell_types and one table of connections
    from codex.flywire.ai/api/download into a folder, and give it as --from.
    """
    if sum([standin, tables is not None, mirror is not None, bool(neurons)]) > 1:
        raise typer.BadParameter("give only one of --standin, --from, --mirror and --neurons.")
    if (neurons or edges or profile) and not (tables or (neurons and edges)):
        raise typer.BadParameter("an import needs --from DIR, or both --neurons and --edges.")
    if unpinned and tables is None:
        raise typer.BadParameter("--unpinned goes with --from DIR.")
    if seed is not None and not standin:
        raise typer.BadParameter("--seed goes with --standin.")
    if standin and min_synapses > 1:
        raise typer.BadParameter("--min-synapses does not go with --standin.")

    from flyneural import prepare as preparing
    from flyneural.connectome import malecns
    from flyneural.places import default_data_dir
    from flyorch.cli.progress_bars import progress_bars

    if tables and malecns.is_in(tables) and (edges or profile):
        raise typer.BadParameter("MaleCNS's tables take neither --edges nor --profile with --from.")
    with progress_bars() as progress:
        shared: dict[str, Any] = {"min_synapses": min_synapses, "replace": replace, "progress": progress}
        if standin:
            brain = preparing.prepare_standin(data_dir, seed=seed or 0, replace=replace, progress=progress)
        elif neurons and edges:
            brain = preparing.import_connectome(neurons, edges, profile, data_dir, **shared)
        elif tables and not malecns.is_in(tables):
            brain = preparing.import_folder(tables, data_dir, profile=profile, edges=edges, **shared)
        else:
            brain = preparing.prepare_malecns(
                data_dir, tables=tables, unpinned=unpinned, mirror=mirror, **shared
            )
    info, folder = brain.info, data_dir or default_data_dir()
    pathways = brain.reflexes.pathways if brain.reflexes else []
    if json:
        reflexes = [reflex.model_dump(exclude={"sense_cells", "output_cells"}) for reflex in pathways]
        print_json({**asdict(info), "data_dir": str(folder), "lacks": brain.lacks, "reflexes": reflexes})
        return
    results.print(f"Ready in {folder}: {info.label}")
    results.print(
        f"{info.neurons:,} neurons ({info.positioned:,} with a position), {info.edges:,} edges, "
        f"{info.synapses:,} synapses"
    )
    for reflex in pathways:
        results.print(
            f"Reflex {reflex.name}: {reflex.sense} drives {reflex.output} at up to "
            f"{max(reflex.responses_hz):.0f} Hz, which means {reflex.instruction.capitalize()}"
        )
    if {"readout", "reflexes"} <= set(brain.lacks):
        results.print("It has no reflexes and no readout, so it serves experiments but cannot direct a run.")
    results.print(f"SHA-256 {info.sha256}")
