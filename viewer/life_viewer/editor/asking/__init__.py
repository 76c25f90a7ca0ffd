"""What the editor asks of the user, with no window."""
