"""The ranker, which turns features into probabilities. It sees arrays only, never a text."""
