"""The environments: their libraries' own checks, and what an agent may and may not see."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import simstats
from tests.game.outside.nim import Nim
from tests.support import rows

SETTINGS = {
    "discovery": {"tiles": 5},
    "triominos": {"players": 3, "max_rounds": 1, "voluntary_draw": True},
}
FOR_ONE = ["line-patience", "loop-patience", "discovery"]
FOR_SEVERAL = ["duel", "flower", "triominos", Nim]


def make(game):
    return simstats.envs.make(game, set=SETTINGS.get(game))


@pytest.mark.parametrize("game", FOR_ONE)
def test_gymnasiums_check(game):
    check_env(make(game), skip_render_check=True)


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice, such as against observations in dicts
@pytest.mark.parametrize("game", FOR_SEVERAL)
def test_pettingzoos_checks(game):
    api_test(make(game), num_cycles=20)
    seed_test(lambda: make(game), num_cycles=20)


def play(env, **reset):
    """The rewards and the metrics of one episode of random play."""
    env.reset(**reset)
    if not hasattr(env, "agents"):
        while not (step := env.step(env.ask("random")))[2]:
            assert step[1] == 0
        return [step[1]], step[4]["metrics"]
    totals = dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        _, reward, is_over, _, info = env.last()
        totals[agent] += reward
        env.step(None if is_over else env.ask("random"))
    return list(totals.values()), info["metrics"]


@pytest.mark.parametrize("game", FOR_ONE + FOR_SEVERAL)
def test_the_episodes_are_the_games_of_a_run_and_pay_its_wins(game, tmp_path):
    simstats.run(game, set=SETTINGS.get(game), policy="random", games=4, seed=5, out=tmp_path)
    env, log = make(game), rows(tmp_path).drop(columns="game")
    for index, reset in [(0, {"seed": 5}), (1, {}), (3, {"options": {"index": 3}})]:
        rewards, metrics = play(env, **reset)
        assert metrics == log.iloc[index].to_dict()
        wins = log.filter(regex=r"^win(_\d)?$").iloc[index].tolist()
        assert rewards == (wins or [-metrics["tries"]])


PLACEMENTS = {  # as docs/environments.md gives them
    "duel": (("cell", "rotation"), lambda action: divmod(action, 6)),
    "flower": (("tile", "rotation"), lambda action: (action // 6 + 1, action % 6)),
    "triominos": (
        ("tile", "cell", "rotation"),
        lambda action: (action // 6144, action // 3 % 2048, action % 3),
    ),
}


@pytest.mark.parametrize("game", PLACEMENTS)
def test_an_action_means_one_placement_and_the_mask_has_just_the_legal_ones(game):
    (names, decode), env = PLACEMENTS[game], make(game)
    env.reset(seed=1)
    while not (state := env.episodes.state).over:
        moves = zip(*(getattr(state.view.moves, name)[: state.choices] for name in names))  # noqa: B905
        legal = sorted("draw" if move[0] < 0 else str(tuple(map(int, move))) for move in moves)
        masked = np.flatnonzero(env.last()[0]["action_mask"]).tolist()
        assert sorted("draw" if each == 344_064 else str(decode(each)) for each in masked) == legal
        env.step(env.ask("random"))


@pytest.mark.parametrize("game", ["line-patience", *FOR_SEVERAL])
def test_nothing_hidden_reaches_an_observation(game):
    """Every secret and every random number is dealt afresh, and no observation changes."""
    episodes, other_endings = make(game).episodes, 0
    episodes.begin(2, None)
    while not (real := episodes.state).over:
        seen, episodes.state = episodes.observation(), real.resampled(7)
        assert episodes.state.view.stream.state != real.view.stream.state
        for name, values in episodes.observation().items():
            assert np.array_equal(values, seen[name])
        other_endings += other_endings < 1 and ending(episodes.state) != ending(real.copy())
        episodes.state = real
        real.play(real.ask("random"))
    assert other_endings  # so the secrets did differ


def ending(state):
    while not state.over:
        state.play(0)
    return state.metrics


def test_a_seat_that_waits_sees_nothing_of_the_seat_that_decides():
    env = make("triominos")
    env.reset(seed=0)
    first, seen = env.agent_selection, env.last()[0]["observation"]
    hand = np.flatnonzero(seen[env.layout["hand"]])
    assert sum(1 << int(tile) for tile in hand) == env.episodes.state.view.hand
    assert not any(env.observe(each)["observation"].any() for each in env.agents if each != first)
    env.step(env.ask("greedy"))
    assert np.array_equal(env.observe(first)["observation"], seen)
    assert not env.observe(first)["action_mask"].any()


def test_an_illegal_action_changes_nothing():
    alone, table = make("line-patience"), make("duel")
    before, _ = alone.reset(seed=0)
    after, reward, is_over, _, info = alone.step(0)
    assert (reward, is_over, info) == (0, False, {"illegal": True})
    assert np.array_equal(after["observation"], before["observation"])
    table.reset(seed=0)
    with pytest.raises(simstats.InputError, match="not in the action_mask of seat_0"):
        table.step(0)
