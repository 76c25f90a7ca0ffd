"""The steppers, and the choice between them."""
