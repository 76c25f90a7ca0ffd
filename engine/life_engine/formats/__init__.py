"""Pattern files. Readers fill a `Draft` as the text streams by, and writers take a `Export`."""
