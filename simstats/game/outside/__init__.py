"""Games that users bring: the short way to write one, and loading it."""
