"""The duel: two players draw from one stack, and the longer line wins."""
