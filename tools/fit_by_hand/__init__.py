"""Fitting the method of `by-hand`."""
