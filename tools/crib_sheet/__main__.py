"""Measure `by-hand` and rewrite its crib sheets in docs/: python -m tools.crib_sheet"""

from functools import partial
from pathlib import Path

from simstats import style
from simstats.reporting.render.exports import figure_bytes
from simstats.stats.wording import in_words
from tools.crib_sheet.measures import measure, workload
from tools.crib_sheet.page import crib_sheet

DOCS = Path(__file__).parents[2] / "docs"
NAMES = {True: "crib-sheet", False: "crib-sheet-no-holes"}
DEALS, WORKLOAD_DEALS = 200_000, 1000


def write_sheet(folder: Path, holes: bool, deals: int) -> None:
    figure = style.styled(partial(crib_sheet, holes, measure(holes, deals)))
    for kind in ("pdf", "png"):
        path = folder / f"{NAMES[holes]}.{kind}"
        path.write_bytes(figure_bytes(figure, kind))
        print(f"Wrote {path}")


if __name__ == "__main__":
    for allowed in NAMES:
        write_sheet(DOCS, allowed, DEALS)
    for rule, ways in workload(True, WORKLOAD_DEALS).items():
        print(f"Ways checked for {rule} in a deal: {in_words(ways, rate=False)}")
