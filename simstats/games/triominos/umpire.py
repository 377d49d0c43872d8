"""Following a recorded round through the game's own rules, with only some tiles known."""

import numpy as np

from simstats.errors import InputError
from simstats.game.options import Rules
from simstats.games.triominos.board import fitting_tiles
from simstats.games.triominos.configure import new_match
from simstats.games.triominos.grid import across, corner_point, facing_side
from simstats.games.triominos.positions import DIRECTIONS, HEADING, Laid, in_words
from simstats.games.triominos.recording import Entry
from simstats.games.triominos.round import (
    choose_opener,
    draw,
    list_placements,
    make_move,
    may_draw,
    pass_turn,
)
from simstats.games.triominos.scoring import MOST_EVENTS_IN_A_ROUND, Event
from simstats.games.triominos.state import NOBODY
from simstats.games.triominos.tiles import TILES, tile_name
from simstats.kernel.records import address_of

CORNER_NAMES = ("top", "top right", "bottom right", "bottom", "bottom left", "top left")
FAR_FETCHED = 9  # worse than any number of clashing corners


class IllegalMove(InputError):
    """`distance` says how far from legal, to pick the likeliest way up for the table."""

    def __init__(self, entry: Entry, reason: str, distance: int = FAR_FETCHED) -> None:
        super().__init__(f"Line {entry.line}: {reason}")
        self.rank = (entry.line, -distance)


def _first(tiles: int) -> str:
    return tile_name((tiles & -tiles).bit_length() - 1)


