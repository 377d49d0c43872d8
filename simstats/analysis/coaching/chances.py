"""Each move's chance of winning: exact where the game's coach can say, and else from playouts.

A chance depends on who plays on, so all chances of one review are for the same play. That is
perfect play where the coach knows it, and otherwise the play of the playout policies.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from simstats.analysis.coaching.games import ask
from simstats.errors import InputError, PolicyError
from simstats.game.coach import Coach
from simstats.game.contract import BatchOutput
from simstats.game.parts import Effort
from simstats.kernel.batch import MOST_SEATS, Halted
from simstats.kernel.jit import is_compiled
from simstats.kernel.structs import Array, restored
from simstats.plugins.loading import describe
from simstats.simulation.dispatch import Crew, Loop
from simstats.simulation.logs.parts import Part
from simstats.simulation.resources import Clock, Resources
from simstats.simulation.setup import Setup
from simstats.simulation.stepping import State, snapshot
from simstats.simulation.workers.checks import MOST_TRIAL_DEALS, TryOut
from simstats.simulation.workers.control import Control
from simstats.simulation.workers.worker import Played, Worker
from simstats.stats.intervals import ALPHA, Estimate, Moments, rate_estimate
from simstats.stats.paired import Pairs, paired_difference

MOST_DEALS = 1_000_000
FEWEST_USUAL_DEALS, PLAIN_PYTHON_DEALS = 50, 200
# Each purpose of each decision has a block of deals to itself. Advice is decision 0.
BLOCK = 2**24
PURPOSES = CHOOSING, MEASURING, TESTING = range(3)
HASTE = 15  # a search gets this many times less time if the best move is known without it
DEALS_PER_BOUND = 5  # a lower bound is rough anyway, so it gets this many times fewer deals
NO_GAIN = Estimate.exact(0.0)


class Playouts(Loop):
    """Plays positions out under a set-up's rules, policies and seed."""

    def __init__(self, crew: Crew, setup: Setup) -> None:
        super().__init__(crew, setup, Clock())
        self.watch.is_for_playouts = True

    @cached_property
    def _trial(self) -> TryOut:
        may_spread = self.setup.has_plain_python and self._crew.size > 1
        return self.try_out(MOST_TRIAL_DEALS) if may_spread or self._crew.cluster else TryOut()

    def wins(self, state: State, moves: Sequence[int], deals: range) -> Array:
        """[move, deal]: 1 if the deciding seat goes on to win. Every move meets the same deals."""
        if not self.is_spread:
            self.spread(self._trial, len(moves) * len(deals))
        origin, wins = bytes(snapshot(state)), list[Array]()
        cuts = math.ceil(self._crew.size / len(moves))  # so that no worker is idle
        size = math.ceil(len(deals) / cuts)
        parts = [Part(start, min(deals.stop, start + size)) for start in deals[::size]]
        jobs = (
            (part, partial(_play_out, saved=origin, move=move, part=part))
            for move in moves
            for part in parts
        )
        self.play(jobs, lambda played: wins.append(played.rows["win"]))
        return np.concatenate(wins).reshape(len(moves), -1)


def _play_out(worker: Worker, control: Control, saved: bytes, move: int, part: Part) -> Played:
    engine, seats = worker.engine, (worker.seats * MOST_SEATS)[:MOST_SEATS]
    origin = restored(engine.state, saved)
    batch, count = control.new_batch(0), part.stop - part.start
    batch.seed, batch.first, batch.count = worker.manifest.seed, part.start, count
    batch.first_move, batch.workspaces[:] = move, [seat.workspace for seat in seats]
    output = BatchOutput(np.zeros((len(engine.metrics), count), np.int32), np.ones(count))
    try:
        engine.play_on(batch, tuple(seat.choose for seat in seats), output, origin)
    except Exception as error:
        seat = seats[batch.seat]
        if batch.stop:
            return Played(Part(part.start, part.start))
        if seat.player.built_in:
            raise
        cause = getattr(seat.choose, "error", None) or error
        fault = f"the illegal move {batch.answer}" if isinstance(cause, Halted) else describe(cause)
        label = seat.player.entry.label
        raise PolicyError(f"The policy {label} failed in a playout, with {fault}.") from cause
    columns = {metric.name: row for metric, row in zip(engine.metrics, output.table, strict=True)}
    wins = engine.game.payoffs(engine.rules, columns)[origin.seen.seat]
    return Played(part, {"win": np.asarray(wins, np.float64)})


@dataclass(frozen=True)
class Chance:
    """A move, and how often the seat that makes it wins."""

    move: int
    estimate: Estimate  # an unknown chance has a range, and NaN for its mean
    exact: bool
    perfect: bool  # for perfect play from then on; otherwise for the playout policies

    @classmethod
    def between(cls, move: int, low: float, high: float) -> Self:
        """A chance for perfect play that is only known to lie in a range."""
        return cls(move, Estimate(math.nan, math.nan, min(low, high), high), False, True)

    @property
    def mean(self) -> float:
        return self.estimate.mean

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.mean)

    @property
    def is_hopeless(self) -> bool:
        return self.exact and self.mean == 0


