"""The log on disk: a manifest and Parquet parts. Nothing here knows any game."""
