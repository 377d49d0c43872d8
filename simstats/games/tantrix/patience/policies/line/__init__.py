"""The planner for line patience."""
