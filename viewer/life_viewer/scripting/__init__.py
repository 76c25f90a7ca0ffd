"""The user's scripts: finding them, and running each in a process of its own."""
