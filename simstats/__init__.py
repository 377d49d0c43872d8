"""Monte Carlo simulation and reports for Tantrix Solitaire and Triominos."""

__version__ = "1.0.0"
