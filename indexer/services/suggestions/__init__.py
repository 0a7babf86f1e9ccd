"""Each domain's model: training it, keeping it current, and asking it."""
