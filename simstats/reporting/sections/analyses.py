"""A game's own analyses: those that are asked for, and those that its reports always have."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import Any

from simstats.analysis.breakdown import read_key, refuse_whole_case
from simstats.analysis.cases import Measure, Sampled, worth_telling
from simstats.analysis.frames import Tables, Unavailable
from simstats.errors import InputError
from simstats.exhibits import Exhibit, Plot
from simstats.forking import do_all
from simstats.game.analyses import Answer, Bars, Curves, Distributions, Sample
from simstats.game.contract import Analysis
from simstats.game.registry import all_games
from simstats.inputs.values import match_name
from simstats.reporting.figures import curves, estimates
from simstats.reporting.sections.breakdown import describe_breakdown
from simstats.reporting.sections.spreads import (
    MOST_OVERLAID,
    describe_distributions,
    distribution_of,
)
from simstats.simulation.logs.collection import Presentation
from simstats.simulation.logs.manifest import Manifest
from simstats.stats.distributions import distribution_data
from simstats.stats.formatting import counted, listed, number
from simstats.style import import_drawing

FEWEST_DEALS = 100  # with fewer, the usual analyses would show noise


def analyses_of(game: str) -> Mapping[str, Analysis]:
    found = all_games().get(game)
    return found.analyses if found else {}


def check_asked(how: Presentation, manifests: Sequence[Manifest]) -> None:
    """Refuse a `by` or analyses that some cases cannot have, and mend the spelling of names."""
    offered = [name for manifest in manifests for name in analyses_of(manifest.game)]
    names = [match_name("analysis", name, dict.fromkeys(offered)) for name in how.analyses]
    how.analyses = list(dict.fromkeys(names))
    if how.by:
        for manifest in manifests:
            read_key(how.by, manifest)
            refuse_whole_case(how.metrics, manifest)


def check_tables(names: Sequence[str], cases: Sequence[Sampled]) -> None:
    """Refuse analyses whose tables cannot be had, in one message for all of them."""
    for case in cases:
        analyses = [each for name, each in analyses_of(case.game).items() if name in names]
        settings = {key: value for each in analyses for key, value in each.settings.items()}
        Tables(case, settings).check(sorted({name for each in analyses for name in each.details}))


def asked_for(
    how: Presentation, cases: Sequence[Sampled], shown: Sequence[Measure]
) -> tuple[list[Exhibit], dict[str, dict[str, Any]]]:
    """The answers to `by` and `analyses`, and what they add to each case's JSON."""
    answers: list[Exhibit] = []
    data: dict[str, dict[str, Any]] = {case.label: {} for case in cases}
    if how.by:
        answers.append(
            describe_breakdown(cases, shown if how.metrics else worth_telling(shown), how.by)
        )
        for label, rows in answers[0].data.items():
            data[label]["by"] = rows
    for name in how.analyses:
        try:
            answers.append(describe_analysis(name, cases))
        except Unavailable as error:  # a stored comparison asked for it when it had the user's code
            cases[0].notes.append(f"The analysis {name} is left out. {error}")
            continue
        for label, added in data.items():
            added.setdefault("analyses", {})[name] = answers[-1].data.get(label)
    return answers, data


def describe_analysis(name: str, cases: Sequence[Sampled], deals: int | None = None) -> Exhibit:
    """An analysis of the cases that offer it, or of their first deals. `data` is by label."""
    cases = [case for case in cases if name in analyses_of(case.game)]
    analysis = analyses_of(cases[0].game)[name]
    if analysis.by:
        return describe_breakdown(cases, [cases[0].metrics[analysis.metric]], analysis.by)
    if analysis.metric:
        return _distribution(analysis.metric, cases)
    samples = [_sample(case, analysis, deals) for case in cases]
    return _with_charts(resolve_name(analysis.function)(samples), cases[0].manifest.alpha)


