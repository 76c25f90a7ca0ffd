"""The editor: everything that the window does, with no window. Nothing here imports pygame."""
