"""The one table of measures: a log's own metrics, and all that is derived from them.

A measure is declared here and nowhere else, so every command knows it by the same name.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, get_args

from simstats.game.contract import Aspect, Game
from simstats.game.registry import all_games
from simstats.inputs.formulas import read_formula
from simstats.simulation.logs.manifest import Column, Manifest

ASPECTS = get_args(Aspect)
EQUAL_LENGTH = 100  # the turns at which skill is compared

# The games behind a measure: the case's own; its player against weaker ones; that contest with
# the rules stretched to the equal length; and the case's own hands, with all other chance anew.
Lineup = Literal["own", "contest", "stretched", "reshuffled"]
# How a measure is estimated from the measures that it `reads`. All but a mean are of a whole case.
Method = Literal["mean", "edge", "largest distance", "equal length", "correlation"]


class Measure(Column):
    """Something that can be estimated of a case, with all that it takes to tell of it."""

    method: Method = "mean"
    lineup: Lineup = "own"
    reads: tuple[str, ...] = ()
    is_derived: bool = False
    is_part: bool = False  # of another measure, so tables leave it out unless it is asked for
    is_of_a_seat: bool = False  # such as score_1, whoever sits there
    is_superseded: bool = False  # it gets a sentence only if it is asked for
    noun: tuple[str, str] = ("game", "games")

    @property
    def is_users(self) -> bool:
        return super().is_users and not self.is_derived

    @property
    def is_private(self) -> bool:
        """Whether it is merely a step in the formulas of others, which no result lists."""
        return self.is_derived and not self.says

    @property
    def is_per_game(self) -> bool:
        """Whether each of the case's own games has a value of it."""
        return self.method == "mean" and self.lineup == "own"

    @property
    def lineups(self) -> tuple[Lineup, ...]:
        return ("own", self.lineup) if self.method == "correlation" else (self.lineup,)

    @property
    def in_points(self) -> bool:
        """Whether it is a difference of two rates, and so is told in percentage points."""
        return self.method in ("edge", "largest distance")

    @property
    def is_share(self) -> bool:
        """Whether it is a share of the wins, which is judged against an even share."""
        return self.rate and self.aspect in ("skill", "fairness") and not self.in_points

    @property
    def importance(self) -> int:
        """Its aspect's place among them all, from 0. Metrics without one come last."""
        return ASPECTS.index(self.aspect) if self.aspect in ASPECTS else len(ASPECTS)

    def clause(self, value: str) -> str:
        """The start of a sentence that gives a value."""
        if self.says:
            return self.says.replace("{}", value)
        return f"the {'rate' if self.rate else 'mean'} of “{self.label}” is {value}"


def measures_of(manifest: Manifest) -> dict[str, Measure]:
    """All measures by name, but for categories. A user's metric replaces a derived one."""
    measures = {each.name: each for each in _logged(manifest) if not each.category}
    for measure in (*_per_game(manifest), *_of_a_whole_case(manifest)):
        measures.setdefault(measure.name, measure)
    return measures


def columns_of(manifest: Manifest) -> list[Column]:
    """All that each game has a value of. A formula comes after those that it reads."""
    taken = {metric.name for metric in manifest.metrics}
    return [
        *(metric for metric in manifest.metrics if not metric.formula),
        *(measure for measure in _per_game(manifest) if measure.name not in taken),
        *(metric for metric in manifest.metrics if metric.formula),
    ]


def with_aspect(manifest: Manifest, aspect: Aspect) -> str:
    """The name of the first logged metric that has an aspect, if any has."""
    return next((name for name, each in _aspects(manifest) if each == aspect), "")


def share_names(manifest: Manifest) -> dict[str, list[str]]:
    """The measures of the shares of wins, by "seat" and by "place" in the order of play."""
    names = [measure.name for measure in _per_game(manifest)]
    seats = range(len(manifest.policies))
    return {
        by: [name for seat in seats if (name := f"{by}_share_{seat}") in names]
        for by in ("seat", "place")
    }


def _built_in(manifest: Manifest) -> Game | None:
    return None if manifest.game_code else all_games().get(manifest.game)


