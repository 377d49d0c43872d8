"""Words and pictures for laying the tile in hand, as in patience and the duel."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from simstats.game.coach import Coach, Retraced
from simstats.game.engine import Engine
from simstats.games.tantrix.core.board import STEP
from simstats.games.tantrix.core.drawing import draw_layout
from simstats.games.tantrix.core.notation import layout_of
from simstats.games.tantrix.core.retracing import retrace
from simstats.games.tantrix.core.tiles import BAND_ENDS, COLOURS, EDGES
from simstats.games.tantrix.core.typed import write_placement

EDGE_NAMES = ("right", "lower right", "lower left", "left", "upper left", "upper right")


class StackCoach(Coach):
    """The coach of a game whose view is a `StackView`."""

    stage_name, draws = "tile", True

    def colours(self, view: Any) -> Sequence[str]:
        """The colours that are played for, the deciding seat's first."""
        raise NotImplementedError

    def write(self, view: Any, move: int) -> str:
        return write_placement(laid_by(view, move))

    def describe(self, view: Any, move: int) -> str:
        cell, tile, rotation = laid_by(view, move)
        if not view.board.count:
            return f"lay tile {tile} first"
        colour, tile_at = self.colours(view)[0], view.board.tile_at
        ends = BAND_ENDS[COLOURS[colour], tile, rotation].tolist()
        edge = next(each for each in [*ends, *range(EDGES)] if tile_at[cell + STEP[each]])
        start, end = ends[::-1] if edge == ends[1] else ends
        return (
            f"lay tile {tile} to the {EDGE_NAMES[edge - 3]} of tile {tile_at[cell + STEP[edge]]}, "
            f"with {colour} running from {EDGE_NAMES[start]} to {EDGE_NAMES[end]}"
        )

    def facts(self, view: Any) -> dict[str, Any]:
        return {"tile": view.tile}

    def stage(self, view: Any, number: int) -> int:
        return view.board.count + 1

    def draw(self, axes: Axes, view: Any, move: int, others: Sequence[int]) -> None:
        laid = laid_by(view, move)
        draw_layout(
            axes,
            [*layout_of(view.board), laid],
            follow=[COLOURS[colour] for colour in self.colours(view)],
            highlight=laid[0],
            frame=view.moves.cell[list(others)].tolist(),
        )

    def retrace(self, engine: Engine) -> Retraced:
        return retrace(engine, self.position)


def laid_by(view: Any, move: int) -> tuple[int, int, int]:
    """The cell, tile and rotation of a move."""
    return int(view.moves.cell[move]), view.tile, int(view.moves.rotation[move])
