"""One section of a report, worked out from its cases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from simstats.exhibits import Exhibit
from simstats.game.contract import Sample
from simstats.game.registry import find_game
from simstats.inputs.values import match_name
from simstats.logs.collection import Presentation
from simstats.logs.manifest import Column
from simstats.reporting.analysis.cases import Case, Exact, Sampled, main_metrics
from simstats.reporting.analysis.differences import Differences, difference_data, differences_from
from simstats.reporting.sections.breakdown import describe_breakdown
from simstats.reporting.sections.changes import change_in_words
from simstats.reporting.sections.comparison import Comparison
from simstats.reporting.sections.sentences import fill_in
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
    differences: Differences = field(default_factory=dict)

    def data(self) -> dict[str, Any]:
        """The section as `--json` prints it."""
        cases = [case.data() for case in self.cases]
        for case, source in zip(cases, self.cases, strict=True):
            if source.swept:
                case["swept"] = source.swept
            if found := self.differences.get(case["label"]):
                case["differences"] = {name: difference_data(each) for name, each in found.items()}
        return {"title": self.title, "cases": cases, **self.exhibit.data}


def make_section(how: Presentation, cases: Sequence[Case]) -> Section:
    """Analyse some cases and describe them in the way that `how` asks for."""
    sampled = [case for case in cases if isinstance(case, Sampled)]
    shown = _shown_metrics(cases, how.metrics)
    section = Section(how.title, how.text, Exhibit(), cases, [metric.name for metric in shown])
    if how.kind == "solve":
        for case in cases:
            assert isinstance(case, Exact)
            section.exhibit.extend(find_game(case.game).present(case.solution))
    elif how.kind == "tournament":
        section.exhibit = describe_tournament(sampled)
    elif how.by:
        section.exhibit = describe_breakdown(sampled, shown[0], how.by)
    elif len(cases) == len(sampled) == 1:
        section.exhibit = describe_case(sampled[0], shown)
    else:
        if len(sampled) > 1 and how.scale != "log":
            section.differences = differences_from(
                sampled[0], sampled[1:], [each.name for each in shown]
            )
        section.exhibit = Comparison(cases, shown, section.differences, how).exhibit()
    if how.findings is not None:
        section.exhibit.findings = [_worded(sentence, section) for sentence in how.findings]
    for name in how.analyses:
        analyses = find_game(sampled[0].game).analyses
        section.exhibit.extend(
            analyses[match_name("analysis", name, analyses)](list(map(_sample, sampled)))
        )
    return section


def _shown_metrics(cases: Sequence[Case], wanted: Sequence[str]) -> list[Column]:
    versions: dict[str, list[Column]] = {}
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
    return [_common(versions[name]) for name in names]


def _common(versions: Sequence[Column]) -> Column:
    """One description of a metric for all cases: a label must not name just one's policy."""
    first = versions[0]
    by_policy = re.fullmatch(r"(.+)_policy_(\d)", first.name)
    if by_policy and any(each.label != first.label for each in versions):
        place = ("first", "second", "third", "fourth", "fifth", "sixth")[int(by_policy[2])]
        return first.model_copy(update={"label": f"{by_policy[1].title()} for the {place} policy"})
    return first


def _worded(sentence: str, section: Section) -> str:
    """An author's sentence with its numbers filled in."""
    cases = {case.label: case for case in section.cases}

    def words(label: str, name: str, is_change: bool) -> str:
        if not is_change:
            return cases[label].words(name)
        return change_in_words(section.differences[label][name], cases[label].metrics[name])

    return fill_in(sentence, {label: list(case.metrics) for label, case in cases.items()}, words)


def _sample(case: Sampled) -> Sample:
    assert case.log is not None
    names = [metric.name for metric in case.manifest.metrics]
    names += ["deal", "rotation"] * (case.manifest.rotations > 1)
    rows = pd.DataFrame(case.log.read(names, 0, SAMPLE_DEALS))
    policies = [policy.label for policy in case.manifest.policies]
    return Sample(case.label, case.manifest.rules, policies, case.manifest.seed, rows)
