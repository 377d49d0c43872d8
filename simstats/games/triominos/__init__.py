"""Triominos for two to six players, in five editions."""
