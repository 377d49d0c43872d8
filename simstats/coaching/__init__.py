"""Each move's chance of winning, in any game, and the advice and reviews that rest on it."""
