"""A domain's model, the evidence that it gives about a record, and the ranker that weighs it."""
