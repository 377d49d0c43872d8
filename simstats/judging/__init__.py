"""The scorecard of a rule set: its measures on a ladder of players, and its verdicts."""
