"""Output in the encodings that Windows gives a redirection."""

import ast
import os
import re
import subprocess

import pytest

from simstats.cli.encoding import spelt
from tests.support import COMMAND, ROOT


def output(encoding, *words):
    settings = {"PYTHONIOENCODING": encoding}
    done = subprocess.run([*COMMAND, *words], capture_output=True, env=os.environ | settings)
    return done.returncode, done.stdout.decode(encoding), done.stderr.decode(encoding)


def test_signs_and_labels_survive_cp1252(here):
    (here / "short.toml").write_text('name = "Kväll 短"\nmax_rounds = 1', "utf-8")
    words = ["--rules", "swedish", "--rules", "short.toml", "--show", "rounds", "--games", "50"]
    status, printed, messages = output("cp1252", "compare", "triominos", *words)
    assert (status, "?" in printed, "Kväll \\u77ed" in printed) == (0, False, True), messages
    assert re.search(r"Rounds .* -> 1.*-\d.* to -\d", printed), printed


def test_help_and_errors_survive_ascii():
    assert "+/-0.001" in output("ascii", "run", "--help")[1]
    status, _, message = output("ascii", "run", "duel", "--set", "a−b")
    assert (status, message.strip()) == (2, "Error: --set takes KEY=VALUE, not 'a-b'.")


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("utf-8", "−1 ± 2 → ∞ é 🎲"),
        ("cp1252", "-1 ± 2 -> inf é \\U0001f3b2"),
        ("cp437", "-1 ± 2 -> ∞ é \\U0001f3b2"),
        ("ascii", "-1 +/- 2 -> inf \\xe9 \\U0001f3b2"),
    ],
)
def test_only_what_an_encoding_lacks_is_spelt_out(encoding, expected):
    assert spelt("−1 ± 2 → ∞ é 🎲", encoding) == expected


def test_each_sign_in_the_source_has_a_look_alike():
    signs = set()
    for path in (ROOT / "simstats").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings:
                signs |= {each for each in str(node.value) if each.isprintable() and each > "~"}
    assert "−" in signs
    assert {sign for sign in signs if "\\" in spelt(sign, "ascii") and not sign.isalpha()} == set()
