"""A report as one HTML page and as Markdown, with its figures and tables beside them."""

from __future__ import annotations

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from simstats.exhibits import Drawn, Plot, Table
from simstats.reporting.render.exports import MARK, MARKDOWN, PAGE, csv_bytes
from simstats.reporting.render.outline import Block
from simstats.stats.formatting import counted

if TYPE_CHECKING:  # it is slow to import, and most runs write no report
    import jinja2

MARKDOWN_SPECIAL = re.compile(
    r"[\\`*\[\]|$~#!@]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d)[.)]|:(?=//)|(?<=www)\."
)


@dataclass(frozen=True)
class Report:
    """All that the templates show. The last three are keyed by the names of their files."""

    title: str
    question: str
    has_answer: bool  # whether the first of the author's words are
    warnings: Sequence[str]  # those of no one section
    blocks: Sequence[Block]
    appendix: Sequence[tuple[str, Plot | Table]]  # each with its section's title
    setup_notes: Sequence[str]
    commands: Sequence[str]
    plots: Mapping[str, Plot]
    figures: Mapping[str, Drawn]
    tables: Mapping[str, Table]


def markdown_text(value: object) -> str:
    """Text on one line, escaped so that Markdown shows it as it is."""
    text = MARKDOWN_SPECIAL.sub(r"\\\g<0>", " ".join(str(value).split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def authors_html(text: str) -> str:
    """An author's Markdown as HTML. Raw HTML stays text, and a picture is a link to it."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return str(parser.render(text))


def authors_markdown(text: str) -> str:
    """An author's Markdown, in which any raw HTML or picture is escaped."""
    from markdown_it import MarkdownIt

    blocks = MarkdownIt("commonmark").parse(text)
    kinds = {token.type for block in blocks for token in (block, *(block.children or ()))}
    if kinds & {"html_block", "html_inline"}:
        text = text.replace("<", "&lt;")
    return text.strip().replace("![", "&#33;[")


@cache
def _environment() -> jinja2.Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["text"] = markdown_text
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.filters["as_html"] = authors_html
    environment.filters["as_markdown"] = authors_markdown
    environment.filters["counted"] = counted
    environment.tests["table"] = lambda thing: isinstance(thing, Table)
    return environment


def compile_templates() -> None:
    """Get ready for `report_files`, while there is time."""
    for name in ("page.html", "body.html", "report.css", "report.md"):
        _environment().get_template(name)


def _context(report: Report) -> dict[str, Any]:
    files = {
        f"tables/{name}.csv": csv_bytes(each.unrounded) for name, each in report.tables.items()
    }
    for name, figure in report.figures.items():
        files |= {f"figures/{name}.{kind}": file for kind, file in figure.files.items()}
    names = {id(each): name for name, each in (*report.plots.items(), *report.tables.items())}
    return vars(report) | {
        "mark": MARK,
        "narrow": {name: each.narrow for name, each in report.figures.items() if each.narrow},
        "name_of": lambda thing: names[id(thing)],
        "files": files,
    }


def render_template(name: str, **context: Any) -> str:
    """One of the templates, filled in."""
    return _environment().get_template(name).render(context)


def notebook_html(report: Report) -> str:
    """The page's body, which a notebook can show among its own."""
    return _environment().get_template("body.html").render(_context(report))


def report_files(report: Report) -> dict[str, bytes]:
    """Every file of a report, by its path within the report's folder."""
    context = _context(report)
    files: dict[str, bytes] = dict(context["files"])
    for name, template in ((PAGE, "page.html"), (MARKDOWN, "report.md")):
        files[name] = _environment().get_template(template).render(context).encode()
    return files
