"""The exact solver of loop patience."""
