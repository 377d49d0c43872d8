"""Searching options and parameters for values that meet stated aims."""
