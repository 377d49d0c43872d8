"""The index of a folder of logs, as `compare`, `tournament` and `study` write it."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from simstats.logs.documents import Document
from simstats.logs.manifest import Name

INDEX = "_study.json"
REPORT_FOLDER = "_report"  # the report's place among logs, where pandas passes over it


class CaseEntry(BaseModel):
    """One case in the index: where its log is, or its exact answer."""

    label: str
    game: str
    folder: Name | None = None  # a sampled case has a log,
    deals: int | None = None
    solution: dict[str, Any] | None = None  # and an exact one its answer
    series: str = ""  # in a sweep: the curve that the case is on,
    position: float | None = None  # and where
    swept: dict[str, Any] = {}  # the value of each option or parameter that was swept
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
    """One section in the index: its cases, and how to show them."""

    cases: list[CaseEntry] = Field(min_length=1)


class Collection(Document):
    """The index itself, from which a report is made without the study file."""

    title: str
    intro: str = ""
    command: str = ""
    finished: bool | None = None  # whether every case was played; early indexes do not say
    sections: list[SectionEntry] = Field(min_length=1)
