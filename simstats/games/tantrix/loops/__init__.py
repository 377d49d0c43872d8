"""Winning loops: listing them, and playing loop patience by them, well or perfectly."""
