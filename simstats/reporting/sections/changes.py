"""How each case differs from the first, with the size of the effect first."""

import math
import statistics
from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from simstats.exhibits import Plot, Table
from simstats.logs.manifest import Column
from simstats.reporting.analysis.cases import Sampled, glossary, lower_first
from simstats.reporting.analysis.differences import Differences, difference_data
from simstats.reporting.figures import estimates
from simstats.stats.intervals import Estimate
from simstats.stats.paired import Difference
from simstats.stats.wording import change_and_interval, counted, number, values_alike
from simstats.style import PALETTE

EFFECT_WORDS = ((0.8, "large"), (0.5, "medium"), (0.2, "small"), (0.0, "tiny"))  # after Cohen
MOST_CHANGES_TOLD = 3
MOST_CASES_TOLD = 8
MOST_GAIN_TOLD = 100  # nobody would have played the games that a larger gain stands for


class Changes:
    """The findings, chart and tables of each variant's differences from the first case."""

    def __init__(
        self, cases: Sequence[Sampled], shown: Mapping[str, Column], differences: Differences
    ) -> None:
        self.cases, self.shown, self.differences = cases, shown, differences
        self.variants = [case for case in cases if differences.get(case.label)]

    def findings(self, swept: str) -> list[str]:
        """A sentence for each variant, or in a sweep for the last of each curve."""
        told = (
            list({each.series: each for each in self.variants}.values()) if swept else self.variants
        )
        largest = sorted(told, key=lambda case: -abs(self._ranked(case)[0][1].effect))
        sentences = [self._sentence(case) for case in told if case in largest[:MOST_CASES_TOLD]]
        return sentences + self._pairing_sentence()

    def plots(self) -> list[Plot]:
        names = [
            name for name in self.shown if any(name in each for each in self.differences.values())
        ]
        if len(names) < 4 or len(self.variants) >= len(PALETTE):
            return []
        series = {
            case.label: [_standardised(self.differences[case.label].get(name)) for name in names]
            for case in self.variants
        }
        rows = [self.shown[name].label for name in names]
        draw = partial(
            estimates.grouped_bars,
            rows,
            series,
            "Change, in standard deviations of one deal",
            first_colour=1,
        )
        target = f" to {self.variants[0].label}" * (len(self.variants) == 1)
        caption = (
            f"The changes from {self.cases[0].label}{target} on one scale, with intervals that "
            "hold together at 95%. A change of 0.2 is small and one of 0.8 is large."
        )
        return [Plot("Size of the effects", caption, draw)]

    def tables(self) -> list[Table]:
        return [self._changes_table(), *self._pairing_table()] if self.variants else []

    def _ranked(self, case: Sampled) -> list[tuple[Column, Difference]]:
        """Clear differences before unclear ones, and the largest effect first."""
        found = [(self.shown[name], each) for name, each in self.differences[case.label].items()]
        return sorted(found, key=lambda pair: (not pair[1].is_clear, -abs(pair[1].effect)))

    def _sentence(self, case: Sampled) -> str:
        opening = f"Against {self.cases[0].label}, {case.label}"
        changes = [
            f"{lower_first(metric.label)} by {change_in_words(difference, metric)}"
            for metric, difference in self._ranked(case)
            if difference.is_clear
        ]
        if not changes:
            return f"{opening} {_lack_of_change(list(self.differences[case.label].values()))}."
        *others, last = changes[:MOST_CHANGES_TOLD]
        return f"{opening} changes {', '.join(others)}{' and ' * bool(others)}{last}."

    def _changes_table(self) -> Table:
        baseline, shown, exact = self.cases[0], [], []
        for case in self.variants:
            for metric, difference in self._ranked(case):
                change, interval = change_and_interval(difference.estimate, rate=metric.rate)
                ends = [each.estimate(metric.name) for each in (baseline, case)]
                before, after = values_alike(ends, rate=metric.rate)
                shown.append(
                    {
                        "Case": case.label,
                        "Metric": metric.label,
                        "Effect": _effect_in_words(difference),
                        "Change": change,
                        "95% interval": interval,
                        "From → to": f"{before} → {after}",
                    }
                )
                exact.append(
                    {"case": case.label, "metric": metric.name, **difference_data(difference)}
                )
        together = f" The intervals hold together, for all {len(shown)} changes." * (len(shown) > 1)
        note = (
            f"From {baseline.size_in_words()}.{together} Effect is the change in standard "
            "deviations of one deal's result; “unclear” means that there may be no change. "
            f"pp: percentage points. {glossary(self.shown.values())}"
        )
        return Table(
            f"Changes from {baseline.label}", pd.DataFrame(shown), pd.DataFrame(exact), note.strip()
        )

    def _gains(self, cases: Sequence[Sampled]) -> list[float]:
        paired = [case for case in cases if case.manifest.seed == self.cases[0].manifest.seed]
        gains = (each.pairing_gain for case in paired for _, each in self._ranked(case))
        return [gain for gain in gains if math.isfinite(gain)]

    def _pairing_sentence(self) -> list[str]:
        if not (gains := self._gains(self.variants)):
            return []
        gain, games = statistics.median(gains), min(case.summary.games for case in self.cases)
        if gain > MOST_GAIN_TOLD:
            return [
                "Playing the same deals in every case was decisive: for the median change, "
                f"separate deals would need over {MOST_GAIN_TOLD} times as many games."
            ]
        if gain < 1.005 or (gain - 1) * games < 2:
            return [
                "Playing the same deals in every case saved no games here: play soon goes "
                "different ways."
            ]
        return [
            f"Playing the same deals in every case saved about {_saved(gain, games)} games a "
            f"case: for the median change, separate deals would need {gain:,.2f} times as many."
        ]

    def _pairing_table(self) -> list[Table]:
        rows = [
            {
                "Case": case.label,
                "Games played": f"{case.summary.games:,}",
                "Saved on the median metric": _saved(statistics.median(gains), case.summary.games),
                "Saved on the best": _saved(max(gains), case.summary.games),
            }
            for case in self.variants
            if (gains := self._gains([case]))
        ]
        note = (
            "Roughly how many more games each case would need for the same intervals if it had "
            "deals of its own."
        )
        return [Table("Games saved by pairing", pd.DataFrame(rows), note=note)] if rows else []


