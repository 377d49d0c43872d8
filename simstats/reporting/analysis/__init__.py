"""The numbers of a report: its cases, and the differences between them."""
