"""The trainer of the Triominos policy `expert`."""
