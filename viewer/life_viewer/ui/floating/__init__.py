"""The cards and bars over the field."""
