"""How good a domain's suggestions are."""
