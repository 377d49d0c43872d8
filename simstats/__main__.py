"""`python -m simstats`."""

from simstats.cli import main

main()
