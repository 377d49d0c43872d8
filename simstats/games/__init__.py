"""The built-in games. A package below this one is found by the `GAMES` in its `game` module."""
