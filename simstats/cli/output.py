"""Results and errors in a terminal."""

from __future__ import annotations

import errno
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import typer

from simstats.errors import BAD_INPUT, FAILED, INTERRUPTED, InputError, announcing_notices
from simstats.exhibits import Exhibit, Table

if TYPE_CHECKING:
    from rich.console import Console

    from simstats.reporting.result import Result

BAD_PATH = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.ELOOP, errno.EACCES)
PIPED_WIDTH = 140
KEPT = "What was stored is kept, and the same command goes on from it."


def present(
    job: Callable[[], Result | None],
    as_json: bool = False,
    tables: int | None = None,
    in_full: bool = False,
    on_one_core: bool = False,
) -> None:
    """Do a command's work and print its result, with at most so many `tables` a section."""
    warned, printed, stdout = set[str](), list["Result"](), sys.stdout

    def print_once(result: Result) -> None:
        if result not in printed:
            printed.append(result)
            with redirect_stdout(stdout):
                _print(result, tables, in_full)

    def print_early(result: Result) -> None:
        # A closed pipe, at which rich exits, must not cost the report that is still to be written.
        with suppress(BrokenPipeError, SystemExit):
            print_once(result)

    def work() -> Result | None:
        from simstats.forking import CORES
        from simstats.reporting.result import BEFORE_DRAWING
        from simstats.simulation.workers.threads import core_count

        CORES.set(1 if on_one_core else core_count())
        if not (as_json or in_full):  # those two include what only the report works out
            BEFORE_DRAWING.set(print_early)
        return job()

    def warn(warning: str) -> None:
        if warning not in warned:
            warned.add(warning)
            print(f"Warning: {warning}", file=sys.stderr)

    try:
        # What a user's policy prints is no part of the result.
        with redirect_stdout(sys.stderr), announcing_notices(warn):
            result = copy_context().run(work)
    except InputError as error:
        _fail(f"Error: {error}", BAD_INPUT)
    except KeyboardInterrupt as interruption:
        _fail(str(interruption) or "Interrupted.", INTERRUPTED)
    except MemoryError:
        _fail(f"Error: Out of memory. Try fewer --workers. {KEPT}", FAILED)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        message = f"Error: {error.strerror or error}{place}."
        # Windows answers EINVAL to a name with a character such as ? or :.
        if error.errno in BAD_PATH or (error.errno == errno.EINVAL and error.filename):
            _fail(message, BAD_INPUT)
        _fail(f"{message} {KEPT}", FAILED)
    if result and as_json:
        print(json.dumps(result.to_dict(), indent=2))
    elif result:
        print_once(result)
    for warning in result.warnings if result else ():
        warn(warning)
    if result and result.page:
        print(f"Report: {result.page}", file=sys.stderr)


def _fail(message: str, status: int) -> None:
    print(message, file=sys.stderr)
    raise typer.Exit(status)


def _print(result: Result, tables: int | None, in_full: bool) -> None:
    from rich.console import Console

    width = None if sys.stdout.isatty() else PIPED_WIDTH
    console = Console(markup=False, highlight=False, emoji=False, width=width)
    console.print(result.title, style="bold")
    say = partial(console.print, soft_wrap=not console.is_terminal)
    if result._answer:
        say(result._answer)
    is_cut = False
    for section in result._sections:
        if len(result._sections) > 1:
            console.print(f"\n{section.title}", style="bold underline")
        whole = Exhibit()
        for exhibit in section.exhibit.with_parts():
            whole.extend(exhibit)
        whole.tables += [each for each in whole.appendix if isinstance(each, Table)]
        shown = whole if in_full else _in_brief(section.exhibit, tables, len(result._sections) > 1)
        is_cut |= len(shown.tables) < len(whole.tables) or shown.findings != whole.findings
        for finding in shown.findings:
            say(finding)
        for table in shown.tables:
            _print_table(console, table)
        for note in shown.notes:
            say(note, style="dim")
    if is_cut:
        say("--all prints the rest.", style="dim")


def _in_brief(exhibit: Exhibit, tables: int | None, is_one_of_several: bool) -> Exhibit:
    """What a terminal gets of a section unless all is asked for."""
    if is_one_of_several and tables == 0:
        return Exhibit(exhibit.findings[:1], notes=exhibit.notes)
    brief = Exhibit()
    for each in (exhibit, *(part for part in exhibit.parts if part.is_asked)):
        brief.extend(replace(each, tables=each.tables[:tables]))
    return brief


def _print_table(console: Console, table: Table) -> None:
    from rich import box
    from rich import table as rich_table
    from rich.text import Text

    # A narrow terminal has no room to repeat the case in every row.
    by_case = table.shown.columns[0] == "Case" and not table.shown.iloc[:, 0].is_unique
    groups = table.shown.groupby("Case", sort=False) if by_case else [("", table.shown)]
    for case, rows in groups:
        rows = rows.iloc[:, int(by_case) :]
        title = f"{table.title} to {case}" if by_case else table.title
        console.print(f"\n{title}", style="bold")
        grid = rich_table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for name in rows.columns:
            grid.add_column(Text(str(name)), overflow="fold")
        for row in rows.itertuples(index=False):
            grid.add_row(*(Text(str(cell)) for cell in row))
        console.print(grid)
    if table.note:
        console.print(table.note, style="dim")
