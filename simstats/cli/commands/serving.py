"""The command that serves the local page."""

from simstats.cli import flags
from simstats.cli.command import Command, Flag, Kind

SERVE = Command(
    "serve",
    "Open a page in the browser for playing patience and trying out Triominos rules.",
    [
        Flag("port", "N", "The port on this computer: 8714 unless given, or 0 for any free one."),
        Flag("no_browser", help="Just print the page's address.", kind=Kind.SWITCH),
        flags.WORKERS,
    ],
    has_json=False,
    home="simstats.web.server",
)