@dataclass(frozen=True)
class Contest:
    """A move against a rival, on deals that had no part in choosing either."""

    chosen: Chance
    rival: Chance  # the same, if nothing promised more
    pairs: Pairs | None = None  # the results of the two, if they met the same deals

    def gain(self, alpha: float = ALPHA) -> Estimate:
        """The rival's chance less the chosen move's, without bias. Noise can make it negative."""
        if self.chosen is self.rival:
            return NO_GAIN
        if self.pairs is None:
            return difference(self.rival.estimate, self.chosen.estimate)
        if self.chosen.is_hopeless:
            return rate_estimate(self.pairs.variant, alpha)
        pairs = self.pairs
        return paired_difference(
            pairs.baseline, pairs.variant, pairs, rate=True, alpha=alpha
        ).estimate


def difference(one: Estimate, other: Estimate) -> Estimate:
    """One estimate less another, with an interval that holds if both of theirs do."""
    low, high = one.low - other.high, one.high - other.low
    return Estimate(one.mean - other.mean, one.se + other.se, low, high)


def affordable_deals(playout: Setup, deals: int) -> int:
    """So many deals, or as many as the slowest of the policies plays in half a second."""
    for player in playout.players:
        if player.batch:
            deals = min(deals, max(FEWEST_USUAL_DEALS, player.batch // 2))
        elif not is_compiled(player.function):
            deals = min(deals, PLAIN_PYTHON_DEALS)
    return deals


class Analyst:
    """Weighs the moves of any position of one game. Use it in a `with`, which ends its threads.

    `playout` has the policies that play sampled deals to the end, and the seed of those deals. If
    they are not the coach's own choice, every chance is theirs. `perfect` is the same for playing
    on from a move that the coach knows to be perfect.
    """

    def __init__(
        self,
        coach: Coach,
        playout: Setup,
        deals: int,
        effort: Effort,
        resources: Resources,
        *,
        is_coachs_choice: bool,
        perfect: Setup | None = None,
        perfect_deals: int = 0,
    ) -> None:
        if not playout.game.metrics(coach.rules)[0].rate:
            raise InputError(f"{playout.game.name} is not won or lost, so a move has no chance.")
        self.coach, self.playout, self.deals, self.effort = coach, playout, deals, effort
        self.perfect_deals, self._is_coachs_choice = perfect_deals, is_coachs_choice
        self._workers = stack = ExitStack()
        crew = stack.enter_context(Crew(resources))
        self._playouts = stack.enter_context(Playouts(crew, playout))
        self._perfect = perfect and stack.enter_context(Playouts(crew, perfect))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    @property
    def reviews_perfect_play(self) -> bool:
        """Whether a review's chances are for perfect play, and not for the playout policies."""
        return self._is_coachs_choice and self.coach.knows_perfect_play

    @property
    def bound_deals(self) -> int:
        """The deals in which the playout policy finds the lower end of an unknown chance."""
        return max(2, self.deals // DEALS_PER_BOUND)

    def chances(self, state: State) -> list[Chance]:
        """Every move's chance, the best first. The sampled ones meet the same deals."""
        exact, best = self._exact(state, hasty=bool(self._perfect)), None
        if self._perfect and len(exact) < state.choices:  # only then is it worth opening a book
            best = self._perfect_move(state)
            exact = self._exact(state) if best is None else exact
        sampled = [move for move in range(state.choices) if move not in exact]
        found = list(exact.values())
        if best is not None and best in sampled:
            sampled.remove(best)
            found.append(self._perfect_chance(state, best, 0))
        wins = self._playouts.wins(state, sampled, range(self.deals)) if sampled else ()
        found += map(_sampled, sampled, wins)
        return sorted(found, key=lambda each: (each.is_hopeless, not each.perfect, -each.mean))

    def measure(
        self,
        state: State,
        chosen: int,
        rivals: Sequence[int],
        decision: int = 0,
        purpose: int = MEASURING,
    ) -> list[Contest]:
        """A move against each of some others, on deals that nothing else has used."""
        moves = list(dict.fromkeys([chosen, *rivals]))
        rows = self._playouts.wins(state, moves, _deals(decision, purpose, self.deals))
        wins, own = dict(zip(moves, rows, strict=True)), _sampled(chosen, rows[0])
        return [
            Contest(own, own)
            if move == chosen
            else Contest(own, _sampled(move, wins[move]), Pairs.of(wins[chosen], wins[move]))
            for move in rivals
        ]

    def judge(self, state: State, move: int, decision: int) -> tuple[Contest, Contest]:
        """A move against the best one, and against the one that the review's play would make.

        Decisions of different numbers, from 1, get independent deals.
        """
        if self.reviews_perfect_play:
            contest = self._against_perfect_play(state, move, decision)
            return contest, contest
        exact = self._exact(state)
        best = _best_among(exact, state.choices, move)
        open_moves = [each for each in range(state.choices) if each not in exact]
        rival = best.move if best else self._race(state, open_moves, move, decision)
        usual = self._usual_move(state)
        is_perfect_now = self._is_coachs_choice and self.coach.playout_is_perfect(state.view)
        if best and (best.is_hopeless or is_perfect_now) and not open_moves:
            return Contest(exact[move], best), Contest(exact[move], exact[usual])
        contest, as_usual = self.measure(state, move, [rival, usual], decision)
        if move in exact and exact[move].is_hopeless:
            contest = replace(contest, chosen=exact[move])
        return contest, as_usual

    def is_clear(self, state: State, contest: Contest, decision: int, alpha: float) -> bool:
        """Whether the rival is better beyond doubt.

        Samples are tested on new deals, so the contest still gives a fair size for the loss.
        """
        if contest.pairs is None:
            return contest.gain().low > 0
        if contest.gain().mean <= 0:
            return False
        chosen, rival = contest.chosen.move, contest.rival.move
        (test,) = self.measure(state, chosen, [rival], decision, TESTING)
        if contest.chosen.is_hopeless:
            return test.rival.mean > 0
        return test.gain(alpha).low > 0 and self._advice_prefers(state, rival, chosen)

    def _advice_prefers(self, state: State, rival: int, chosen: int) -> bool:
        """Whether the rival leads on the deals of advice, be they as many as here or as usual."""
        counts = self.deals, affordable_deals(self.playout, self.coach.advice_deals(state.view))
        wins = self._playouts.wins(state, [rival, chosen], range(max(counts)))
        return all(wins[0, :count].sum() > wins[1, :count].sum() for count in counts)

    def _against_perfect_play(self, state: State, move: int, decision: int) -> Contest:
        """Where perfect play's chance is unknown, the playout policy's is a lower bound."""
        book_move = self._perfect_move(state)
        exact = self._exact(state, hasty=book_move == move)
        best = _best_among(exact, state.choices, move)
        if best is None and book_move is not None:
            best = self._perfect_chance(state, book_move, decision)
        if best and best.move == move:
            return Contest(best, best)
        ceiling = best.estimate.high if best else 1.0
        chosen = exact.get(move) or self._bounded(state, move, decision, ceiling)
        if best is None and chosen.is_hopeless:
            best = self._bounded(state, self._usual_move(state), decision, ceiling)
        if best is None:
            best = chosen if state.choices == 1 else replace(chosen)  # a better one may exist
        return Contest(chosen, best)

    def _perfect_move(self, state: State) -> int | None:
        return self.coach.perfect_move(state.view) if self._perfect else None

    def _usual_move(self, state: State) -> int:
        if state.choices == 1:
            return 0
        return ask(state.copy(), self.playout.players[state.view.seat], "in a playout")

    def _perfect_chance(self, state: State, move: int, decision: int) -> Chance:
        assert self._perfect
        (wins,) = self._perfect.wins(state, [move], _deals(decision, CHOOSING, self.perfect_deals))
        return replace(_sampled(move, wins), perfect=True)

    def _bounded(self, state: State, move: int, decision: int, ceiling: float) -> Chance:
        (wins,) = self._playouts.wins(state, [move], _deals(decision, MEASURING, self.bound_deals))
        return Chance.between(move, _sampled(move, wins).estimate.low, ceiling)

    def _exact(self, state: State, hasty: bool = False) -> dict[int, Chance]:
        """For policies that the coach did not choose, only a chance of 0 is also theirs."""
        effort = self.effort
        if not self._is_coachs_choice:
            effort = replace(effort, seconds=0)
        elif hasty and effort.seconds:
            effort = replace(effort, seconds=effort.seconds / HASTE)
        return {
            move: Chance(move, Estimate.exact(float(chance)), exact=True, perfect=True)
            for move, chance in enumerate(self.coach.exact_chances(state.view, effort))
            if chance == 0 or (chance is not None and self._is_coachs_choice)
        }

    def _race(self, state: State, moves: Sequence[int], favourite: int, decision: int) -> int:
        """The most promising move, by successive halving. A tie goes to the favourite."""
        totals, first = dict.fromkeys(moves, 0.0), _deals(decision, CHOOSING, 0).start
        while len(totals) > 1:
            deals = range(first, first + math.ceil(2 * self.deals / len(totals)))
            wins = self._playouts.wins(state, list(totals), deals).sum(axis=1)
            totals = dict(zip(totals, np.add(list(totals.values()), wins), strict=True))
            ranked = sorted(totals, key=lambda move: (-totals[move], move != favourite))
            totals = {move: totals[move] for move in ranked[: math.ceil(len(ranked) / 2)]}
            first = deals.stop
        return next(iter(totals))


def _deals(decision: int, purpose: int, count: int) -> range:
    first = (len(PURPOSES) * decision + purpose) * BLOCK
    return range(first, first + count)


def _best_among(exact: Mapping[int, Chance], choices: int, favourite: int) -> Chance | None:
    """The best move, if the exact chances settle it. A tie goes to the favourite."""
    best = max(exact.values(), key=lambda each: (each.mean, each.move == favourite), default=None)
    return best if best and (len(exact) == choices or best.mean == 1) else None


def _sampled(move: int, wins: Array) -> Chance:
    return Chance(move, rate_estimate(Moments.of(wins)), exact=False, perfect=False)
