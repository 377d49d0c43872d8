"""A log's metrics as a reader meets them: what each one tells, and in which words."""

import re
from collections.abc import Sequence
from typing import get_args

from simstats.game.contract import Aspect, Metric
from simstats.game.registry import all_games
from simstats.logs.manifest import Column, Manifest

ASPECTS = get_args(Aspect)
SHARES = ("skill", "fairness")  # the aspects that are judged against an even share
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
PER_SEAT = re.compile(r"(.+?)(_policy)?_(\d)")


class Measure(Column):
    """A logged metric with all that it takes to tell of it."""

    noun: tuple[str, str] = ("game", "games")
    is_superseded: bool = False  # it gets a sentence only if it is asked for

    @property
    def importance(self) -> int:
        """Its aspect's place among them all, from 0. A metric that the user defined comes first."""
        if self.is_users:
            return -1
        return ASPECTS.index(self.aspect) if self.aspect in ASPECTS else len(ASPECTS)

    @property
    def is_share(self) -> bool:
        return self.rate and self.aspect in SHARES

    def clause(self, value: str) -> str:
        """The start of a sentence that gives a value."""
        if self.says:
            return self.says.replace("{}", value)
        return f"the {'rate' if self.rate else 'mean'} of “{self.label}” is {value}"


def measures_of(manifest: Manifest) -> dict[str, Measure]:
    """A log's metrics by name, but for categories.

    A built-in game's present words replace the stored ones, which an early log lacks.
    """
    game, declared = all_games().get(manifest.game), dict[str, Metric]()
    if game and not manifest.game_code:
        rules = {option.name: option.default for option in game.options} | manifest.rules
        declared = {metric.name: metric for metric in game.metrics(rules)}
    has_fairness = "fairness" in {each.aspect for each in declared.values()} | {
        each.aspect for each in manifest.metrics
    }
    measures, noun = {}, game.noun if game and declared else manifest.noun
    superseded = game.yardsticks.superseded if game and game.yardsticks else ()
    for column in manifest.metrics:
        measure = Measure(**column.model_dump(), noun=noun)
        if (metric := declared.get(column.name)) is not None:
            measure.says, measure.aspect = metric.says, metric.aspect
            measure.is_superseded = column.name in superseded
        found = PER_SEAT.fullmatch(column.name)
        is_wins = column.rate and not (measure.says or column.is_users)
        if is_wins and found and found[1] == "win" and int(found[3]) < len(manifest.policies):
            _describe_wins(measure, manifest, int(found[3]), bool(found[2]), has_fairness)
        if not column.category:
            measures[column.name] = measure
    return measures


def _describe_wins(
    measure: Measure, manifest: Manifest, seat: int, is_rotated: bool, has_fairness: bool
) -> None:
    labels = [policy.label for policy in manifest.policies]
    if is_rotated:
        measure.says, measure.aspect = f"{labels[seat]} wins {{}}", "skill"
    elif len(set(labels)) > 1 and manifest.rotations == 1:
        measure.label = f"{labels[seat]} in seat {seat} wins"
        measure.says, measure.aspect = f"{measure.label} {{}}", "skill"
    else:
        measure.says = f"seat {seat} wins {{}}"
        measure.aspect = measure.aspect or (None if has_fairness else "fairness")


def common(versions: Sequence[Measure]) -> Measure:
    """One description of a metric for several cases, which must not name just one's policy."""
    first = versions[0]
    found = PER_SEAT.fullmatch(first.name)
    if not found or all((each.label, each.says) == (first.label, first.says) for each in versions):
        return first
    if not found[2]:
        wins = {"label": f"Seat {found[3]} wins", "says": f"seat {found[3]} wins {{}}"}
        return first.model_copy(update=wins if found[1] == "win" else {})
    who = f"the {ORDINALS[int(found[3])]} policy"
    words = {"label": f"{found[1].title()} for {who}", "says": f"{who} wins {{}}" * first.is_share}
    return first.model_copy(update=words)


def scorecard_measures(measures: Sequence[Measure]) -> list[Measure]:
    """The user's own measures and the first of each aspect, the most important first."""
    firsts = {each.aspect: each for each in reversed(measures) if each.aspect}
    own = [each for each in measures if each.is_users]
    return sorted([*own, *firsts.values()], key=lambda each: each.importance)


def worth_telling(measures: Sequence[Measure]) -> list[Measure]:
    """The measures that stand for an aspect, and those not superseded or of a single seat."""
    core = scorecard_measures(measures)
    told = [
        each for each in measures if each in core or not (each.is_superseded or _is_of_a_seat(each))
    ]
    return sorted(told or measures, key=lambda each: (each not in core, each.importance))


def _is_of_a_seat(measure: Measure) -> bool:
    return bool(PER_SEAT.fullmatch(measure.name)) and measure.label.startswith("Seat ")
