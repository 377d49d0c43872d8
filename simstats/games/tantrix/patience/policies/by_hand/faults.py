"""What each rule of `by-hand` counts against a way.

A *gap* is an empty cell of the map that touches a tile.
"""

from simstats.games.tantrix.core.board import facing
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.patience.ends import FITTING_TILES
from simstats.games.tantrix.patience.policies.by_hand.ways import Outlook
from simstats.kernel.intrinsics import count_bits, lowest_bit
from simstats.kernel.jit import inline, kernel

RULES = ("next_tile", "dead_gaps", "stranded", "letters")
NEXT_TILE, DEAD_GAPS, STRANDED, LETTERS = range(len(RULES))
MANY = 3  # nobody has to count further


@kernel
def count_faults(rule: int, outlook: Outlook) -> int:
    """A number below 16. Fewer is better."""
    if rule == NEXT_TILE:
        return int(not outlook.has_next)
    if rule == DEAD_GAPS:
        return int(dead_gaps(outlook) != 0)
    if rule == STRANDED:
        return min(count_bits(stranded_tiles(outlook)), MANY)
    return int(outlook.plan.letter[outlook.place])


@inline
def is_gap(outlook: Outlook, place: int) -> bool:
    cell = outlook.plan.cell[place]
    return outlook.board.tile_at[cell] == 0 and facing(outlook.board, cell) != 0


@inline
def tiles_for_gap(outlook: Outlook, place: int) -> int:
    """The tiles to come that have a gap's band, and match the tiles round it."""
    pattern = facing(outlook.board, outlook.plan.cell[place])
    return FITTING_TILES[pattern | outlook.plan.band[place] * outlook.colour] & outlook.to_come


@inline
def dead_gaps(outlook: Outlook) -> int:
    """The set of gaps, by place, that no tile to come fits."""
    dead = 0
    for place in range(TILES):
        dead |= (is_gap(outlook, place) and tiles_for_gap(outlook, place) == 0) << place
    return dead


@inline
def stranded_tiles(outlook: Outlook) -> int:
    """The tiles to come that could not be laid on the map if they came now."""
    board, forced, slots = outlook.board, 0, outlook.forced
    while slots:
        forced |= FITTING_TILES[board.pattern_in[lowest_bit(slots)]]
        slots &= slots - 1
    stranded = outlook.to_come
    for place in range(TILES):
        if is_gap(outlook, place):
            is_forced = outlook.forced >> board.slot_of[outlook.plan.cell[place]] & 1
            kept_away = 0 if is_forced else forced
            stranded &= ~(tiles_for_gap(outlook, place) & ~kept_away)
    return stranded
