"""What every command returns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from simstats.analysis.cases import Case, Sampled, metrics_frame, with_swept_values
from simstats.analysis.changes import difference_data
from simstats.analysis.frames import whole_table
from simstats.errors import InputError
from simstats.exhibits import Drawn, Exhibit, Plot, Table
from simstats.files import NotWritten
from simstats.inputs.files import user_path
from simstats.inputs.values import whole_number
from simstats.reporting.invocation import running_command
from simstats.reporting.render.drawing import draw_all, drawn
from simstats.reporting.render.exports import PAGE, file_names
from simstats.reporting.render.folder import replace_report, report_folder
from simstats.reporting.render.outline import Block, appendix, outline, with_bold_start
from simstats.reporting.render.pages import Report, notebook_html, report_files
from simstats.reporting.sections import provenance
from simstats.reporting.sections.section import Section
from simstats.simulation.stopping import MOST_DEALS
from simstats.style import font_warnings, missing_characters, styled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# What is told of a result before its report is drawn, so that a terminal need not wait for that.
BEFORE_DRAWING: ContextVar[Callable[[Result], None]] = ContextVar(
    "BEFORE_DRAWING", default=lambda result: None
)


class Result:
    """Findings, tables and figures. It shows itself in a notebook, and `save` writes its report."""

    def __init__(
        self,
        title: str,
        sections: Sequence[Section],
        data: Mapping[str, Any],
        *,
        intro: str = "",
        answer: str = "",
        command: str = "",
        is_study: bool = False,
    ) -> None:
        self.title = title
        self._sections, self._data, self._intro = sections, dict(data), intro
        self._answer, self._is_study = answer, is_study
        self._command = command or running_command()
        self.page: Path | None = None  # the HTML report, once one has been written

    @property
    def findings(self) -> list[str]:
        """The results in plain sentences, the answer first."""
        findings = [self._answer] if self._answer else []
        for section in self._sections:
            findings += section.exhibit.findings
            findings += [each for p in section.exhibit.parts if p.is_asked for each in p.findings]
        return findings

    @cached_property
    def warnings(self) -> list[str]:
        """What a reader must know before trusting the numbers."""
        return list(self._section_warnings)

    @cached_property
    def _section_warnings(self) -> list[str]:
        """The warnings that a page gives in their own sections, each with its place."""
        is_placed = len(self._sections) > 1
        warnings = (each for section in self._sections for each in section.warnings(is_placed))
        return list(dict.fromkeys(warnings))

    @property
    def metrics(self) -> pd.DataFrame:
        """Each mean with its se, low and high: by metric, and by case and section if several."""
        frames = {each.title: metrics_frame(each.cases) for each in self._sections if each.cases}
        frame = self._by_section(frames)
        return (
            frame.droplevel("case")
            if [len(each.cases) for each in self._sections] == [1]
            else frame
        )

    @property
    def differences(self) -> pd.DataFrame:
        """Each case's paired differences from its baseline, by case and metric."""
        frames = {}
        for section in self._sections:
            rows = [
                {"case": each.case.label, "metric": each.measure.name}
                | difference_data(each.difference)
                for each in section.changes
            ]
            if rows:
                frame = pd.DataFrame(rows).set_index(["case", "metric"])
                frames[section.title] = with_swept_values(frame, section.cases)
        return self._by_section(frames)

    def frame(self, level: str = "games", games: int | str | None = None) -> pd.DataFrame:
        """A row for each of the `games`, `rounds`, `turns` or `moves`, of all games or the first.

        What no log holds is played again. With several cases there is a `case` column, and in a
        study with several sections a `section` column.
        """
        places = [
            (section.title, case)
            for section in self._sections
            for case in section.cases
            if isinstance(case, Sampled)
        ]
        if not places:
            raise InputError("This result has no table of games. Use 'run' or 'compare' for one.")
        count = None if games is None else whole_number("games", games, 1, MOST_DEALS)
        tables = whole_table([case for _, case in places], level, count)
        frame = pd.concat(tables, ignore_index=True)
        if len(places) > 1:
            owners = np.repeat(np.arange(len(places)), [len(table) for table in tables])
            labels = [case.label for _, case in places]
            frame.insert(0, "case", pd.Categorical(labels, dict.fromkeys(labels))[owners], True)
            if len(self._sections) > 1:
                titles = [title for title, _ in places]
                frame.insert(
                    0, "section", pd.Categorical(titles, dict.fromkeys(titles))[owners], True
                )
        return frame

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The report's tables, unrounded, by the names of their CSV files."""
        return {name: table.unrounded for name, table in self._tables.items()}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The report's figures, by the names of their files."""
        figures = {name: styled(plot.draw) for name, plot in self._plots.items()}
        self._warn_of_fonts(map(missing_characters, figures.values()))
        return figures

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. A number that is not finite becomes None."""
        page = {"report": str(self.page)} if self.page else {}
        return _for_json({**self._data, "warnings": self.warnings, **page})

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write report.html, README.md, figures/ and tables/. Returns the page's path."""
        place = report_folder(user_path(folder))
        BEFORE_DRAWING.get()(self)
        self.warnings.extend(replace_report(place, report_files(self._report())))
        self.page = place / PAGE
        return self.page

    def __repr__(self) -> str:
        return "\n".join([self.title, *(f"- {line}" for line in self.findings + self.warnings)])

    def _repr_html_(self) -> str:
        return notebook_html(self._report())

    def _report(self) -> Report:
        figures = self._draw()  # first, since drawing may add a warning
        return Report(
            self.title,
            self._sections[0].exhibit.question if self._is_titled_by_command else "",
            bool(self._answer),
            [each for each in self.warnings if each not in self._section_warnings],
            self._blocks,
            self._appendix,
            provenance.setup_notes(self._cases),
            self._command.splitlines(),
            self._plots,
            figures,
            self._tables,
        )

    def _draw(self) -> dict[str, Drawn]:
        """The files of each figure, with any changes that the user has made to `figures`."""
        leading = [block.plots[0] for block in self._blocks if block.plots]
        made = vars(self).get("figures", {})
        jobs = [
            partial(drawn, plot, plot in leading, made.get(name))
            for name, plot in self._plots.items()
        ]
        figures = dict(zip(self._plots, draw_all(jobs), strict=True))
        self._warn_of_fonts(each.missing for each in figures.values())
        return figures

    def _warn_of_fonts(self, missing: Iterable[Iterable[str]]) -> None:
        self.warnings.extend([each for each in font_warnings(missing) if each not in self.warnings])

    def _by_section(self, frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
        if not frames:
            return pd.DataFrame()
        frame = pd.concat(frames, names=["section"])
        return frame.droplevel("section") if len(self._sections) == 1 else frame

    @property
    def _cases(self) -> list[Case]:
        return [case for section in self._sections for case in section.cases]

    @property
    def _is_titled_by_command(self) -> bool:
        """Whether the title merely names the set-up. A study's is its author's question."""
        return [each.title for each in self._sections] == [""]

    @cached_property
    def _blocks(self) -> list[Block]:
        if not self._is_study:  # a study's author chooses the analyses
            for section in self._sections:
                section.exhibit.extend(section.in_a_report())
        return outline(self._sections, [with_bold_start(self._answer), self._intro])

    @cached_property
    def _appendix(self) -> list[tuple[str, Plot | Table]]:
        setup = [("", table) for table in provenance.setup_tables(self._cases)]
        return [*setup, *appendix(self._sections)]

    @cached_property
    def _plots(self) -> dict[str, Plot]:
        plots = [(block.title, plot) for block in self._blocks for plot in block.plots]
        return self._named(plots + [each for each in self._appendix if isinstance(each[1], Plot)])

    @cached_property
    def _tables(self) -> dict[str, Table]:
        tables = [(block.title, table) for block in self._blocks for table in block.tables]
        return self._named(tables + [each for each in self._appendix if isinstance(each[1], Table)])

    def _named(self, things: Sequence[tuple[str, Any]]) -> dict[str, Any]:
        """Plots or tables, each given with its section's title, by the names of their files."""
        is_prefixed = len(self._sections) > 1
        names = file_names([(title if is_prefixed else "", thing.title) for title, thing in things])
        return {name: thing for name, (_, thing) in zip(names, things, strict=True)}


def exhibit_of(result: Result) -> Exhibit:
    """The first exhibit of a command's result, with all the result's warnings and its JSON."""
    section = result._sections[0]
    return replace(section.exhibit, warnings=result.warnings, data=_for_json(result._data))


@contextmanager
def surviving_failed_write(result: Result) -> Iterator[None]:
    """Turn a failure to write a result's files into a warning, so that its work is not lost."""
    try:
        yield
    except NotWritten as error:
        result.warnings.append(str(error))
    except OSError as error:
        result.warnings.append(f"{error.filename} could not be written: {error.strerror}.")


def _for_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _for_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(each) for each in value]
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
