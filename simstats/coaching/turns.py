"""The numbers of a review: what each move cost, and what is left to luck."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simstats.coaching.chances import Analyst, Chance, Contest
from simstats.coaching.games import PlayedGame
from simstats.game.coach import Coach
from simstats.stats.intervals import ALPHA, Estimate

NO_LOSS = Estimate.exact(0.0)


@dataclass(frozen=True)
class Turn:
    """One decision of a game, judged."""

    number: int  # among the game's decisions, from 1
    view: Any
    contest: Contest
    alpha: float = ALPHA  # its share of the risk that noise is called a mistake

    @property
    def seat(self) -> int:
        return self.view.seat

    @property
    def chosen(self) -> Chance:
        return self.contest.chosen

    @property
    def is_mistake(self) -> bool:
        """Whether another move was better beyond doubt."""
        return self.contest.gain(self.alpha).low > 0

    @property
    def best(self) -> Chance:
        """The move made stands as the best unless another is clearly better."""
        return self.contest.rival if self.is_mistake else self.chosen

    @property
    def loss(self) -> Estimate:
        return self.contest.gain(self.alpha) if self.is_mistake else NO_LOSS

    def fault(self, coach: Coach) -> str:
        """What is wrong with the move beside its rival, as a clause."""
        if self.chosen.is_hopeless:
            return coach.why_hopeless(self.view, self.chosen.move)
        return coach.fault(self.view, self.chosen.move, self.contest.rival.move)


@dataclass(frozen=True)
class Account:
    """How a seat got from its first chance to its result: start − lost + luck = finish."""

    seat: int
    start: Estimate
    lost: Estimate
    finish: Estimate  # 1 or 0, or the last chance of an unfinished game

    @property
    def luck(self) -> Estimate:
        """All that the seat's own clear mistakes do not explain."""
        start, lost, finish = self.start, self.lost, self.finish
        return Estimate(
            finish.mean - start.mean + lost.mean,
            finish.se + start.se + lost.se,
            finish.low - start.high + lost.low,
            finish.high - start.low + lost.high,
        )


def judged(
    analyst: Analyst,
    game: PlayedGame,
    seats: Collection[int],
    first: int = 0,
    advance: Callable[[int, int], None] = lambda done, total: None,
) -> list[Turn]:
    """The turns of some seats. `first` counts earlier games' decisions, so each gets new deals."""
    turns = []
    for number, (state, move) in enumerate(game.decisions, start=1):
        if state.seat in seats:
            turns.append(Turn(number, state.view, analyst.judge(state, move, first + number)))
        advance(number, len(game.decisions))
    tests = sum(turn.contest.pairs is not None for turn in turns)
    return [replace(turn, alpha=ALPHA / max(1, tests)) for turn in turns]  # Bonferroni


def understated(turns: Sequence[Turn]) -> set[int]:
    """In a review that begins with perfect play's chance, the turns that have a weaker player's."""
    return {turn.number for turn in turns if turns[0].best.perfect and not turn.best.perfect}


def accounts(game: PlayedGame, turns: Sequence[Turn]) -> list[Account]:
    """An account for each seat that has a turn."""
    found = []
    for seat in sorted({turn.seat for turn in turns}):
        own = [turn for turn in turns if turn.seat == seat]
        losses = [(each.mean, each.se, each.low, each.high) for each in (t.loss for t in own)]
        lost = Estimate(*map(sum, zip(*losses, strict=True)))
        finish = Estimate.exact(game.end.payoffs[seat]) if game.end else own[-1].chosen.estimate
        found.append(Account(seat, own[0].best.estimate, lost, finish))
    return found
