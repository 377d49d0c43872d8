"""What each tile is worth in the first hand: its holder's chance of winning the match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from simstats.exhibits import Plot, Table
from simstats.game.analyses import Answer, Batch, Sample, by_seat
from simstats.stats.formatting import in_words, rounded, side_by_side
from simstats.stats.groups import GroupEstimate, GroupMeans, clearly_highest, large_enough
from simstats.stats.intervals import Estimate
from simstats.style import FAINT, SKY, is_narrow, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "The chance of winning with each tile in the first hand"
HELPS, HURTS = SKY, "#F4A582"
ANY_TILE = "any"


def first_hands(batch: Batch, players: int) -> pd.DataFrame:
    """A row for each tile that is dealt in a first round, and whether its holder won the match."""
    moves = batch["moves"]
    dealt = moves.loc[(moves["round"] == 0) & (moves["action"] == "deal"), ["game", "seat", "tile"]]
    games = batch["games"]
    match = dealt["game"] - games["game"].iloc[0]
    return dealt.assign(won=by_seat(games, "win", players)[match, dealt["seat"]])


def count_tiles(sample: Sample) -> tuple[GroupMeans, GroupMeans]:
    """The wins by tile, and those of any seat."""
    by_tile = GroupMeans("tile", ["won"], sample.rotations)
    overall = GroupMeans("tile", ["won"], sample.rotations)
    players = sample.rules["players"]
    for batch in sample.batches("moves"):
        by_tile.add(first_hands(batch, players))
        games = batch["games"]
        share = by_seat(games, "win", players).mean(axis=1)
        overall.add(games[["game"]].assign(tile=ANY_TILE, won=share))
    return by_tile, overall


@dataclass(frozen=True)
class Worth:
    """The tiles whose holders clearly win more or less than an even share, the furthest first."""

    helping: Sequence[str]
    hurting: Sequence[str]
    best: str | None  # a tile that is clearly above every other


def find_worth(chances: Mapping[str, GroupEstimate], even: Estimate) -> Worth:
    """From intervals that hold all together."""
    ranked = sorted(large_enough(chances), key=lambda tile: chances[tile].mean)
    helping = [tile for tile in reversed(ranked) if chances[tile].low > even.high]
    hurting = [tile for tile in ranked if chances[tile].high < even.low]
    best = clearly_highest(chances)
    return Worth(helping, hurting, best if best in helping else None)


def tiles(samples: Sequence[Sample]) -> Answer:
    """The analysis of which tiles a player should hope to be dealt."""
    answer, shown = Answer(question="What is each tile worth in the first hand?"), {}
    for sample in samples:
        by_tile, overall = count_tiles(sample)
        chances = by_tile.estimates("won", rate=True, alpha=sample.alpha)
        alpha = sample.alpha / (len(chances) + 1) / len(samples)
        even = overall.estimates("won", rate=True, alpha=alpha)[ANY_TILE]
        worth = find_worth(by_tile.estimates("won", rate=True, alpha=alpha), even)
        answer.findings.append(_in_words(sample.opening(len(samples)), chances, even, worth))
        answer.data[sample.label] = [{"tile": tile, **vars(each)} for tile, each in chances.items()]
        answer.plots.append(_plot(sample.label if len(samples) > 1 else "", chances, even, worth))
        shown[sample.label] = {tile: in_words(each, rate=True) for tile, each in chances.items()}
    table = pd.DataFrame(shown).sort_index().fillna("")
    table = table.reset_index(names="Tile", allow_duplicates=True)
    rows = [{"case": label} | row for label, rows in answer.data.items() for row in rows]
    answer.tables.append(Table(TITLE, table, pd.DataFrame(rows), "95% intervals in brackets."))
    return answer


def _in_words(start: str, chances: Mapping[str, Estimate], even: Estimate, worth: Worth) -> str:
    if not worth.helping and not worth.hurting:
        return f"{start}, no tile in the first hand clearly changes the chance of winning."
    tile = (worth.helping or worth.hurting)[0]
    chance = side_by_side([chances[tile], even], rate=True, apart=True)[0]
    if worth.best:
        return f"{start}, {tile} is the best tile to be dealt: its holder wins {chance} of matches."
    count = len(worth.helping) + len(worth.hurting)
    return (
        f"{start}, the chance of winning clearly depends on {count} of the tiles: the holder of "
        f"{tile} wins {chance} of matches."
    )


def _plot(case: str, chances: Mapping[str, Estimate], even: Estimate, worth: Worth) -> Plot:
    reach = max(each.reach for each in chances.values())
    caption = (
        f"Blue tiles are clearly above the even share of {rounded(even, rate=True)} and orange "
        "ones clearly below, allowing for how many are compared. Ties lower that share, and grey "
        "tiles are too close to call. No 95% interval reaches further "
        f"than {100 * reach:.1f} percentage points."
    )
    title = f"{TITLE}, with {case}" if case else TITLE
    return Plot(title, caption, partial(_draw, chances, worth), reflows=True)


def _draw(chances: Mapping[str, Estimate], worth: Worth) -> "Figure":
    from simstats.games.triominos.display.drawing import draw_set

    faces = dict.fromkeys(chances, FAINT)
    faces |= dict.fromkeys(worth.helping, HELPS) | dict.fromkeys(worth.hurting, HURTS)
    ranked = sorted(chances, key=lambda tile: -chances[tile].mean)
    places = 1 if max(each.reach for each in chances.values()) < 0.01 else 0
    labels = [f"{chances[tile].mean:.{places}%}" for tile in ranked]
    columns = 7 if is_narrow() else 12
    figure = new_figure(5.6 if is_narrow() else 3.9)
    draw_set(figure.subplots(), ranked, [faces[tile] for tile in ranked], labels, columns)
    return figure
