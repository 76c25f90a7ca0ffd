import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from reference import SIDE, cells_of, drawn, wrap
from strategies import clusters, coordinates

GLIDER = drawn(".O. ..O OOO")
lengths = st.one_of(st.integers(0, 90), st.integers(0, SIDE), st.just(SIDE))


@given(clusters())
def test_cells_come_back_as_they_went_in(cells):
    pattern = life.from_cells(cells)
    assert cells_of(pattern) == cells
    assert pattern.population == len(cells)
    assert all(cell in pattern for cell in sorted(cells)[:5])
    assert pickle.loads(pickle.dumps(pattern)) == pattern


@given(clusters(), coordinates, coordinates)
def test_shift(cells, dx, dy):
    moved = {(wrap(x + dx), wrap(y + dy)) for x, y in cells}
    assert life.from_cells(cells).shift(dx, dy) == life.from_cells(moved)


@given(clusters(side=40, most=2))
def test_rotations_and_flips_are_about_the_origin(cells):
    pattern = life.from_cells(cells)
    assert cells_of(pattern.rotate(90)) == {(wrap(-y), x) for x, y in cells}
    assert cells_of(pattern.rotate(180)) == {(wrap(-x), wrap(-y)) for x, y in cells}
    assert cells_of(pattern.rotate(-90)) == {(y, wrap(-x)) for x, y in cells}
    assert cells_of(pattern.flip("x")) == {(wrap(-x), y) for x, y in cells}
    assert cells_of(pattern.flip("y")) == {(x, wrap(-y)) for x, y in cells}


@given(clusters(), clusters(), st.integers(0, 3))
def test_set_operations(first, more, dx):
    second = more | {(wrap(x + dx), y) for x, y in first}
    a, b = life.from_cells(first), life.from_cells(second)
    assert cells_of(a | b) == first | second
    assert cells_of(a & b) == first & second
    assert cells_of(a ^ b) == first ^ second
    assert cells_of(a - b) == first - second


@given(clusters(side=40), st.integers(-5, 40), st.integers(-5, 40), lengths, lengths)
def test_crop_and_clear(cells, dx, dy, width, height):
    left, top = min(cells)[0] + dx, min(cells)[1] + dy
    inside = {(x, y) for x, y in cells if (x - left) % SIDE < width and (y - top) % SIDE < height}
    pattern, rect = life.from_cells(cells), life.Rect(left, top, width, height)
    assert cells_of(pattern.crop(rect)) == inside
    assert cells_of(pattern.clear(rect)) == cells - inside


def shortest_extent(lines):
    cut_at_seam, cut_at_zero = list(lines), [line % SIDE for line in lines]
    shortest = min(cut_at_seam, cut_at_zero, key=lambda cut: max(cut) - min(cut))
    return wrap(min(shortest)), max(shortest) - min(shortest) + 1


@given(st.one_of(clusters(), st.sets(st.tuples(coordinates, coordinates), min_size=1, max_size=4)))
def test_bounds(cells):
    (x, width), (y, height) = (shortest_extent(lines) for lines in zip(*cells, strict=True))
    assert life.from_cells(cells).bounds == (x, y, width, height)


def test_bounds_of_an_edge_with_thousands_of_different_leaves():
    assert life.random_fill((5, 7, 200_000, 40), 0.5, seed=1).bounds == (5, 7, 200_000, 40)


@given(coordinates, coordinates, st.integers(1, 100), st.integers(1, 100))
def test_arrays(x, y, width, height):
    array = np.random.default_rng(width).integers(0, 2, (height, width))
    pattern = life.from_array(array, x, y)
    assert cells_of(pattern) == {(wrap(x + i), wrap(y + j)) for j, i in np.argwhere(array).tolist()}
    assert np.array_equal(pattern.to_array(life.Rect(x, y, width, height)), array)


