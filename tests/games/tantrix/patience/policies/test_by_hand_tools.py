"""The search that fits `by-hand`, and the examples on its crib sheet."""

import json

import simstats
from simstats.games.tantrix.patience.policies.by_hand.method import METHODS, shipped_method
from tools.crib_sheet.examples import find_examples
from tools.crib_sheet.words import RULE_TEXTS
from tools.fit_by_hand.__main__ import as_json
from tools.fit_by_hand.stages import one_map_method, with_best_opening
from tools.fit_by_hand.trials import wins_by_opening


def test_the_search_counts_the_wins_of_the_policy_itself():
    result = simstats.run("loop-patience", policy="by-hand", set={"peek": 1}, games=500, seed=4)
    won = round(500 * result.metrics.loc["win", "mean"])
    assert wins_by_opening(shipped_method(True), 4, 500).sum() == won > 100


def test_a_fitted_opening_table_wins_what_the_search_says_and_more_on_fresh_deals():
    shipped = shipped_method(True)
    plain = one_map_method(shipped.maps[0].turns, shipped.rules)
    fitted, wins = with_best_opening(plain, 1, 2000)
    assert wins_by_opening(fitted, 1, 2000).sum() == wins
    assert wins_by_opening(fitted, 2, 4000).sum() > 1.1 * wins_by_opening(plain, 2, 4000).sum()


def test_a_method_is_stored_as_it_is_read():
    stored = json.loads(METHODS.read_text("utf-8"))["holes banned"]
    assert json.loads(as_json(shipped_method(False))) == stored


def test_the_sheet_has_words_and_an_example_for_each_rule():
    assert list(RULE_TEXTS) == ["opening", "map", *shipped_method(True).rules]
    captions = {rule: [each.caption for each in pair] for rule, pair in find_examples(True).items()}
    assert captions == {
        "map": ["red runs as drawn", "red leaves the map"],
        "next_tile": ["tile 3 has a place", "tile 3 is forced off the map"],
        "dead_gaps": ["some tile fits each gap", "nothing fits D"],
        "stranded": ["no tile is stranded", "tile 14 is forced off the map"],
        "letters": ["on C", "on E"],
    }
