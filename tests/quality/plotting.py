"""The docs' plots, in one style."""

from contextlib import contextmanager
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

IMAGES = Path(__file__).parents[2] / "docs" / "images"
OURS, THEIRS = "#2563eb", "#6b7280"


@contextmanager
def plot(name, across, up):
    """Axes with a percentage up the side, saved as docs/images/`name`.svg."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=across, ylabel=up, ylim=(0, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e5e7eb")
    yield axes
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure.savefig(IMAGES / f"{name}.svg", metadata={"Date": None, "Creator": None})
