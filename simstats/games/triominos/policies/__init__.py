"""The built-in Triominos policies."""
