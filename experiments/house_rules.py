"""Example house rules for Triominos.

simstats compare triominos --set house_rule=experiments/house_rules.py:triples --sweep times=1,2,3
"""

from simstats import compiled
from simstats.games.triominos.toolkit import DRAW, NO_TILE, NUMBERS, OUT, ScoringEvent


@compiled
def triples(event: ScoringEvent, times: int = 2) -> int:
    """A triple scores double, with any bonus that it earns."""
    is_triple = event.tile != NO_TILE and NUMBERS[event.tile, 0] == NUMBERS[event.tile, 2]
    return event.points * times if is_triple else event.points


@compiled
def clean_finish(event: ScoringEvent, bonus: int = 50) -> int:
    """A bonus for going out without having drawn in the round."""
    is_clean = event.kind == OUT and event.draws[event.seat] == 0
    return event.points + bonus if is_clean else event.points


@compiled
def leader_pays(event: ScoringEvent, times: int = 2) -> int:
    """Whoever has the highest total, alone or not, pays double for drawing."""
    is_leading = event.kind == DRAW and event.scores[event.seat] == max(event.scores)
    return event.points * times if is_leading else event.points
