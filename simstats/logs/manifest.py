"""What a log says about itself: enough to report on it, resume it and replay it."""

import hashlib
import json
from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints

from simstats.logs.documents import Document
from simstats.stats.intervals import ALPHA

MANIFEST = "_manifest.json"
Name = Annotated[str, StringConstraints(pattern=r"^[a-z0-9_-]+$")]  # safe in a path


class Column(BaseModel):
    """A metric, as games.contract.Metric describes it."""

    name: Name
    label: str
    rate: bool = False
    headline: bool = False
    widened_by: str = ""
    alarm: str = ""
    group: str = ""
    category: bool = False
    meaning: str = ""
    divisor: int = Field(default=1, ge=1)


class PolicyEntry(BaseModel):
    name: str
    parameters: dict[str, Any] = {}
    source: str | None = None  # where a user's policy was found; never loaded from here
    source_hash: str | None = None
    alias: str | None = None  # shown instead: without default parameters, or unlike a namesake

    @property
    def call(self) -> str:
        return self.name + self._arguments()

    @property
    def label(self) -> str:
        return self.alias or self.call

    @property
    def as_typed(self) -> str:
        return (self.source or self.name) + self._arguments()

    def _arguments(self) -> str:
        text = ", ".join(f"{key}={value!r}" for key, value in self.parameters.items())
        return f"({text})" if text else ""


class Manifest(Document):
    package_version: str
    game: str
    edition: str | None = None
    rules: dict[str, Any]
    rules_version: int
    method: str
    policies: list[PolicyEntry] = Field(min_length=1)  # one a seat
    seed: int
    rotations: int = Field(default=1, ge=1)  # how many games each deal gives
    details: list[Name] = Field(default_factory=list)
    metrics: list[Column] = Field(min_length=1)
    games: int = Field(default=0, ge=0)  # stored for certain; a killed run leaves more
    games_wanted: int = Field(default=0, ge=0)
    alpha: float = Field(default=ALPHA, gt=0, lt=1)  # less after stopping on precision

    @property
    def weighted(self) -> bool:
        return self.method != "plain"

    @property
    def policy_label(self) -> str:
        labels = [policy.label for policy in self.policies]
        return labels[0] if len(set(labels)) == 1 else " v ".join(labels)

    def identity(self) -> dict[str, Any]:
        """All that decides what the rows hold."""
        return {
            "game": self.game,
            "rules version": self.rules_version,
            "seed": self.seed,
            "method": self.method,
            **{f"option {name}": value for name, value in self.rules.items()},
            "policy": [policy.call for policy in self.policies],
            "policy source hash": [policy.source_hash for policy in self.policies],
            "number of rotations": self.rotations,
            "detail": self.details,
        }

    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.identity(), sort_keys=True).encode()).hexdigest()[:12]

    def likeness(self, other: "Manifest") -> int:
        theirs = other.identity()
        return sum(theirs.get(key) == value for key, value in self.identity().items())

    def difference_from(self, stored: "Manifest") -> str | None:
        """The first way in which a stored log's set-up is not this one, in words."""
        theirs = stored.identity()
        for key, value in self.identity().items():
            if theirs.get(key) != value:
                if key == "policy source hash":
                    return "the policy's source has changed, or a value that it reads has"
                return f"its {key} is {json.dumps(theirs.get(key))}, not {json.dumps(value)}"
        if [each.name for each in stored.metrics] != [each.name for each in self.metrics]:
            return f"it has other columns, from simstats {stored.package_version}"
        return None
