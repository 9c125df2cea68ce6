"""What the report's plots have in common."""

import io
import math
import warnings
from collections.abc import Callable
from typing import Any

from estdata.eval.report.layout import Figure

# Names are users' text, in which a dollar sign is no formula.
STYLE: Any = {"text.parse_math": False, "font.size": 9, "axes.spines.top": False, "axes.spines.right": False}
PANELS_ACROSS = 4
LONGEST_LABEL = 40


def plot(description: str, width: float, height: float, draw: Callable[[Any], None]) -> Figure:
    """`draw` is given an empty matplotlib figure of this many inches."""
    import matplotlib.figure

    png = io.BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = matplotlib.figure.Figure((width, height), dpi=100, layout="constrained")
        draw(canvas)
        canvas.savefig(png, format="png")
    return Figure(description, png.getvalue())


def panels(description: str, count: int, draw: Callable[[int, Any], None]) -> Figure:
    """A grid of small plots with one legend. `draw` is given each panel's number and axes."""
    across = min(count, PANELS_ACROSS)
    down = math.ceil(count / across)

    def fill(canvas: Any) -> None:
        legend: dict[str, Any] = {}
        for number in range(count):
            axes = canvas.add_subplot(down, across, number + 1)
            draw(number, axes)
            legend |= {name: handle for handle, name in zip(*axes.get_legend_handles_labels(), strict=True)}
        if legend:
            canvas.legend(legend.values(), legend, loc="outside lower center", ncols=2 * across, frameon=False)

    return plot(description, max(6, 3.1 * across), 2.4 * down + 0.6, fill)


def label(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"…{name[1 - LONGEST_LABEL :]}"
