"""The rules of Triominos as kernels, from the tiles up to a whole match."""
