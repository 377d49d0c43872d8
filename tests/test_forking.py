"""Work that the command line shares among processes gives what one process gives."""

import subprocess
import sys

import pytest

import simstats
from tests.support import COMMAND, parts, snapshot

SHARING = """
import os
from simstats.errors import InputError
from simstats.forking import CORES, do_all

def refuse():
    raise InputError("damaged")

waits = []
assert do_all([os.getpid] * 2, lambda: waits.append("alone")) == [os.getpid()] * 2
CORES.set(2)
assert os.getpid() not in do_all([os.getpid] * 2, lambda: waits.append("forked"))
assert waits == ["forked"]
assert do_all([lambda n=n: n for n in range(9)]) == list(range(9))
try:
    do_all([os.getpid, refuse])
except InputError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_jobs_are_forked_only_if_allowed_and_keep_their_order_and_errors():
    assert subprocess.check_output([sys.executable, "-c", SHARING], text=True) == "damaged\n"


@pytest.mark.slow
def test_a_report_is_the_same_on_one_core_and_on_several(here):
    words = ["compare", "triominos", "--policy", "random", "--policy", "greedy", "--games", "400"]
    for folder, flags in (("one", ["--workers", "1"]), ("all", [])):
        subprocess.run([*COMMAND, *words, "--out", folder, *flags], check=True, capture_output=True)
    one, several = (
        {path.name: data for path, data in snapshot(here / folder / "_report").items()}
        for folder in ("one", "all")
    )
    assert sum(name.endswith(".png") for name in one) > 1
    assert "points-by-source.png" in one  # from one of the analyses that a report has unasked
    assert one == several


def test_a_log_is_summarised_alike_in_any_stretches(here, monkeypatch):
    for games in (10, 25, 60):
        whole = simstats.run("line-patience", games=games, out="log")
    assert len(parts("log")) > 1
    monkeypatch.setattr("simstats.simulation.logs.reading.PARTS_A_STRETCH", 1)
    assert simstats.report("log").metrics.equals(whole.metrics)
