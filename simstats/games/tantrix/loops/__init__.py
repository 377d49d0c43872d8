"""Listing the loops that run through all the tiles, and those of them that extend a board."""