class Umpire:
    """`turn` is how the recorder saw the table: turned clockwise by so many sixths."""

    def __init__(
        self, rules: Rules, names: list[str], dealt: list[int], leftovers: list[int], turn: int
    ) -> None:
        self.rules, self.names, self.leftovers, self.turn = rules, names, leftovers, turn
        self.known = list(dealt)  # by seat, the set of tiles known to be in its hand
        self.last_drawn: int | None = None
        self.table: list[Laid] = []
        self.match = new_match(rules)
        self.view = self.match.seen
        self.events = np.zeros(MOST_EVENTS_IN_A_ROUND, Event.dtype)
        self.causes: list[Entry] = []  # of each event
        self.match.trace, self.match.round_winner = address_of(self.events), NOBODY
        self.view.hand_sizes[: len(names)] = rules["hand_size"]
        self.view.pool = TILES - len(names) * rules["hand_size"]

    def follow(self, entry: Entry, seat: int) -> None:
        if self.match.round_over:
            raise IllegalMove(entry, "the round is already over.")
        if not self.table:
            self._check_opening(entry, seat)
        if seat != self.view.seat:
            due = self.names[self.view.seat]
            raise IllegalMove(
                entry,
                f"it is {due}'s turn. Play goes round {', '.join(self.names)}, and a turn ends "
                "with a placement or a pass.",
            )
        # The hands matter to the rules again only when the round ends.
        hands = [known | left for known, left in zip(self.known, self.leftovers, strict=True)]
        self.match.hands[: len(hands)] = hands
        if entry.action == "place" and entry.tile is not None:
            self._place(entry, entry.tile)
        elif entry.action == "draw":
            self._draw(entry)
        else:
            self._pass(entry)
        self.causes += [entry] * (self.match.traced - len(self.causes))

    def _check_opening(self, entry: Entry, seat: int) -> None:
        if entry.action != "place" or entry.tile is None or entry.beside is not None:
            raise IllegalMove(entry, "a round opens with a tile that lies beside no other.")
        self._check_held(entry, seat, entry.tile)
        self.match.hands[: len(self.known)] = self.known
        self.match.hands[seat] |= 1 << entry.tile
        choose_opener(self.match, seat)
        openers = fitting_tiles(self.view.board) & int(self.match.hands[self.view.seat])
        if self.view.seat != seat or not openers >> entry.tile & 1:
            opener, tile = self.names[self.view.seat], tile_name(openers.bit_length() - 1)
            raise IllegalMove(entry, f"{opener} has to open, with {tile}.")

    def _check_free(self, entry: Entry, tile: int) -> None:
        if self.view.board.laid >> tile & 1:
            raise IllegalMove(entry, f"{tile_name(tile)} is already on the table.")
        for name, known in zip(self.names, self.known, strict=True):
            if known >> tile & 1:
                raise IllegalMove(entry, f"{tile_name(tile)} is in {name}'s hand.")

    def _check_held(self, entry: Entry, seat: int, tile: int) -> None:
        if not self.known[seat] >> tile & 1:
            self._check_free(entry, tile)
            if self.known[seat].bit_count() >= self.view.hand_sizes[seat]:
                raise IllegalMove(entry, f"{self.names[seat]} does not hold {tile_name(tile)}.")

    def _check_stuck(self, entry: Entry) -> None:
        if playable := self.known[self.view.seat] & fitting_tiles(self.view.board):
            raise IllegalMove(
                entry, f"{entry.player} may not {entry.action}, because {_first(playable)} fits."
            )

    def _draw(self, entry: Entry) -> None:
        if not may_draw(self.view):
            limit = f"max_draws is {self.rules['max_draws']}"
            raise IllegalMove(
                entry, f"no tile may be drawn: {limit if self.view.pool else 'the pool is empty'}."
            )
        if not self.rules["voluntary_draw"]:
            self._check_stuck(entry)
        if entry.tile is not None:
            self._check_free(entry, entry.tile)
            self.known[self.view.seat] |= 1 << entry.tile
        self.last_drawn = entry.tile
        draw(self.match)

    def _pass(self, entry: Entry) -> None:
        self._check_stuck(entry)
        if may_draw(self.view):
            raise IllegalMove(
                entry,
                f"{entry.player} may not pass after {self.view.drawn} of "
                f"{self.rules['max_draws']} draws, with {self.view.pool} tiles in the pool. "
                "Give each drawn tile a draw row.",
            )
        pass_turn(self.match)

    def _place(self, entry: Entry, tile: int) -> None:
        view, moves, seat = self.view, self.view.moves, self.view.seat
        self._check_held(entry, seat, tile)
        if view.drawn and not self.rules["voluntary_draw"] and self.last_drawn not in (None, tile):
            raise IllegalMove(entry, "after drawing, only the last tile drawn can be placed.")
        list_placements(view.rules, view.board, 1 << tile, moves)
        rows = np.column_stack([moves.rotation, moves.cell, moves.shape])[: moves.count].tolist()
        legal = [Laid(tile, rotation, cell, seat, shape) for rotation, cell, shape in rows]
        laid = self._meant(entry, tile, legal)
        make_move(self.match, legal.index(laid))
        self.known[seat] &= ~(1 << tile)
        self.table.append(laid)

    def _meant(self, entry: Entry, tile: int, legal: list[Laid]) -> Laid:
        """The one legal placement that an entry describes."""
        if entry.beside is not None:
            beside, sides = self._named_sides(entry, entry.beside)
            side_of = {across(beside.cell, side): side for side in sides}
            legal = [laid for laid in legal if laid.cell in side_of]
            if not legal:
                raise max(
                    (self._clash(entry, tile, beside, side) for side in sides),
                    key=lambda error: error.rank,
                )
            legal = [laid for laid in legal if beside.matches(laid, side_of[laid.cell])] or legal
        if not legal:
            raise IllegalMove(entry, f"{tile_name(tile)} fits nowhere on the table.")
        if len(legal) > 1:
            raise IllegalMove(
                entry,
                f"{tile_name(tile)} fits in {len(legal)} ways. Fill in side and beside, naming "
                "a tile that it matches.",
            )
        return legal[0]

    def _direction(self, cell: int, side: int) -> str:
        return DIRECTIONS[(HEADING[cell & 1, side] + self.turn) % 6]

    def _named_sides(self, entry: Entry, tile: int) -> tuple[Laid, list[int]]:
        """The tile that an entry lies beside, and those of its free sides that may be meant."""
        beside = next((laid for laid in self.table if laid.tile == tile), None)
        if beside is None:
            raise IllegalMove(entry, f"{tile_name(tile)} is not on the table.")
        full = {laid.cell for laid in self.table}
        free = [side for side in range(3) if across(beside.cell, side) not in full]
        sides = [side for side in free if entry.side in ("", self._direction(beside.cell, side))]
        if not sides:
            where = in_words(entry.side or "beside", tile_name(tile))
            room = " and ".join(self._direction(beside.cell, side) for side in free) or "none"
            raise IllegalMove(entry, f"there is no room {where}. Its free sides: {room}.")
        return beside, sides

    def _clash(self, entry: Entry, tile: int, beside: Laid, side: int) -> IllegalMove:
        """Why a tile does not fit, when it is turned to fit as well as it can."""
        cell, tip = across(beside.cell, side), facing_side(beside.cell, side)
        sharing = {across(cell, each) for each in range(3)}
        by_corners = self.rules["matching"] == "corners"
        others = [beside, *(laid for laid in self.table if by_corners or laid.cell in sharing)]

        def clashes(laid: Laid) -> dict[int, Laid]:
            return {
                corner: other
                for other in reversed(others)
                for corner in range(3)
                if other.number_at(corner_point(cell, corner)) not in (None, laid.number(corner))
            }

        laid = min(
            (Laid(tile, rotation, cell, 0, 0) for rotation in range(3)),
            key=lambda laid: (len(clashes(laid).keys() - {tip}), len(clashes(laid))),
        )
        corner, other = min(clashes(laid).items(), key=lambda clash: clash[0] == tip)
        facing = CORNER_NAMES[(HEADING[cell & 1, corner] + 3 + self.turn) % 6]
        where = in_words(self._direction(beside.cell, side), tile_name(beside.tile))
        return IllegalMove(
            entry,
            f"{tile_name(tile)} does not fit {where}: the {laid.number(corner)} at its {facing} "
            f"corner meets the {other.number_at(corner_point(cell, corner))} of "
            f"{tile_name(other.tile)}.",
            len(clashes(laid)),
        )
