"""Verdicts and their sentences, on readings whose answer is known."""

import pytest

from simstats.game.registry import find_game
from simstats.judging.scorecard import Scorecard
from simstats.judging.wording import headline, ranking, verdict_sentence
from simstats.stats.intervals import Estimate
from simstats.studies.evaluation import Evaluator
from simstats.studies.factors import Variant
from simstats.studies.gauges import Reading

USUAL = {
    **{"opener_share": 0.5, "turns": 120, "minutes": 40, "skill": 0.68},
    **{"skill_at_equal_length": 0.66, "deal_luck": 0.07, "late_comeback": 0.48},
    **{"lead_changes": 5, "close_finish": 0.18},
}


def card(label="house", players=2, reach=0.007, **measures):
    """A card whose measures are given for all rungs, or as a dict for some."""
    variant = Variant.of(find_game("triominos"), {"name": label}, {"players": players})
    made = Scorecard(Evaluator(), variant)
    made.rungs = made.rungs[:3]
    for rung in made.rungs:
        values = {
            name: value.get(rung.name, USUAL[name]) if isinstance(value, dict) else value
            for name, value in (USUAL | measures).items()
        }
        values["unfairness"] = abs(values["opener_share"] - 1 / players)
        rung.read = {
            name: Reading(Estimate(value, reach / 2, value - reach, value + reach), 20_000)
            for name, value in values.items()
        }.get
    return made


@pytest.mark.parametrize(
    ("greedy", "tactical", "verdict", "status"),
    [
        (0.56, 0.56, "the opener has an edge", "robust"),
        (0.507, 0.443, "opening is a handicap", "moves"),
        (0.56, 0.50, "fair", "moves"),
        (0.495, 0.505, "fair", "robust"),
        (0.514, 0.516, "the opener has an edge", "robust"),  # a limit between them is no change
        (0.508, 0.53, "the opener has an edge", "undecided"),
    ],
)
def test_fairness_is_robust_only_if_it_holds_on_the_upper_rungs(greedy, tactical, verdict, status):
    shares = {"casual": 0.3, "greedy": greedy, "tactical": tactical}
    found = card(opener_share=shares).verdicts["fairness"]
    assert (found.band.name, found.status, found.is_robust) == (verdict, status, status == "robust")


def test_few_games_never_make_a_verdict_robust():
    assert card(reach=0.06).verdicts["fairness"].status == "undecided"


def test_a_slow_rung_can_overturn_a_verdict_but_need_not_confirm_it():
    for share, status in ((0.52, "robust"), (0.56, "moves")):
        made = card(opener_share={"casual": share})
        made.rungs[0].is_upper, made.rungs[0].share = True, 0.1
        assert made.verdicts["fairness"].status == status


def test_an_even_share_depends_on_the_table():
    assert card(players=4, opener_share=0.25).verdicts["fairness"].band.name == "fair"
    assert verdict_sentence(card(players=3, opener_share=0.38), "fairness") == (
        "Fairness (robust): the opener has an edge; the opener wins 38.0%, where 33.3% is even."
    )


def test_a_verdict_that_moves_says_how():
    made = card(opener_share={"greedy": 0.507, "tactical": 0.443}, turns={"greedy": 90})
    assert verdict_sentence(made, "fairness") == (
        "Fairness (not robust): the opener wins 50.7% with greedy play but 44.3% with tactical."
    )
    assert headline(made).startswith(
        "Under house with 2 players, its fairness and length depend on who plays; "
    )


def test_a_ranking_names_only_clear_leaders_and_leaves_out_exploited_rules():
    broken = card("broken", skill_at_equal_length=0.99)
    broken.exploits = ["one"]
    cards = [card("a", opener_share=0.56), card("b", minutes=20), card("c", opener_share=0.503)]
    assert ranking([*cards, broken]) == (
        "For 2 players, leaving out those with an exploit, b and c are fairest; b is shortest."
    )
    assert ranking(cards[:2]) == "For 2 players, b is fairest and shortest."
