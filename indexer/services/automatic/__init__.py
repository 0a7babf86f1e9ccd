"""The automatic lane: records that promise enough are indexed without an indexer."""
