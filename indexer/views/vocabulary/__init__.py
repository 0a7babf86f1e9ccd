"""The vocabulary pages."""
