"""Scoring a round that someone played at a real table."""

import re
from difflib import get_close_matches
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from simstats import style
from simstats.errors import InputError
from simstats.exhibits import Exhibit, Plot, Table
from simstats.game.contract import Game
from simstats.game.options import Rules, parse_settings
from simstats.games.triominos.drawing import draw_table
from simstats.games.triominos.recording import Entry, read_round
from simstats.games.triominos.scoring import BLOCKED, EVENT_NAMES, LEFTOVERS, OUT
from simstats.games.triominos.shapes import shape_name
from simstats.games.triominos.tiles import tile_name
from simstats.games.triominos.umpire import IllegalMove, Umpire

TURN_ACTIONS = ("place", "draw", "pass")
NUMBERED = re.compile(r"(seat|player)? ?[0-9]", re.IGNORECASE)


def referee(game: Game, rules: Rules, given: Rules, text: str) -> Exhibit:
    entries = read_round(text)
    turns = [entry for entry in entries if entry.action in TURN_ACTIONS]
    if not turns:
        raise InputError("The file has no moves below its header.")
    names = _player_names([*turns, *entries], given.get("players"))
    seat_of = {name.casefold(): seat for seat, name in enumerate(names)}
    dealt, leftovers = (_hands(entries, action, seat_of) for action in ("deal", "leftover"))
    rules = _rules_at_the_table(game, rules, given, names, dealt)
    readings, errors = [], []
    for turn in range(6):  # the record does not say which way up the first tile lay
        umpire = Umpire(rules, names, dealt, leftovers, turn)
        try:
            for entry in turns:
                umpire.follow(entry, seat_of[entry.player.casefold()])
        except IllegalMove as error:
            errors.append(error)
        else:
            readings.append(umpire)
    if not readings:
        raise InputError(
            f"{max(errors, key=lambda error: error.rank)}{_misspelling(names, entries)}"
        )
    exhibit = _verdict(readings[0])
    if not any(dealt) and any(entry.action != "place" for entry in turns):
        exhibit.findings.append("Without deal rows, draws and passes are taken on trust.")
    if len({tuple(umpire.view.scores) for umpire in readings}) > 1:
        exhibit.findings.append(
            "The moves also fit with the first tile turned another way, and would then score "
            "otherwise. Check the picture."
        )
    return exhibit


def _player_names(entries: list[Entry], players: int | None) -> list[str]:
    """In the order of play."""
    spelling: dict[str, str] = {}
    for entry in entries:
        spelling.setdefault(entry.player.casefold(), entry.player)
    names = list(spelling.values())
    if all(NUMBERED.fullmatch(name) for name in names):
        names.sort(key=lambda name: name[-1])
    if len(names) > (players or 6):
        allowed = f"players is {players}" if players else "at most 6 can play"
        raise InputError(f"The file names {len(names)} players, but {allowed}.")
    return names + [f"(seat {seat})" for seat in range(len(names), players or 2)]


def _misspelling(names: list[str], entries: list[Entry]) -> str:
    """A misspelt name makes an extra player, who then seems to miss an earlier turn."""
    for name in names:
        lines = [entry.line for entry in entries if entry.player.casefold() == name.casefold()]
        near = get_close_matches(name, [other for other in names if other != name], 1, 0.75)
        if len(lines) == 1 and near and not NUMBERED.fullmatch(name):
            return f" Only line {lines[0]} names {name}: is that {near[0]}?"
    return ""


def _hands(entries: list[Entry], action: str, seat_of: dict[str, int]) -> list[int]:
    hands, lines = [0] * len(seat_of), dict[int, int]()
    for entry in entries:
        if entry.action == action and entry.tile is not None:
            if entry.tile in lines:
                raise InputError(
                    f"Line {entry.line}: {tile_name(entry.tile)} is already listed on line "
                    f"{lines[entry.tile]}."
                )
            lines[entry.tile] = entry.line
            hands[seat_of[entry.player.casefold()]] |= 1 << entry.tile
    return hands


