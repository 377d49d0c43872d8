"""The findings, figures and tables of several cases side by side."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from simstats.exhibits import Exhibit, Plot, Table
from simstats.logs.collection import Presentation
from simstats.logs.manifest import Column
from simstats.reporting.analysis.cases import Case, Exact, Sampled, metrics_frame
from simstats.reporting.analysis.differences import Differences
from simstats.reporting.figures import estimates
from simstats.reporting.sections.changes import MOST_CASES_TOLD, Changes
from simstats.reporting.sections.spreads import (
    MOST_DISTRIBUTIONS,
    describe_groups,
    describe_spreads,
)
from simstats.simulation.setup import setting_text

MOST_PANELS = 9
MOST_COLUMNS = 5


class Comparison:
    """The description of several cases: an overview, their changes and their spreads."""

    def __init__(
        self,
        cases: Sequence[Case],
        shown: Sequence[Column],
        differences: Differences,
        how: Presentation,
    ) -> None:
        self.cases, self.differences, self.how = cases, differences, how
        self.shown = {metric.name: metric for metric in shown}
        self.sampled = [case for case in cases if isinstance(case, Sampled)]
        self.changes = Changes(self.sampled, self.shown, differences)

    def exhibit(self) -> Exhibit:
        exhibit = Exhibit(self._findings(), [self._overview()])
        exhibit.plots += [] if self.how.swept else self.changes.plots()
        exhibit.tables += [*self.changes.tables(), self._results_table(), *self._rules_table()]
        shown = list(self.shown.values())
        if self.sampled:
            most = (
                1 if self.how.metrics else MOST_DISTRIBUTIONS
            )  # a chosen list leads with its point
            exhibit.extend(describe_spreads(self.sampled, shown, self.how.scale == "log", most))
            if not self.how.swept and (not self.how.metrics or any(each.group for each in shown)):
                exhibit.extend(describe_groups(self.sampled))
        return exhibit

    def _findings(self) -> list[str]:
        compared = {name for found in self.differences.values() for name in found}
        if len(self.shown) == 1 or not compared:
            return [self._values_sentence(metric) for metric in self.shown.values()]
        uncompared = [metric for name, metric in self.shown.items() if name not in compared]
        return self.changes.findings(self.how.swept) + list(map(self._values_sentence, uncompared))

    def _values_sentence(self, metric: Column) -> str:
        cases = [case for case in self.cases if metric.name in case.metrics]
        meaning = f" That is {metric.meaning}." * bool(metric.meaning)
        if len(cases) <= MOST_CASES_TOLD:
            values = "; ".join(f"{case.words(metric.name)} for {case.label}" for case in cases)
            return f"{metric.label}: {values}.{meaning}"
        lowest, *_, highest = sorted(cases, key=lambda case: case.estimate(metric.name).mean)
        return (
            f"{metric.label}: from {lowest.words(metric.name)} for {lowest.label} "
            f"to {highest.words(metric.name)} for {highest.label}.{meaning}"
        )

    def _panels(self) -> list[estimates.Panel]:
        return [
            estimates.Panel(
                metric.label,
                metric.rate,
                [case.estimate(name) if name in case.metrics else None for case in self.cases],
            )
            for name, metric in list(self.shown.items())[:MOST_PANELS]
        ]

    def _overview(self) -> Plot:
        panels = self._panels()
        subject = panels[0].title if len(panels) == 1 else "Results"
        places = [(case.series, case.position) for case in self.cases if case.position is not None]
        exact = any(isinstance(case, Exact) for case in self.cases)
        if self.how.swept and len(places) == len(self.cases):
            draw = partial(estimates.curves, f"Value of “{self.how.swept}”", places, panels)
            caption = "Means with 95% bands." if self.sampled else "Exact values."
            return Plot(f"{subject} by {self.how.swept}", caption, draw)
        log, labels = self.how.scale == "log", [case.label for case in self.cases]
        caption = "Means with 95% intervals, which are often narrower than the dot."
        caption += " Open diamonds are exact." * exact + " The dotted line is the first case." * (
            len(panels) > 1
        )
        if any(
            each and not each.mean and each.high and panel.rate
            for panel in panels
            for each in panel.estimates
        ):
            caption += " An arrow is an upper limit where none was seen."
        draw = partial(estimates.dots, labels, panels, log=log, baseline=len(panels) > 1)
        return Plot(f"{subject} by case", caption, draw)

    def _results_table(self) -> Table:
        def cell(case: Case, name: str) -> str:
            return case.words(name) if name in case.metrics else ""

        if len(self.cases) <= MOST_COLUMNS < len(self.shown):
            every = {name: each for case in self.cases for name, each in case.metrics.items()}
            rows = [
                [each.label, *(cell(case, name) for case in self.cases)]
                for name, each in (every | self.shown).items()
            ]
            columns = ["Metric", *(case.label for case in self.cases)]
        else:
            rows = [[case.label, *(cell(case, name) for name in self.shown)] for case in self.cases]
            columns = ["Case", *(metric.label for metric in self.shown.values())]
        numbers = metrics_frame(self.cases).reset_index()
        note = "Means, with 95% intervals in brackets." if self.sampled else ""
        return Table("Results", pd.DataFrame(rows, columns=columns), numbers, note)

    def _rules_table(self) -> list[Table]:
        """Where editions are compared, their names alone do not say what differs."""
        manifests = [case.manifest for case in self.sampled]
        if len({each.edition for each in manifests}) < 2 or len(manifests) > MOST_COLUMNS + 1:
            return []
        rows = [
            [name, *(setting_text(each.rules.get(name, "")) for each in manifests)]
            for name, value in manifests[0].rules.items()
            if not isinstance(value, dict)
            and any(each.rules.get(name) != value for each in manifests)
        ]
        columns = ["Option", *(case.label for case in self.sampled)]
        return [Table("Options that differ", pd.DataFrame(rows, columns=columns))]
