"""Two steppers, HashLife and tiles, and the choice between them."""
