"""The camera, and finding one's way over the field and the timeline."""