def _rules_at_the_table(
    game: Game, rules: Rules, given: Rules, names: list[str], dealt: list[int]
) -> Rules:
    """The record settles the number of players and, if it lists the deal, the size of a hand."""
    sizes = [hand.bit_count() for hand in dealt]
    size = given.get("hand_size") or max(sizes)
    if any(sizes) and set(sizes) != {size}:
        counts = ", ".join(f"{name} {count}" for name, count in zip(names, sizes, strict=True))
        raise InputError(f"The deal rows must give each player {size} tiles, but give: {counts}.")
    settled = {**rules, "players": len(names), "hand_size": None}
    settled |= parse_settings(game.options, {"hand_size": size} if size else {})
    game.settle(settled)
    return settled


def _hands_are_known(umpire: Umpire) -> bool:
    taken, complete = umpire.view.board.laid, True
    for seat, name in enumerate(umpire.names):
        hand, size = umpire.known[seat] | umpire.leftovers[seat], umpire.view.hand_sizes[seat]
        if twice := hand & taken:
            tile = tile_name(twice.bit_length() - 1)
            raise InputError(f"{tile} cannot be left in {name}'s hand: it is somewhere else too.")
        if hand.bit_count() > size:
            raise InputError(
                f"{name} is left with {size} tiles, but the file names {hand.bit_count()}."
            )
        taken, complete = taken | hand, complete and hand.bit_count() == size
    return complete


def _moves(umpire: Umpire, unknown: tuple[int, ...]) -> list[dict[str, Any]]:
    return [
        {
            "line": entry.line,
            "player": umpire.names[event["seat"]],
            "action": EVENT_NAMES[event["kind"]],
            "tile": "" if entry.tile is None or event["kind"] >= OUT else tile_name(entry.tile),
            "shape": shape_name(event["shape"]),
            "points": int(event["points"]),
            "score": int(event["score"]),
        }
        for entry, event in zip(umpire.causes, umpire.events, strict=False)
        if event["kind"] not in unknown
    ]


def _ending(umpire: Umpire) -> str:
    if not umpire.match.round_over:
        return "unfinished"
    if umpire.match.tally.events[OUT]:
        return "out"
    return "blocked" if umpire.match.tally.events[BLOCKED] else "target"


def _verdict(umpire: Umpire) -> Exhibit:
    names, ending = umpire.names, _ending(umpire)
    missing = not _hands_are_known(umpire) and ending in ("out", "blocked")
    moves = _moves(umpire, (BLOCKED, LEFTOVERS) if missing else ())
    totals = dict.fromkeys(names, 0) | {move["player"]: move["score"] for move in moves}
    winner = next((m["player"] for m in moves if m["action"] in ("out", "blocked")), None)
    story = {
        "unfinished": f"The round is not over: it is {names[umpire.view.seat]}'s turn.",
        "out": f"{winner} goes out.",
        "blocked": "The round is blocked." + ("" if missing else f" {winner or 'Nobody'} wins it."),
        "target": "The target is reached, which ends the match at once.",
    }
    scores = [f"{name}: {total}" for name, total in totals.items()]
    findings = [f"Every move is legal. {story[ending]}", f"Totals. {', '.join(scores)}."]
    if missing:
        findings.append(
            "The tiles left in hand are not all recorded, so what depends on them is not counted. "
            "List them in leftover rows."
        )

    def picture() -> Figure:
        figure = style.new_figure(6)
        axes, table, triangles = figure.add_subplot(), umpire.table, umpire.rules["triangle_bonus"]
        draw_table(axes, table, len(table), scores, triangles=triangles > 0, turn=umpire.turn)
        return figure

    return Exhibit(
        findings,
        [Plot("The table", "Each tile's pin shows who laid it.", picture)],
        [Table("Moves", pd.DataFrame(moves).rename(columns=str.capitalize))],
        {
            "moves": moves,
            "totals": totals,
            "ending": ending,
            "winner": winner,
            "complete": ending != "unfinished" and not missing,
        },
    )