def _declared(manifest: Manifest) -> Mapping[str, Any]:
    """A built-in game's metrics as they are today, whose words an early log lacks."""
    return _declared_for(manifest.game, json.dumps(manifest.rules)) if _built_in(manifest) else {}


@lru_cache(maxsize=64)
def _declared_for(name: str, rules_text: str) -> Mapping[str, Any]:
    game = all_games()[name]
    rules = {option.name: option.default for option in game.options} | json.loads(rules_text)
    return {metric.name: metric for metric in game.metrics(rules)}


def _aspects(manifest: Manifest) -> tuple[tuple[str, str | None], ...]:
    declared = _declared(manifest)
    stored = (each for each in manifest.metrics if not (each.formula or each.source))
    return tuple((each.name, declared.get(each.name, each).aspect) for each in stored)


def _logged(manifest: Manifest) -> list[Measure]:
    game, declared = _built_in(manifest), _declared(manifest)
    superseded = game.judging_guide.superseded if game and game.judging_guide else ()
    measures, seat_metrics, noun = {}, _seat_metrics(manifest), (game or manifest).noun
    for column in manifest.metrics:
        fields: dict[str, Any] = {**vars(column), "noun": noun}
        fields["is_of_a_seat"] = column.name in seat_metrics
        if metric := declared.get(column.name):
            fields |= {"says": metric.says, "aspect": metric.aspect, "alarm": metric.alarm}
            fields["is_superseded"] = column.name in superseded
        measures[column.name] = Measure(**fields)
    _describe_wins(measures, manifest)
    return list(measures.values())


def _seat_metrics(manifest: Manifest) -> set[str]:
    """The stored metrics that every seat has one of."""
    names = {each.name for each in manifest.metrics if not (each.formula or each.source)}
    stems = {name.removesuffix("_0") for name in names if not name.endswith("_policy_0")}
    families = ({f"{stem}_{seat}" for seat in range(len(manifest.policies))} for stem in stems)
    return {name for family in families if family <= names for name in family}


def _describe_wins(measures: Mapping[str, Measure], manifest: Manifest) -> None:
    """Give each seat's and each policy's wins their words, which depend on who plays."""
    labels = [policy.label for policy in manifest.policies]
    is_fixed_mix = len(set(labels)) > 1 and manifest.rotations == 1
    for seat, label in enumerate(labels):
        if wins := measures.get(f"win_policy_{seat}"):
            wins.says, wins.aspect = f"{label} wins {{}}", "skill"
        wins = measures.get(f"win_{seat}")
        if not wins or not wins.rate or wins.says or wins.is_users:
            continue
        if is_fixed_mix:
            wins.label = f"{label} in seat {seat} wins"
            wins.says, wins.aspect, wins.is_of_a_seat = f"{wins.label} {{}}", "skill", False
        else:
            wins.says = f"seat {seat} wins {{}}"
            if not with_aspect(manifest, "fairness"):
                wins.aspect = wins.aspect or "fairness"
    for measure in measures.values():
        if measure.policy and measure.rate and measure.name.startswith("win_") and not measure.says:
            measure.says = f"{measure.policy} wins {{}}"


def _per_game(manifest: Manifest) -> Sequence[Measure]:
    game = _built_in(manifest)
    return _formulas(
        _aspects(manifest),
        len(manifest.policies),
        manifest.policies[0].label,
        game.judging_guide.close_finish if game and game.judging_guide else "",
        (game or manifest).noun,
        manifest.pace,
    )


