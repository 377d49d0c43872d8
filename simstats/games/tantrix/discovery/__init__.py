"""Discovery: one loop through all of the first so many tiles."""
