"""The chance of winning the match, by the size of a lead and the rounds that have been played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from simstats.exhibits import Table
from simstats.game.analyses import Answer, Batch, Curves, Sample, by_seat
from simstats.stats.formatting import in_words, listed
from simstats.stats.groups import (
    FEWEST_GAMES,
    Bins,
    GroupEstimate,
    GroupMeans,
    large_enough,
    round_step,
)
from simstats.stats.intervals import Estimate

SAFE = 0.9
STEPS_TO_THE_TARGET, BINS = 20, 12
PILOT_GAMES = 64
ROUNDS_SHOWN, ROUNDS_TOLD = 4, 2
FEWEST_POINTS = 3  # of a curve
TITLE = "The leader's chance of winning"
MEANING = (
    "A lead is the sole leader's total less the runner-up's, in matches that go on after the "
    "round. A tie is no win."
)

Chances = Mapping[tuple[int, int], GroupEstimate]  # by the rounds played and the lead's bin


def leaders(batch: Batch, players: int) -> pd.DataFrame:
    """A row for each round after which the match goes on and one seat leads."""
    games = batch["games"].set_index("game")
    rounds = batch["rounds"]
    rounds = rounds[rounds["round"] + 1 < rounds["game"].map(games["rounds"])]
    scores = by_seat(rounds, "score", players)
    wins = by_seat(games.loc[rounds["game"]], "win", players)
    ranked = np.sort(scores, axis=1)
    rows = pd.DataFrame(
        {
            "game": rounds["game"],
            "round": rounds["round"].astype(int) + 1,
            "lead": ranked[:, -1] - ranked[:, -2],
            "won": wins[np.arange(len(rounds)), scores.argmax(axis=1)],
        }
    )
    return rows[rows["lead"] > 0]


def lead_bins(samples: Sequence[Sample]) -> Bins:
    """Steps of about a twentieth of the target, or of a winner's total where that says more."""
    scales = []
    for sample in samples:
        columns = [f"score_{seat}" for seat in range(sample.rules["players"])]
        total = sample.first_games(PILOT_GAMES)[columns].max(axis=1).abs().median()
        is_fixed = sample.rules["match_end"] == "rounds"
        scales.append(total if is_fixed else min(total, sample.rules["target"]))
    step = round_step(max(1, max(scales) / STEPS_TO_THE_TARGET))
    edges = {1, *(step * each for each in range(1, BINS + 1))}
    return Bins(tuple(sorted(edges)), step, is_whole=True)


def count_leads(sample: Sample, bins: Bins) -> GroupMeans:
    means = GroupMeans(["round", "bin"], ["won"], sample.rotations)
    for batch in sample.batches("rounds"):
        rows = leaders(batch, sample.rules["players"])
        means.add(rows.assign(bin=bins.index(rows["lead"])))
    return means


@dataclass(frozen=True)
class SafeLead:
    """The least lead after a round that clearly wins nine matches in ten."""

    round: int
    bin: int


def find_safe_leads(chances: Chances) -> list[SafeLead]:
    """From intervals that hold all together. A greater lead must not be clearly less safe."""
    found: dict[int, SafeLead] = {}
    for (played, index), chance in large_enough(chances).items():
        if chance.high < SAFE:
            found.pop(played, None)
        elif chance.low >= SAFE:
            found.setdefault(played, SafeLead(played, index))
    return list(found.values())


def leads(samples: Sequence[Sample]) -> Answer:
    """The analysis of how large a lead is safe."""
    bins, answer = lead_bins(samples), Answer(question="How large a lead is safe?")
    chances: dict[str, Chances] = {}
    for sample in samples:
        means = count_leads(sample, bins)
        found = chances[sample.label] = means.estimates("won", rate=True, alpha=sample.alpha)
        among = max(1, len(large_enough(found))) * len(samples)
        safe = find_safe_leads(means.estimates("won", rate=True, alpha=sample.alpha / among))
        answer.findings.append(_in_words(sample.opening(len(samples)), found, safe, bins))
        answer.data[sample.label] = [
            {"round": played, "lead_from": low, "lead_to": high, **vars(chance)}
            for (played, index), chance in found.items()
            for low, high in [bins.ends(index)]
        ]
    if any(chances.values()):
        rows = [{"case": label} | row for label, rows in answer.data.items() for row in rows]
        note = f"{MEANING} "
        note += "A 95% interval is in brackets if it reaches over half a point."
        table = Table(TITLE, _beside_the_box(chances, bins), pd.DataFrame(rows), note)
        answer.parts.append(Answer(tables=[table], question="A table to keep beside the box"))
        answer.charts += _charts(chances, bins)
    return answer


def _in_words(start: str, chances: Chances, safe: Sequence[SafeLead], bins: Bins) -> str:
    if not chances:
        return f"{start}, no match went on after a round with a sole leader."
    if not safe:
        return f"{start}, no lead clearly wins nine matches in ten."
    sizes = [f"{bins.words(each.bin)} after round {each.round}" for each in safe[:ROUNDS_TOLD]]
    return f"{start}, a lead of {listed(sizes, 'or')} clearly wins nine matches in ten."


def _beside_the_box(chances: Mapping[str, Chances], bins: Bins) -> pd.DataFrame:
    rows: dict[tuple[int, int], dict[str, str]] = {}
    for place, (label, found) in enumerate(chances.items()):
        for (played, index), chance in (large_enough(found) or found).items():
            if played <= ROUNDS_SHOWN:
                row = rows.setdefault((index, place), {"Lead": bins.words(index), "Case": label})
                row[f"After round {played}"] = _cell(chance)
    table = pd.DataFrame([rows[key] for key in sorted(rows)]).fillna("")
    rounds = sorted(set(table.columns) - {"Lead", "Case"})
    return table.reindex(
        columns=["Lead", "Case", *rounds] if len(chances) > 1 else ["Lead", *rounds]
    )


def _cell(chance: GroupEstimate) -> str:
    """Whole percentages are enough at the table."""
    is_plain = chance.reach < 0.005 and chance.mean < 0.995
    return f"{chance.mean:.0%}" if is_plain else in_words(chance, rate=True)


def _charts(chances: Mapping[str, Chances], bins: Bins) -> list[Curves]:
    """A curve for each round, or of several cases a panel for each round."""
    panels: dict[str, dict[str, dict[float, Estimate]]] = {}
    for played in range(1, ROUNDS_SHOWN + 1):
        for label, found in chances.items():
            points: dict[float, Estimate] = {
                bins.middle(index): chance
                for (after, index), chance in large_enough(found).items()
                if after == played and index < len(bins.edges)
            }
            if len(points) >= FEWEST_POINTS:
                when = f"After round {played}"
                panel, curve = (when, label) if len(chances) > 1 else (TITLE, when)
                panels.setdefault(panel, {})[curve] = points
    caption = (
        f"{MEANING} Bands are 95% intervals. Each point is a range of {bins.step:g} points, with "
        f"at least {FEWEST_GAMES} matches."
    )
    return [Curves(TITLE, caption, "Lead in points", panels)] if panels else []
