"""Scorecards as the answer to a question: sentences, the figure and a table for each."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from simstats.exhibits import Exhibit, Plot, Table
from simstats.judging.figure import scorecard_figure
from simstats.judging.rungs import TUNED
from simstats.judging.scorecard import Scorecard
from simstats.judging.verdicts import FAIR_WITHIN
from simstats.judging.wording import (
    STATUS_WORDS,
    exploit_sentence,
    headline,
    movement,
    name_of,
    ranking,
    value_of,
    verdict_sentence,
)
from simstats.stats.prose import listed, rounded, rounded_up, sentence
from simstats.stats.wording import counted

MOST_IN_A_FIGURE = 6
MOST_MOVEMENTS = 6


def exhibit_of_cards(cards: Sequence[Scorecard]) -> Exhibit:
    """Some cards of one game, finished or not. Each must have played its first step."""
    first, labels = cards[0], list(dict.fromkeys(card.label for card in cards))
    tables = [_verdicts_table(cards)] * (len(cards) > 1) + list(map(_card_table, cards))
    subject = f"are the {labels[0]} rules" if len(labels) == 1 else "is each set of rules"
    return Exhibit(
        _findings(cards),
        _plots(cards),
        tables,
        {"game": first.game.name, "cases": [_data(card) for card in cards]},
        question=f"How good {subject} of {first.game.name}, whoever plays?",
        terms=_terms(first),
        notes=[_sample_note(cards)],
        warnings=[text for card in cards for text in _warnings(card)],
        appendix=[table for table in [_tuned_table(cards)] if len(table.shown)],
    )


def _data(card: Scorecard) -> dict[str, object]:
    data = card.data()
    for aspect, verdict in data["verdicts"].items():
        verdict["text"] = verdict_sentence(card, aspect)
    for exploit, described in zip(card.exploits, data["exploits"], strict=True):
        described["text"] = exploit_sentence(card, exploit)
    return data


def _by_seats(cards: Sequence[Scorecard]) -> list[list[Scorecard]]:
    sizes = dict.fromkeys(card.seats for card in cards)
    return [[card for card in cards if card.seats == seats] for seats in sizes]


def _findings(cards: Sequence[Scorecard]) -> list[str]:
    exploits = [exploit_sentence(card, each) for card in cards for each in card.exploits]
    seats = [text for card in cards for text in _favoured_seat(card)]
    if len(cards) == 1:
        (card,) = cards
        verdicts = filter(None, (verdict_sentence(card, aspect) for aspect in card.verdicts))
        return [headline(card), *exploits, *verdicts, *seats, *_no_exploit(cards)]
    rankings = list(filter(None, map(ranking, _by_seats(cards))))
    leads = rankings or list(map(headline, cards))
    moving = [
        sentence(
            f"under {card.label} with {counted(card.seats, 'player')}, {movement(card, aspect)}"
        )
        for aspect in cards[0].verdicts
        for card in cards
        if card.verdicts[aspect].status == "moves"
    ]
    rest = [*moving[:MOST_MOVEMENTS], *seats, *_no_exploit(cards)]
    return [leads[0], *exploits[:1], *leads[1:], *exploits[1:], *rest]


def _no_exploit(cards: Sequence[Scorecard]) -> list[str]:
    if any(card.exploits or not card.tuning_games for card in cards):
        return []
    return [f"Tuning {cards[0].strong.name}'s weights found no exploit."]


def _favoured_seat(card: Scorecard) -> list[str]:
    """A sentence on the seat furthest from even, if it is clearly further than the opener."""
    gauge, opener = card.strong.gauge, card.strong.read("unfairness")
    if not opener:
        return []
    games, even = gauge.evaluations["own"], 1 / card.seats
    wins = [
        each
        for each in card.game.metrics(card.rules)
        if each.rate
        and (each.aspect == "fairness" or (each.seat is not None and each.name.startswith("win_")))
    ]
    shares = {metric.label: gauge.share(games, metric.name) for metric in wins}
    label, share = max(shares.items(), key=lambda item: abs(item[1].mean - even))
    if abs(share.mean - even) - 1.5 * share.reach <= max(FAIR_WITHIN, opener.estimate.mean):
        return []
    where = f"under {card.label} with {counted(card.seats, 'player')}"
    value = rounded(share, rate=True)
    return [sentence(f"{where}, seats matter more than opening: {label.lower()} {value}")]


def _plots(cards: Sequence[Scorecard]) -> list[Plot]:
    first, field = cards[0], cards[0].strong.field.entry.label
    groups = _by_seats(cards) if len(cards) > MOST_IN_A_FIGURE else [list(cards)]
    caption = (
        "Each kind of player among its own kind, with 95% intervals; dashes mark an even share. "
        f"For skill it plays against {field}"
        + f", and rings show that over {first.yardsticks.equal_length} turns"
        * bool(first.yardsticks.length)
        + ". Grey players do not count towards a verdict, and for skill meet a weaker opponent."
    )
    return [
        Plot(
            "Scorecard" + f" for {counted(group[0].seats, 'player')}" * (len(groups) > 1),
            caption,
            partial(scorecard_figure, group[start : start + MOST_IN_A_FIGURE]),
            reflows=True,
        )
        for group in groups
        for start in range(0, len(group), MOST_IN_A_FIGURE)
    ]


def _verdict_words(card: Scorecard, aspect: str) -> str:
    verdict = card.verdicts[aspect]
    return f"{verdict.band.name} ({STATUS_WORDS[verdict.status]})" if verdict.band else ""


def _verdicts_table(cards: Sequence[Scorecard]) -> Table:
    shown = pd.DataFrame(
        {"Rules": card.label, "Players": str(card.seats)}
        | {aspect.title(): _verdict_words(card, aspect) for aspect in card.verdicts}
        for card in cards
    )
    note = f"With {cards[0].strong.name} play. A robust verdict holds on the other upper rungs too."
    return Table("Verdicts", shown, note=note)


def _card_table(card: Scorecard) -> Table:
    rows, numbers = [], []
    for name, metric in card.metrics.items():
        readings = {rung.name: rung.read(name) for rung in card.rungs}
        cells = [value_of(card, name, each.estimate) if each else "" for each in readings.values()]
        strong = readings[card.strong.name]
        reach = strong.estimate.reach * (100 if metric.rate else 1) if strong else 0
        rows.append([metric.label, *cells, rounded_up(reach) if 0 < reach < float("inf") else ""])
        numbers += [
            {"rules": card.label, "players": card.seats, "rung": rung, "measure": name}
            | each.data()
            | {"seed": card.terms.seed}
            for rung, each in readings.items()
            if each
        ]
    shown = pd.DataFrame(rows, columns=["Measure", *(rung.name for rung in card.rungs), "±"])
    weaker = [rung.contest for rung in card.rungs if rung.field.entry != card.strong.field.entry]
    contests = listed(
        [*weaker, f"{'the others' if weaker else 'each'} against {card.strong.field.entry.label}"]
    )
    note = f"± is the 95% interval of {card.strong.name}. The better player is {contests}."
    return Table(f"Scorecard of {name_of(card)}", shown, pd.DataFrame(numbers), note)


def _tuned_table(cards: Sequence[Scorecard]) -> Table:
    rows = [
        [
            name_of(card),
            rung.field.entry.label,
            value_of(card, "skill", wins.estimate),
            f"{wins.games:,}",
            rung.player.entry.as_typed,
        ]
        for card in cards
        for rung in (card.challenger, card.exploiter)
        if rung and (wins := rung.read("skill"))
    ]
    shown = pd.DataFrame(rows, columns=["Rules", "Tuned against", "Wins", "Games", "Policy"])
    return Table("Best responses", shown, note="Measured on deals that the tuning never saw.")


def _terms(card: Scorecard) -> dict[str, str]:
    summaries = {policy.name: policy.summary for policy in card.game.policies}
    summaries[TUNED] = (
        f"{card.strong.name} with the weights that did best against {card.strong.name} under these "
        "rules, which may be its own."
    )
    upper = listed([rung.name for rung in card.rungs if rung.is_upper])
    return {
        f"Policy {rung.name}": summaries.get(rung.name, f"Given as {rung.player.entry.as_typed}.")
        for rung in card.rungs
    } | {"Robust": f"The verdict holds for {upper} alike."}


def _sample_note(cards: Sequence[Scorecard]) -> str:
    first, noun = cards[0], cards[0].game.noun[1]

    def span(name: str) -> str:
        games = sorted(
            each.games for card in cards for rung in card.rungs if (each := rung.read(name))
        )
        if not games:
            return "no"
        return f"{games[0]:,} to " * (games[0] < 0.99 * games[-1]) + f"{games[-1]:,}"

    pace = f" Minutes are at {first.pace:g} seconds a turn." * ("minutes" in first.metrics)
    return (
        f"Each kind of player has {span('opener_share')} {noun} among its own kind and "
        f"{span('skill')} for skill, seed {first.terms.seed}.{pace}"
    )


def _warnings(card: Scorecard) -> list[str]:
    warnings = []
    if not card.is_finished:
        warnings.append("it was cut short, so it has fewer games than were asked for.")
    if card.is_tunable and not card.tuning_games:
        warnings.append("there were too few games or seconds to tune a player to these rules.")
    watched = [each for each in card.rungs if each is card.strong or not each.player.built_in]
    warnings += [text for rung in watched for text in rung.gauge.cautions()]
    return [f"{name_of(card)}: {text}" for text in dict.fromkeys(warnings)]
