"""The programs that make the data which simstats ships. They are not in the wheel."""
