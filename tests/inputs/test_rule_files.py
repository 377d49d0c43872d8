import pytest

from simstats import InputError
from simstats.game.registry import find_game
from simstats.simulation.rulebook import find_rulebook

CLEAN = 'extends = "goliath"\nhexagon_bonus = [10, 20, 30]\nstack_shapes = true\ntarget = 1000\n'
ORDINARY = {
    "byte-order mark and CRLF": b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": ("# Våra regler\n" + CLEAN).encode("cp1252"),
    "upper case": CLEAN.upper().encode(),
    "title and blank rows": ("Game night rules [2024]\n\n" + CLEAN + "\n\n").encode(),
    "stray spaces": CLEAN.replace(" = ", " \u00a0=  ").replace('"g', '" g').encode(),
    "semicolons at line ends": CLEAN.replace("\n", ";\n").encode(),
    "semicolons in a list": CLEAN.replace(",", ";").encode(),
    "as a table": b"extends;goliath\nhexagon_bonus;10;20;30\nstack_shapes;yes\ntarget;1000",
    "curly quotes": CLEAN.replace('"goliath"', "“goliath”").encode(),
    "bare": b"extends=goliath\nhexagon bonus = 10,20,30\nStack-Shapes = Yes\ntarget = 1k # long",
}


def rules_from(tmp_path, data):
    (tmp_path / "house.toml").write_bytes(data)
    game = find_game("triominos")
    return find_rulebook(game, tmp_path / "house.toml").resolve(game, {})


@pytest.mark.parametrize("form", ORDINARY)
def test_an_ordinary_file_is_read_like_a_clean_one(form, tmp_path):
    rules = rules_from(tmp_path, ORDINARY[form])
    assert rules == rules_from(tmp_path, CLEAN.encode())
    assert (rules["opener"], rules["hexagon_bonus"], rules["target"]) == ("lot", [10, 20, 30], 1000)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"brige_bonus = 3", "house.toml: Unknown key 'brige_bonus'. Did you mean 'bridge_bonus'"),
        (b"extends = 'golaith'", "house.toml: Unknown edition 'golaith'. Did you mean 'goliath'"),
        (b"players = 7", "house.toml: players must be a whole number from 2 to 6"),
        (b"extend: goliath\nplayers = 3", "line 1: cannot read"),
        (b"Hexagon bonus 70/70/70\nplayers = 3", "line 1: cannot read"),
        (b"brige bonus;20\nplayers;3", "line 1: cannot read"),
        (b"target 300\nplayers = 3", "house.toml, line 1: cannot read 'target 300'"),
        (b"players = 3\nout 30", "house.toml, line 2: cannot read 'out 30'"),
        (b"target = 300; players = 3", "target must be a whole number"),
        (b"target = 1\ntarget = 2", "line 2.*twice"),
        (b"target = 1\nTarget = 2", "target is given twice"),
        (b"hexagon_bonus = [1, 2", "house.toml, line 1"),
        (b"players = 6\nhand_size = 10", "needs 60 tiles"),
        (b"", "no settings"),
        (b"\x00\x01", "not a text file"),
        (b"a = " + b"[" * 5000, "house.toml"),
        (b"#" * 200_000, "too large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_named(data, message, tmp_path):
    with pytest.raises(InputError, match=message):
        rules_from(tmp_path, data)
