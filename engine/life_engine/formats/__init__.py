"""Pattern files. Readers fill a `Document` as the text streams by, and writers take a `Source`."""
