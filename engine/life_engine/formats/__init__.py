"""Pattern files. Readers make a `Document` of flat trees, and writers take one tree."""
