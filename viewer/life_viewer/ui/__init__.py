"""What the window shows, and how its events reach the editor."""
