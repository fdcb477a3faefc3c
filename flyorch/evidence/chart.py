"""One figure of a report, as SVG that names its provenance, brain and agent inside the image."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart for colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
GREY = "#666666"


def draw_svg(
    draw: Callable[[Axes], str | None], notes: Sequence[str], inches: float = 4.2
) -> tuple[str, bytes] | None:
    """Return the title and the image. `draw` returns the title, or None if it has no data."""
    # The reader's own fonts draw the text, so a glyph that ours lack is no matter.
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore", category=UserWarning):
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(
            {"svg.hashsalt": "flyorch", "svg.fonttype": "none", "text.parse_math": False}
        )
        figure, output = Figure(figsize=(8, inches), layout="constrained"), io.BytesIO()
        axes = figure.subplots()
        if (caption := draw(axes)) is None:
            return None
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_title(caption, loc="left", fontweight="bold", fontsize=11)
        footer = "\n".join(textwrap.fill(note, 125) for note in notes)
        figure.supxlabel(footer, fontsize=8, color=GREY, x=0.01, ha="left")
        figure.savefig(output, format="svg", metadata={"Date": None, "Creator": None})
    return caption, output.getvalue()


def legend(axes: Axes) -> None:
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
