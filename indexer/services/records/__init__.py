"""Storing, reading and finding a domain's records."""
