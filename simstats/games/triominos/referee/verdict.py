"""Scoring a round that someone played at a real table."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from simstats import style
from simstats.errors import InputError
from simstats.exhibits import Exhibit, Plot, Table
from simstats.game.contract import Game
from simstats.game.options import Rules
from simstats.games.triominos.display.drawing import draw_table
from simstats.games.triominos.referee.following import Referee, readings_of
from simstats.games.triominos.referee.transcript import Transcript
from simstats.games.triominos.rules.events import BLOCKED, EVENT_NAMES, LEFTOVERS, OUT
from simstats.games.triominos.rules.shapes import shape_name
from simstats.games.triominos.rules.tiles import tile_name


def referee(game: Game, rules: Rules, given: Rules, text: str) -> Exhibit:
    """Check a recorded round, and say what each move scored."""
    transcript = Transcript.read(text)
    readings = readings_of(transcript, transcript.settle(game, rules, given))
    exhibit = _verdict(readings[0])
    actions = {entry.action for entry in transcript.entries}
    if "deal" not in actions and actions & {"draw", "pass"}:
        exhibit.findings.append("Without deal rows, draws and passes are taken on trust.")
    if len({tuple(reading.view.scores) for reading in readings}) > 1:
        exhibit.findings.append(
            "The moves also fit with the first tile turned another way, and would then score "
            "otherwise. Check the picture."
        )
    return exhibit


def _hands_are_known(reading: Referee) -> bool:
    taken, complete = reading.view.board.laid, True
    for seat, name in enumerate(reading.names):
        hand, size = reading.known[seat] | reading.leftovers[seat], reading.view.hand_sizes[seat]
        if twice := hand & taken:
            tile = tile_name(twice.bit_length() - 1)
            raise InputError(f"{tile} cannot be left in {name}'s hand: it is somewhere else too.")
        if hand.bit_count() > size:
            raise InputError(
                f"{name} is left with {size} tiles, but the file names {hand.bit_count()}."
            )
        taken, complete = taken | hand, complete and hand.bit_count() == size
    return complete


def _moves(reading: Referee, unknown: tuple[int, ...]) -> list[dict[str, Any]]:
    return [
        {
            "line": entry.line,
            "player": reading.names[event["seat"]],
            "action": EVENT_NAMES[event["kind"]],
            "tile": "" if entry.tile is None or event["kind"] >= OUT else tile_name(entry.tile),
            "shape": shape_name(event["shape"]),
            "points": int(event["points"]),
            "score": int(event["score"]),
        }
        for entry, event in zip(reading.causes, reading.events, strict=False)
        if event["kind"] not in unknown
    ]


def _ending(reading: Referee) -> str:
    if not reading.match.round_over:
        return "unfinished"
    if reading.match.tally.events[OUT]:
        return "out"
    return "blocked" if reading.match.tally.events[BLOCKED] else "target"


def _verdict(reading: Referee) -> Exhibit:
    names, ending = reading.names, _ending(reading)
    missing = not _hands_are_known(reading) and ending in ("out", "blocked")
    moves = _moves(reading, (BLOCKED, LEFTOVERS) if missing else ())
    totals = dict(zip(names, reading.rules["start_scores"] or [0] * len(names), strict=True))
    totals |= {move["player"]: move["score"] for move in moves}
    winner = next((m["player"] for m in moves if m["action"] in ("out", "blocked")), None)
    story = {
        "unfinished": f"The round is not over: it is {names[reading.view.seat]}'s turn.",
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
        axes, table, triangles = (
            figure.add_subplot(),
            reading.table.laid,
            reading.rules["triangle_bonus"],
        )
        draw_table(
            axes, table, len(table), scores, triangles=triangles > 0, turn=reading.table.turn
        )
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
