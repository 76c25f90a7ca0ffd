"""A tab's file, lost work, scripts, and the library's shelves."""
