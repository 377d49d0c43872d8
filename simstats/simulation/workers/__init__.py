"""Playing batches: one worker and its seats, and the pools of threads or machines."""
