"""The command that lists what there is to play."""

from simstats.cli.command import Command, Flag, Kind

LIST = Command(
    "list",
    "List the games with their editions, options and policies.",
    [Flag("game", "[GAME]", kind=Kind.ARGUMENT, optional=True)],
)