def usual_analyses(cases: Sequence[Sampled], asked: Sequence[str]) -> Exhibit:
    """As its parts, the analyses that a report has unasked, of as many games as are quickly had."""
    analyses = analyses_of(cases[0].game)
    names = [name for name, each in analyses.items() if each.is_usual and name not in asked]
    if not names or min(case.summary.deals for case in cases) < FEWEST_DEALS:
        return Exhibit()
    if len(cases) > MOST_OVERLAID:
        return Exhibit(notes=[f"For so many cases, ask for {listed(names, 'or')} with --analysis."])
    cases = [replace(case, setup=None) for case in cases]  # a report never runs a user's code
    answers = do_all([partial(_quick_answer, name, cases) for name in names], import_drawing)
    exhibit, left_out = Exhibit(), []
    for name, answer in zip(names, answers, strict=True):
        if isinstance(answer, InputError):
            left_out.append(name)
            reason = answer
        else:
            exhibit.parts += answer
    if left_out:
        try:
            check_tables(left_out, cases)
        except InputError as error:
            reason = error
        exhibit.notes.append(f"Left out: the analysis of {listed(left_out)}. {reason}")
    return exhibit


def _quick_answer(name: str, cases: Sequence[Sampled]) -> list[Exhibit] | InputError:
    """An analysis and its parts, each with its sample's size, or else why it cannot be had."""
    analysis = analyses_of(cases[0].game)[name]
    try:
        deals = min(_quick_deals(case, analysis, len(cases)) for case in cases)
        answer = describe_analysis(name, cases, deals)
    except InputError as error:
        return error
    note = _sample_note(name, cases, deals)
    return [replace(part, parts=[], notes=[*part.notes, note]) for part in answer.with_parts()]


def _quick_deals(case: Sampled, analysis: Analysis, cases: int) -> int:
    shared = Tables(case).quick_deals(analysis.details) * 2 // max(2, cases)
    return max(1, min(case.summary.deals, shared))


def _sample_note(name: str, cases: Sequence[Sampled], deals: int) -> str:
    first = cases[0]
    games = [deals * case.manifest.rotations for case in cases]
    size = counted(games[0], *first.manifest.noun) if len(set(games)) == 1 else f"{deals:,} deals"
    each = " of each case" if len(cases) > 1 else ""
    seeds = listed(list(dict.fromkeys(str(case.manifest.seed) for case in cases)), "or")
    if all(case.summary.deals == deals for case in cases):
        return f"From all {size}{each}, seed {seeds}."
    return f"From the first {size}{each}, seed {seeds}; --analysis {name} takes all."


def _sample(case: Sampled, analysis: Analysis, deals: int | None) -> Sample:
    manifest, tables = case.manifest, Tables(case, analysis.settings)
    tables.check(analysis.details)
    return Sample(
        case.label,
        manifest.rules,
        [policy.label for policy in manifest.policies],
        manifest.seed,
        partial(tables.batches, deals=deals),
        manifest.rotations,
        manifest.alpha,
    )


def _distribution(name: str, cases: Sequence[Sampled]) -> Exhibit:
    measure = cases[0].metrics[name]
    exhibit = distribution_of(measure, cases)
    for case in (each for each in cases if each.summary.effective_deals):
        histogram, summary = case.summary.histograms[name], case.summary
        spread = distribution_data(histogram, summary.effective_deals, case.manifest.alpha)
        exhibit.data[case.label] = vars(case.estimate(name)) | {"games": summary.games} | spread
        if not exhibit.findings:
            low, high = (number(histogram.quantile(share), 0) for share in (0.05, 0.95))
            clause, who = measure.clause(f"{low} to {high}"), case.manifest.policy_label
            exhibit.findings.append(f"With {who} play, {clause} in nine {measure.noun[1]} of ten.")
    return exhibit


def _with_charts(answer: Exhibit, alpha: float) -> Exhibit:
    """An answer and its parts, with a figure for each of their charts."""
    answer.parts = [_with_charts(part, alpha) for part in answer.parts]
    for chart in answer.charts if isinstance(answer, Answer) else ():
        if isinstance(chart, Distributions):
            answer.extend(describe_distributions(chart, alpha))
        elif isinstance(chart, Bars):
            draw = partial(estimates.grouped_bars, chart.rows, chart.series, chart.axis)
            answer.plots.append(Plot(chart.title, chart.caption, draw, reflows=True))
        else:
            answer.plots.append(_curves(chart))
    return answer


def _curves(chart: Curves) -> Plot:
    places = list(
        {
            (name, place): None
            for panel in chart.panels.values()
            for name, curve in panel.items()
            for place in curve
        }
    )
    panels = [
        estimates.Panel(title, True, [panel.get(name, {}).get(place) for name, place in places])
        for title, panel in chart.panels.items()
    ]
    draw = partial(curves.curves, chart.axis, places, panels)
    return Plot(chart.title, chart.caption, draw, reflows=True)
