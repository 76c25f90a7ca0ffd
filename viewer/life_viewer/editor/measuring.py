"""Getting a pattern ready, on another thread, for the window's thread to draw."""

import life_engine as life


def measured(pattern: life.Pattern) -> life.Pattern:
    """Itself. With its population and bounds known, drawing it waits for no lock."""
    _ = pattern.population, pattern.bounds
    return pattern
