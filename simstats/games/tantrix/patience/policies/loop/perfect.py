"""The policy `perfect`: the book's move early in the deal, and an exact search after that."""

import lzma
from pathlib import Path

from simstats.errors import InputError
from simstats.game.contract import Effort
from simstats.game.options import Rules
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.patience.exact.search import (
    Expectimax,
    best_move,
    list_rows,
    new_pool,
    new_search,
)
from simstats.games.tantrix.patience.policies.book.lookup import (
    NOT_IN_BOOK,
    BookIndex,
    index_of,
    look_up,
    open_book,
)
from simstats.games.tantrix.patience.policies.book.storage import OpeningBook, load_book
from simstats.games.tantrix.patience.policies.loop.best_book import write_best_book
from simstats.games.tantrix.patience.rules import PatienceView
from simstats.kernel.intrinsics import pointer_to
from simstats.kernel.jit import kernel
from simstats.kernel.once import built_once
from simstats.kernel.records import Record, address_of, field, record
from simstats.solving.transpositions import new_table

BOOKS = Path(__file__).parent / "books"
MOST_TILES_ON_THE_SPOT = 12
PLAYING_BYTES = 1 << 20
SOLVING_BYTES = 32  # times four for each tile


@record
class Player(Record):
    book: BookIndex = field(BookIndex)
    search: int = field()


_player_at, _search_at = pointer_to(Player), pointer_to(Expectimax)


@kernel
def perfect(view: PatienceView) -> int:
    if view.moves.count == 1:
        return 0
    player = _player_at(view.workspace)
    index = look_up(player.book, view)
    if index != NOT_IN_BOOK:
        return index
    search = _search_at(player.search)
    move = best_move(search, view.board, list_rows(search, view.board), view.tile)
    return index_of(view.moves, move)


def workspace(rules: Rules) -> Player:
    if rules["peek"]:
        raise InputError(
            "perfect plays with a hidden stack, so peek must be 0."
            " Try planner, or clairvoyant with the whole stack in view."
        )
    contents = _book(rules["tiles"], rules["colour"], rules["forced"], rules["holes"])
    player, search = Player(), new_search(rules, new_table(PLAYING_BYTES))
    open_book(player.book, contents, search.rules)
    player.search, player.kept = address_of(search), (search, contents)
    return player


def book_path(holes: bool) -> Path:
    return BOOKS / ("holes-allowed.xz" if holes else "holes-banned.xz")


@built_once
def _book(tiles: int, colour: str, forced: bool, holes: bool) -> OpeningBook:
    if tiles <= MOST_TILES_ON_THE_SPOT:
        rules = {"tiles": tiles, "colour": colour, "forced": forced, "holes": holes, "peek": 0}
        return write_best_book(new_pool(rules, 1, new_table(SOLVING_BYTES * 4**tiles)), Effort())
    if tiles != TILES or not forced:
        raise InputError(
            f"perfect has no table of early moves for these rules. It plays up to"
            f" {MOST_TILES_ON_THE_SPOT} tiles, or {TILES} with forced spaces. Try planner."
        )
    try:
        return load_book(book_path(holes))
    except (OSError, lzma.LZMAError):
        raise InputError(
            f"The table of early moves {book_path(holes)} is missing or damaged."
            " Install simstats again, or try planner."
        ) from None
