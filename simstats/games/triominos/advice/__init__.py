"""Advice on a round that someone is playing, and what its review needs."""
