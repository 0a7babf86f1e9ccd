"""An indexer's work: the queue, drafts, and finished reviews."""
