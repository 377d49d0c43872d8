"""A recorded round as a whole: who played, what they held, and under which rules."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from simstats.errors import InputError
from simstats.game.contract import Game
from simstats.game.options import Rules, parse_settings
from simstats.games.triominos.notation.recording import Entry, read_entries
from simstats.games.triominos.rules.tiles import tile_name

TURN_ACTIONS = ("place", "draw", "pass")
NUMBERED = re.compile(r"(seat|player)? ?[0-9]", re.IGNORECASE)


@dataclass(frozen=True)
class Transcript:
    """The entries of one recorded round, or of a file that is yet to be cut into rounds."""

    entries: list[Entry]
    evening: Sequence[Entry] = ()  # those of all the rounds that share its players, if any do

    @classmethod
    def read(cls, text: str) -> "Transcript":
        transcript = cls(read_entries(text))
        if not transcript.turns:
            raise InputError("The file has no moves below its header.")
        return transcript

    @property
    def is_pad(self) -> bool:
        return self.entries[0].shape is not None

    @property
    def turns(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.action in TURN_ACTIONS]

    def names(self, players: int | None) -> list[str]:
        """The players, in the order of play."""
        whole, spelling = Transcript([*(self.evening or self.entries)]), dict[str, str]()
        for entry in (*whole.turns, *whole.entries):
            spelling.setdefault(entry.player.casefold(), entry.player)
        names = list(spelling.values())
        if all(NUMBERED.fullmatch(name) for name in names):
            names.sort(key=lambda name: name[-1])
        if len(names) > (players or 6):
            allowed = f"players is {players}" if players else "at most 6 can play"
            raise InputError(f"The file names {len(names)} players, but {allowed}.")
        return names + [f"(seat {seat})" for seat in range(len(names), players or 2)]

    def hands(self, action: str, names: list[str]) -> list[int]:
        """By seat, the set of tiles in the deal rows or the leftover rows."""
        hands, lines = [0] * len(names), dict[int, int]()
        for entry in self.entries:
            if entry.action == action and entry.tile is not None:
                if entry.tile in lines:
                    raise InputError(
                        f"Line {entry.line}: {tile_name(entry.tile)} is already listed on line "
                        f"{lines[entry.tile]}."
                    )
                lines[entry.tile] = entry.line
                hands[seat_of(entry, names)] |= 1 << entry.tile
        return hands

    def settle(self, game: Game, rules: Rules, given: Rules) -> Rules:
        """The rules, with the number of players and, if the deal is listed, the size of a hand."""
        names = self.names(given.get("players"))
        sizes = [hand.bit_count() for hand in self.hands("deal", names)]
        size = given.get("hand_size") or max(sizes)
        if any(sizes) and set(sizes) != {size}:
            counts = ", ".join(f"{name} {count}" for name, count in zip(names, sizes, strict=True))
            raise InputError(
                f"The deal rows must give each player {size} tiles, but give: {counts}."
            )
        settled = {**rules, "players": len(names), "hand_size": None}
        settled |= parse_settings(game.options, {"hand_size": size} if size else {})
        game.settle(settled)
        return settled

    @contextmanager
    def hinting(self, names: list[str]) -> Iterator[None]:
        """Hint at a misspelt name in an error: it makes an extra player, who misses turns."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{error}{self._misspelling(names)}") from None

    def _misspelling(self, names: list[str]) -> str:
        entries = self.evening or self.entries
        for seat, name in enumerate(names):
            lines = {entry.line for entry in entries if seat_of(entry, names) == seat}
            near = get_close_matches(name, [other for other in names if other != name], 1, 0.75)
            if len(lines) == 1 and near and not NUMBERED.fullmatch(name):
                return f" Only line {min(lines)} names {name}: is that {near[0]}?"
        return ""


def seat_of(entry: Entry, names: list[str]) -> int:
    return [name.casefold() for name in names].index(entry.player.casefold())
