"""The parts of a domain's model: counts and inverted indexes that one more record can update."""
