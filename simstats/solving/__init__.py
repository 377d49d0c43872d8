"""The parts of an exact solver that know no game: table, checkpoint, thread pool and budget."""
