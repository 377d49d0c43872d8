"""The command line and the Python functions are one interface."""

import inspect
import json

import pytest
import typer

import simstats
from simstats.cli.app import app
from tests.support import cli

COMMANDS = typer.main.get_command(app).commands
RELEASED = {
    "run": "rules set players colour color policy games time precision metric seed method rotate "
    "detail workers scheduler out json",
    "compare": "rules set sweep players colour color policy show games time precision metric seed "
    "method detail workers scheduler out json",
    "tournament": "policy rules set games seed workers scheduler out json",
    "study": "template games workers scheduler out json",
    "report": "out json",
    "replay": "policy round out rules set players colour color seed method rotate json",
    "solve": "rules set colour color workers memory checkpoint keep-checkpoint out json",
    "advise": "stack table hand rules set colour color workers out json",
    "score": "rules set players out json",
    "list": "json",
}


def spellings(name):
    return {each for parameter in COMMANDS[name].params for each in parameter.opts}


@pytest.mark.parametrize("name", RELEASED)
def test_released_flags_stay(name):
    assert spellings(name) >= {f"--{flag}" for flag in RELEASED[name].split()}


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"serve"}))
def test_each_flag_is_a_keyword(name):
    keywords = {each.removeprefix("--").replace("-", "_") for each in spellings(name)}
    parameters = inspect.signature(getattr(simstats, name)).parameters
    assert keywords - {"json", "all", "color"} == set(parameters) - {"progress"}
    if "color" in keywords:
        positional = ["line-patience", 0][: 1 + ("index" in parameters)]
        with pytest.raises(simstats.InputError, match="Unknown colour 'pink'"):
            getattr(simstats, name)(*positional, color="pink")


@pytest.mark.parametrize("name", sorted(RELEASED.keys() - {"list"}))
def test_a_missing_argument_is_named(name):
    result = cli(name)
    assert (result.exit_code, "Missing argument" in result.stderr) == (2, True)


def test_a_keyword_does_what_its_flag_does(here):
    printed = cli("solve", "discovery", "--set", "tiles=3", "--colour", "red", "--json").stdout
    solved = simstats.solve("discovery", set={"tiles": 3}, colour="red").to_dict()
    assert (solved, solved["solutions"]) == (json.loads(printed), 0)
    assert simstats.run("triominos", players=3, games=1).to_dict()["rules"]["players"] == 3
    assert "score_2" in simstats.replay("triominos", 0, players=3).to_dict()["metrics"]
    with pytest.raises(simstats.InputError, match="players is given twice"):
        simstats.run("triominos", players=3, set={"Players": 4})
    simstats.study("new.toml", template=True)
    assert "[[section]]" in (here / "new.toml").read_text("utf-8")


def test_text_that_names_a_file_stands_for_its_content(here):
    (here / "table.txt").write_text("no tile")
    with pytest.raises(simstats.InputError) as from_text:
        simstats.advise("line-patience", table="no tile", hand=1)
    with pytest.raises(simstats.InputError) as from_file:
        simstats.advise("line-patience", table="table.txt", hand=1)
    assert str(from_file.value) == str(from_text.value)
