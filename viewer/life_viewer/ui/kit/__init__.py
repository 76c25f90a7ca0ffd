"""The look, and the controls that panels are made of."""