@lru_cache(maxsize=256)
def _formulas(
    aspects: tuple[tuple[str, str | None], ...],
    seats: int,
    first_policy: str,
    close_finish: str,
    noun: tuple[str, str],
    pace: float,
) -> list[Measure]:
    """The derived measures that each game has a value of, given its metrics and their aspects."""
    known, measures = {name for name, _ in aspects}, list[Measure]()

    def add(name: str, label: str, formula: str, says: str, **details: Any) -> None:
        if known.issuperset(read_formula(formula).names):
            details |= {"is_derived": True, "noun": noun}
            measures.append(Measure(name=name, label=label, formula=formula, says=says, **details))
            known.add(name)

    # A divisor says that all values are whole numbers of such parts, so that sums can be exact.
    share: dict[str, Any] = {"rate": True, "divisor": seats, "is_part": True}

    def add_share(name: str, who: str, wins: str) -> None:
        """A game that nobody wins is shared among the seats."""
        formula, says = f"{wins} + unwon_share", f"{who} wins {{}}"
        add(name, f"Share of {who}", formula, says, aspect="fairness", **share)

    if seats < 2:
        return []
    if length := next((name for name, aspect in aspects if aspect == "length"), ""):
        formula, says = f"{length} * {pace / 60!r}", f"a {noun[0]} takes {{}} minutes"
        details = {"meaning": f"at {pace:g} seconds a turn", "divisor": 60 if pace % 1 == 0 else 1}
        add("minutes", "Minutes", formula, says, aspect="length", **details)
    if close_finish:
        add("close_finish", "Close finishes", close_finish, "the finish is close in {}", rate=True)
    wins = [f"win_{seat}" for seat in range(seats)]
    unwon = f"(1 - {' - '.join(wins)}) / {seats}"
    add("unwon_share", "Share of games without a winner", unwon, "", **share)
    places = [name for name, aspect in aspects if aspect == "fairness"] or wins
    if seats == 2 and len(places) == 1:  # as in an early log
        places.append(f"win_0 + win_1 - {places[0]}")
    for seat, name in enumerate(wins):
        add_share(f"seat_share_{seat}", f"seat {seat}", name)
    for place, name in enumerate(places[:seats]):
        add_share(f"place_share_{place}", place_in_words(place), name)
    add(
        "opener_share",
        "Opener's share",
        "place_share_0",
        "the opener wins {}",
        aspect="fairness",
        rate=True,
        divisor=seats,
    )
    add("policy_share_0", "Share of the first policy", "win_policy_0 + unwon_share", "", **share)
    says = f"{first_policy} wins {{}}"
    add("skill", f"Share of {first_policy}", "policy_share_0", says, aspect="skill", **share)
    return measures


def place_in_words(place: int) -> str:
    """Who has a place in the order of play, counted from 0."""
    ordinals = ("second", "third", "fourth", "fifth", "sixth")
    return f"the {ordinals[place - 1]} player" if place else "the opener"


def _of_a_whole_case(manifest: Manifest) -> list[Measure]:
    """The measures that no single game has a value of, or that take further games."""
    shares, game = share_names(manifest), _built_in(manifest)
    if not shares["seat"]:
        return []
    length = with_aspect(manifest, "length")
    whole: dict[str, Any] = {"rate": True, "is_derived": True, "noun": (game or manifest).noun}
    measures = [
        Measure(
            name="opener_edge",
            label="Opener's edge",
            says="the opener's edge is {}",
            method="edge",
            reads=("place_share_0",),
            is_part=True,
            **whole,
        ),
        Measure(
            name="unfairness",
            label="Unfairness",
            says="the least even share of the wins is off by {}",
            meaning="the largest distance from an even share of the wins, over all seats and all "
            "places in the order of play",
            method="largest distance",
            reads=(*shares["place"], *shares["seat"]),
            aspect="fairness",
            **whole,
        ),
        Measure(
            name="skill",
            label="Better player wins",
            says="the better player wins {}",
            meaning="how often one player wins against a field of weaker ones",
            lineup="contest",
            aspect="skill",
            **whole,
        ),
    ]
    if length:
        equal_length = Measure(
            name="skill_at_equal_length",
            label=f"Better player wins in {EQUAL_LENGTH} turns",
            says=f"over {EQUAL_LENGTH} turns the better player wins {{}}",
            method="equal length",
            lineup="stretched",
            reads=("policy_share_0", length),
            aspect="skill",
            **whole,
        )
        measures.append(equal_length)
    if game and game.judging_guide and game.judging_guide.reshuffled:
        deal_luck = Measure(
            name="deal_luck",
            label="Explained by the dealt hands",
            says="the dealt hands explain {} of who wins",
            meaning="the share of the variance in who wins; the rest is mostly the luck of the "
            "draws, and is not skill",
            method="correlation",
            lineup="reshuffled",
            reads=tuple(shares["seat"]),
            **whole,
        )
        measures.append(deal_luck)
    return measures
