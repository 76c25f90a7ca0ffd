"""A dialog for each kind of question."""
