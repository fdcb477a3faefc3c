"""Figures of experiments on cells, each of which names its brain and its neuron model."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from flyneural import Screen, Stimulation
from flyneural.experiments.design import Design
from flyneural.model import STEPS_PER_MILLISECOND
from flyorch.cli.experiment_view import treatment, trials_sentence
from flyorch.evidence.chart import GREY, PALETTE
from flyorch.text import counted, one_line

MOST_BARS = 20
MOST_DOTS = 300_000
BLUE, ORANGE = PALETTE[:2]
STYLE: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "font.size": 9}


@contextmanager
def drawing(design: Design, title: str, path: Path, width: float) -> Iterator[Figure]:
    # A glyph that the font lacks is drawn as a box, which needs no warning too.
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore", category=UserWarning):
        figure = Figure(figsize=(width, 5.5), layout="constrained")
        yield figure
        record, letters = design.settings.record(design.brain), int(14 * width)
        note = f"Simulated spikes: {trials_sentence(record)}. Brain: {one_line(design.brain.info.label)}."
        figure.suptitle(
            textwrap.fill(one_line(title), letters * 3 // 4), x=0.01, ha="left", fontweight="bold"
        )
        figure.supxlabel(textwrap.fill(note, letters), x=0.01, ha="left", fontsize=8, color=GREY)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=150)


def plot_stimulation(result: Stimulation, path: Path) -> None:
    design = result.design
    with drawing(design, result.last.name, path, 12) as figure:
        left, right = figure.subplots(1, 2, width_ratios=(3, 2))
        draw_raster(left, result)
        (draw_curves if len(design.doses) > 1 else draw_types)(right, result)


def draw_raster(axes: Axes, result: Stimulation) -> None:
    """Draw the driven cells at the bottom, and the others in the order of their first spikes."""
    steps, neurons = (column[:MOST_DOTS] for column in result.raster)
    times = steps / STEPS_PER_MILLISECOND
    cells, firsts, entries = np.unique(neurons, return_index=True, return_inverse=True)
    driven = np.isin(cells, result.design.driven)
    rows = np.argsort(np.lexsort((firsts, ~driven)))[entries]
    size = float(np.clip(1000 / max(1, len(cells)), 0.8, 4))
    for label, chosen, colour in (("driven", driven[entries], ORANGE), ("others", ~driven[entries], BLUE)):
        axes.plot(
            times[chosen], rows[chosen], ".", ms=size, mew=0, color=colour, label=label, rasterized=True
        )
    cut = len(result.raster.steps) > MOST_DOTS
    axes.set_title("The first trial" + f", up to its spike {MOST_DOTS:,}" * cut, loc="left")
    axes.set(xlabel="Time, ms", ylabel="Cells, by first spike")
    axes.set_xlim(0, max(1, times[-1]) if cut else result.design.settings.milliseconds)
    axes.legend(
        loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, markerscale=8 / size, borderpad=0
    )


def draw_types(axes: Axes, result: Stimulation) -> None:
    types = result.types(MOST_BARS)
    rows = np.arange(len(types))
    axes.barh(
        rows, [one["hz"][0] for one in types], color=[ORANGE if one["driven"] else BLUE for one in types]
    )
    if types and types[0]["shuffled_hz"]:
        axes.plot([one["shuffled_hz"][0] for one in types], rows, "o", color="black", ms=4, clip_on=False)
    axes.set_yticks(rows, [one_line(one["type"], 24) for one in types])
    axes.invert_yaxis()
    axes.set_title("The most active types" + " (dots: shuffled)" * (len(result.conditions) > 1), loc="left")
    axes.set_xlabel("Mean rate, Hz")


def draw_curves(axes: Axes, result: Stimulation) -> None:
    """Plot against the rate of the last group that has several, with a line for each dose of the others."""
    design, doses = result.design, np.array(result.design.doses)
    swept = max(number for number, group in enumerate(design.groups) if len(group.hertz) > 1)
    order = np.argsort(design.groups[swept].hertz)
    rates = np.array(design.groups[swept].hertz)[order]
    if design.readout_name:
        means = np.array([one.readout_hz.mean() for one in result.conditions]).reshape(-1, len(doses))
        curves = [(design.readout_name, means[0], means[1:].mean(axis=0) if len(means) > 1 else None)]
    else:
        types = [one for one in result.types() if not one["driven"]][: len(PALETTE)]
        curves = [(one["type"], one["hz"], one["shuffled_hz"]) for one in types]
    lines = np.arange(len(doses)).reshape(-1, len(rates))[:, order]
    for name, real, shuffled in curves[: max(1, len(PALETTE) // len(lines))]:
        for line in lines:
            others = "".join(
                f", {one_line(group.name, 24)} at {hertz:g} Hz"
                for group, hertz in zip(design.groups[:swept], doses[line[0]], strict=False)
                if len(group.hertz) > 1
            )
            (drawn,) = axes.plot(rates, np.take(real, line), "o-", ms=4, label=one_line(name, 24) + others)
            if shuffled is not None:
                axes.plot(rates, np.take(shuffled, line), "--", color=drawn.get_color())
    axes.set_title(
        "Dose and response" + " (dashed: shuffled)" * (len(result.conditions) > len(doses)), loc="left"
    )
    axes.set(xlabel=f"Input to {one_line(design.groups[swept].name, 50)}, Hz", ylabel="Mean rate, Hz")
    if curves and len(lines) <= 2 * len(PALETTE):
        axes.legend(frameon=False)


def plot_screen(result: Screen, path: Path) -> None:
    design, effects = result.design, result.effects[:MOST_BARS]
    each = f"each of {counted(len(result.effects), result.by)} {treatment(result)}"
    title = f"{design.name(design.doses[0])}: {each}"
    with drawing(design, title, path, 8) as figure:
        axes = figure.subplots()
        axes.axvline(0, color=GREY, linewidth=0.8)
        for row, effect in enumerate(effects):
            colour = BLUE if effect.significant else GREY
            axes.errorbar(
                effect.change_hz, row, xerr=effect.high - effect.change_hz, fmt="o", ms=4, color=colour
            )
        names = [f"{one.type} {one.side} {one.name}" if result.by == "cell" else one.name for one in effects]
        axes.set_yticks(range(len(effects)), [one_line(name, 45) for name in names])
        axes.invert_yaxis()
        axes.set_title("The largest changes, with 95% intervals that hold together", loc="left")
        readout = one_line(design.readout_name or "", 40)
        axes.set_xlabel(f"Change in the rate of {readout} from {result.control_hz:.1f}, Hz")
