"""Rewrite the tables of `perfect`: python -m tools.make_opening_books"""

import os

from simstats.game.contract import Effort
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.patience.exact.solver import solve_keeping_pool
from simstats.games.tantrix.patience.policies.book.storage import save_book
from simstats.games.tantrix.patience.policies.loop.best_book import write_best_book
from simstats.games.tantrix.patience.policies.loop.perfect import book_path


def regenerate(holes: bool, effort: Effort) -> None:
    rules = {"tiles": TILES, "colour": "red", "forced": True, "holes": holes, "peek": 0}
    solution, pool = solve_keeping_pool(rules, effort)
    save_book(write_best_book(pool, effort), book_path(holes, 0))
    effort.say(f"Wrote {book_path(holes, 0)}, which wins {solution['deals_won']:,} deals.")


if __name__ == "__main__":
    for allowed in (False, True):
        regenerate(allowed, Effort(os.cpu_count() or 1, say=print))
