"""`flyorch probe`."""

import json as json_text
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli.options import DataDir, Json
from flyorch.cli.output import print_json, results
from flyorch.errors import FlyorchError


def probe(
    data_dir: DataDir = None,
    selector: Annotated[
        str | None,
        typer.Option(help="Exit with 1 unless the input reaches this one's choice.", metavar="NAME"),
    ] = None,
    output_dir: Annotated[
        Path | None, typer.Option(help="Also write probe.json and probe.txt here.", metavar="DIR")
    ] = None,
    json: Json = False,
) -> None:
    """Check the brain's pathways, and which selectors work on it, without an agent."""
    import flyneural
    from flyorch.cli.progress_bars import progress_bars
    from flyorch.evidence.probe import NEURAL_SELECTORS, probe_brain

    if selector not in (None, *NEURAL_SELECTORS):
        raise typer.BadParameter(f"give one of {', '.join(NEURAL_SELECTORS)}.", param_hint="--selector")
    brain = flyneural.load_brain(data_dir)
    if output_dir:
        output_dir.mkdir(parents=True, exist_ok=True)
    with progress_bars() as progress:
        found = probe_brain(brain, progress)
    problem = found.problem(selector)
    report, text = found.as_json(passed=problem is None), "\n".join(found.lines())
    if output_dir:
        (output_dir / "probe.json").write_text(json_text.dumps(report, indent=2) + "\n", encoding="utf-8")
        (output_dir / "probe.txt").write_text(text + "\n", encoding="utf-8")
    if json:
        print_json(report)
    else:
        results.print(text)
    if problem:
        raise FlyorchError(problem)
