"""The charts. Each function takes plain estimates and returns a matplotlib Figure."""
