"""The findings, figures and tables of one case on its own."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from simstats.exhibits import Exhibit, Plot, Table
from simstats.logs.manifest import Column
from simstats.reporting.analysis.cases import Sampled, glossary, lower_first
from simstats.reporting.figures import estimates
from simstats.reporting.sections.spreads import describe_groups, describe_spreads
from simstats.stats.wording import value_and_interval

MOST_FINDINGS = 4


def describe_case(case: Sampled, shown: Sequence[Column]) -> Exhibit:
    """The main findings of one case, with all its metrics and their distributions."""
    exhibit = Exhibit(
        findings=[_finding(case, metric) for metric in shown[:MOST_FINDINGS]],
        plots=[*_rates_plot(case), _convergence_plot(case)],
        tables=[metrics_table(case)],
    )
    exhibit.findings[0] = f"From {case.size_in_words()}. {exhibit.findings[0]}"
    exhibit.extend(describe_spreads([case], shown))
    exhibit.extend(describe_groups([case]))
    return exhibit


def _finding(case: Sampled, metric: Column) -> str:
    estimate = case.estimate(metric.name)
    value, interval = value_and_interval(estimate, rate=metric.rate)
    if not estimate.reach:
        return f"{metric.label}: {value} in every game."
    if metric.rate and estimate.mean in (0, 1):
        return f"{metric.label}: {interval}, so the rate is {value} (95% limit)."
    return (
        f"{metric.label}: {value}{'' if metric.rate else ' on average'} (95% interval {interval})."
    )


def metrics_table(case: Sampled) -> Table:
    """Every metric of a case with its interval."""
    rows = []
    for name, metric in case.metrics.items():
        value, interval = value_and_interval(case.estimate(name), rate=metric.rate)
        rows.append({"Metric": metric.label, "Name": name, "Mean": value, "95% interval": interval})
        if case.manifest.weighted:
            rows[-1]["Effective games"] = f"{case.summary.moments[name].effective_size:,.0f}"
    return Table(
        "Metrics",
        pd.DataFrame(rows),
        case.frame().reset_index(),
        f"{case.size_in_words()}. {glossary(case.manifest.metrics)}".strip(),
    )


def _rates_plot(case: Sampled) -> list[Plot]:
    rates = [
        each
        for each in case.manifest.metrics
        if each.rate and case.summary.moments[each.name].total
    ]
    if len(rates) < 2:
        return []
    panel = estimates.Panel("Share of games", True, [case.estimate(each.name) for each in rates])
    draw = partial(
        estimates.dots, [each.label for each in rates], [panel], log=False, baseline=False
    )
    return [Plot("Rates", "Each rate with its 95% interval.", draw)]


def _convergence_plot(case: Sampled) -> Plot:
    summary, lead = case.summary, case.manifest.metrics[0]
    moments = summary.milestones | {summary.deals: summary.moments[lead.name]}
    # The earliest intervals are so wide that they would flatten the rest.
    first = min(summary.deals // 10, max(100, summary.deals // 1000))
    path = {
        deals: summary.estimate_from(lead, each)
        for deals, each in moments.items()
        if deals >= first
    }
    return Plot(
        f"Convergence of {lower_first(lead.label)}",
        "The estimate and its 95% interval as the deals add up.",
        partial(estimates.convergence, lead.label, lead.rate, path),
    )
