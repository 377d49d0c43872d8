"""Advice on a deal that someone is playing with real tiles."""
