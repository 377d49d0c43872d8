"""Pieces of sentences: values, caveats and the names of cases."""

from collections.abc import Sequence

from simstats.reporting.analysis.cases import Case
from simstats.reporting.analysis.measures import Measure
from simstats.stats.intervals import Estimate
from simstats.stats.paired import Difference
from simstats.stats.prose import odds, side_by_side, suit_odds
from simstats.stats.wording import counted


def value_phrases(
    measure: Measure, estimates: Sequence[Estimate], *, apart: bool = False
) -> list[str]:
    """Values that are told together, such as "56%" and "1 in 27"."""
    texts = side_by_side(estimates, rate=measure.rate, apart=apart)
    if not measure.rate or measure.is_share:
        return texts
    return [
        odds(estimate) if is_suited else text
        for text, estimate, is_suited in zip(texts, estimates, suit_odds(estimates), strict=True)
    ]


def with_noun(phrase: str, measure: Measure) -> str:
    """A value as its measure's clause takes it."""
    return share_of(phrase, measure.noun) if measure.rate and measure.says else phrase


def share_of(phrase: str, noun: tuple[str, str]) -> str:
    """A rate with what it counts: "56% of matches" or "1 deal in 27"."""
    one, many = noun
    if "1 in " in phrase:
        return phrase.replace("1 in ", f"1 {one} in ")
    return f"{phrase} {'of ' * phrase.endswith('%')}{many}"


def game_in_words(case: Case) -> str:
    """A game's name as a sentence has it: "loop patience"."""
    return case.game.replace("-", " ")


def even_share(case: Case) -> str:
    return f"{case.even:.0%}"


def caveat(difference: Difference) -> str:
    """What a difference rests on, if that is few differing deals or none."""
    deals = counted(difference.deals, "deal")
    if difference.is_unseen:
        return f"no difference seen in {deals}"
    if not difference.rests_on_few:
        return ""
    if difference.differing_deals == difference.deals:
        return f"rests on only {deals}"
    return f"seen in only {difference.differing_deals} of {deals}"


def short_labels(cases: Sequence[Case]) -> dict[str, str]:
    """Each case's label without the pieces that all of them have, such as "players=4"."""
    pieces = {case.label: case.label.split(", ") for case in cases}
    shared = set.intersection(*map(set, pieces.values()))
    return {
        label: ", ".join(each for each in own if each not in shared) or label
        for label, own in pieces.items()
    }
