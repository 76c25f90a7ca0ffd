"""Random patterns and places for property tests, drawn to the edges of leaves and of the torus."""

from random import Random

from hypothesis import strategies as st

from reference import wrap

coordinates = st.one_of(
    st.integers(-70, 70),
    st.integers(-40, 40).map(lambda n: wrap(2**31 + n)),
    st.integers(-(2**31), 2**31 - 1),
)


@st.composite
def clusters(draw, side=12, most=3):
    """A few small soups, anywhere."""
    cells = set()
    for _ in range(draw(st.integers(1, most))):
        x, y, random = draw(coordinates), draw(coordinates), Random(draw(st.integers(0, 2**32)))
        square = [(wrap(x + i), wrap(y + j)) for i in range(side) for j in range(side)]
        cells |= {cell for cell in square if random.random() < 0.45}
    return cells
