"""How much of a change in the better player's wins is merely that games are longer or shorter."""

from collections.abc import Sequence

from simstats.reporting.analysis.changes import Change
from simstats.stats.prose import rounded, sentence
from simstats.stats.skill import share_if_longer

LEAST_RATIO = 1.15  # of two lengths, below which it hardly matters
MOST_RATIO = 4  # beyond which the model is not trusted


def skill_at_equal_length(changes: Sequence[Change]) -> list[str]:
    """A sentence on the largest change in skill that comes with a change in length, if any."""
    lengths = {each.case: each.measure for each in changes if each.measure.aspect == "length"}
    for change in sorted(changes, key=lambda each: each.rank):
        case, baseline, measure = change.case, change.baseline, change.measure
        is_alike = (case.seats, case.manifest.policies) == (
            baseline.seats,
            baseline.manifest.policies,
        )
        if not (measure.aspect == "skill" and change.is_notable and is_alike and case in lengths):
            continue
        old, new = (each.estimate(lengths[case].name).mean for each in (baseline, case))
        if old and new and LEAST_RATIO <= max(old / new, new / old) <= MOST_RATIO:
            share = share_if_longer(case.estimate(measure.name), case.seats, old / new)
            clause = measure.clause(f"about {rounded(share, rate=True)}")
            return [
                sentence(
                    f"a longer {measure.noun[0]} favours the better player: with {case.label} "
                    f"scaled to the length of {baseline.label}, {clause}"
                )
            ]
    return []
