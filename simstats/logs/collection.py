"""The index of a folder of logs, as `compare`, `tournament` and `study` write it."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from simstats.logs.documents import Document
from simstats.logs.manifest import Name

INDEX = "_study.json"


class CaseEntry(BaseModel):
    label: str
    game: str
    folder: Name | None = None  # a sampled case has a log,
    deals: int | None = None
    solution: dict[str, Any] | None = None  # and an exact one its answer
    series: str = ""  # in a sweep: the curve that the case is on,
    position: float | None = None  # and where
    notes: list[str] = []


class Presentation(BaseModel):
    """How a section is to be shown."""

    title: str = ""
    text: str = ""
    kind: Literal["compare", "tournament", "solve"] = "compare"
    metrics: list[str] = []
    scale: Literal["linear", "log"] = "linear"
    by: str = ""
    analyses: list[str] = []
    findings: list[str] | None = None  # the author's own, in place of the usual ones
    swept: str = ""  # the option along the horizontal axis


class SectionEntry(Presentation):
    cases: list[CaseEntry] = Field(min_length=1)


class Collection(Document):
    title: str
    intro: str = ""
    command: str = ""
    sections: list[SectionEntry] = Field(min_length=1)
