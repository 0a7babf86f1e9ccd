"""Candidate generation: from a query to the shortlist of keyphrases and phrases to rank."""
