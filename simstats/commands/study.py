"""Every case of a study file, and its report."""

import json
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from simstats.commands.arguments import Count, Place, command, optional_path, resources
from simstats.errors import InputError
from simstats.exhibits import Exhibit
from simstats.game.contract import Game
from simstats.game.options import parse_settings
from simstats.game.registry import find_game
from simstats.inputs.files import read_text, user_path
from simstats.inputs.values import match_name, setting_text
from simstats.logs.collection import Presentation
from simstats.logs.definitions import Definitions
from simstats.reporting.analysis.cases import main_metrics
from simstats.reporting.assembly import distinct
from simstats.reporting.result import Result
from simstats.reporting.sections.section import Section
from simstats.reporting.sections.sentences import fill_in
from simstats.simulation.players import find_players, tell_apart
from simstats.simulation.rulebook import find_rulebook
from simstats.simulation.stopping import Goal
from simstats.studies.cases import (
    PlannedCase,
    check_case_count,
    combine,
    define_in,
    pairings,
    plan_sampled,
    share_formulas,
)
from simstats.studies.factors import Variant
from simstats.studies.plans import Plan, carry_out
from simstats.studies.study_file import CaseText, SectionText, StudyText, read_study


@command
def study(
    file: Place,
    *,
    template: bool = False,
    games: Count = None,
    workers: Count = None,
    scheduler: str | None = None,
    out: Place | None = None,
    progress: bool = False,
) -> Result:
    """Run a study file. `games` replaces every number of games in it, as for a quick trial.

    With `template`, an example study is written to `file` instead.
    """
    if template:
        return _write_template(user_path(file))
    means = resources(workers, scheduler, progress)
    return carry_out(plan_study(user_path(file), games), optional_path(out), means)


