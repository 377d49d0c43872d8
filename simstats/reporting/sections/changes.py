"""The tables of how each case differs from its baseline, and of what pairing saved."""

import math
import statistics
from collections.abc import Sequence

import pandas as pd

from simstats.exhibits import Table
from simstats.reporting.analysis.cases import glossary
from simstats.reporting.analysis.changes import Change
from simstats.reporting.analysis.differences import difference_data
from simstats.reporting.sections.phrases import caveat
from simstats.stats.prose import side_by_side
from simstats.stats.wording import change_and_interval, number

MOST_GAIN_TOLD = 100  # nobody would have played the games that a larger gain stands for


def changes_table(changes: Sequence[Change]) -> Table:
    """Every change with its interval, each case's most important first."""
    cases = list(dict.fromkeys(each.case for each in changes))
    baselines = list(dict.fromkeys(each.baseline.label for each in changes))
    shown, exact = [], []
    for change in sorted(changes, key=lambda each: (cases.index(each.case), each.rank)):
        measure, difference = change.measure, change.difference
        size, interval = change_and_interval(difference.estimate, rate=measure.rate)
        ends = [each.estimate(measure.name) for each in (change.baseline, change.case)]
        before, after = side_by_side(ends, rate=measure.rate, apart=difference.is_clear)
        shown.append(
            {"Case": change.case.label}
            | ({"Against": change.baseline.label} if len(baselines) > 1 else {})
            | {"Metric": measure.label, "From → to": f"{before} → {after}", "Change": size}
            | {"95% interval": interval, "Verdict": _verdict(change)}
        )
        names = {"case": change.case.label, "metric": measure.name}
        exact.append(names | difference_data(difference) | {"baseline": change.baseline.label})
    together = f"The intervals hold together, for all {len(shown)} changes. " * (len(shown) > 1)
    explained = glossary({each.measure.name: each.measure for each in changes}.values())
    return Table(
        f"Changes from {baselines[0]}" if len(baselines) == 1 else "Changes",
        pd.DataFrame(shown),
        pd.DataFrame(exact),
        f"{together}pp: percentage points. {explained}".strip(),
    )


def _verdict(change: Change) -> str:
    difference = change.difference
    word = "notable" if change.is_notable else "slight" if difference.is_clear else "unclear"
    return ", ".join(filter(None, [word * (not difference.is_unseen), caveat(difference)]))


def pairing_tables(changes: Sequence[Change]) -> list[Table]:
    """How many games it saved each case to meet its baseline's deals, if that can be told."""
    rows = []
    for case in dict.fromkeys(each.case for each in changes):
        gains = [
            each.difference.pairing_gain
            for each in changes
            if each.case is case
            and case.manifest.seed == each.baseline.manifest.seed
            and math.isfinite(each.difference.pairing_gain)
        ]
        if gains:
            games = case.summary.games
            saved = (_saved(gain, games) for gain in (statistics.median(gains), max(gains)))
            rows.append([case.label, f"{games:,}", *saved])
    columns = ["Case", "Games played", "Saved on the median metric", "Saved on the best"]
    note = (
        "Roughly how many more games each case would need for the same intervals if it had deals "
        "of its own."
    )
    shown = pd.DataFrame(rows, columns=columns)
    return [Table("Games saved by pairing", shown, note=note)] if rows else []


def _saved(gain: float, games: int) -> str:
    saved = number(float(f"{max(0, min(gain, MOST_GAIN_TOLD) - 1) * games:.2g}"), 0)
    return f"over {saved}" if gain > MOST_GAIN_TOLD else saved
