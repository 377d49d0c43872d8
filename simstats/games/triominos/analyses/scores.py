"""What a match, a round and a turn score, and which points set the winner apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from simstats.exhibits import Table
from simstats.game.analyses import (
    Answer,
    Bars,
    Batch,
    Distributions,
    Sample,
    Sides,
    Spread,
    by_seat,
    winners_beside_losers,
)
from simstats.game.options import Rules
from simstats.games.triominos.metrics import POINT_SOURCES
from simstats.games.triominos.rules.tiles import PIPS, tile_name
from simstats.stats.distributions import Histogram, distribution_data
from simstats.stats.formatting import in_words, rounded
from simstats.stats.groups import FEWEST_GAMES, GroupEstimate, GroupMeans, clearly_highest

LEVELS = ("match", "round", "turn")
KINDS = (*LEVELS, "winner", "loser")
SOURCES = POINT_SOURCES | {"start": "head starts"}
PIPS_OF_TILE = {tile_name(tile): pips for tile, pips in enumerate(PIPS)}
SOURCE_OF_ACTION = {
    "open": "opening",
    "place": "tiles",
    "draw": "penalties",
    "pass": "penalties",
    "pass (empty pool)": "penalties",
    "out": "out",
    "blocked": "blocked",
    "leftovers": "leftovers",
}
SOURCE_OF_SHAPE = {
    "bridge": "bridges",
    "two sides": "two_sides",
    "hexagon": "hexagons",
    "double hexagon": "hexagons",
    "triple hexagon": "hexagons",
}
SIDES = {"winner": "Winner", "loser": "Loser", "gap": "Difference"}


def points_by_source(batch: Batch, rules: Rules) -> np.ndarray:
    """[match, seat, source] -> points, with the sources in the order of SOURCES."""
    games, moves, players = batch["games"], batch["moves"], rules["players"]
    places = {source: place for place, source in enumerate(SOURCES)}
    action = _looked_up(moves["action"], {a: places[s] for a, s in SOURCE_OF_ACTION.items()})
    shape = _looked_up(moves["shape"], {name: places[s] for name, s in SOURCE_OF_SHAPE.items()})
    is_laid = (action == places["opening"]) | (action == places["tiles"])
    worth = {"pips": _looked_up(moves["tile"], PIPS_OF_TILE), "one": 1, "none": 0}
    for_tile = is_laid * worth[rules["tile_points"]]
    for_triangle = moves["triangle"].to_numpy() * rules["triangle_bonus"]
    rest = moves["points"].to_numpy() - for_tile - for_triangle
    match = moves["game"].to_numpy() - games["game"].iloc[0]
    offset = (match * players + moves["seat"].to_numpy()) * len(SOURCES)
    points = np.zeros((len(games), players, len(SOURCES)))
    for place, amount in (
        (places["tiles"], for_tile),
        (places["triangles"], for_triangle),
        (np.where(moves["shape"].isna(), action, shape), rest),
    ):
        points += np.bincount(offset + place, amount, points.size).reshape(points.shape)
    points[:, :, places["start"]] = by_seat(games, "score", players) - points.sum(axis=2)
    return points


def _looked_up(names: pd.Series, numbers: Mapping[str, int]) -> np.ndarray:
    """The number for each of some categories, or 0 if it has none."""
    table = [numbers.get(name, 0) for name in names.cat.categories]
    return np.array([*table, 0])[names.array.codes]  # a missing name has the code -1


def sources_by_side(batch: Batch, rules: Rules) -> pd.DataFrame:
    """For each match with a winner, its points by source, the mean loser's, and the gap."""
    games, points = batch["games"], points_by_source(batch, rules)
    won = by_seat(games, "win", rules["players"]) == 1
    is_decided = won.any(axis=1)
    winner = points[won]
    loser = (points[is_decided].sum(axis=1) - winner) / (rules["players"] - 1)
    rows = pd.DataFrame(np.concatenate([winner, loser, winner - loser]), columns=list(SOURCES))
    game = games["game"].to_numpy()[is_decided]
    return rows.assign(game=np.tile(game, len(SIDES)), side=np.repeat(list(SIDES), len(game)))