@given(clusters(side=40), st.integers(0, 27))
def test_shading_follows_density(cells, scale):
    width, height = 70, 45
    left, top = (n - (20 << scale) for n in min(cells))
    counts, across = np.zeros((height, width)), SIDE >> scale
    for x, y in cells:
        column, row = (x >> scale) - (left >> scale), (y - 1 >> scale) - (top - 1 >> scale)
        counts[row % across :: across, column % across :: across] += 1
    pixels = life.from_cells(cells).shade(left, top, width, height, scale)
    assert np.array_equal(pixels > 0, counts > 0)
    expected = np.maximum(255 + 8 * np.log2(counts[counts > 0] / 4**scale), 1)
    assert np.abs(pixels[counts > 0] - expected).max() < 2


@pytest.mark.parametrize("scale", range(8))
def test_a_full_square_is_shaded_255(scale):
    assert (life.filled((0, 1, 9999, 9999)).shade(0, 1, 70, 70, scale) == 255).all()


def test_huge_patterns_cost_only_their_distinct_nodes():
    field = life.filled(life.Rect(0, 0, SIDE, SIDE))
    assert field.population == 2**64
    block = life.filled(life.Rect(-7, 3, 10**9 + 1, 10**6 + 3))
    turned = block.rotate(90).shift(12345, 0)
    assert turned.bounds == (12345 - 3 - 10**6 - 2, -7, 10**6 + 3, 10**9 + 1)
    assert (field - turned).population == 2**64 - (10**9 + 1) * (10**6 + 3)


def test_random_fill_is_seeded_and_has_its_density():
    rect = life.Rect(2**31 - 900, -13, 2000, 1500)
    soup = life.random_fill(rect, 0.3, seed=5)
    assert soup == life.random_fill(rect, 0.3, seed=5) != life.random_fill(rect, 0.3, seed=6)
    assert soup.bounds == rect
    assert soup.to_array().mean(axis=1) == pytest.approx(0.3, abs=0.06)


def test_equality_ignores_notes_and_generation_but_not_the_rule():
    glider = life.from_cells(GLIDER)
    noted = glider.with_notes(name="Glider", comments="one\ntwo").with_generation(7)
    assert len({glider, noted, glider.with_rule("B36/S23"), glider.shift(1, 0)}) == 3
    assert ((noted | glider).generation, (noted | glider).comments) == (7, ("one", "two"))
    flashing = glider.with_rule("B03/S23")
    assert flashing == flashing.with_generation(2) != flashing.with_generation(1)


def test_a_bounded_grid_drops_what_is_put_outside():
    square = life.filled((-10, -10, 20, 20)).with_rule("B3/S23:T5,4")
    assert square.bounds == (-2, -2, 5, 4)
    assert square.shift(1, 0).population == 16


@pytest.mark.parametrize(
    "mistake",
    [
        lambda p: p.advance(-1),
        lambda p: p.advance(1.5),
        lambda p: p.advance(2**4096),
        lambda p: p.rotate(45),
        lambda p: p.flip("z"),
        lambda p: p.crop((0, 0, -1, 5)),
        lambda p: p.to_array((0, 0, 10**6, 10**6)),
        lambda p: p | p.with_rule("B2/S"),
        lambda p: life.filled((0, 0, 10**5, 10**5)).cells(),
        lambda p: life.from_cells([(0.5, 1)]),
        lambda p: life.from_array([1, 0]),
        lambda p: life.random_fill((0, 0, 5, 5), 40),
    ],
)
def test_bad_arguments_are_pattern_errors(mistake):
    with pytest.raises(life.PatternError):
        mistake(life.from_cells(GLIDER))


def test_a_wide_random_fill_is_whole_and_takes_little_memory():
    rect = life.Rect(-7, 30, 2_000_000, 3)
    life.random_fill((0, 0, 1, 1), 0.5)
    tracemalloc.start()
    soup = life.random_fill(rect, 1 - 1e-12, seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert soup == life.filled(rect)
    assert peak < 16 << 20
