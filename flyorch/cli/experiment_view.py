"""Prints the results of experiments on cells."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from flyorch.cli.output import results
from flyorch.text import counted, one_line

if TYPE_CHECKING:
    from flyneural import Brain, Screen, Stimulation
    from flyneural.connections import CellType, Partner, Pathway
    from flyneural.experiments.known_results import Reproduction

SIGNS = {1: "excites", -1: "inhibits", 0: "no net effect"}
ARROWS = {1: "->", -1: "-|", 0: "--"}
MOST_DOSE_COLUMNS = 8
MOST_IDS = 6


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table without cutting a cell, which may be an id. A heading with > in front aligns right."""
    lines = [[title.lstrip(">") for title in header], *([one_line(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    results.print()
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = (
            gap + cell if title.startswith(">") else cell + gap
            for cell, gap, title in zip(line, gaps, header, strict=True)
        )
        results.print("  ".join(cells).rstrip(), style="bold" if line is lines[0] else None)


def fact(name: str, text: str) -> None:
    results.print(f"{name:<9}{one_line(text, 400)}")


def trials_sentence(record: Mapping[str, Any]) -> str:
    return (
        f"{counted(record['trials'], 'trial')} of {record['milliseconds']:,} ms, "
        f"neuron model {record['neuron_model']}, seed {record['seed']}"
    )


def show_design(record: Mapping[str, Any]) -> None:
    fact("Brain", record["brain"]["label"])
    fact("Trials", trials_sentence(record))
    for group in record.get("groups", ()):
        rates = ", ".join(f"{hertz:g}" for hertz in group["hertz"])
        fact("Driven", f"{group['name']}: {counted(len(group['ids']), 'cell')} at {rates} Hz")
    for role in ("silenced", "readout"):
        if cells := record.get(role):
            fact(role.capitalize(), f"{cells['name']}: {counted(len(cells['ids']), 'cell')}")


def dose_label(hertz: Sequence[float]) -> str:
    return " + ".join(f"{rate:g}" for rate in hertz)


def show_stimulation(result: "Stimulation", top: int) -> None:
    design, doses = result.design, result.design.doses
    show_design(design.record())
    fact("Spikes", f"{result.total_spikes:,} simulated, computed in {result.compute_seconds:.2f} s")
    shuffled = len(result.conditions) > len(doses)
    if design.readout_name or len(doses) > 1 or shuffled:
        rows = [
            [
                "real" if one.shuffle_seed is None else f"shuffled {one.shuffle_seed}",
                dose_label(one.hertz),
                f"{one.total_spikes / design.settings.trials:,.0f}",
                f"{len(one.neurons):,}",
                *(
                    [f"{one.readout_hz.mean():.1f}", f"{one.readout_hz.std():.1f}"]
                    if design.readout_name
                    else []
                ),
            ]
            for one in result.conditions
        ]
        header = ["Wiring", ">Input Hz", ">Spikes a trial", ">Cells spiking", ">Readout Hz", ">SD"]
        table(header[: len(rows[0])], rows)
    if not (types := result.types(top)):
        results.print(f"\nNo cell spiked at {dose_label(result.last.hertz)} Hz.")
        return
    shown = slice(-MOST_DOSE_COLUMNS, None)
    header = ["Most active types", ">Cells", ">Driven", ">Spiking"]
    header += [f">Hz at {dose_label(dose)}" for dose in doses[shown]] if len(doses) > 1 else [">Mean Hz"]
    header += [">Shuffled" + f" at {dose_label(doses[-1])}" * (len(doses) > 1)] * shuffled
    rows = [
        [
            row["type"],
            *(f"{row[key]:,}" for key in ("cells", "driven", "spiking")),
            *(f"{hz:.1f}" for hz in row["hz"][shown] + (row["shuffled_hz"] or [])[-1:]),
        ]
        for row in types
    ]
    table(header, rows)


def treatment(result: "Screen") -> str:
    if result.activation_hertz is None:
        return "silenced"
    return f"activated at {result.activation_hertz:g} Hz{', with the stimulus off' * result.alone}"


def show_screen(result: "Screen", most: int) -> None:
    effects = result.effects
    show_design(result.design.record())
    fact("Control", f"the readout fires at {result.control_hz:.1f} Hz, as a mean over its cells")
    resumed = f"; {result.resumed_runs:,} trials were done before" if result.resumed_runs else ""
    each = f"{counted(len(effects), result.by)}, each {treatment(result)}"
    fact("Screen", f"{each}, simulated in {result.compute_seconds:.1f} s{resumed}")
    rows = [
        [
            effect.name,
            effect.type if result.by == "cell" else f"{len(effect.ids):,}",
            effect.side,
            f"{effect.hz:.1f}",
            f"{effect.change_hz:+.1f}",
            f"{effect.low:+.1f} to {effect.high:+.1f}",
            " ".join(["*"] * effect.significant + ["driven"] * effect.driven),
        ]
        for effect in effects[:most]
    ]
    names = ["Cell", "Type"] if result.by == "cell" else ["Type", ">Cells"]
    table([*names, "Side", ">Own Hz", ">Readout change, Hz", ">Interval", ""], rows)
    results.print(
        f"\n* {sum(effect.significant for effect in effects):,} of the {len(effects):,} intervals exclude 0. "
        "They are widened to hold all together, with 95% confidence."
    )
    if len(effects) > most:
        results.print(f"These are the {most:,} largest changes. --rows or --json gives more.")


def show_types(brain: "Brain", types: Sequence["CellType"], top: int) -> None:
    ids = [one for kind in types for one in kind.ids]
    fact("Brain", brain.info.label)
    more = f"; the {top} largest are below" if len(types) > top else ""
    fact("Found", f"{counted(len(ids), 'cell')} of {counted(len(types), 'type')}{more}")
    fact("Ids", ", ".join(ids) if len(ids) <= MOST_IDS else "--ids lists them")
    rows = [
        [
            kind.type or "(no type)",
            *(f"{count:,}" for count in (len(kind.ids), kind.left, kind.right)),
            kind.superclass,
            kind.transmitter,
            one_line(", ".join(kind.aliases), 40),
        ]
        for kind in types[:top]
    ]
    table(["Type", ">Cells", ">Left", ">Right", "Superclass", "Transmitter", "Aliases"], rows)


def show_partners(inputs: Sequence["Partner"], outputs: Sequence["Partner"]) -> None:
    for title, partners in (("inputs", inputs), ("outputs", outputs)):
        rows = [
            [one.type, f"{one.cells:,}", f"{one.synapses:,}", f"{one.share:.1%}", SIGNS[one.sign]]
            for one in partners
        ]
        if rows:
            table([f"Strongest {title}", ">Cells", ">Synapses", ">Share", "Sign"], rows)
        else:
            results.print(f"\nThey have no {title} in this brain.")


def show_paths(paths: Sequence["Pathway"], hops: int) -> None:
    if not paths:
        results.print(f"\nNo path of up to {counted(hops, 'hop')} joins them in this brain.")
        return
    rows = [
        [
            path.types[0]
            + "".join(
                f" {ARROWS[sign]} {name}" for sign, name in zip(path.signs, path.types[1:], strict=True)
            ),
            ", ".join(map(str, path.synapses)),
            f"{100 * path.strength:.2g}%" if path.strength < 0.1 else f"{path.strength:.0%}",
        ]
        for path in paths
    ]
    table(["Strongest paths", "Synapses in each hop", ">Share of the target's input"], rows)
    results.print("\n-> excites, and -| inhibits. This is the wiring alone, with no simulation.")


def show_reproduction(result: "Reproduction") -> None:
    show_design(result.record)
    rows = [
        [
            one.name,
            f"{one.hertz:g}",
            *(
                "" if hz is None else f"{hz:.1f}"
                for hz in (one.hz, one.sd, max(one.shuffled_hz, default=None))
            ),
            one.verdict,
            one.note,
        ]
        for one in result.findings
    ]
    table(["Known result", ">Input Hz", ">Output Hz", ">SD", ">Shuffled", "Verdict", ""], rows)
    brains = counted(result.record["shuffled"], "brain")
    results.print(f"\nAll spikes are simulated. Shuffled is the highest of {brains}.")
    for one in result.comparisons:
        correlation = (
            "cannot be correlated" if one.correlation is None else f"correlate at {one.correlation:.2f}"
        )
        across = one.published_across_midline
        side = "" if across is None else f" ({across:,} across the midline)"
        results.print(
            f"\n{one_line(one.file)}, sugar at {one.hertz:g} Hz: {one.published_cells:,} undriven cells "
            f"spike there{side}, {one.cells:,} here, and "
            f"{one.shared_cells:,} in both.\nTheir rates {correlation}. "
            f"This brain lacks {one.unknown_ids:,} more of the file's ids."
        )
