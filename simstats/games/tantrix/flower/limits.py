"""The Flower's fixed numbers, which its description needs without any compiled code."""

SEATS = 2
HAND = 7
MOST_TIES_IN_A_ROW = 100  # two policies that never err would otherwise tie for ever
