"""From a record's characters to its sentences, tokens, tags, terms and candidates."""
