"""A scorecard's verdicts and exploits as sentences."""

from collections.abc import Sequence

from simstats.judging.exploits import Contrast, Exploit
from simstats.judging.rungs import BEST_RESPONSE, TUNED
from simstats.judging.scorecard import Scorecard
from simstats.judging.verdicts import Status
from simstats.stats.intervals import Estimate
from simstats.stats.prose import listed, rounded, sentence
from simstats.stats.wording import counted

STATUS_WORDS: dict[Status, str] = {
    "robust": "robust",
    "moves": "not robust",
    "undecided": "not yet certain",
    "exploited": "an exploit",
    "unmeasured": "not measured",
}
MOST_HABITS = 3


def name_of(card: Scorecard) -> str:
    return f"{card.label}, {counted(card.seats, 'player')}"


def value_of(card: Scorecard, name: str, estimate: Estimate) -> str:
    """A measure's value, with the digits that its interval supports."""
    if name == "deal_luck":  # near 0 its estimate may fall below
        return f"{max(0, estimate.mean):.0%}"
    if name == "opener_share" and estimate.reach < 0.02:  # the verdict turns on the decimal
        return f"{estimate.mean:.1%}"
    if name == "minutes" and estimate.mean >= 3:  # the pace is only a guess
        return f"{estimate.mean:,.0f}"
    return rounded(estimate, rate=card.metrics[name].rate)


def _clause(card: Scorecard, name: str) -> str:
    """What the strong rung shows of a measure, if it has been played."""
    if name not in card.metrics or not (reading := card.strong.read(name)):
        return ""
    metric = card.metrics[name]
    says = metric.says or f"“{metric.label}” is {{}}"
    return says.replace("{}", value_of(card, name, reading.estimate))


def _facts(card: Scorecard, aspect: str) -> str:
    verdict, sticks = card.verdicts[aspect], card.yardsticks
    value = value_of(card, verdict.measure, verdict.estimate)
    rung = next(each for each in card.rungs if each.name == verdict.rung)
    if aspect == "fairness":
        return f"the opener wins {value}, where {100 / card.seats:.3g}% is even"
    if aspect == "length":
        minutes = rung.read("minutes")
        assert minutes
        time = value_of(card, "minutes", minutes.estimate)
        return f"{value} turns, or {time} minutes at {card.pace:g} seconds a turn"
    if aspect == "skill":
        equal = rung.read("skill_at_equal_length") if sticks.length else None
        text = f"{rung.name} wins {value} against {rung.field.entry.label}"
        if equal:
            share = value_of(card, "skill_at_equal_length", equal.estimate)
            text += f" ({share} over {sticks.equal_length} turns)"
        return listed(list(filter(None, [text, _clause(card, "deal_luck")])))
    lead = card.metrics[verdict.measure].says.replace("{}", value)
    others = (_clause(card, name) for name in (*sticks.drama, "close_finish"))
    return listed([lead, *filter(None, others)])


def movement(card: Scorecard, aspect: str) -> str:
    """How a measure goes from the rung that gives the verdict to those on which it fails."""
    verdict = card.verdicts[aspect]
    names = [name for name in verdict.estimates if name in (verdict.rung, *verdict.dissent)]
    values = [value_of(card, verdict.measure, verdict.estimates[name]) for name in names]
    steps = [f"{value} with {name}" for value, name in zip(values, names, strict=True)]
    says = card.metrics[verdict.measure].says or "it is {}"
    steps[0] = f"{says.replace('{}', values[0])} with {names[0]} play"
    return listed(steps, "but")


def verdict_sentence(card: Scorecard, aspect: str) -> str:
    """One aspect's verdict, its figures, and whether it is robust. Empty if it has no measure."""
    verdict = card.verdicts[aspect]
    if not verdict.band:
        return ""
    start = f"{aspect.title()} ({STATUS_WORDS[verdict.status]}): "
    if verdict.status == "moves":
        return f"{start}{movement(card, aspect)}."
    return f"{start}{f'{verdict.band.name}; ' * (aspect != 'length')}{_facts(card, aspect)}."


def _habit(contrast: Contrast, is_first: bool, opponent: str, noun: str) -> str:
    habit, own, theirs = contrast.habit, contrast.own, contrast.theirs
    if own.mean < theirs.mean:
        return f"leaves {opponent} {habit.doing} {rounded(theirs, rate=False)} times a {noun}"
    if theirs.mean < 1:
        return f"{habit.does} {rounded(own, rate=False)} times a {noun}"
    return (
        f"{habit.does} {own.mean / theirs.mean:.2g} times as often" + f" as {opponent}" * is_first
    )


