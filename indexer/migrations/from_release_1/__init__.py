"""The steps that fill the new tables and columns from what release 1 stored."""
