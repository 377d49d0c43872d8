"""Searching for one solution of a Discovery puzzle, again and again."""

from simstats.games.tantrix.core.backtracking import Search, leave_dead_end, start_search, try_move
from simstats.games.tantrix.core.diary import note_try
from simstats.games.tantrix.discovery.rules import is_solved, list_moves
from simstats.kernel.batch import Batch, Policies, ask
from simstats.kernel.jit import kernel
from simstats.kernel.records import Array
from simstats.kernel.streams import start_seat_stream


@kernel
def play_searches(
    batch: Batch, policies: Policies, search: Search, diaries: Array, table: Array
) -> None:
    """The puzzle must have a solution. `diaries` has one row for a replay, else none."""
    view = search.seen
    for index in range(batch.count):
        start_seat_stream(view.stream, batch.seed, batch.first + index, 0)
        start_search(search, (2 << view.rules.tiles) - 2)
        while not is_solved(view):
            list_moves(view)
            leave_dead_end(search)
            try_move(search, ask(batch, policies, 0, view, view.moves.count))
            if len(diaries) > 0:
                note_try(diaries[0], view)
        table[0, index] = view.tries
        batch.done = index + 1
