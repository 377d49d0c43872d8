"""When a run ends: after a number of deals, a time, or on reaching a precision."""

import math
from dataclasses import dataclass

from simstats.errors import InputError
from simstats.inputs.values import match_name, quantity, whole_number
from simstats.logs.manifest import Column, Manifest
from simstats.logs.summary import Summary
from simstats.stats.intervals import ALPHA

MOST_DEALS = 10**10
SECONDS: dict[str, float] = {"": 1, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
# Precision is checked only at these numbers of deals. Each look gets an equal share of the 5% that
# the intervals may miss, so the one that the run stops on holds whichever it is.
LOOKS = tuple(round(256 * 2 ** (step / 2)) for step in range(51))
ALPHA_PER_LOOK = ALPHA / (len(LOOKS) + 1)  # one more for the limit on games
# A metric that is always the same can never be known to a share of itself. By this many deals, a
# rate that was never seen is known to be below about one in a million.
GIVE_UP_AT = 2**23


@dataclass(frozen=True)
class Goal:
    deals: int
    seconds: float = math.inf
    precision: float | None = None
    relative: bool = False
    metric: str | None = None  # the first, if not given
    open_ended: bool = False  # the user set no number of games

    @classmethod
    def parse(
        cls,
        usual: int,
        games: object,
        time: object = None,
        precision: object = None,
        metric: str | None = None,
    ) -> "Goal":
        if metric is not None and precision is None:
            raise InputError("--metric names what --precision applies to. Give both or neither.")
        open_ended = games is None and (time is not None or precision is not None)
        usual = MOST_DEALS if open_ended else usual
        return cls(
            whole_number("games", usual if games is None else games, 1, MOST_DEALS),
            math.inf if time is None else quantity("time", time, SECONDS, "90s, 5m or 2h"),
            None
            if precision is None
            else quantity("precision", precision, {"": 1, "%": 0.01}, "0.001 or 5%"),
            relative=str(precision).strip().endswith("%"),
            metric=metric,
            open_ended=open_ended,
        )

    @property
    def alpha(self) -> float:
        return ALPHA if self.precision is None else ALPHA_PER_LOOK

    def looks(self) -> list[int]:
        """The numbers of deals at which the run may end."""
        earlier = [] if self.precision is None else [each for each in LOOKS if each < self.deals]
        return [*earlier, self.deals]

    def watched(self, manifest: Manifest) -> Column:
        metrics = {metric.name: metric for metric in manifest.metrics}
        return metrics[match_name("metric", self.metric or next(iter(metrics)), metrics)]

    def is_precise(self, summary: Summary) -> bool:
        metric = self.watched(summary.manifest)
        estimate = summary.estimate(metric)
        if self.precision is None or not summary.is_trusted(metric):
            return False
        if estimate.se == 0 and not metric.rate:
            return False  # an interval of no width says only that nothing else has come up yet
        return estimate.reach <= self.precision * (abs(estimate.mean) if self.relative else 1)

    def ends_at(self, summary: Summary) -> bool:
        if self.is_precise(summary):
            return True
        metric = self.watched(summary.manifest)
        unvarying = summary.moments[metric.name].variance == 0
        hopeless = unvarying and (
            not metric.rate or (self.relative and not summary.moments[metric.name].total)
        )
        return self.open_ended and hopeless and summary.deals >= GIVE_UP_AT

    def deals_expected(self, summary: Summary) -> int:
        """A guess for the progress display."""
        if self.precision is None or not summary.deals:
            return self.deals
        estimate = summary.estimate(self.watched(summary.manifest))
        wanted = self.precision * (abs(estimate.mean) if self.relative else 1)
        needed = summary.deals * (estimate.reach / wanted) ** 2 if wanted else GIVE_UP_AT
        return next(
            (look for look in self.looks() if look >= max(needed, summary.deals + 1)), self.deals
        )
