"""The extensions of a tab that find copies, list parts, try collisions, snap and trace."""
