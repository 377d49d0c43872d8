"""The measuring of rule sets on a ladder of players, a small step at a time.

    card = Scorecard(Evaluator(), Variant.of(game, "goliath"))
    for _ in sharpen([card]):
        show(card.verdicts)

A card can be read after any step, and after its evaluator has raised `Stopped`.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from simstats.analysis.evaluation import Evaluator, Measurement, Sampler, contest_of
from simstats.analysis.findings import exceeds
from simstats.analysis.judging.ladder import (
    BEST_RESPONSE,
    TUNED,
    Exploit,
    Rung,
    find_exploits,
    ladder_for,
    rung_for,
)
from simstats.analysis.judging.verdicts import (
    Claim,
    Verdict,
    drama_claims,
    fairness_claims,
    length_claims,
    skill_claims,
    verdict_on,
)
from simstats.analysis.tuning.response import best_response
from simstats.analysis.variants import Variant
from simstats.errors import InputError
from simstats.game.options import Real
from simstats.simulation.dispatch import OutOfTime
from simstats.simulation.logs.measures import Measure, share_names, with_aspect
from simstats.simulation.players import Player, judging_guide_of
from simstats.stats.intervals import ALPHA, Estimate

MOST_GAMES = 1_000_000  # they are all kept in memory
# The numbers of deals at which a verdict is looked at. The last settles any rate to within a point.
LOOKS = (250, 1000, 2000, 4000, 8000, 16_000, 24_000, 36_000, 54_000, 80_000, 120_000, 180_000)
VERDICT_ALPHA = 0.002  # so a claim that is called robust is wrong at most once in a thousand
FEWEST_GAMES, FEWEST_OF_THE_STRONG = 4000, 16_000  # of each lineup, whatever the verdicts need
PASSES = (1 / 64, 1 / 16, 1 / 4, 1)  # the shares of those games, or of a set number
FEWEST_DEALS = 12
ONE_OF_EACH_LINEUP = ("unfairness", "skill", "skill_at_equal_length", "deal_luck")
TUNING_GAMES, EXPLOITING_GAMES = 6, 4  # times the strong rung's games
TUNING_TIME = 0.2  # the share of a card's time that each search may take
FEWEST_TO_TUNE = 1000  # games of the strong rung


@dataclass(frozen=True)
class JudgeSettings:
    """How thoroughly, and for whom, a rule set is judged."""

    games: int | None = None  # the deals of every lineup; None plays until the verdicts settle
    seed: int = 0
    seconds: float = math.inf  # a card's part of the evaluator's time
    pace: float | None = None  # seconds a turn
    guests: Sequence[Player] = ()  # further rungs

    @property
    def looks(self) -> int:
        """How often the games may stop, for which every interval must allow."""
        return len(LOOKS) if self.games is None else 1


class Scorecard:
    """One rule set at one number of players: its rungs, verdicts and exploits so far."""

    def __init__(
        self, evaluator: Evaluator, variant: Variant, settings: JudgeSettings | None = None
    ) -> None:
        self.evaluator, self.variant, self.settings = (
            evaluator,
            variant,
            settings or JudgeSettings(),
        )
        self.game, self.rules = variant.game, variant.rules
        self.seats, self.guide = self.game.seats(self.rules), judging_guide_of(self.game)
        model = Sampler(evaluator, variant, self.settings.seed, self.settings.pace)
        if "skill" not in model.measures:
            raise InputError(
                f"{self.game.name} has no players who win against each other, so there is nothing "
                "to judge. Use 'simstats run' or 'simstats compare'."
            )
        self.pace, manifest = model.pace, model.evaluation("own").manifest
        self.shares = share_names(manifest)
        self.rungs = ladder_for(model, self.settings.guests)
        self.strong = next(each for each in self.rungs if each.name == self.guide.strong)
        shares = ["opener_share", *self.shares["place"][1:], *self.shares["seat"]]
        self.judged = {  # the measures behind each aspect's verdict
            "fairness": shares,
            "length": [with_aspect(manifest, "length")],
            "skill": ["skill"],
            "drama": [with_aspect(manifest, "drama")],
        }
        names = ["unfairness", *shares, *self.judged["length"], "minutes"]
        names += ["skill", "skill_at_equal_length", "deal_luck", *self.judged["drama"]]
        names += [*self.guide.also_shown, "close_finish"]
        known = self.strong.sampler.measures
        self.measures: dict[str, Measure] = {name: known[name] for name in names if name in known}
        self.exploiter: Rung | None = None  # the best response to ordinary play, if one was sought
        self.exploits: list[Exploit] = []
        self.tuning_games = 0
        self.is_finished = False

    @property
    def label(self) -> str:
        return self.variant.label

    def read(self, rung: Rung, name: str) -> Measurement | None:
        """A rung's measure, with a 95% interval that holds wherever the games stopped."""
        return rung.sampler.read(name, ALPHA / self.settings.looks)

    def read_step(self, rung: Rung) -> Measurement | None:
        """A rung's share of the wins against the one below."""
        return rung.step.read("skill", ALPHA / self.settings.looks)

    @property
    def worse(self) -> list[Rung]:
        """The rungs above ordinary play that clearly lose to the one below."""
        upper = [rung for rung in self.rungs if rung.is_upper]
        steps = {rung: rung.step.read("skill", self._verdict_alpha) for rung in upper[1:]}
        return [
            rung for rung, step in steps.items() if step and step.estimate.high < 1 / self.seats
        ]

    @property
    def counted(self) -> list[Rung]:
        """The rungs on which a verdict must hold."""
        worse = self.worse
        return [rung for rung in self.rungs if rung.is_upper and rung not in worse]

    @property
    def leading(self) -> Rung:
        """The rung whose figures stand for the card."""
        counted = self.counted
        return self.strong if self.strong in counted else counted[0]

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """By aspect: fairness, length, skill and drama."""
        verdicts = {aspect: self._verdict(aspect) for aspect in self.judged}
        if self.exploits:
            verdicts["skill"] = replace(verdicts["skill"], status="exploited", open_rungs=())
        return verdicts

    @property
    def alarms(self) -> dict[str, Measurement]:
        """What should never happen, such as an endless match, and is common in the leading rung."""
        sampler = self.leading.sampler
        common = sampler.case().common_alarms() if sampler.deals("unfairness") else []
        return {each.name: reading for each in common if (reading := sampler.read(each.name))}

    @property
    def figures(self) -> dict[str, tuple[Measure, Estimate]]:
        """The figure by which rule sets are ranked on each aspect, as far as it has been played.

        It is the leading rung's, but for fairness that of any rung that is clearly less fair.
        """
        skill = "skill_at_equal_length" if "skill_at_equal_length" in self.measures else "skill"
        names = {"fairness": "unfairness", "length": "minutes", "skill": skill}
        figures = {}
        for aspect, name in (names | {"drama": self.judged["drama"][0]}).items():
            if name in self.measures and (reading := self.read(self.leading, name)):
                figures[aspect] = self.measures[name], reading.estimate
        for rung in self.counted if "fairness" in figures else ():
            measure, worst = figures["fairness"]
            if (other := self.read(rung, "unfairness")) and exceeds(other.estimate, worst):
                figures["fairness"] = measure, other.estimate
        return figures

    @property
    def is_tunable(self) -> bool:
        return any(isinstance(option, Real) for option in self.strong.player.options)

    def steps(self) -> Iterator[str]:
        """Do the work. Before each step, which but for the tuning is short, say what it is."""
        for share in PASSES[:-1]:
            yield from self._pass(share)
        may_tune = self.is_tunable and (self.settings.games or math.inf) >= FEWEST_TO_TUNE
        if may_tune:
            yield f"tuning {self.strong.name} to these rules"
            if tuned := self._tuned(TUNED, self.strong.player, TUNING_GAMES):
                self.rungs.insert(self.rungs.index(self.strong) + 1, tuned)
                yield from self._pass(PASSES[0])
        yield from self._pass(PASSES[-1])
        yield "looking for exploits"
        self.exploits = find_exploits(self.rungs)
        if may_tune and not self.exploits:
            yield f"tuning a best response to {self.strong.field.entry.label}"
            self.exploiter = self._tuned(BEST_RESPONSE, self.strong.field, EXPLOITING_GAMES)
            if self.exploiter:
                self._play(self.exploiter, self.exploiter.step, "skill", 1)
                self.exploits = find_exploits([self.exploiter])
        if self.settings.games is None:
            yield from self._settle()
        self.is_finished = True

    def data(self) -> dict[str, Any]:
        """The card as `judge --json` prints it."""
        verdicts = {aspect: self._verdict_data(each) for aspect, each in self.verdicts.items()}
        verdicts["fairness"]["shares"] = {
            by: [each.estimate.mean for name in names if (each := self.read(self.leading, name))]
            for by, names in self.shares.items()
        }
        tuned = [rung for rung in (*self.rungs, self.exploiter) if rung and self.is_tuned(rung)]
        return {
            "label": self.label,
            "players": self.seats,
            "rules": self.rules,
            "seed": self.settings.seed,
            "pace": self.pace,
            "finished": self.is_finished,
            "verdicts": verdicts,
            "exploits": [exploit.data() for exploit in self.exploits],
            "rungs": [self._rung_data(rung) for rung in self.rungs],
            "best_responses": [self._step_data(rung) for rung in tuned],
            "tuning_games": self.tuning_games,
        }

    def is_tuned(self, rung: Rung) -> bool:
        return bool(rung.player.built_in) and rung.name in (TUNED, BEST_RESPONSE)

    @property
    def _verdict_alpha(self) -> float:
        return VERDICT_ALPHA / self.settings.looks

    def _verdict(self, aspect: str) -> Verdict:
        names, rungs = self.judged[aspect], self.counted
        if not all(name in self.measures for name in names):
            return Verdict()
        if aspect == "skill":  # shares of wins compare only against the same field
            alike = [rung for rung in rungs if rung.field.entry == self.strong.field.entry]
            rungs = alike or rungs
        estimates = {rung.name: self._estimates(rung, names) for rung in rungs}
        played = [name for name, found in estimates.items() if found]
        if not played:
            return Verdict()
        leading = self.strong.name if self.strong.name in played else played[0]
        means = {name: estimate.mean for name, estimate in estimates[leading].items()}
        return verdict_on(self._claims(aspect, means), estimates, leading)

    def _estimates(self, rung: Rung, names: Sequence[str]) -> dict[str, Estimate]:
        readings = {name: rung.sampler.read(name, self._verdict_alpha) for name in names}
        return {name: each.estimate for name, each in readings.items() if each}

    def _claims(self, aspect: str, means: dict[str, float]) -> list[Claim]:
        name = self.judged[aspect][0]
        if aspect == "fairness":
            return fairness_claims(self.shares, means)
        if aspect == "length":
            return length_claims(name, means[name])
        return skill_claims(self.seats) if aspect == "skill" else drama_claims(name, self.seats)

    def _pass(self, share: float) -> Iterator[str]:
        """Bring every lineup up to a share of its games, the strong rung's first.

        Plain Python comes last, as it may take all the time that there is.
        """
        rungs = sorted(self.rungs, key=lambda rung: rung is not self.strong)
        slow = [rung for rung in rungs if rung.player.is_plain_python]
        yield from self._play_rungs([rung for rung in rungs if rung not in slow], share)
        yield from self._play_rungs(slow, share)

    def _play_rungs(self, rungs: Sequence[Rung], share: float) -> Iterator[str]:
        for name in (name for name in ONE_OF_EACH_LINEUP if name in self.measures):
            for rung in rungs:
                yield f"{rung.name}: {self.measures[name].label.lower()}"
                self._play(rung, rung.sampler, name, share)
        for rung in (rung for rung in rungs if rung.step is not rung.sampler):
            yield f"{rung.name} against {rung.below.entry.label}"
            self._play(rung, rung.step, "skill", share)

    def _play(self, rung: Rung, sampler: Sampler, name: str, share: float) -> None:
        """Play a share of the games that a measure gets, whatever the verdicts need."""
        lineup = sampler.evaluation(sampler.measures[name].lineup)
        fewest = FEWEST_OF_THE_STRONG if rung is self.strong else FEWEST_GAMES
        deals = fewest * rung.share / lineup.manifest.rotations
        if self.settings.games:
            asked = self.settings.games * self._part_for(rung)
            deals = asked if sampler is rung.sampler else min(asked, deals)
        elif deals >= LOOKS[0]:
            deals = next(look for look in LOOKS if look >= deals)
        sampler.play([name], max(round(deals * share), min(FEWEST_DEALS, round(deals))))

    def _part_for(self, rung: Rung) -> float:
        """The part of the strong rung's games that a slower one gets."""
        return min(1, rung.share / self.strong.share)

    def _settle(self) -> Iterator[str]:
        """Take each rung that holds up a verdict to its next look, until none does or can."""
        speeds = {rung: rung.player.batch or 0 for rung in self.rungs}
        while wanted := self._next_looks():
            for rung, name in sorted(wanted, key=lambda look: -speeds[look[0]]):
                if deals := self._next_looks().get((rung, name)):  # a quicker one may settle it
                    yield f"{rung.name}: settling {self.measures[name].label.lower()}"
                    rung.sampler.play([name], deals)

    def _next_looks(self) -> dict[tuple[Rung, str], int]:
        wanted = {}
        for aspect, verdict in self.verdicts.items():
            for rung in (rung for rung in self.rungs if rung.name in verdict.open_rungs):
                name, most = self.judged[aspect][0], LOOKS[-1] * self._part_for(rung)
                if later := [look for look in LOOKS if rung.sampler.deals(name) < look <= most]:
                    wanted[rung, name] = later[0]
        return wanted

    def _tuned(self, name: str, field: Player, effort: int) -> Rung | None:
        """The strong player with weights that do better against a field, if a search finds any."""
        strong, settings = self.strong, self.settings
        player, games = best_response(
            contest_of(self.variant, strong.player, field),
            self.evaluator,
            games=round(effort * (settings.games or FEWEST_OF_THE_STRONG * strong.share)),
            seconds=TUNING_TIME * settings.seconds,
            seed=settings.seed,
        )
        self.tuning_games += games
        if player.entry == strong.player.entry:
            return None
        return rung_for(strong.sampler, name, player, field, is_upper=True)

    def _verdict_data(self, verdict: Verdict) -> dict[str, Any]:
        rungs = self.rungs if verdict.claim else []
        readings = {rung.name: self.read(rung, verdict.measure) for rung in rungs}
        return {
            "verdict": verdict.claim.name if verdict.claim else None,
            "robust": verdict.is_robust,
            "status": verdict.status,
            "measure": verdict.measure or None,
            "rung": verdict.rung or None,
            "by_rung": {name: each.estimate.mean for name, each in readings.items() if each},
            "fails_on": list(verdict.dissent),
        }

    def _rung_data(self, rung: Rung) -> dict[str, Any]:
        readings = {name: self.read(rung, name) for name in (*self.measures, "opener_edge")}
        return {
            "name": rung.name,
            "policy": rung.player.entry.as_typed,
            "against": rung.field.entry.label,
            "upper": rung in self.counted,
            "measures": {name: each.data() for name, each in readings.items() if each},
            "step": self._step_data(rung),
        }

    def _step_data(self, rung: Rung) -> dict[str, Any]:
        wins = self.read_step(rung)
        return {
            "name": rung.name,
            "policy": rung.player.entry.as_typed,
            "against": rung.below.entry.label,
            "measures": {"skill": wins.data()} if wins else {},
        }


def sharpen(cards: Sequence[Scorecard]) -> Iterator[tuple[Scorecard, str]]:
    """Take a step on each card in turn, until all are finished or their time is up."""
    unfinished = [card for card in cards if not card.is_finished]
    with suppress(OutOfTime):
        for doings in zip_longest(*(card.steps() for card in unfinished)):
            yield next(pair for pair in zip(unfinished, doings, strict=True) if pair[1])
