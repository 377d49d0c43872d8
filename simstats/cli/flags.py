"""The flags that several commands share. Values stay text, for the public functions to check."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from simstats.errors import InputError, quote

RULES, SIZE, MACHINE = "Rules", "How many games", "Where it runs"


def _option(text: str, metavar: str, panel: str | None = None, *names: str) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


GameName = Annotated[str, Argument(metavar="GAME", help="A game from 'simstats list'.")]
# Lists, so that `once` can refuse a repeat that would otherwise be dropped.
Rules = Annotated[list[str] | None, _option("An edition or a rule file.", "EDITION|FILE", RULES)]
ManyRules = Annotated[
    list[str] | None,
    _option("An edition or a rule file. Repeat it to compare.", "EDITION|FILE", RULES),
]
Set = Annotated[
    list[str] | None, _option("Change an option. May repeat.", "KEY=VALUE", RULES, "--set")
]
Sweep = Annotated[
    list[str] | None, _option("Try each value of an option. May repeat.", "KEY=A,B,C", RULES)
]
Players = Annotated[str | None, _option("Short for --set players=N.", "N", RULES)]
Colour = Annotated[
    str | None, _option("Short for --set colour=NAME.", "NAME", RULES, "--colour", "--color")
]
Policy = Annotated[
    list[str] | None,
    _option(
        "One for all seats or one a seat: a name, file.py:name or module:name, with any "
        "(key=value).",
        "P[,P...]",
    ),
]
ManyPolicies = Annotated[list[str] | None, _option("As for run. May repeat.", "P[,P...]")]
Games = Annotated[str | None, _option("Deals to play, such as 5000, 1e6 or 10M.", "N", SIZE)]
Time = Annotated[str | None, _option("Stop after a time, such as 90s or 5m.", "TIME", SIZE)]
Precision = Annotated[
    str | None, _option("Stop at ±0.001, say, or at ±5% of the estimate.", "0.001|5%", SIZE)
]
Metric = Annotated[
    str | None, _option("What --precision applies to. Default: the first.", "NAME", SIZE)
]
Seed = Annotated[str, _option("Chooses the deals. Default: 0.", "S")]
Method = Annotated[str, _option("Importance sampling is for very rare wins.", "plain|importance")]
Rotate = Annotated[bool, Option("--rotate", help="Play each deal in every rotation of the seats.")]
Detail = Annotated[list[str] | None, _option("Also log a finer table. May repeat.", "rounds|moves")]
Show = Annotated[
    list[str] | None, _option("Metrics to compare, or all. Default: the main ones.", "NAME[,...]")
]
Workers = Annotated[str | None, _option("Threads to use. Default: every core.", "N", MACHINE)]
Scheduler = Annotated[str | None, _option("Play on a Dask cluster.", "ADDRESS", MACHINE)]
Memory = Annotated[str | None, _option("The most memory to use, such as 8GB.", "SIZE", MACHINE)]
Checkpoint = Annotated[
    Path | None, _option("Where a long solve keeps its progress.", "DIR", MACHINE)
]
LogFolder = Annotated[
    Path | None, _option("Keep the log here; the same command resumes it.", "DIR")
]
CasesFolder = Annotated[
    Path | None, _option("For the logs and report. Default: under simstats-out/.", "DIR")
]
ReportFolder = Annotated[Path | None, _option("Default: _report in the log's folder.", "DIR")]
Picture = Annotated[
    Path | None, _option("A picture (.png, .svg, .pdf), or a folder for a report.", "FILE")
]
ReplayFile = Annotated[
    Path | None,
    _option("A picture (.png, .svg, .pdf), animation (.gif) or table (.csv, .txt).", "FILE"),
]
Json = Annotated[bool, Option("--json", help="Print one JSON document instead.")]


def pairs(flag: str, texts: list[str] | None, **shortcuts: str | None) -> dict[str, Any]:
    """KEY=VALUE arguments, and the flags that stand for some, as a dict."""
    found: dict[str, Any] = {}
    for text in [
        *(texts or ()),
        *(f"{key}={each}" for key, each in shortcuts.items() if each is not None),
    ]:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise InputError(f"{flag} takes KEY=VALUE, not {quote(text)}.")
        if key in found:
            raise InputError(f"The option {key} is given twice.")
        try:
            found[key] = json.loads(value) if value.startswith("{") else value
        except ValueError:
            raise InputError(f"The table for {key} must be JSON, not {quote(value)}.") from None
    return found


def once(flag: str, values: list[str] | None) -> str | None:
    if values and len(values) > 1:
        raise InputError(
            f"This command takes {flag} once. To compare several, use 'simstats compare'."
        )
    return values[0] if values else None
