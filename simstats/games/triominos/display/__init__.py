"""Matches for people to read: pictures, replays and the log's finer tables."""
