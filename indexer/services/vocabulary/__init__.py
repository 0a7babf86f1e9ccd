"""A domain's keyphrases, and what managers decide about them."""
