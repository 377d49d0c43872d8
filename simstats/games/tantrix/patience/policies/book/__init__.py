"""Opening books: the early moves of a policy, worked out once."""
