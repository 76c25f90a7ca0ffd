"""The pointer, the selection, the ghost and the clipboard."""
