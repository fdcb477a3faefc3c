"""Figures of experiments on cells, each of which names its brain and its neuron model."""

import io
import os
import textwrap
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.figure
import numpy as np
from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler

from flyneural.errors import BrainError
from flyneural.experiments.description import dose_label
from flyneural.experiments.results import Stimulation
from flyneural.experiments.robustness import AS_RUN, Robustness
from flyneural.experiments.screening import Screen
from flyneural.experiments.tables import drafted
from flyneural.model import STEPS_PER_MILLISECOND
from flyneural.runaway import RAN_AWAY

MOST_BARS = 20
MOST_DOTS = 300_000
MOST_ROWS = 12  # of recorded cells, each with all its trials
MOST_CLAIMS = 6
# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, RED = "#0072b2", "#e69f00", "#d55e00"
PALETTE = BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", RED
GREY = "#666666"
VERDICT_COLOURS = {AS_RUN: "black", "holds": BLUE, "weaker": ORANGE, "stronger": ORANGE}
STYLE: Any = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
    "font.size": 9,
}


class Figure(matplotlib.figure.Figure):
    """A notebook shows this figure without pyplot."""

    def save(self, target: Any, **options: Any) -> None:
        # A glyph that the font lacks is drawn as a box, which needs no warning too.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            self.savefig(target, **options)

    def _repr_png_(self) -> bytes:
        self.save(image := io.BytesIO(), format="png", dpi=90)
        return image.getvalue()


