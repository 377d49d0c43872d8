"""From a set-up to batches of games in a log. Nothing here knows any game."""
