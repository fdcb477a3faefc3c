"""`flyorch probe`."""

import json as json_text
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flyorch.cli.options import DataDir, Json
from flyorch.cli.output import print_json, results
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction

if TYPE_CHECKING:
    from flyneural.probe import Probe

REPORT_VERSION = 1
Published = dict[str, tuple[int, int, int, int, str]]


def probe(
    data_dir: DataDir = None,
    output_dir: Annotated[
        Path | None, typer.Option(help="Also write probe.json and probe.txt here.", metavar="DIR")
    ] = None,
    json: Json = False,
) -> None:
    """Check the brain's mechanisms, without an agent."""
    import flyneural
    from flyneural import probe as probing
    from flyorch.selectors.frame import draw_frame

    brain = flyneural.load_brain(data_dir)
    if output_dir:
        output_dir.mkdir(parents=True, exist_ok=True)
    frames = {f"{passed}/5 passing": draw_frame(passed, 5, None, 5, 5) for passed in range(6)}
    frames |= {f"1/5 after {last.label}": draw_frame(1, 5, last, 4, 5) for last in Instruction}
    found = probing.probe(brain, frames)
    published = probing.PUBLISHED if brain.info.name == "malecns-v1.0" else {}

    keys = ("left_hz", "right_hz", "gate_spikes", "total_spikes", "action")
    report = {
        "version": REPORT_VERSION,
        "brain": asdict(brain.info),
        "engine_version": flyneural.ENGINE_VERSION,
        "provenance": "simulation_predicted",
        "passed": found.passed,
        **asdict(found),
        "published": [
            {"input": name, **dict(zip(keys, row, strict=True))} for name, row in published.items()
        ],
    }
    text = "\n".join([f"Brain: {brain.info.label}", "", *describe(found, published)])
    if output_dir:
        (output_dir / "probe.json").write_text(json_text.dumps(report, indent=2) + "\n", encoding="utf-8")
        (output_dir / "probe.txt").write_text(text + "\n", encoding="utf-8")
    if json:
        print_json(report)
    else:
        results.print(text)
    if failed := [check.name for check in found.checks if check.passed is False]:
        raise FlyorchError(
            f"This brain fails the check: {'; '.join(failed)}. If it is an imported one, see that light "
            "reaches the cells that its profile names."
        )


def describe(found: "Probe", published: Published) -> list[str]:
    def row(name: str, left: float, right: float, gate: int, spikes: int, action: str) -> str:
        return f"{name:<22}{left:>8.4g}{right:>9.4g}{gate:>6}{spikes:>11,}  {action.capitalize():<12}"

    verdicts = {True: "ok", False: "FAILED", None: "absent"}
    lines = [f"{verdicts[check.passed]:<7}{check.name}: {check.detail}" for check in found.checks]
    lines += ["", "500 ms from rest       Left Hz Right Hz  Gate     Spikes  Choice      Kenyon cells"]
    for seen in found.responses:
        figures = row(
            seen.input, seen.left_hz, seen.right_hz, seen.gate_spikes, seen.total_spikes, seen.action
        )
        lines.append(f"{figures}{seen.kenyon_cells_firing:>12,}")
        if seen.input in published:
            lines.append(row("  flycoding published", *published[seen.input]).rstrip())

    choices = sorted({seen.action.capitalize() for seen in found.responses})
    firing = [seen.kenyon_cells_firing for seen in found.responses]
    effect = "changes" if found.input_changes_choice else "does not change"
    memory = found.memory
    path = (
        "no path leads from them to the readout"
        if memory.hops_to_readout is None
        else f"the shortest path from their targets to the readout has length {memory.hops_to_readout}"
    )
    return [
        *lines,
        "",
        f"Left-right bias: {found.bias_hz:+.1f} Hz on uniform frames (right less left; 2 Hz decides).",
        f"The input {effect} the choice: {', '.join(choices)}.",
        f"Kenyon cells firing: {min(firing):,} to {max(firing):,} of {found.kenyon_cells:,}.",
        f"Memory: {memory.plastic_edges:,} plastic edges; {path}.",
        f"After reward and punishment, of {memory.inputs_tried} inputs, "
        f"{memory.inputs_with_other_spikes} gave other spikes, {memory.inputs_with_other_readout} another "
        f"readout and {memory.inputs_with_other_choice} another choice.",
    ]
