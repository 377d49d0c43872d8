"""The policy `by-hand`: a method for loop patience that a person can follow from one page."""
