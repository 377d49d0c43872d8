"""Rewrite the tables of `perfect`: python -m simstats.games.tantrix.loops.regenerate"""

import os

from simstats.game.contract import Effort
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.best_book import write_best_book
from simstats.games.tantrix.loops.pages import save_pages
from simstats.games.tantrix.loops.perfect import book_path
from simstats.games.tantrix.loops.solver import solve_keeping_team


def regenerate(holes: bool, effort: Effort) -> None:
    rules = {"tiles": TILES, "colour": "red", "forced": True, "holes": holes, "peek": 0}
    solution, team = solve_keeping_team(rules, effort)
    save_pages(write_best_book(team, effort), book_path(holes))
    effort.say(f"Wrote {book_path(holes)}, which wins {solution['deals_won']:,} deals.")


if __name__ == "__main__":
    for allowed in (False, True):
        regenerate(allowed, Effort(os.cpu_count() or 1, say=print))
