"""Several cases at once: combining them, reading study files, and carrying them out."""
