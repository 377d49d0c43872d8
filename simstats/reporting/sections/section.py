"""One section of a report, worked out from its cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from simstats.exhibits import Exhibit
from simstats.game.contract import Sample
from simstats.game.registry import find_game
from simstats.inputs.values import match_name
from simstats.logs.collection import Presentation
from simstats.reporting.analysis.cases import Case, Exact, Sampled, main_metrics
from simstats.reporting.analysis.changes import Change, changes_among
from simstats.reporting.analysis.differences import difference_data
from simstats.reporting.analysis.measures import Measure, common
from simstats.reporting.sections.breakdown import describe_breakdown
from simstats.reporting.sections.comparison import Comparison
from simstats.reporting.sections.ignored import ignored_options
from simstats.reporting.sections.provenance import players_explained, sample_note, swept_explained
from simstats.reporting.sections.sentences import worded
from simstats.reporting.sections.single import describe_case
from simstats.reporting.sections.tournament import describe_tournament

SAMPLE_DEALS = 500_000  # of each case, for a game's own analyses


@dataclass
class Section:
    """One part of a report: what it shows, and the cases and differences behind that."""

    title: str
    text: str
    exhibit: Exhibit
    cases: Sequence[Case] = ()
    shown: Sequence[str] = ()  # the names of the metrics that it is about
    changes: Sequence[Change] = ()

    def warnings(self, is_placed: bool = False) -> list[str]:
        """What a reader must know before trusting it. If `is_placed`, cases come with its title."""
        warnings = [text for exhibit in self.exhibit.with_parts() for text in exhibit.warnings]
        labels: dict[str, list[str]] = {}  # what holds for several cases is said once
        for case in self.cases:
            for warning in case.warnings(self.shown) if isinstance(case, Sampled) else ():
                labels.setdefault(warning, []).append(case.label)
        for warning, which in labels.items():
            where = [self.title] * is_placed + ["; ".join(which)] * (len(self.cases) > 1)
            warnings.append(f"{', '.join(where)}: {warning}" if where else warning)
        return list(dict.fromkeys(warnings))

    def data(self) -> dict[str, Any]:
        """The section as `--json` prints it."""
        cases = {case: case.data() for case in self.cases}
        for case, data in cases.items():
            if case.swept:
                data["swept"] = case.swept
        for change in self.changes:
            data = cases[change.case]
            data["baseline"] = change.baseline.label
            differences = data.setdefault("differences", {})
            differences[change.measure.name] = difference_data(change.difference)
        return {"title": self.title, "cases": list(cases.values()), **self.exhibit.data}


def make_section(how: Presentation, cases: Sequence[Case], *, leads: bool = True) -> Section:
    """Analyse some cases and describe them as `how` asks. The section that `leads` opens a page."""
    sampled = [case for case in cases if isinstance(case, Sampled)]
    shown = _shown_metrics(cases, how.metrics)
    exhibit, changes = Exhibit(), list[Change]()
    if how.kind == "solve" or not shown:
        for case in cases:
            assert isinstance(case, Exact)
            exhibit.extend(find_game(case.game).present(case.solution))
    elif how.kind == "tournament":
        exhibit = describe_tournament(sampled)
    elif how.by:
        exhibit = describe_breakdown(sampled, shown[0], how.by)
    elif len(cases) == len(sampled) == 1:
        exhibit = describe_case(sampled[0], shown, is_chosen=bool(how.metrics))
    else:
        changes = changes_among(cases, shown) if how.scale != "log" else []
        told = [each for each in changes if each.is_like_for_like]
        exhibit = Comparison(cases, shown, told, how).exhibit(illustrated=leads)
    exhibit.terms = players_explained(cases) | swept_explained(cases[0]) | exhibit.terms
    exhibit.notes += [sample_note(sampled)] if sampled else []
    exhibit.warnings += ignored_options(sampled)
    if how.findings is not None:
        exhibit.findings, quoted = worded(
            how.findings, {each.label: each for each in cases}, changes
        )
        exhibit.tables += quoted
    for name in reversed(how.analyses):  # what an author asks for is the figure of the section
        analyses = find_game(sampled[0].game).analyses
        analysis = analyses[match_name("analysis", name, analyses)](list(map(_sample, sampled)))
        exhibit.extend(replace(analysis, plots=[]))
        exhibit.plots[:0] = analysis.plots
    return Section(how.title, how.text, exhibit, cases, [each.name for each in shown], changes)


def _shown_metrics(cases: Sequence[Case], wanted: Sequence[str]) -> list[Measure]:
    versions: dict[str, list[Measure]] = {}
    for case in cases:
        for name, metric in case.metrics.items():
            versions.setdefault(name, []).append(metric)
    if wanted:
        names = [match_name("metric", name, versions) for name in wanted]
    else:
        main = (
            main_metrics(each.manifest) if isinstance(each, Sampled) else each.metrics.values()
            for each in cases
        )
        names = list(dict.fromkeys(metric.name for metrics in main for metric in metrics))
    return [common(versions[name]) for name in names]


def _sample(case: Sampled) -> Sample:
    assert case.log is not None
    names = [metric.name for metric in case.manifest.metrics]
    names += ["deal", "rotation"] * (case.manifest.rotations > 1)
    rows = pd.DataFrame(case.log.read(names, 0, SAMPLE_DEALS))
    policies = [policy.label for policy in case.manifest.policies]
    return Sample(case.label, case.manifest.rules, policies, case.manifest.seed, rows)
