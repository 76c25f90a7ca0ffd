"""The field and its marks, on pygame's surfaces."""
