"""Triominos as people write it: places on the table, and recorded rounds."""
