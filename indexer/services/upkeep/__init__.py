"""Keeping old indexing right: probable omissions, and the records that an edition concerns."""
