"""The validity checks as figures, like the paper's 5 and 7."""

import io
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tmpi_curation.ranking.validity import LENGTH, SUBSET_TITLES, Correlations, Estimate

ACCENT, MUTED, GRID = "#0f6466", "#6b7280", "#e5e7eb"
ROW_INCHES, PANEL_INCHES = 0.28, 0.9


def validity_svg(internal: Sequence[Estimate] = (), external: Sequence[Correlations] = ()) -> str:
    """One panel for the external check, and one for each subset of the internal check. Give at least one."""
    panels = {subset: [row for row in internal if row["subset"] == subset] for subset in SUBSET_TITLES}
    panels = {subset: rows for subset, rows in panels.items() if rows}
    heights = [PANEL_INCHES + ROW_INCHES * len(rows) for rows in [external, *panels.values()] if rows]
    figure = Figure(figsize=(6.4, sum(heights)), layout="constrained")
    axes = iter(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])
    if external:
        _draw_correlations(next(axes), external)
    for subset, rows in panels.items():
        _draw_accuracies(next(axes), SUBSET_TITLES[subset], rows)
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()


def _draw_correlations(axes: Axes, rows: Sequence[Correlations]) -> None:
    axes.boxplot(
        [row["per_topic"] for row in rows],
        positions=range(len(rows)),
        orientation="horizontal",
        medianprops={"color": ACCENT, "linewidth": 2},
        flierprops={"markersize": 3},
    )
    _frame(axes, rows, f"Agreement with reference scores ({rows[0]['count']:,} topics)", "Pearson r within a topic")


def _draw_accuracies(axes: Axes, subset: str, rows: Sequence[Estimate]) -> None:
    axes.axvline(0.5, color=MUTED, linestyle=":", linewidth=1)
    for place, row in enumerate(rows):
        axes.errorbar(
            row["value"], place, xerr=row["margin"], fmt="o", color=MUTED if row["method"] == LENGTH else ACCENT
        )
    axes.set_xlim(-0.02, 1.02)
    _frame(
        axes, rows, f"{subset} ({rows[0]['count']:,} pairs)", "Share of the other half's pairs predicted, 95% interval"
    )


def _frame(axes: Axes, rows: Sequence[Estimate], title: str, measure: str) -> None:
    axes.set_yticks(range(len(rows)), [row["method"] for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_title(title, loc="left", fontsize="medium", fontweight="bold")
    axes.set_xlabel(measure, color=MUTED)
    axes.grid(axis="x", color=GRID)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
