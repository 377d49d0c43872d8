"""Optuna's samplers, which propose points and are told their losses."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.samplers import BaseSampler, CmaEsSampler, TPESampler

from simstats.tuning.space import Dimension, Point

REACH = 0.4  # of a climb either way, as a share of each range. It starts a third as wide.


class Proposer(ABC):
    """A study over the `free` dimensions. The others keep their values in `origin`."""

    def __init__(
        self, dimensions: Sequence[Dimension], free: Sequence[int], origin: Point, seed: int
    ) -> None:
        self._dimensions, self._origin = dimensions, origin
        self._space = {str(place): self._distribution(place) for place in free}
        with _quiet():
            self._study = optuna.create_study(sampler=self._sampler(seed))
        self._study.enqueue_trial({str(place): self._first(place) for place in free})

    def step(self, loss_of: Callable[[Point], float]) -> Point:
        """Propose one point, and learn its loss."""
        with _quiet():
            trial = self._study.ask(self._space)
        point = list(self._origin)
        for name, value in trial.params.items():
            point[int(name)] = self._index(int(name), value)
        loss = loss_of(tuple(point))
        with _quiet():
            self._study.tell(trial, loss)
        return tuple(point)

    @abstractmethod
    def _sampler(self, seed: int) -> BaseSampler: ...

    @abstractmethod
    def _distribution(self, place: int) -> BaseDistribution: ...

    @abstractmethod
    def _first(self, place: int) -> Any:
        """The parameter that stands for the origin's value."""

    @abstractmethod
    def _index(self, place: int, parameter: Any) -> int:
        """The value that a parameter stands for."""


class Survey(Proposer):
    """Looks everywhere, and more and more where the losses are low (TPE)."""

    def _sampler(self, seed: int) -> BaseSampler:
        return TPESampler(seed=seed, multivariate=True, n_startup_trials=5 + 3 * len(self._space))

    def _distribution(self, place: int) -> BaseDistribution:
        count = len(self._dimensions[place].values)
        if self._dimensions[place].is_ordered:
            return IntDistribution(0, count - 1)
        return CategoricalDistribution(range(count))

    def _first(self, place: int) -> int:
        return self._origin[place]

    def _index(self, place: int, parameter: Any) -> int:
        return parameter


class Climb(Proposer):
    """Moves a cloud of points downhill from the origin (CMA-ES)."""

    def generation_of(self, step: int) -> int:
        """Points are ranked only within a generation. Step 0, the origin, is in none."""
        return (step - 1) // self._population

    @property
    def _population(self) -> int:
        return 6 + len(self._space)

    def _sampler(self, seed: int) -> BaseSampler:
        return CmaEsSampler(popsize=self._population, seed=seed)

    def _distribution(self, place: int) -> BaseDistribution:
        return FloatDistribution(-REACH, REACH)

    def _first(self, place: int) -> float:
        return 0.0

    def _index(self, place: int, parameter: Any) -> int:
        last = len(self._dimensions[place].values) - 1
        return min(last, max(0, self._origin[place] + round(parameter * last)))


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence Optuna, and leave its settings as the caller had them."""
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            yield
    finally:
        optuna.logging.set_verbosity(verbosity)
