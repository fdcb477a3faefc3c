"""Prints the results of experiments on cells."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from flyneural.experiments.description import dose_label
from flyneural.experiments.tables import rounded
from flyneural.runaway import RAN_AWAY
from flyorch.cli.output import results
from flyorch.text import counted, one_line, some_of

if TYPE_CHECKING:
    from flyneural import Brain, Robustness, Screen, Stimulation
    from flyneural.connections import CellType, Partner, Pathway
    from flyneural.experiments.design import Design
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


def show_design(design: "Design") -> None:
    experiment = design.experiment
    fact("Brain", design.brain.info.label)
    fact("Trials", design.trials_sentence)
    for group, cells in zip(experiment.groups, design.groups, strict=True):
        words = design.input_words(group, group.tried)
        fact("Driven", f"{group.name}: {counted(len(cells), 'cell')} {words}")
    for silence, cells in zip(experiment.silence, design.silences, strict=True):
        fact("Silenced", f"{silence.name}: {counted(len(cells), 'cell')}{design.timing(silence)}")
    for change in design.changes:
        fact("Changed", change)
    for role, sets in (("Readout", design.readouts), ("Recorded", design.recorded)):
        for name, cells in sets.items():
            fact(role, f"{name}: {counted(len(cells), 'cell')}")


def show_runaway(ran_away: bool, sentence: str = RAN_AWAY) -> None:
    if ran_away:
        results.print(f"\n{one_line(sentence, 600)} A lower --weight-scale may stop it.", style="bold")


def with_error(result: "Stimulation", hz: float, sd: float) -> str:
    return rounded(hz, error=result.sem(sd) if result.experiment.trials > 1 else None)


def show_stimulation(result: "Stimulation", top: int, by: str) -> None:
    design, doses, shuffled = result.design, result.design.doses, bool(result.experiment.shuffled)
    show_design(design)
    fact("Spikes", f"{result.total_spikes:,} simulated, computed in {result.compute_seconds:.2f} s")
    if design.readouts or len(result.conditions) > 1:
        rows = [
            [
                "real" if one.shuffle_seed is None else f"shuffled {one.shuffle_seed}",
                dose_label(one.hertz),
                f"{one.total_spikes / result.experiment.trials:,.0f}",
                f"{len(one.neurons):,}",
                *(with_error(result, hz.mean(), hz.std()) for hz in one.readouts.values()),
                "ran away" * one.ran_away,
            ]
            for one in result.conditions
        ]
        readouts = [f">{one_line(name, 30)}, Hz" for name in design.readouts]
        table(["Wiring", ">Input Hz", ">Spikes a trial", ">Cells spiking", *readouts, ""], rows)
    if len(design.voltage):
        millivolts, cells = result.last.voltages, map(design.brain.cells.describe, design.voltage[:top])
        columns = millivolts.mean((0, 1), float), millivolts.min((0, 1)), millivolts.max((0, 1))
        rows = [
            [cell["id"], cell["type"], cell["side"], *(f"{mv:.2f}" for mv in values)]
            for cell, *values in zip(cells, *columns, strict=False)
        ]
        table(["Voltage of", "Type", "Side", ">Mean mV", ">Lowest", ">Highest"], rows)
    if types := result.types(top, by):
        shown = slice(-MOST_DOSE_COLUMNS, None)
        header = ["Most active types" if by == "type" else f"By {by}", ">Cells", ">Driven", ">Spiking"]
        header += [f">Hz at {dose_label(dose)}" for dose in doses[shown]] if len(doses) > 1 else [">Mean Hz"]
        header += [">Shuffled" + f" at {dose_label(doses[-1])}" * (len(doses) > 1)] * shuffled
        rows = [
            [
                row[by],
                *(f"{row[key]:,}" for key in ("cells", "driven", "spiking")),
                *(with_error(result, *pair) for pair in zip(row["hz"][shown], row["sd"][shown], strict=True)),
                *(f"{hz:.1f}" for hz in (row["shuffled_hz"] or [])[-1:]),
            ]
            for row in types
        ]
        table(header, rows)
        if result.experiment.trials > 1:
            results.print("\n± is the standard error of the mean over trials.")
    else:
        results.print(f"\nNo cell spiked under {one_line(result.last.name)}.")
    show_runaway(result.ran_away)


def show_screen(result: "Screen", most: int) -> None:
    effects, several, single = result.effects, len(result.design.readouts) > 1, result.by == "cell"
    show_design(result.design)
    for name, hz in result.control.readouts.items():
        fact("Control", f"{name} fires at {rounded(hz.mean())} Hz, as a mean over its cells")
    resumed = f"; {result.resumed_runs:,} trials were done before" if result.resumed_runs else ""
    fact("Screen", f"{result.sentence}, simulated in {result.compute_seconds:.1f} s{resumed}")
    rows = [
        [
            effect.name,
            effect.type if single else f"{len(effect.ids):,}",
            effect.side,
            f"{effect.hz:.1f}",
            *[effect.readout] * several,
            rounded(effect.change_hz, "+"),
            " to ".join(rounded(hz, "+") for hz in (effect.low, effect.high)),
            *["" if effect.outcome is None else f"{effect.outcome:g}"] * bool(result.score),
            " ".join(
                ["*"] * effect.significant + ["driven"] * effect.driven + ["ran away"] * effect.ran_away
            ),
        ]
        for effect in effects[:most]
    ]
    names = [
        result.by.capitalize(),
        "Type" if single else ">Cells",
        "Side",
        ">Own Hz",
        *["Readout"] * several,
    ]
    table([*names, ">Readout change, Hz", ">Interval", *[">Outcome"] * bool(result.score), ""], rows)
    results.print(
        f"\n* {sum(effect.significant for effect in effects):,} of the {len(effects):,} intervals exclude 0. "
        "They are widened to hold all together, with 95% confidence."
    )
    if len(effects) > most:
        results.print(f"These are the {most:,} largest changes. --rows, --table or --json gives more.")
    if score := result.score:
        kinds = ("hits", "misses", "false_alarms", "correct_rejections", "unscored")
        rows = [
            [kind.replace("_", " "), f"{len(names):,}", some_of(names, 6)]
            for kind in kinds
            for names in [getattr(score, kind)]
        ]
        table([f"Against {one_line(score.column, 40)}", ">Groups", ""], rows)
        area = "" if score.auc is None else f" The area under the ROC curve is {score.auc:.2f}."
        results.print(f"\nAn outcome above 0 is an effect, and the model predicts one if {score.rule}.{area}")
    show_runaway(result.ran_away, result.runaway_sentence)


def show_robustness(result: "Robustness") -> None:
    claims, header = list(result.claims.values()), ["Variant"]
    rows = [[check.variant] for check in claims[0]]
    for number, checks in enumerate(claims, 1):
        header += [f">Change {number}, Hz", ""]
        for row, check in zip(rows, checks, strict=True):
            row += [rounded(check.change_hz, "+", check.high - check.change_hz), check.verdict]
    table(header, rows)
    results.print("\n± gives joint 95% intervals. A change holds if it keeps its sign, within a factor of 2.")
    for number, sentence in enumerate(result.summary(), 1):
        results.print(f"{number}. {one_line(sentence, 1000)}")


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
    show_design(result.design)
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
    brains = counted(result.design.experiment.shuffled, "brain")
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
    show_runaway(result.record()["ran_away"])