@dataclass
class Scores:
    """One case's running counts. Points are by level, and for a match by side too."""

    sample: Sample
    means: GroupMeans
    sources: GroupMeans
    histograms: dict[str, Histogram] = field(default_factory=dict)

    @classmethod
    def of(cls, sample: Sample) -> "Scores":
        means = GroupMeans("of", ["points"], sample.rotations)
        scores = cls(sample, means, GroupMeans("side", list(SOURCES), sample.rotations))
        for batch in sample.batches("rounds", "turns", "moves"):
            scores.add(batch)
        return scores

    def add(self, batch: Batch) -> None:
        rules, games = self.sample.rules, batch["games"]
        rounds, turns, players = batch["rounds"], batch["turns"], rules["players"]
        scores, won = by_seat(games, "score", players), by_seat(games, "win", players) == 1
        lost = ~won & won.any(axis=1, keepdims=True)  # a tie has no sides
        game_of_seat = games[["game"] * players].to_numpy()
        observed = {
            "match": (game_of_seat, scores),
            "round": (rounds[["game"] * players].to_numpy(), by_seat(rounds, "points", players)),
            "turn": (turns["game"].to_numpy(), turns["points"].to_numpy()),
            "winner": (game_of_seat[won], scores[won]),
            "loser": (game_of_seat[lost], scores[lost]),
        }
        for name, (game, points) in observed.items():
            if len(game):
                of = KINDS.index(name)  # numbers are grouped much sooner than names
                self.means.add(
                    pd.DataFrame({"game": game.ravel(), "points": points.ravel(), "of": of})
                )
                histogram = Histogram.of(points.ravel())
                self.histograms[name] = self.histograms.get(name, Histogram()) + histogram
        self.sources.add(sources_by_side(batch, rules))

    def mean(self, name: str) -> GroupEstimate:
        by_kind = self.means.estimates("points", rate=False, alpha=self.sample.alpha)
        return by_kind[KINDS.index(name)]

    def spread(self, name: str) -> Spread:
        """Counting a deal as one observation, whatever its rows, errs on the side of caution."""
        return self.histograms[name], max(1, self.mean(name).games / self.sample.rotations)

    def by_source(self, side: str, among: int = 1) -> dict[str, GroupEstimate]:
        """A side's points from each source that ever paid or cost any."""
        alpha = self.sample.alpha / among
        found = {name: self.sources.estimates(name, rate=False, alpha=alpha) for name in SOURCES}
        return {
            name: sides[side]
            for name, sides in found.items()
            if any(each.mean or 0 < each.se < np.inf for each in sides.values())
        }

    def data(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            name: vars(self.mean(name)) | distribution_data(*self.spread(name), self.sample.alpha)
            for name in self.histograms
        }
        sides = {side: self.by_source(side) for side in SIDES}
        data["sources"] = [
            {"source": name} | {side: vars(found[name]) for side, found in sides.items()}
            for name in sides["gap"]
        ]
        return data


@dataclass(frozen=True)
class Separation:
    """The source in which the winner is most clearly ahead of a loser."""

    source: str
    is_widest: bool  # whether its gap is clearly wider than every other
    largest: str | None  # the source that clearly gives a winner most points, if one does


def find_separation(
    gaps: Mapping[str, GroupEstimate], points: Mapping[str, GroupEstimate]
) -> Separation | None:
    """From intervals that hold all together."""
    clear = [name for name, gap in gaps.items() if gap.low > 0 and gap.games >= FEWEST_GAMES]
    if not clear:
        return None
    source = max(clear, key=lambda name: gaps[name].mean)
    return Separation(source, clearly_highest(gaps) == source, clearly_highest(points))


