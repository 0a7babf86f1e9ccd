"""Signing in, users and members."""
