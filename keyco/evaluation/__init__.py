"""Measuring methods against known keyphrases. `scoring.evaluate` is the way in."""
