"""Patterns, icons and themes: data only."""
