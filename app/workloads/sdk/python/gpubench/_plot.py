"""Draws a results folder's medians with matplotlib."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Any

from matplotlib.figure import Figure

from gpubench._errors import Error

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_PANELS = 12
_MARKERS = "os^Dv<>"
_CROSSOVER_COLOUR = "#1c2430"


def _plain(text: str) -> str:
    """matplotlib reads maths between dollar signs, and hides a label that begins with _."""
    return ("\N{ZERO WIDTH SPACE}" if text.startswith("_") else "") + text.replace("$", r"\$")


def _draw(axes: Any, cases: DataFrame, gpu_variants: set[str], crossovers: DataFrame) -> None:
    valid = cases[cases["IsValid"]].sort_values("InputSize")
    several_machines = cases["Machine"].nunique() > 1
    for number, ((machine, variant), rows) in enumerate(valid.groupby(["Machine", "Variant"])):
        (line,) = axes.loglog(
            rows["InputSize"],
            rows["MedianMs"],
            marker=_MARKERS[number % len(_MARKERS)],
            markersize=4,
            linestyle="--" if variant in gpu_variants else "-",
            label=_plain(f"{variant} on {machine}" if several_machines else variant),
        )
        low, high = rows["MedianLowMs"], rows["MedianHighMs"]
        axes.fill_between(rows["InputSize"], low, high, color=line.get_color(), alpha=0.15)
    for size in crossovers["CrossoverSize"].dropna():
        axes.axvline(
            size, color=_CROSSOVER_COLOUR, linestyle=":", label=f"GPU ahead from {size:.0f}"
        )
    axes.set(xlabel="Size", ylabel="Median time (ms)")
    axes.grid(alpha=0.3)
    if len(valid):
        axes.legend(fontsize="small")


def plot(summary: DataFrame, verdict: DataFrame, crossover: DataFrame, task: str | None) -> Figure:
    if summary.empty:
        raise Error("these results have no times against the size to plot")
    every = list(summary["TaskName"].unique())
    if task is not None and task not in every:
        raise Error(f"there is no task {task}; the tasks are {', '.join(every)}")
    tasks = every[:_MOST_PANELS] if task is None else [task]
    columns = min(len(tasks), 2 if len(tasks) <= 4 else 3)
    rows = math.ceil(len(tasks) / columns)
    figure = Figure(figsize=(1 + 4.5 * columns, 3.6 * rows), layout="constrained")
    best = crossover[(crossover["Baseline"] == "BestCpu") & crossover["LastCpuWinSize"].notna()]
    gpu_variants = {*crossover["GpuVariant"], *verdict["BestGpuVariant"].dropna()}
    for place, name in enumerate(tasks, 1):
        axes = figure.add_subplot(rows, columns, place, title=_plain(name))
        own = best[(best["TaskName"] == name) & (best["GpuVariant"] == "BestGpu")]
        _draw(axes, summary[summary["TaskName"] == name], gpu_variants, own)
    if task is None and len(every) > len(tasks):
        figure.suptitle(f"The first {len(tasks)} of {len(every)} tasks; plot(task) draws any one")
    if "ipykernel" in sys.modules:
        import matplotlib.pyplot

        matplotlib.pyplot.install_repl_displayhook()  # A notebook shows a figure only after this.
    return figure
