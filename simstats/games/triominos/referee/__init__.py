"""Checking and scoring a round that was played at a real table."""
