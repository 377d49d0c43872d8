"""Measure the ladders that the page shows beside a player's record, in a few minutes.

Run from the project's root after a new patience policy or stored solution:
python -m tools.make_ladders

A built-in policy keeps its play, so measured rungs are kept. Delete the file to measure them anew.
"""

import json
from itertools import product
from pathlib import Path
from typing import Any

from simstats.web.ladder import STORED, exact_rung, measured_rung, sampled_players
from simstats.web.table import GAMES, TableRules

SOLVED = Path(__file__).parents[1] / "experiments" / "solved"
BATCHES = 2  # of each policy; one takes about a second
DECIDING = ("tiles", "colour", "forced", "holes", "peek")


def exact_rungs(game: str, rules: dict[str, Any]) -> list[dict[str, Any]]:
    """The rung of perfect play, if a solution for these rules is stored."""
    solutions = ({"peek": 0} | json.loads(path.read_bytes()) for path in SOLVED.glob("*.json"))
    return [
        exact_rung(each)
        for each in solutions
        if each["game"] == game and all(each[name] == rules[name] for name in DECIDING)
    ]


def main() -> None:
    ladders = []
    known = {
        (ladder["game"], str(ladder["rules"]), rung["policy"]): rung
        for ladder in (json.loads(STORED.read_bytes()) if STORED.exists() else [])
        for rung in ladder["rungs"]
    }
    for name, holes, peek in product(GAMES, ("true", "false"), ("0", "1")):
        game, rules = TableRules(game=name, settings={"holes": holes, "peek": peek}).read()
        rungs = [
            known.get((name, str(rules), policy.name))
            or measured_rung(game, rules, policy, BATCHES * policy.batch, workers=1)
            for policy in sampled_players(game)
        ]
        ladders.append({"game": name, "rules": rules, "rungs": rungs + exact_rungs(name, rules)})
    STORED.write_text(json.dumps(ladders, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
