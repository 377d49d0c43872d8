"""The version of simstats."""

__version__ = "1.0.0"