def scores(samples: Sequence[Sample]) -> Answer:
    """The analysis of what a player scores, with winners and sources as its parts."""
    cases = {sample.label: Scores.of(sample) for sample in samples}
    panels = {
        f"Points in a {level}": {label: case.spread(level) for label, case in cases.items()}
        for level in LEVELS
    }
    answer = Answer(
        tables=[_means_table(cases)],
        data={label: case.data() for label, case in cases.items()},
        question="What does a player score in a match, a round and a turn?",
        charts=[Distributions("One player's points", panels)],
    )
    if len(samples) == 1:
        match, round, turn = (
            rounded(cases[samples[0].label].mean(level), rate=False) for level in LEVELS
        )
        answer.findings.append(
            f"{samples[0].opening(1)}, a player averages {match} points in a match, "
            f"{round} in a round and {turn} in a turn."
        )
    decided = {label: case for label, case in cases.items() if "winner" in case.histograms}
    if decided:
        sides = [
            Sides(label, case.sample.policies, case.spread("winner"), case.spread("loser"))
            for label, case in decided.items()
        ]
        answer.parts = [winners_beside_losers("score", sides), _sources(decided, len(samples))]
    return answer


def _means_table(cases: Mapping[str, Scores]) -> Table:
    shown, exact = [], []
    for label, case in cases.items():
        means = {level: case.mean(level) for level in LEVELS}
        words = {f"In a {level}": in_words(each, rate=False) for level, each in means.items()}
        shown.append({"Case": label} | words | {"Matches": f"{means['match'].games:,}"})
        exact += [{"case": label, "level": level, **vars(each)} for level, each in means.items()]
    note = (
        "95% intervals in brackets. A turn's points include its draws and its pass, but not what "
        "is awarded at the end of a round."
    )
    return Table("One player's mean points", pd.DataFrame(shown), pd.DataFrame(exact), note)


def _sources(cases: Mapping[str, Scores], count: int) -> Answer:
    """The part about the sources of points. `count` includes cases that no seat ever won."""
    answer, shown, exact = Answer(question="Which points set the winner apart?"), [], []
    found = {label: {side: c.by_source(side) for side in SIDES} for label, c in cases.items()}
    for label, case in cases.items():
        among = 2 * len(SOURCES) * len(cases)
        separation = find_separation(case.by_source("gap", among), case.by_source("winner", among))
        answer.findings.append(
            _in_words(case.sample.opening(count), separation, found[label]["gap"])
        )
        for name in found[label]["gap"]:
            sides = {side: each[name] for side, each in found[label].items()}
            words = {SIDES[side]: in_words(each, rate=False) for side, each in sides.items()}
            shown.append({"Source": SOURCES[name].capitalize(), "Case": label} | words)
            key = {"case": label, "source": name}
            exact += [key | {"side": side, **vars(each)} for side, each in sides.items()]
    if not shown:
        return answer
    title = "Points by source"
    caption = "Means for the winner of a match and for a loser, with 95% intervals."
    gaps = {label: sides["gap"] for label, sides in found.items()}
    first = next(iter(found))
    series = gaps if len(cases) > 1 else {SIDES[side]: each for side, each in found[first].items()}
    widths = {name: gap.mean for each in reversed(gaps.values()) for name, gap in each.items()}
    names = sorted(widths, key=lambda name: -widths[name])
    answer.charts.append(
        Bars(
            title,
            caption,
            "Winner's points less a loser's" if len(cases) > 1 else "Points in a match",
            [SOURCES[name].capitalize() for name in names],
            {label: [each.get(name) for name in names] for label, each in series.items()},
        )
    )
    table = pd.DataFrame(shown)
    if len(cases) == 1:
        table = table.drop(columns="Case")
    answer.tables.append(Table(title, table, pd.DataFrame(exact), caption))
    return answer


def _in_words(start: str, found: Separation | None, gaps: Mapping[str, GroupEstimate]) -> str:
    if found is None:
        return f"{start}, no source of points clearly sets the winner apart."
    source, gap = SOURCES[found.source], rounded(gaps[found.source], rate=False)
    if not found.is_widest:
        second = max(gaps.keys() - {found.source}, key=lambda name: gaps[name].mean)
        return (
            f"{start}, the winner gains {gap} points on a loser from {source}, and perhaps as "
            f"many from {SOURCES[second]}."
        )
    finding = f"{start}, the winner gains most on a loser from {source}: {gap} points a match"
    if found.largest and found.largest != found.source:
        return f"{finding}, though {SOURCES[found.largest]} pay more."
    return f"{finding}."