def change_in_words(difference: Difference, metric: Column) -> str:
    """A difference as it follows "changes by", with its interval and any caveat in brackets."""
    change, interval = change_and_interval(difference.estimate, rate=metric.rate)
    remarks = "; ".join(filter(None, [interval, _caveat(difference)]))
    return f"{change.replace(' pp', ' percentage points')} ({remarks})"


def _caveat(difference: Difference) -> str:
    """What a difference rests on, if that is few differing deals or none."""
    deals = counted(difference.deals, "deal")
    if difference.is_unseen:
        return f"no difference seen in {deals}"
    if not difference.rests_on_few:
        return ""
    if difference.differing_deals == difference.deals:
        return f"rests on only {deals}"
    return f"seen in only {difference.differing_deals} of {deals}"


def _lack_of_change(differences: Sequence[Difference]) -> str:
    most = max(differences, key=lambda each: each.differing_deals)
    deals = counted(most.deals, "deal")
    if most.is_unseen:
        return f"gave the same results: no difference seen in {deals}"
    if most.rests_on_few and most.differing_deals < most.deals:
        return (
            f"makes no clear difference: no metric differed in more than {most.differing_deals} "
            f"of {deals}"
        )
    return "makes no clear difference"


def _saved(gain: float, games: int) -> str:
    saved = number(float(f"{max(0, min(gain, MOST_GAIN_TOLD) - 1) * games:.2g}"), 0)
    return f"over {saved}" if gain > MOST_GAIN_TOLD else saved


def _effect_in_words(difference: Difference) -> str:
    caveat = _caveat(difference)
    if difference.is_unseen:
        return caveat
    effect = "unclear"
    if difference.is_clear:
        word = next(word for size, word in EFFECT_WORDS if abs(difference.effect) >= size)
        effect = f"{number(difference.effect, 2, signed=True)} {word}"
    return f"{effect}, {caveat}" if caveat else effect


def _standardised(difference: Difference | None) -> Estimate | None:
    if difference is None or not difference.estimate.mean or not math.isfinite(difference.effect):
        return None
    estimate, scale = difference.estimate, difference.effect / difference.estimate.mean
    return Estimate(
        difference.effect, estimate.se * scale, estimate.low * scale, estimate.high * scale
    )
