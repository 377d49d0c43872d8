"""The commands."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import simstats
from simstats.cli import flags
from simstats.cli.flags import once, pairs
from simstats.cli.output import present

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"simstats {simstats.__version__}")
        raise typer.Exit


@app.callback()
def simstats_command(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Simulate Tantrix Solitaire and Triominos, and report on the results."""


def _or_automatic(out: Path | None) -> Path:
    from simstats.commands.arguments import AUTOMATIC

    return out or AUTOMATIC


@app.command()
def run(
    game: flags.GameName,
    rules: flags.Rules = None,
    settings: flags.Set = None,
    players: flags.Players = None,
    colour: flags.Colour = None,
    policy: flags.Policy = None,
    games: flags.Games = None,
    time: flags.Time = None,
    precision: flags.Precision = None,
    metric: flags.Metric = None,
    seed: flags.Seed = "0",
    method: flags.Method = "plain",
    rotate: flags.Rotate = False,
    detail: flags.Detail = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.LogFolder = None,
    json: flags.Json = False,
) -> None:
    """Play many games and print each metric with its 95% interval."""
    present(
        lambda: simstats.run(
            game,
            rules=once("--rules", rules),
            set=pairs("--set", settings, players=players, colour=colour),
            policy=once("--policy", policy),
            games=games,
            time=time,
            precision=precision,
            metric=metric,
            seed=seed,
            method=method,
            rotate=rotate,
            detail=detail or (),
            workers=workers,
            scheduler=scheduler,
            out=out,
            progress=True,
        ),
        json,
        tables=1,
    )


@app.command()
def compare(
    game: flags.GameName,
    rules: flags.ManyRules = None,
    settings: flags.Set = None,
    sweep: flags.Sweep = None,
    players: flags.Players = None,
    colour: flags.Colour = None,
    policy: flags.ManyPolicies = None,
    show: flags.Show = None,
    games: flags.Games = None,
    time: flags.Time = None,
    precision: flags.Precision = None,
    metric: flags.Metric = None,
    seed: flags.Seed = "0",
    method: flags.Method = "plain",
    detail: flags.Detail = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.CasesFolder = None,
    json: flags.Json = False,
) -> None:
    """Compare rules, policies or swept values on the same deals, against the first."""
    present(
        lambda: simstats.compare(
            game,
            rules=rules,
            set=pairs("--set", settings, players=players, colour=colour),
            policy=policy,
            sweep=pairs("--sweep", sweep),
            show=",".join(show or ()),
            games=games,
            time=time,
            precision=precision,
            metric=metric,
            seed=seed,
            method=method,
            detail=detail or (),
            workers=workers,
            scheduler=scheduler,
            out=_or_automatic(out),
            progress=True,
        ),
        json,
        tables=1,
    )


@app.command()
def tournament(
    game: flags.GameName,
    policy: Annotated[
        list[str] | None, Option(metavar="P[,P...]", help="The entrants. Default: the game's own.")
    ] = None,
    rules: flags.Rules = None,
    settings: flags.Set = None,
    games: flags.Games = None,
    seed: flags.Seed = "0",
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.CasesFolder = None,
    json: flags.Json = False,
) -> None:
    """Play every pair of policies, seats rotated, and rate them."""
    present(
        lambda: simstats.tournament(
            game,
            policy=policy,
            rules=once("--rules", rules),
            set=pairs("--set", settings),
            games=games,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            out=_or_automatic(out),
            progress=True,
        ),
        json,
    )


@app.command()
def study(
    file: Annotated[Path, Argument(metavar="FILE.toml")],
    template: Annotated[
        bool, Option("--template", help="Write an example study to FILE instead.")
    ] = False,
    games: flags.Games = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    out: flags.CasesFolder = None,
    json: flags.Json = False,
) -> None:
    """Run every case of a study file, then write its report."""

    def start_from_template() -> None:
        from simstats.commands.study import write_template

        write_template(file)
        print(f"Wrote {file}. Edit it, then run: simstats study {file}")

    def carry_out() -> "simstats.Result":
        folder = _or_automatic(out)
        return simstats.study(
            file, games=games, workers=workers, scheduler=scheduler, out=folder, progress=True
        )

    present(start_from_template if template else carry_out, json, tables=0)


