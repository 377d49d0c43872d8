"""Games a second: against C++, against the first release, and of each policy."""

import inspect
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from experiments import house_rules
from experiments.benchmark.measuring import (
    ROOT,
    Rows,
    Settings,
    command,
    in_turns,
    logged,
    speed_row,
)
from experiments.benchmark.rivals import build_yardstick, logged_by, program, unpack_release
from experiments.policies import patience as patience_examples
from experiments.policies import triominos as triominos_examples

BATCHES = {"line-patience": 8 * 2**17, "triominos": 5 * 2**15}  # about two seconds of each
COPIES = {"line-patience": patience_examples.my_greedy, "triominos": triominos_examples.my_greedy}


def speed(settings: Settings) -> Rows:
    """Greedy play, against the yardsticks."""
    for game, games in BATCHES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = settings.programs[game] or build_yardstick(game, Path(folder))
            one = f"{game}, one worker"
            rates = {f"{game}, the yardstick": program(path, games // 2)} if path else {}
            rates |= {
                one: logged(game, games),
                f"{game}, two workers": logged(game, 2 * games, workers=2),
                f"{game}, a user's compiled copy": logged(game, games, policy=COPIES[game]),
            }
            found, first = in_turns(rates, settings.repeats), next(iter(rates))
        yield from (
            speed_row(found, name, first if name in (first, one) else one) for name in rates
        )


def release(settings: Settings) -> Rows:
    """The same games, and first runs with nothing compiled, against an earlier release."""
    with tempfile.TemporaryDirectory() as folder:
        earlier = unpack_release(settings.release, Path(folder))
        if earlier is None:
            yield f"git has no commit {settings.release}", "", ""
            return
        packages = {settings.release: earlier, "now": ROOT}
        for game, policy, games in [
            *((game, "greedy", games) for game, games in BATCHES.items()),
            ("triominos", "tactical", 3 * 2**14),
        ]:
            rates = {name: logged_by(path, game, games, policy) for name, path in packages.items()}
            row = speed_row(in_turns(rates, settings.repeats), "now", settings.release)
            yield f"{game}, {policy}", *row[1:]
        for game, policy in ("triominos", "greedy"), ("loop-patience", "perfect"):
            words = "run", game, "--policy", policy, "--games", 1000
            waits = {name: partial(_first_run, words, path) for name, path in packages.items()}
            found = in_turns(waits, min(settings.repeats, 3))
            ratio = speed_row(found, "now", settings.release)[2]
            yield f"first run of {game}, {policy}", f"{median(found['now']):.1f} s", ratio


def _first_run(words: tuple[object, ...], package: Path) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return command(*words, cache=Path(cache), package=package)[0]


def expert(settings: Settings) -> Rows:
    """The speed of `expert`. The tournament's study measures how often it wins."""
    for pair in (
        {"tactical,greedy": 60_000, "expert,greedy": 3 * 2**12},
        {"tactical": 30_000, "expert": 2**13},
        {"search,greedy": 192, "expert(rollouts=400),greedy": 192},
    ):
        rates = {name: logged("triominos", games, policy=name) for name, games in pair.items()}
        found, first = in_turns(rates, min(settings.repeats, 5)), next(iter(pair))
        yield from (speed_row(found, name, first) for name in pair)


def policies(settings: Settings) -> Rows:
    """The other policies and games, against greedy play."""
    no_holes = {"holes": False}
    rates = {
        "triominos, greedy": logged("triominos", 100_000),
        "triominos, greedy, a compiled house rule": logged(
            "triominos", 100_000, set={"house_rule": (house_rules.triples, {"times": 1})}
        ),
        "triominos, plain-Python greedy": logged(
            "triominos", 200, policy=inspect.unwrap(triominos_examples.my_greedy)
        ),
        "line-patience, greedy": logged("line-patience", 10**6),
        "duel, greedy": logged("duel", 500_000),
        "line-patience, careful": logged("line-patience", 50_000, policy="careful"),
        "line-patience, planner": logged("line-patience", 5000, policy="planner"),
        "loop-patience, planner, no holes": logged(
            "loop-patience", 20_000, policy="planner", set=no_holes
        ),
        "loop-patience, perfect, no holes": logged(
            "loop-patience", 30_000, policy="perfect", set=no_holes
        ),
        "loop-patience, perfect": logged("loop-patience", 30_000, policy="perfect"),
        "loop-patience, perfect, peek=1": logged(
            "loop-patience", 2000, policy="perfect", set={"peek": 1}
        ),
        "loop-patience, by-hand, peek=1": logged(
            "loop-patience", 20_000, policy="by-hand", set={"peek": 1}
        ),
        "flower": logged("flower", 50_000),
        "discovery": logged("discovery", 300),
    }
    found = in_turns(rates, min(settings.repeats, 3))
    for name in rates:
        yield speed_row(
            found, name, "triominos, greedy" if "triominos" in name else "line-patience, greedy"
        )
