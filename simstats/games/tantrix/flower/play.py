"""Playing matches of the Flower race."""

import numpy as np

from simstats.games.tantrix.core.backtracking import Search, leave_dead_end, start_search, try_move
from simstats.games.tantrix.core.diary import note_try
from simstats.games.tantrix.flower.game import MOST_TIES_IN_A_ROW, SEATS
from simstats.games.tantrix.flower.rules import ALL_TILES, deal_hand, list_moves
from simstats.kernel.batch import Batch, Policies, ask
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record
from simstats.kernel.streams import start_seat_stream

WIN, ROUNDS, TRIES, TIES, UNDECIDED = 0, 2, 3, 5, 6  # rows of the table; seat 1 follows seat 0


@record
class Match(Record):
    wins_needed: int = field()
    searches: Array = field(Search, SEATS)
    rounds: int = field()  # dealt so far, tied ones included
    ties_in_a_row: int = field()
    wins: Array = field(np.int64, SEATS)
    tries: Array = field(np.int64, SEATS)


@inline
def start_match(match: Match, seed: int, game: int) -> None:
    match.rounds = match.ties_in_a_row = 0
    for seat in range(SEATS):
        start_seat_stream(match.searches[seat].seen.stream, seed, game, seat)
        match.wins[seat] = match.tries[seat] = 0


@inline
def play_round(batch: Batch, policies: Policies, match: Match, hand: int, diaries: Array) -> None:
    """Each seat searches until it has its flower, which every hand has; the quicker one wins."""
    for seat in range(SEATS):
        search = match.searches[seat]
        view = search.seen
        start_search(search, hand if seat == 0 else ALL_TILES & ~hand)
        while view.hand != 0:
            list_moves(view)
            leave_dead_end(search)
            try_move(search, ask(batch, policies, seat, view, view.moves.count))
            if len(diaries) > 0:
                note_try(diaries[match.rounds, seat], view)
        match.tries[seat] += view.tries
    first, second = match.searches[0].seen.tries, match.searches[1].seen.tries
    match.wins[0] += first < second
    match.wins[1] += second < first
    match.ties_in_a_row = match.ties_in_a_row + 1 if first == second else 0
    match.rounds += 1


@inline
def is_over(match: Match) -> bool:
    won = max(match.wins[0], match.wins[1]) == match.wins_needed
    return won or match.ties_in_a_row == MOST_TIES_IN_A_ROW


@kernel
def play_matches(
    batch: Batch, policies: Policies, match: Match, diaries: Array, table: Array
) -> None:
    """`diaries` is [round, seat] for a replay, and otherwise has no rows."""
    for index in range(batch.count):
        game = batch.first + index
        start_match(match, batch.seed, game)
        while not is_over(match):
            play_round(batch, policies, match, deal_hand(batch.seed, game, match.rounds), diaries)
        for seat in range(SEATS):
            table[WIN + seat, index] = match.wins[seat] == match.wins_needed
            table[TRIES + seat, index] = match.tries[seat]
        table[ROUNDS, index] = match.rounds
        table[TIES, index] = match.rounds - match.wins[0] - match.wins[1]
        table[UNDECIDED, index] = match.ties_in_a_row == MOST_TIES_IN_A_ROW
        batch.done = index + 1
