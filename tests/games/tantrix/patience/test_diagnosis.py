import pytest

from simstats.errors import InputError
from simstats.game.contract import Sample
from simstats.game.registry import find_game
from simstats.games.tantrix.patience.policies.careful import careful
from simstats.style import styled
from tests.games.tantrix.driver import play, rules_of
from tests.games.tantrix.patience.tables import naive_rules, start, table_of, turns

HOPELESS = find_game("loop-patience").analyses["hopeless"]


@pytest.mark.parametrize(("name", "tiles"), [("loop-patience", 5), ("line-patience", 14)])
def test_a_deal_is_viable_until_no_winning_layout_is_left(name, tiles):
    log = play(name, ["careful"], 60, tiles=tiles, diagnose=True)
    assert log.drop(columns="viable").equals(play(name, ["careful"], 60, tiles=tiles))
    assert ((log["viable"] == tiles) == (log["win"] == 1)).all()
    late_losses = log[log["viable"].between(tiles - 3, tiles - 1)][:4]
    assert len(late_losses) > 0
    for row in late_losses.itertuples():
        deal = start(name, row.game, tiles=tiles)
        tables = [table_of(view.board) for view in turns(deal, careful)]
        tables.append(table_of(deal.seen.board))
        stack, naive = deal.stack[:tiles].tolist(), naive_rules(deal.seen)
        assert naive.can_extend(tables[row.viable], stack[row.viable :])
        assert not naive.can_extend(tables[row.viable + 1], stack[row.viable + 1 :])


def sample(**settings):
    rows = play("loop-patience", ["greedy"], 200, tiles=10, **settings)
    return Sample("Greedy", rules_of("loop-patience", tiles=10, **settings), ["greedy"], 0, rows)


def test_the_analysis_counts_lost_deals_by_their_fatal_tile():
    case = sample(diagnose=True)
    exhibit, lost = HOPELESS([case]), case.rows[case.rows["win"] == 0]
    shares = exhibit.tables[0].exact.set_index("tiles_laid")["share"]
    assert shares[[1, 4, 10]].tolist() == [0, (lost["viable"] < 4).mean(), 1]
    assert len(styled(exhibit.plots[0].draw).axes[0].lines) == 1


def test_the_analysis_needs_diagnosed_deals():
    with pytest.raises(InputError, match="diagnose = true"):
        HOPELESS([sample()])
