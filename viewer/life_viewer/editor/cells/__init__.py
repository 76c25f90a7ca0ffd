"""Functions of patterns that editing needs. None knows of a tab."""