def exploit_sentence(card: Scorecard, exploit: Exploit) -> str:
    """Who overwhelms whom, and how."""
    rung, opponent = exploit.rung, "the opponent" if card.seats == 2 else "each opponent"
    who = {TUNED: "a tuned player", BEST_RESPONSE: BEST_RESPONSE}.get(rung.name, rung.name)
    wins = rounded(exploit.wins.estimate, rate=True)
    contrasts = exploit.contrasts[:MOST_HABITS]
    habits = [_habit(each, each is contrasts[0], opponent, card.game.noun[0]) for each in contrasts]
    how = f": it {listed(habits)}" if habits else ""
    where = f"under {card.label} with {counted(card.seats, 'player')}"
    return sentence(f"{where}, {who} wins {wins} against {rung.field.entry.label}{how}")


def headline(card: Scorecard) -> str:
    """A card in one sentence: what is robust, and then what is not."""
    verdicts = {aspect: each for aspect, each in card.verdicts.items() if each.band}
    said = {aspect: each.band.name for aspect, each in verdicts.items() if each.band}
    if "length" in said:
        said["length"] = _clause(card, "minutes") or f"it takes {said['length']}"
    said |= {
        key: f"it is {said[key]}"
        for key in said
        if said[key].split()[0] in ("fair", "open", "decided")
    }

    def having(status: Status) -> list[str]:
        return [aspect for aspect, each in verdicts.items() if each.status == status]

    parts = ["the game can be exploited"] * bool(card.exploits)
    if moving := having("moves"):
        parts.append(f"its {listed(moving)} depend{'s' * (len(moving) == 1)} on who plays")
    parts = [", and ".join(parts)] * bool(parts)
    if robust := having("robust"):
        parts.append(listed([said[aspect] for aspect in robust]))
    if unsure := having("undecided"):
        parts.append(f"it is not yet certain that {listed([said[aspect] for aspect in unsure])}")
    where = f"under {card.label} with {counted(card.seats, 'player')}"
    return sentence(f"{where}, {'; '.join(parts) or 'nothing has been played yet'}")


def ranking(cards: Sequence[Scorecard]) -> str:
    """Which of some rule sets for one number of players is fairest, shortest and most skilful."""
    sound = [card for card in cards if not card.exploits]
    if len(sound) < 2:
        return ""
    superlatives = {
        "fairest": [_unfairness(card) for card in sound],
        "shortest": [_signed(card, "minutes", 1) for card in sound],
        "most skilful at equal length": [
            _signed(card, "skill_at_equal_length", -1) for card in sound
        ],
    }
    titles: dict[tuple[str, ...], list[str]] = {}  # by who holds them
    for word, costs in superlatives.items():
        known = [(cost, card.label) for cost, card in zip(costs, sound, strict=True) if cost]
        if len(known) == len(sound):
            bar = min(high for (_, high), _ in known)
            best = [label for (low, _), label in known if low <= bar]
            if len(best) < len(sound):
                titles.setdefault(tuple(best), []).append(word)
    claims = [
        f"{listed(best)} {'are' if best[1:] else 'is'} {listed(words)}"
        for best, words in titles.items()
    ]
    among = ", leaving out those with an exploit," * (len(sound) < len(cards))
    verdict = "; ".join(claims) or "none is clearly fairer, shorter or more skilful"
    return sentence(f"for {counted(cards[0].seats, 'player')}{among or ','} {verdict}")


def _unfairness(card: Scorecard) -> tuple[float, float] | None:
    """The interval of the furthest that any upper rung is from an even share."""
    rungs = [each for each in card.rungs if each.is_upper and each.share >= card.strong.share]
    gaps = [each.estimate for each in (rung.read("unfairness") for rung in rungs) if each]
    return (max(each.low for each in gaps), max(each.high for each in gaps)) if gaps else None


def _signed(card: Scorecard, name: str, sign: int) -> tuple[float, float] | None:
    if name not in card.metrics or not (reading := card.strong.read(name)):
        return None
    low, high = sorted((sign * reading.estimate.low, sign * reading.estimate.high))
    return low, high
