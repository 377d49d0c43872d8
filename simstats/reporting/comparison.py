"""The findings, figures and tables of several cases side by side."""

import math
import statistics
from collections.abc import Sequence
from functools import partial

import pandas as pd

from simstats.exhibits import Exhibit, Plot, Table
from simstats.logs.collection import Presentation
from simstats.logs.manifest import Column
from simstats.reporting.cases import Case, Exact, Sampled, lower_first, metrics_frame
from simstats.reporting.differences import Differences, difference_data
from simstats.reporting.figures import estimates
from simstats.reporting.spreads import describe_groups, describe_spreads
from simstats.stats.intervals import Estimate
from simstats.stats.paired import Difference
from simstats.stats.wording import change_and_interval, number, value_and_interval
from simstats.style import PALETTE

EFFECT_WORDS = ((0.8, "large"), (0.5, "medium"), (0.2, "small"), (0.0, "tiny"))  # after Cohen
MOST_PANELS = 9
MOST_COLUMNS = 5
MOST_CHANGES_TOLD = 3
MOST_CASES_TOLD = 8


class Comparison:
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
        self.variants = [case for case in self.sampled if differences.get(case.label)]

    def exhibit(self) -> Exhibit:
        exhibit = Exhibit(self._findings(), [self._overview(), *self._effects_plot()])
        exhibit.tables = [self._differences_table()] if self.variants else []
        exhibit.tables.append(self._results_table())
        if self.sampled:
            exhibit.extend(describe_spreads(self.sampled, list(self.shown.values())))
        if (
            self.sampled
            and not self.how.swept
            and (not self.how.metrics or any(each.group for each in self.shown.values()))
        ):
            exhibit.extend(describe_groups(self.sampled))
        return exhibit

    def _ranked(self, case: Sampled) -> list[tuple[Column, Difference]]:
        """Clear differences before unclear ones, and the largest effect first."""
        found = [(self.shown[name], each) for name, each in self.differences[case.label].items()]
        return sorted(found, key=lambda pair: (not pair[1].is_clear, -abs(pair[1].effect)))

    def _findings(self) -> list[str]:
        if len(self.shown) == 1 or not self.variants:
            return [self._values_sentence(metric) for metric in self.shown.values()]
        told = self.variants
        if self.how.swept:
            told = list({case.series: case for case in told}.values())
        largest = sorted(told, key=lambda case: -abs(self._ranked(case)[0][1].effect))
        told = [case for case in told if case in largest[:MOST_CASES_TOLD]]
        return [*map(self._changes_sentence, told), *self._pairing_sentence()]

    def _values_sentence(self, metric: Column) -> str:
        cases = [case for case in self.cases if metric.name in case.metrics]
        if len(cases) <= MOST_CASES_TOLD:
            values = "; ".join(f"{case.words(metric.name)} for {case.label}" for case in cases)
            return f"{metric.label}: {values}."
        lowest, *_, highest = sorted(cases, key=lambda case: case.estimate(metric.name).mean)
        return (
            f"{metric.label}: from {lowest.words(metric.name)} for {lowest.label} "
            f"to {highest.words(metric.name)} for {highest.label}."
        )

    def _changes_sentence(self, case: Sampled) -> str:
        opening = f"Against {self.sampled[0].label}, {case.label}"
        changes = [
            f"{lower_first(metric.label)} by {change_in_words(difference, metric)}"
            for metric, difference in self._ranked(case)
            if difference.is_clear
        ]
        if not changes:
            return f"{opening} makes no clear difference."
        *others, last = changes[:MOST_CHANGES_TOLD]
        return f"{opening} changes {', '.join(others)}{' and ' * bool(others)}{last}."

    def _pairing_sentence(self) -> list[str]:
        gains = [each.pairing_gain for case in self.variants for _, each in self._ranked(case)]
        gains = [gain for gain in gains if math.isfinite(gain)]
        if not gains or len({case.manifest.seed for case in self.sampled}) > 1:
            return []
        gain, games = statistics.median(gains), min(case.summary.games for case in self.sampled)
        if gain < 1.005:
            return [
                "Playing the same deals in every case saved no games here: play soon goes "
                "different ways."
            ]
        saved = float(f"{(gain - 1) * games:.2g}")
        return [
            f"Playing the same deals in every case saved about {saved:,.0f} games a case: for the "
            f"median difference, separate deals would need {gain:,.2f} times as many."
        ]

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
            draw = partial(estimates.curves, self.how.swept, places, panels)
            caption = "Means with 95% bands." if self.sampled else "Exact values."
            return Plot(f"{subject} by {self.how.swept}", caption, draw)
        log, labels = self.how.scale == "log", [case.label for case in self.cases]
        caption = "Means with 95% intervals, which are often narrower than the dot."
        caption += " Diamonds are exact." * exact + " The dotted line is the first case." * (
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

    def _effects_plot(self) -> list[Plot]:
        if len(self.shown) < 3 or self.how.swept or not 0 < len(self.variants) < len(PALETTE):
            return []
        series = {
            case.label: [
                _standardised(self.differences[case.label].get(name)) for name in self.shown
            ]
            for case in self.variants
        }
        rows = [metric.label for metric in self.shown.values()]
        draw = partial(
            estimates.grouped_bars, rows, series, "Change, in standard deviations of one deal"
        )
        subject = f" of {self.variants[0].label}" * (len(self.variants) == 1)
        caption = (
            f"Each change{subject} from {self.sampled[0].label} on a common scale, with intervals "
            "that "
            "hold together at 95%. 0.2 is small and 0.8 is large."
        )
        return [Plot("Size of the effects", caption, draw)]

    def _differences_table(self) -> Table:
        baseline, shown, exact = self.sampled[0], [], []
        for case in self.variants:
            for metric, difference in self._ranked(case):
                change, interval = change_and_interval(difference.estimate, rate=metric.rate)
                before, after = (
                    value_and_interval(each.estimate(metric.name), rate=metric.rate)[0]
                    for each in (baseline, case)
                )
                gain = difference.pairing_gain
                shown.append(
                    {
                        "Case": case.label,
                        "Metric": metric.label,
                        "Effect": _effect_in_words(difference),
                        "Change": change,
                        "95% interval": interval,
                        "From → to": f"{before} → {after}",
                        "Pairing": f"{gain:,.2f}×" if math.isfinite(gain) else "",
                    }
                )
                exact.append(
                    {"case": case.label, "metric": metric.name, **difference_data(difference)}
                )
        note = (
            f"The intervals hold together, for all {len(shown)} differences. Effect is the change "
            "in "
            "standard deviations of one deal's result; “unclear” means that the interval "
            "includes no "
            "change. Pairing is how many times the games would be needed without shared deals."
        )
        return Table(
            f"Changes from {baseline.label}", pd.DataFrame(shown), pd.DataFrame(exact), note
        )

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


def change_in_words(difference: Difference, metric: Column) -> str:
    return "{} ({})".format(*change_and_interval(difference.estimate, rate=metric.rate))


def _effect_in_words(difference: Difference) -> str:
    if not difference.is_clear:
        return "none" if difference.estimate.reach == 0 else "unclear"
    word = next(word for size, word in EFFECT_WORDS if abs(difference.effect) >= size)
    return f"{number(difference.effect, 2, signed=True)} {word}"


def _standardised(difference: Difference | None) -> Estimate | None:
    if difference is None or not difference.estimate.mean or not math.isfinite(difference.effect):
        return None
    estimate, scale = difference.estimate, difference.effect / difference.estimate.mean
    return Estimate(
        difference.effect, estimate.se * scale, estimate.low * scale, estimate.high * scale
    )
