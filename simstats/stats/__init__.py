"""Estimates with intervals. Nothing here knows any game."""
