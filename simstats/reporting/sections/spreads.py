"""The distributions of a section's cases: charts, quantiles, distances and shares of a whole."""

import re
from collections.abc import Sequence
from functools import partial

import pandas as pd

from simstats.exhibits import Exhibit, Plot, Table
from simstats.logs.outcomes import score_columns
from simstats.reporting.analysis.cases import Sampled, lower_first
from simstats.reporting.analysis.measures import Measure
from simstats.reporting.analysis.trends import exceeds
from simstats.reporting.figures import distributions, estimates
from simstats.stats.distributions import distance, quantile_estimate
from simstats.stats.prose import listed, rounded, side_by_side
from simstats.stats.wording import in_words, number
from simstats.style import PALETTE

QUANTILES = {"5%": 0.05, "25%": 0.25, "Median": 0.5, "75%": 0.75, "95%": 0.95}
MOST_DISTRIBUTIONS = 2
MOST_OVERLAID = 5
BOXES = (
    "Lines span the middle 90% of games and boxes the middle half. The dark mark is the median's "
    "95% interval."
)


def describe_spreads(
    cases: Sequence[Sampled],
    told: Sequence[Measure],
    shown: Sequence[Measure],
    *,
    log: bool = False,
) -> Exhibit:
    """The distributions of the first amounts that are `told`, and the parts about scores."""
    exhibit, scores = Exhibit(), score_columns(cases[0].manifest)
    for metric in [each for each in told if not each.rate][:MOST_DISTRIBUTIONS]:
        spreads = {
            case.label: (case.summary.histograms[metric.name], case.summary.effective_deals)
            for case in cases
            if metric.name in case.metrics and case.summary.effective_deals
        }
        if spreads:
            exhibit.plots.append(_plot(metric, spreads, log))
            title = f"Quantiles of {lower_first(metric.label)}"
            exhibit.tables.append(_quantiles(title, spreads, cases[0].manifest.alpha))
    if len(cases) <= len(PALETTE):
        is_about_scores = any(each.name in scores or each.group for each in shown)
        exhibit.parts += _winners_and_losers(cases) if is_about_scores else []
        if is_about_scores and not any(case.position is not None for case in cases):
            exhibit.parts += _groups(cases)
    return exhibit


def _winners_and_losers(cases: Sequence[Sampled]) -> list[Exhibit]:
    """The scores by who won, which say more than those of any one seat."""
    cases = [case for case in cases if case.summary.outcomes.losers.counts.any()]
    if not cases:
        return []
    label = cases[0].metrics[score_columns(cases[0].manifest)[0]].label
    amount, spreads = re.sub(r"^Seat 0('s)? ", "", label), {}
    for case in cases:
        outcomes, rotations = case.summary.outcomes, case.manifest.rotations
        deals = min(outcomes.winners.counts.sum(), outcomes.losers.counts.sum()) / rotations
        for side, histogram in (("winner", outcomes.winners), ("loser", outcomes.losers)):
            spreads[f"{case.label}: {side}" if cases[1:] else side] = histogram, max(1, deals)
    medians = [number(histogram.quantile(0.5), 0) for histogram, _ in spreads.values()]
    texts = [
        f"{winner} against {loser}" + f" with {case.label}" * (len(cases) > 1)
        for case, winner, loser in zip(cases, medians[::2], medians[1::2], strict=True)
    ]
    finding = f"The winner's {amount} against a loser's is typically {listed(texts)}."
    if not cases[1:]:
        finding = f"The winner's {amount} is typically {medians[0]}, and a loser's {medians[1]}."
    title = f"Winner's and loser's {amount}"
    if cases[1:]:
        plot = Plot(
            title, BOXES, partial(distributions.boxes, amount.capitalize(), spreads, False), True
        )
    else:
        picture = partial(distributions.draw_histograms, amount.capitalize(), spreads)
        plot = Plot(
            title,
            "Bands are 95% intervals. “Typically” is the median.",
            partial(distributions.alone, picture),
            True,
        )
    return [Exhibit([finding], [plot], [_quantiles(title, spreads, cases[0].manifest.alpha)])]


