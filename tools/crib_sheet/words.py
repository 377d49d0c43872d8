"""The sentences of the crib sheet. The policy must do what they say and no more."""

GOAL = (
    "Lay the 14 tiles, as they come, into one red loop{ban}. Keep the stack numbers up, and find"
    " the next tile below. As always, each tile must touch another, touching edges must match, and"
    " a tile that fits a forced space (an empty cell that touches three or more tiles) must go into"
    " one. Cells without a letter stay empty."
)
ORDER = "For each tile, go down rules 2 to 6 until one place is left. Skip a rule that leaves none."
RULE_TEXTS = {  # by rule: its title, and what to do
    "opening": (
        "Choose your map, once",
        "Lay the first tile, take the second, and read the third's number. Look up their red bands"
        " in the table above: it gives a map, and the first tile's letter. Turn that tile to suit.",
    ),
    "map": (
        "Stay on the map",
        "Lay each tile on a lettered cell, with its red band as drawn. It need not join the red"
        " line yet. If no such place is legal, the deal is as good as lost: go anywhere.",
    ),
    "next_tile": (
        "Leave the next tile a place",
        "Keep the places after which the next tile can go on the map too. For rules 4 and 5,"
        " picture both laid, the next one wherever it does best.",
    ),
    "dead_gaps": (
        "Leave no dead gap",
        "A gap is an empty lettered cell that touches a tile. It is dead if no tile still to come"
        " fits it, with red as drawn. Check against the tiles at the top.",
    ),
    "stranded": (
        "Strand the fewest tiles",
        "A tile still to come is stranded if, drawn now, it could not go on the map: it fits no"
        " gap, or a forced space pulls it away. Stop counting at three.",
    ),
    "letters": (
        "Take the earliest letter",
        "If there is still a choice, lay the tile in hand on the letter that comes first in the"
        " alphabet. If a straight fits either way round, take either.",
    ),
}
HIDDEN = "Stack hidden? Use the table's last column, skip rule 3, and win {wins}."
SMALL_PRINT = (
    "Pictures 2 to 6 show three rows of a map, with the cell at fault dashed. A rule's worth is the"
    " wins in 100 deals that you lose by skipping only that rule. Each figure is from {deals:,}"
    " simulated deals (seed {seed}) that the method was not fitted on; ± spans a 95% interval."
    " simstats plays it as by-hand."
)
