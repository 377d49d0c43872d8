"""Fit the weights of `tactical` anew, from zero, and set the result beside the shipped ones."""

import sys

import simstats

GAMES = 10_000_000


def main(rules: str = "swedish") -> None:
    result = simstats.tune(
        "triominos",
        rules=rules,
        policy="tactical,greedy",
        vary="tactical",
        start="zero",
        aim="skill=max",
        games=GAMES,
        progress=True,
    )
    for table in ("values", "aims"):
        print(result.tables[table].to_string(index=False), end="\n\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
