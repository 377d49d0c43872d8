"""Imports point one way, and only the games' own folder knows any game."""

import ast

from tests.support import ROOT

LAYERS = [
    {"errors", "exhibits", "style", "progress"},
    {"inputs", "kernel", "stats"},
    {"plugins", "solving", "policies"},
    {"game"},
    {"games", "logs"},
    {"simulation"},
    {"reporting"},
    {"studies", "coaching"},
    {"commands"},
    {"cli"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
SHARED_BY_GAMES = {"contract", "options", "all_games", "find_game"}


def imports():
    """(importing module, imported name), each as the parts after `simstats`."""
    for path in (ROOT / "simstats").rglob("*.py"):
        own = path.relative_to(ROOT / "simstats").with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    full = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                    if full[0] == "simstats" and len(full) > 1 and full[1] != "__version__":
                        yield own, tuple(full[1:])


def test_a_package_imports_only_from_those_below_it():
    inner = [(own, used) for own, used in imports() if not own[0].startswith("__")]
    assert len(inner) > 100
    upward = [
        pair
        for pair in inner
        if pair[0][0] != pair[1][0] and LEVEL[pair[1][0]] >= LEVEL[pair[0][0]]
    ]
    assert upward == []


def test_a_game_is_imported_only_from_its_own_folder():
    into_a_game = [
        pair for pair in imports() if pair[1][0] == "games" and pair[1][1] not in SHARED_BY_GAMES
    ]
    assert into_a_game
    assert [(own, used) for own, used in into_a_game if own[:2] != used[:2]] == []
