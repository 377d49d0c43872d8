"""What simstats is timed against: the C++ yardsticks, and an earlier release of its own."""

import compileall
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from experiments.benchmark.measuring import ROOT, Rate

YARDSTICKS = Path(__file__).parent / "yardsticks"
FIRST_RELEASE = "6fbfea2"
_TIMED_RUN = """
import json, sys, tempfile, time, simstats
game, games, policy = json.loads(sys.argv[1])
simstats.run(game, games=1, policy=policy)
with tempfile.TemporaryDirectory() as out:
    start = time.perf_counter()
    simstats.run(game, games=games, policy=policy, workers=1, out=out)
    print(games / (time.perf_counter() - start))
"""


def build_yardstick(game: str, folder: Path) -> Path | None:
    """The game's C++ program, or None without a compiler."""
    compiler = shutil.which(os.environ.get("CXX", "g++")) or shutil.which("clang++")
    if compiler is None:
        return None
    program, flags = folder / game, ("-O3", "-march=native", "-std=c++17")
    subprocess.run([compiler, *flags, "-o", program, YARDSTICKS / f"{game}.cpp"], check=True)
    return program


def program(path: Path, games: int) -> Rate:
    """Games a second by another program's own clock."""
    return lambda: json.loads(subprocess.check_output([path, str(games)]))["games_per_second"]


def unpack_release(commit: str, folder: Path) -> Path | None:
    """A folder with the package as it was at a commit, or None if git does not have that."""
    try:
        line = ["git", "archive", commit, "simstats"]
        archive = subprocess.run(line, cwd=ROOT, check=True, capture_output=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / commit, filter="data")
    compileall.compile_dir(folder / commit, quiet=1)
    return folder / commit


def logged_by(package: Path, game: str, games: int, policy: str) -> Rate:
    """As `logged`, for the package in a folder, in a process of its own."""
    line = [sys.executable, "-c", _TIMED_RUN, json.dumps([game, games, policy])]
    return lambda: float(subprocess.check_output(line, cwd=package))
