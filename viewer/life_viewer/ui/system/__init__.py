"""The desktop: its display, keyboard and clipboard."""
