"""What a command has to show: sentences, figures and tables, in no particular format."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Plot:
    """A figure that is yet to be drawn, with its title and caption."""

    title: str
    caption: str
    draw: Callable[[], Figure]  # called only when someone looks, under the house style


@dataclass(frozen=True)
class Table:
    """A table as a reader sees it, and the numbers behind it."""

    title: str
    shown: pd.DataFrame  # rounded and worded for a reader; the index is not shown
    exact: pd.DataFrame | None = None  # the numbers behind it, for CSV, if they differ
    note: str = ""

    @property
    def unrounded(self) -> pd.DataFrame:
        return self.shown if self.exact is None else self.exact


@dataclass
class Exhibit:
    """Findings, with the figures and tables that support them."""

    findings: list[str] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)  # what --json prints

    def extend(self, other: Exhibit) -> None:
        """Add another's findings, figures and tables, but not its data."""
        self.findings += other.findings
        self.plots += other.plots
        self.tables += other.tables