def _write_template(path: Path) -> Result:
    """Write the example study to a new file."""
    try:
        with path.open("xb") as file:
            file.write((files(__package__) / "template.toml").read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write a template to {path}: {error.strerror}.") from None
    advice = Exhibit([f"Edit it, then run: simstats study {path}"])
    return Result(f"Wrote {path}", [Section("", "", advice)], {"template": str(path)})


def plan_study(path: Path, games: Count = None) -> Plan:
    """The plan of a study file, checked whole before any game is played."""
    text, sections = read_study(path), []
    for number, section in enumerate(text.section, start=1):
        with _blamed_on(f"{path}, section {number}"):
            sections.append(_SectionPlanner(text, section, path.parent, games).plan())
            check_case_count(sum(len(cases) for _, cases in sections))
    _define(path, text, sections)
    words = [
        "simstats",
        "study",
        path.as_posix(),
        *(["--games", str(games)] * (games is not None)),
    ]
    return Plan(text.title or path.stem, sections, text.intro, shlex.join(words), path)


@contextmanager
def _blamed_on(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _define(
    path: Path, text: StudyText, sections: Sequence[tuple[Presentation, list[PlannedCase]]]
) -> None:
    """Add the study's own metrics and then each section's, and check what the sections show."""
    every = [case for _, cases in sections for case in cases]
    with _blamed_on(str(path)):
        define_in(every, Definitions(text.define, path.parent))
    for number, (section, (how, cases)) in enumerate(zip(text.section, sections, strict=True), 1):
        with _blamed_on(f"{path}, section {number}"):
            define_in(cases, Definitions(section.define, path.parent))
            _check_presentation(how, cases)
    usual = [_usual_metrics(cases) for _, cases in sections]
    with _blamed_on(str(path)):
        share_formulas(every)
    for (how, cases), names in zip(sections, usual, strict=True):
        if not how.metrics and _usual_metrics(cases) != names:  # another section's came along
            how.metrics = names


def _usual_metrics(cases: Sequence[PlannedCase]) -> list[str]:
    manifests = (case.setup.manifest for case in cases if case.setup)
    return list({each.name: None for manifest in manifests for each in main_metrics(manifest)})


class _SectionPlanner:
    """Turns the text of one section into its cases and the way to show them."""

    def __init__(self, study: StudyText, section: SectionText, base: Path, games: Count) -> None:
        self.study, self.section, self.base, self.games = study, section, base, games

    def plan(self) -> tuple[Presentation, list[PlannedCase]]:
        section = self.section
        how = Presentation(**section.model_dump())
        how.title = how.title or section.game or self.study.game
        check_case_count(len(section.case))
        texts = section.case
        if texts:
            if (
                section.sweep
                or len(section.rules) > 1
                or len(section.policy) > 1
                or how.kind == "tournament"
            ):
                raise InputError(
                    "With [[section.case]], a section takes no lists, sweep or tournament."
                )
            variants = list(map(self._variant, texts))
            how.swept = self._place_along(variants)
        else:
            variants, how.swept = self._combinations()
            texts = [CaseText()] * len(variants)
        baseline = next(
            (each for each, text in zip(variants, texts, strict=True) if not self._is_exact(text)),
            None,
        )
        tell_apart([player for variant in variants for player in variant.players])
        cases = [self._case(*pair, baseline) for pair in zip(variants, texts, strict=True)]
        return how, cases

    def _game(self, text: CaseText) -> Game:
        name = text.game or self.section.game or self.study.game
        if not name:
            raise InputError('Name a game, as in game = "triominos".')
        return find_game(name)

    def _is_exact(self, text: CaseText) -> bool:
        return text.solve or bool(text.stored) or self.section.kind == "solve"

    def _combinations(self) -> tuple[list[Variant], str]:
        section, game = self.section, self._game(CaseText())
        rules: Sequence[Any] = section.rules or [None]
        if section.kind == "compare":
            return combine(
                game, rules, section.set, section.policy or [None], section.sweep, self.base
            )
        if section.sweep or len(rules) > 1:
            raise InputError(f"A {section.kind} section takes one set of rules and no sweep.")
        if section.kind == "solve":
            return [self._variant(CaseText())], ""
        entrants = section.policy or [each.name for each in game.policies]
        return pairings(
            game, find_rulebook(game, rules[0], self.base), section.set, entrants, self.base
        ), ""

    def _variant(self, text: CaseText) -> Variant:
        section, game, exact = self.section, self._game(text), self._is_exact(text)
        options = [*game.options, *(game.solve_options if exact else ())]
        own = parse_settings(options, text.set)
        rulebook = find_rulebook(game, text.rules or next(iter(section.rules), None), self.base)
        players = (
            []
            if exact
            else find_players(game, text.policy or next(iter(section.policy), None), self.base)
        )
        words = [text.game, text.rules and rulebook.label, text.policy]
        words += [f"{name}={setting_text(value)}" for name, value in own.items()]
        label = text.label or ", ".join(filter(None, words)) or rulebook.label or game.name
        return Variant(label, game, rulebook, parse_settings(options, section.set) | own, players)

    def _place_along(self, variants: Sequence[Variant]) -> str:
        """With `along`, cases that share a label make one curve over that option."""
        name = ""
        for variant in variants if self.section.along else ():
            rules = variant.rulebook.resolve(variant.game, variant.settings)
            name = match_name(
                "numeric option",
                self.section.along,
                [key for key in rules if type(rules[key]) in (int, float)],
            )
            variant.series, variant.position = variant.label, rules[name]
            variant.swept = {name: rules[name]}
            variant.label = f"{variant.label}, {name}={rules[name]}"
        return name

    def _case(self, variant: Variant, text: CaseText, baseline: Variant | None) -> PlannedCase:
        if text.stored:
            return PlannedCase(variant, solution=_read_solution(self.base / text.stored, variant))
        if self._is_exact(text):
            return PlannedCase(variant)
        counts = (self.games, text.games, self.section.games, self.study.games)
        goal = Goal.parse(
            variant.game.usual_games, next((each for each in counts if each is not None), None)
        )
        method = text.method or self.section.method or "plain"
        return plan_sampled(variant, baseline, goal, seed=self.study.seed, method=method)


def _read_solution(path: Path, variant: Variant) -> dict[str, Any]:
    """A kept `solve --json` document, which must be for the case's rules."""
    text = read_text(path, "stored solution")
    try:
        solution = dict(json.loads(text))
        stated = {"game": variant.game.name, **solution, **solution.get("rules", {})}
    except (ValueError, TypeError):
        raise InputError(f"{path} is not the JSON that 'simstats solve --json' prints.") from None
    wanted = {"game": variant.game.name, **variant.rulebook.resolve(variant.game, variant.settings)}
    for name, value in wanted.items():
        if stated.get(name, value) != value:
            raise InputError(
                f"{path} was solved with {name}={setting_text(stated[name])}, not "
                f"{setting_text(value)}."
            )
    return solution


def _check_presentation(how: Presentation, cases: Sequence[PlannedCase]) -> None:
    """Refuse metrics, findings or analyses that the cases lack, and mend their spelling."""
    manifests = [case.setup.manifest for case in cases if case.setup]
    by_case = {
        label: [each.name for each in case.setup.manifest.metrics]
        if case.setup
        else [each.metric.name for each in case.variant.game.exact_rates]
        for label, case in zip(distinct([case.variant.label for case in cases]), cases, strict=True)
    }
    names = dict.fromkeys(name for each in by_case.values() for name in each)
    how.metrics = [match_name("metric", name, names) for name in how.metrics]
    played = [label for label, case in zip(by_case, cases, strict=True) if case.setup]
    compared = played[1:] if how.kind == "compare" and how.scale != "log" and not how.by else []
    shown = how.metrics or _usual_metrics(cases)

    def check(label: str, name: str, form: str) -> str:
        if form == "change" and not (
            label in compared and name in shown and name in by_case[played[0]]
        ):
            raise InputError(
                f"A finding asks for the change in {name} for {label}, which is not compared."
            )
        return ""

    for sentence in how.findings or ():
        fill_in(sentence, by_case, check)
    if how.analyses and not manifests:
        raise InputError("'analyses' needs cases that are played.")
    for name in how.analyses:
        match_name("analysis", name, find_game(manifests[0].game).analyses)
    if how.by:
        if len(manifests) < len(cases) or any(
            each.weighted or each.rotations > 1 for each in manifests
        ):
            raise InputError("'by' needs cases that are played plainly, without rotation.")
        for own in by_case.values():
            how.by = match_name("metric", how.by, own)
