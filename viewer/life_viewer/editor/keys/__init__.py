"""Reaching an action: by its keys, the menu or the command search."""