def short(text: str, length: int = 24) -> str:
    """Return a user's text as one line that Matplotlib takes for no formula."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return (text if len(text) <= length else text[: length - 1] + "…").replace("$", r"\$")


def plot(
    result: Stimulation | Screen | Robustness, path: str | os.PathLike[str] | None = None, by: str = "type"
) -> Figure:
    """Return a result's Matplotlib figure, and save it to `path`. `by` groups a stimulation's rates."""
    design, ran_away = result.design, not isinstance(result, Robustness) and result.ran_away
    title = design.name(design.doses[-1])
    with matplotlib.rc_context(STYLE):
        figure = Figure(layout="constrained")
        if isinstance(result, Stimulation):
            draw_stimulation(figure, result, by)
        elif isinstance(result, Screen):
            title += f": {result.sentence}"
            draw_screen(figure, result)
        else:
            draw_robustness(figure, result)
        letters = int(14 * figure.get_figwidth())
        settings = ", ".join([design.trials_sentence, *design.changes])
        note = f"Simulated spikes: {settings}. Brain: {design.brain.info.label}."
        warning = result.runaway_sentence if isinstance(result, Screen) else RAN_AWAY
        note = textwrap.fill(short(f"{warning} {note}" if ran_away else note, 800), letters)
        figure.suptitle(
            textwrap.fill(short(title, 250), letters * 3 // 4), x=0.01, ha="left", fontweight="bold"
        )
        figure.supxlabel(note, x=0.01, ha="left", fontsize=8, color=RED if ran_away else GREY)
    if path is not None:
        if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise BrainError(
                f"A figure cannot be saved as {path}. Give a file that ends in .png, .svg or .pdf."
            )
        with drafted(Path(path)) as draft:
            figure.save(draft, dpi=150)
    return figure


def draw_stimulation(figure: Figure, result: Stimulation, by: str) -> None:
    """Stack all that runs in time on the left, beside the rates."""
    design, panels = result.design, list[Callable[[Axes, Stimulation], None]]()
    panels += [draw_raster] + [draw_courses] * bool(design.traced) + [draw_recorded] * bool(design.recorded)
    panels += [draw_voltages] * bool(len(design.voltage))
    figure.set_size_inches(12, max(5.5, 1 + 2.3 * len(panels)))
    grid = figure.add_gridspec(len(panels), 2, width_ratios=(3, 2))
    protocol, shaded = design.protocol(design.doses[-1]), False
    for row, draw in enumerate(panels):
        draw(axes := figure.add_subplot(grid[row, 0], xlim=(0, result.experiment.milliseconds)), result)
        for parts, colour in ((protocol.drives, ORANGE), (protocol.silences, GREY)):
            for windows in {part.windows for part in parts} - {((0, design.steps),)}:
                shaded = True
                spans: Any = np.diff(windows, prepend=0) / STEPS_PER_MILLISECOND
                axes.broken_barh(
                    spans, (0, 1), color=colour, alpha=0.13, lw=0, transform=axes.get_xaxis_transform()
                )
    axes.set_xlabel("Time, ms" + " (shaded: input in orange, silencing in grey)" * shaded)
    (draw_curves if len(design.doses) > 1 else draw_types)(figure.add_subplot(grid[:, 1]), result, by)


def legend_beside_title(axes: Axes, **options: Any) -> None:
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderpad=0, fontsize=8, **options)


def draw_raster(axes: Axes, result: Stimulation) -> None:
    """Draw the driven cells at the bottom, and the others in the order of their first spikes."""
    every = 1 + len(result.raster.steps) // MOST_DOTS
    steps, neurons = result.raster
    cells, firsts, entries = np.unique(neurons, return_index=True, return_inverse=True)
    driven = np.isin(cells, result.design.driven)
    times, rows = steps / STEPS_PER_MILLISECOND, np.argsort(np.lexsort((firsts, ~driven)))[entries]
    size = float(np.clip(1000 / max(1, len(cells)), 0.8, 4))
    for label, chosen, colour in (("driven", driven[entries], ORANGE), ("others", ~driven[entries], BLUE)):
        dots = times[chosen][::every], rows[chosen][::every]
        axes.plot(*dots, ".", ms=size, mew=0, color=colour, label=label, rasterized=True)
    axes.set(
        title="The first trial" + f", one spike in {every}" * (every > 1), ylabel="Cells, by first spike"
    )
    legend_beside_title(axes, markerscale=8 / size)


def draw_courses(axes: Axes, result: Stimulation) -> None:
    """Draw each set of cells at the last dose, or a single set at each dose."""
    edges, names = result.design.bins / STEPS_PER_MILLISECOND, list(result.design.traced)
    curves = [(name, result.last.courses[name]) for name in names[: len(PALETTE)]]
    if len(names) == 1 and len(result.real) > 1:
        curves = [
            (f"{dose_label(one.hertz)} Hz", one.courses[names[0]]) for one in result.real[-len(PALETTE) :]
        ]
    for (label, (hz, sd)), colour in zip(curves, PALETTE, strict=False):
        axes.stairs(hz, edges, baseline=None, color=colour, label=f" {short(label, 18)}")
        error = np.nan_to_num(result.sem(sd))
        axes.stairs(hz + error, edges, baseline=hz - error, fill=True, color=colour, alpha=0.25, lw=0)
    axes.set(
        title="Time course ± SEM", ylabel=f"{short(names[0], 16)}, Hz" if len(names) == 1 else "Mean rate, Hz"
    )
    legend_beside_title(axes)


def cell_names(result: Stimulation, neurons: Sequence[int]) -> list[str]:
    cells = map(result.design.brain.cells.describe, neurons)
    named = ((cell, f"…{cell['id'][-5:]}" if len(cell["id"]) > 9 else cell["id"]) for cell in cells)
    return [short(f"{cell['type']} {cell['side']} {number}") for cell, number in named]


def draw_recorded(axes: Axes, result: Stimulation) -> None:
    """Give each cell a band with a line for each trial. Of many cells, show the most active."""
    condition, cells = result.last, np.unique(np.concatenate(list(result.design.recorded.values())))
    steps, neurons = map(np.concatenate, zip(*condition.spikes, strict=True))
    trials = np.repeat(np.arange(len(condition.spikes)), [len(one.steps) for one in condition.spikes])
    counts = np.bincount(np.searchsorted(cells, neurons), minlength=len(cells))
    shown = cells[np.argsort(-counts, kind="stable")[:MOST_ROWS]].tolist()
    size = max(1, 80 / len(shown) / len(condition.spikes))
    for row, cell in enumerate(shown):
        own = np.flatnonzero(neurons == cell)[: MOST_DOTS // len(shown)]
        heights = row + 0.85 * ((trials[own] + 0.5) / len(condition.spikes) - 0.5)
        axes.plot(steps[own] / STEPS_PER_MILLISECOND, heights, "|", ms=size, mew=0.6, rasterized=True)
    axes.set_yticks(range(len(shown)), cell_names(result, shown))
    some = f", the {len(shown)} most active of {len(cells):,}" * (len(cells) > len(shown))
    axes.set(title=f"Recorded cells in each trial{some}", ylim=(len(shown) - 0.5, -0.5))


def draw_voltages(axes: Axes, result: Stimulation) -> None:
    times = np.arange(result.design.steps) / STEPS_PER_MILLISECOND
    shown = result.design.voltage[: len(PALETTE)]
    for name, millivolts in zip(cell_names(result, shown.tolist()), result.last.voltages[0].T, strict=False):
        axes.plot(times, millivolts, lw=0.7, label=f" {name}")
    axes.set(title="Voltage, first trial", ylabel="mV")
    legend_beside_title(axes)


def draw_types(axes: Axes, result: Stimulation, by: str) -> None:
    types = result.types(MOST_BARS, by)
    rows, (hz, sd) = np.arange(len(types)), (np.array([one[key][0] for one in types]) for key in ("hz", "sd"))
    colours = [ORANGE if one["driven"] else BLUE for one in types]
    axes.barh(rows, hz, xerr=np.nan_to_num(result.sem(sd)), color=colours)
    if types and types[0]["shuffled_hz"]:
        axes.plot([one["shuffled_hz"][0] for one in types], rows, "o", color="black", ms=4, clip_on=False)
    axes.set_yticks(rows, [short(one[by]) for one in types])
    axes.invert_yaxis()
    shuffled = " (dots: shuffled)" * (len(result.conditions) > 1)
    axes.set(title=f"The most active, by {short(by)}{shuffled}", xlabel="Mean rate ± SEM, Hz")


def draw_curves(axes: Axes, result: Stimulation, by: str) -> None:
    """Plot against the rate of the last group that has several, with a line for each dose of the others."""
    groups, doses = result.experiment.groups, result.design.doses
    *others, swept = (number for number, group in enumerate(groups) if len(group.doses or ()) > 1)
    rates, curves = np.array(groups[swept].doses), []
    for name in result.design.readouts:
        each = np.array([one.readouts[name] for one in result.conditions]).reshape(
            -1, len(doses), result.experiment.trials
        )
        curves.append(
            (name, each[0].mean(1), each[0].std(1), each[1:].mean((0, 2)) if len(each) > 1 else None)
        )
    curves = curves or [
        (one[by], one["hz"], one["sd"], one["shuffled_hz"])
        for one in result.types(by=by)
        if not one["driven"]
    ]
    lines = np.arange(len(doses)).reshape(-1, len(rates))[:, np.argsort(rates)]
    for name, real, sd, shuffled in curves[: max(1, len(PALETTE) // len(lines))]:
        for line in lines:
            label = "".join(
                f", {short(groups[one].name or '')} at {doses[line[0]][one]:g} Hz" for one in others
            )
            errors = np.nan_to_num(result.sem(np.take(sd, line)))
            drawn = axes.errorbar(
                np.sort(rates), np.take(real, line), errors, fmt="o-", ms=4, label=f" {short(name)}{label}"
            )
            if shuffled is not None:
                axes.plot(np.sort(rates), np.take(shuffled, line), "--", color=drawn[0].get_color())
    axes.set_title("Dose and response" + " (dashed: shuffled)" * (len(result.conditions) > len(doses)))
    axes.set(xlabel=f"Input to {short(groups[swept].name or '', 50)}, Hz", ylabel="Mean rate ± SEM, Hz")
    axes.set_ylim(bottom=0)
    if curves and len(lines) <= 2 * len(PALETTE):
        axes.legend()


def draw_intervals(axes: Axes, rows: Sequence[Any], colours: Sequence[str]) -> None:
    axes.axvline(0, color=GREY, linewidth=0.8)
    for height, (row, colour) in enumerate(zip(rows, colours, strict=True)):
        axes.errorbar(row.change_hz, height, xerr=row.high - row.change_hz, fmt="o", ms=4, color=colour)
    axes.set_ylim(len(rows) - 0.5, -0.5)


def draw_screen(figure: Figure, result: Screen) -> None:
    figure.set_size_inches(8, 5.5)
    axes, effects, readouts = figure.subplots(), result.effects[:MOST_BARS], result.design.readouts
    draw_intervals(axes, effects, [BLUE if one.significant else GREY for one in effects])
    names = [
        short(f"{one.type} {one.side} {one.name}" if result.by == "cell" else one.name, 45)
        + f" on {short(one.readout)}" * (len(readouts) > 1)
        + ("" if one.outcome is None else f" (outcome {one.outcome:g})")
        + " (ran away)" * one.ran_away
        for one in effects
    ]
    axes.set_yticks(range(len(effects)), names)
    axes.set_title("The largest changes, with 95% intervals that hold together")
    single = f" of {short(min(readouts), 40)} from {result.control_hz:.1f}" * (len(readouts) == 1)
    axes.set_xlabel(f"Change in the rate{single}, Hz")


def draw_robustness(figure: Figure, result: Robustness) -> None:
    claims = list(result.claims.items())[:MOST_CLAIMS]
    figure.set_size_inches(max(8, 2 + 3 * len(claims)), 5.5)
    for axes, (claim, rows) in zip(
        figure.subplots(1, len(claims), sharey=True, squeeze=False)[0], claims, strict=True
    ):
        colours = [VERDICT_COLOURS.get(row.verdict, RED) for row in rows]
        if rows[0].significant:
            axes.axvspan(rows[0].change_hz / 2, rows[0].change_hz * 2, color=BLUE, alpha=0.08, lw=0)
        draw_intervals(axes, rows, colours)
        for height, (row, colour) in enumerate(zip(rows, colours, strict=True)):
            axes.text(
                1.02, height, row.verdict, color=colour, va="center", transform=axes.get_yaxis_transform()
            )
        axes.set_yticks(range(len(rows)), [row.variant for row in rows])
        axes.set_title(
            textwrap.fill(short(claim + " (ran away)" * rows[0].ran_away, 120), max(26, 70 // len(claims))),
            fontsize=9,
        )
        axes.set_xlabel("Change, Hz (95% intervals)")