@app.command()
def report(
    folders: Annotated[list[Path], Argument(metavar="DIR...")],
    out: flags.ReportFolder = None,
    json: flags.Json = False,
) -> None:
    """Write a report, as HTML and Markdown, from stored logs alone."""
    usual = folders[0] / "_report" if len(folders) == 1 else Path("simstats-out", "report")
    present(lambda: simstats.report(*folders, out=out or usual), json, tables=0)


@app.command()
def replay(
    source: Annotated[
        str, Argument(metavar="DIR|GAME", help="A log, or a game with its set-up as for run.")
    ],
    index: Annotated[str, Argument(metavar="INDEX", help="The game's number, from 0.")],
    policy: flags.Policy = None,
    round: Annotated[str | None, Option(metavar="N", help="Only this round, from 1.")] = None,
    out: flags.ReplayFile = None,
    rules: flags.Rules = None,
    settings: flags.Set = None,
    players: flags.Players = None,
    colour: flags.Colour = None,
    seed: Annotated[str | None, Option(metavar="S", help="Without a log: as for run.")] = None,
    method: Annotated[str | None, Option(metavar="NAME", help="Without a log: as for run.")] = None,
    rotate: flags.Rotate = False,
    json: flags.Json = False,
) -> None:
    """Show one game move by move, as text, a picture or an animation."""
    present(
        lambda: simstats.replay(
            source,
            index,
            policy=once("--policy", policy),
            round=round,
            out=out,
            rules=once("--rules", rules),
            set=pairs("--set", settings, players=players, colour=colour),
            seed=seed,
            method=method,
            rotate=rotate,
        ),
        json,
        tables=0 if out else None,
    )


@app.command()
def solve(
    game: flags.GameName,
    rules: flags.Rules = None,
    settings: flags.Set = None,
    colour: flags.Colour = None,
    workers: flags.Workers = None,
    memory: flags.Memory = None,
    checkpoint: flags.Checkpoint = None,
    out: flags.Picture = None,
    json: flags.Json = False,
) -> None:
    """Compute exact answers: deals won by perfect play, or a puzzle's solutions."""
    present(
        lambda: simstats.solve(
            game,
            rules=once("--rules", rules),
            set=pairs("--set", settings, colour=colour),
            workers=workers,
            memory=memory,
            checkpoint=checkpoint,
            out=out,
            progress=True,
        ),
        json,
    )


@app.command()
def advise(
    game: flags.GameName,
    stack: Annotated[
        str | None, Option(metavar="N,N,...", help="The tiles from the top down.")
    ] = None,
    table: Annotated[
        str | None,
        Option(metavar="TEXT|FILE", help="The tiles laid so far, as replay prints them."),
    ] = None,
    hand: Annotated[str | None, Option(metavar="N", help="The tile to lay now.")] = None,
    rules: flags.Rules = None,
    settings: flags.Set = None,
    colour: flags.Colour = None,
    workers: flags.Workers = None,
    out: flags.Picture = None,
    json: flags.Json = False,
) -> None:
    """Help with your own patience: each move's chance, or whether a stack can be won."""
    laid = Path(table) if table and os.path.isfile(table) else table  # noqa: PTH113 (any length)
    present(
        lambda: simstats.advise(
            game,
            stack=stack,
            table=laid,
            hand=hand,
            rules=once("--rules", rules),
            set=pairs("--set", settings, colour=colour),
            workers=workers,
            out=out,
            progress=True,
        ),
        json,
    )


@app.command()
def score(
    file: Annotated[Path, Argument(metavar="FILE.csv")],
    rules: flags.Rules = None,
    settings: flags.Set = None,
    players: flags.Players = None,
    out: flags.Picture = None,
    json: flags.Json = False,
) -> None:
    """Referee a recorded Triominos round."""
    present(
        lambda: simstats.score(
            file,
            rules=once("--rules", rules),
            set=pairs("--set", settings, players=players),
            out=out,
        ),
        json,
    )


@app.command("list")
def list_command(
    game: Annotated[str | None, Argument(metavar="[GAME]")] = None, json: flags.Json = False
) -> None:
    """List the games with their editions, options and policies."""
    present(lambda: simstats.list(game), json)
