"""The Flower: seven tiles as a centre and a ring, alone or as a race."""
