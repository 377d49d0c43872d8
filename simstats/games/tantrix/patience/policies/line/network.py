"""A small neural network that turns a table's features into the chance of a win.

It only adds, multiplies and divides, in a fixed order, so every machine gets the same answer.
"""

from pathlib import Path

import numpy as np

from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.patience.ends import find_ends, is_plainly_lost, new_ends
from simstats.games.tantrix.patience.policies.line.features import FEATURES, Features, describe
from simstats.games.tantrix.patience.rules import PatienceRules, is_won
from simstats.kernel.intrinsics import add_floats, clear_record, scratch
from simstats.kernel.jit import inline, kernel
from simstats.kernel.once import built_once
from simstats.kernel.records import Array, Record, field, record

UNITS = 32
LARGEST_LOG_ODDS = 12.0
WEIGHTS_FILE = Path(__file__).with_name("weights.npy")


@record
class Units(Record):
    """A number for each hidden unit."""

    level: Array = field(np.float32, UNITS)


@record
class Network(Record):
    """The network's weights."""

    # The weights of each feature, then the output weights for each number of tiles left.
    rows: Array = field(Units, FEATURES + TILES)


new_units, new_features = scratch(Units), scratch(Features)


@built_once
def trained_network() -> Network:
    network = Network()
    network.rows["level"] = np.load(WEIGHTS_FILE)
    return network


@kernel
def weigh(network: Network, features: Features, units: Units) -> float:
    """A chance strictly between 0 and 1. Leaves the hidden units' levels in `units`."""
    sums = new_units()
    clear_record(sums)
    for index in range(features.count):
        add_floats(sums, network.rows[np.uint16(features.number[index])])
    log_odds = np.float32(0)
    for unit in range(UNITS):
        units.level[unit] = max(sums.level[unit], np.float32(0))
        log_odds += units.level[unit] * network.rows[FEATURES + features.left].level[unit]
    return _logistic(float(log_odds))


@inline
def _logistic(log_odds: float) -> float:
    # (1 + x/64)**64 stands in for exp(x), whose last digits differ between maths libraries.
    odds = 1 + min(max(log_odds, -LARGEST_LOG_ODDS), LARGEST_LOG_ODDS) / 64
    for _ in range(6):
        odds *= odds
    return odds / (1 + odds)


@kernel
def estimate(network: Network, rules: PatienceRules, board: Board) -> float:
    """The chance of a win before the next tile is seen. It is 0 or 1 only if that is certain."""
    if board.count == rules.tiles:
        return 1.0 if is_won(rules, board) else 0.0
    ends, features = new_ends(), new_features()
    find_ends(rules, board, ends)
    if is_plainly_lost(rules, board, ends):
        return 0.0
    describe(rules, board, ends, features)
    return weigh(network, features, new_units())