def _plot(metric: Measure, spreads: dict[str, distributions.Spread], log: bool) -> Plot:
    title = f"Distribution of {lower_first(metric.label)}"
    log = log and all(histogram.values[0] > 0 for histogram, _ in spreads.values())
    if log or len(spreads) > MOST_OVERLAID:
        return Plot(title, BOXES, partial(distributions.boxes, metric.label, spreads, log))
    caption = "Histogram and cumulative curve, with 95% intervals (often thinner than the line)."
    return Plot(title, caption, partial(distributions.histograms, metric.label, spreads))


def _quantiles(title: str, spreads: dict[str, distributions.Spread], alpha: float) -> Table:
    shown, exact = [], []
    baseline, baseline_count = next(iter(spreads.values()))
    for label, (histogram, count) in spreads.items():
        found = {
            name: quantile_estimate(histogram, share, count, alpha)
            for name, share in QUANTILES.items()
        }
        row = {"Case": label} | {name: in_words(each, rate=False) for name, each in found.items()}
        if len(spreads) > 1:
            row["Distance"] = ""
        if histogram is not baseline:
            found["Distance"] = distance(baseline, histogram, (baseline_count, count), alpha)
            row["Distance"] = in_words(found["Distance"], rate=False)
        shown.append(row)
        exact += [(label, name, each.mean, each.low, each.high) for name, each in found.items()]
    note = "95% intervals in brackets."
    if len(spreads) > 1:
        note += (
            " Distance is the widest gap between a case's cumulative curve and the first case's: "
            "0 if they are alike, 1 if they do not overlap."
        )
    numbers = pd.DataFrame(exact, columns=["case", "statistic", "value", "low", "high"])
    return Table(title, pd.DataFrame(shown), numbers, note)


def _groups(cases: Sequence[Sampled]) -> list[Exhibit]:
    """A chart for each set of amounts that add up to a whole."""
    groups: dict[str, list[Measure]] = {}
    for name, measure in cases[0].metrics.items():
        if measure.group and not measure.rate and all(name in case.metrics for case in cases):
            groups.setdefault(measure.group, []).append(measure)
    exhibits = []
    for title, members in groups.items():
        series = {case.label: [case.estimate(each.name) for each in members] for case in cases}
        axis = f"Mean for a {members[0].noun[0]}, all seats together"
        draw = partial(estimates.grouped_bars, [each.label for each in members], series, axis)
        plot = Plot(title, "Means with 95% intervals.", draw, reflows=True)
        exhibits.append(Exhibit([_group_finding(members, cases)], [plot]))
    return exhibits


def _group_finding(members: Sequence[Measure], cases: Sequence[Sampled]) -> str:
    """The member that differs most between the cases, or if none clearly does, the largest."""
    each_game, gaps = f"a {members[0].noun[0]}", []
    for member in members:
        ranked = sorted(cases, key=lambda case: case.estimate(member.name).mean)
        ends = [ranked[0].estimate(member.name), ranked[-1].estimate(member.name)]
        if exceeds(ends[1], ends[0], len(cases) * len(members)):
            low, high = side_by_side(ends, rate=False, apart=True)
            words = f"{low} {each_game} with {ranked[0].label} and {high} with {ranked[-1].label}"
            gaps.append((ends[1].mean - ends[0].mean, f"{member.label} differ most: {words}."))
    if gaps:
        return max(gaps)[1]
    largest = max(members, key=lambda each: cases[0].estimate(each.name).mean)
    value = rounded(cases[0].estimate(largest.name), rate=False)
    where = f" with {cases[0].label}" * (len(cases) > 1)
    return f"{largest.label} are the largest part: {value} {each_game}{where}."
