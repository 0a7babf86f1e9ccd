"""The Upkeep pages."""
