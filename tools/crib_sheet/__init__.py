"""Measuring and drawing the crib sheet of `by-hand`."""
