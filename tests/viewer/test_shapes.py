"""Shapes, floods, symmetry and rewinding, against plain definitions on sets of cells."""

import math
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from life_viewer import library
from life_viewer.editor.cells import flood, shapes
from life_viewer.editor.cells.lattice import CellShape
from life_viewer.editor.cells.piece import Piece
from life_viewer.editor.cells.retiming import retimed
from life_viewer.editor.cells.symmetry import Kaleidoscope, soup, symmetries_of
from reference import cells_of, drawn, step, wrap

SEAM = 2**31 - 5
GLIDER = drawn(".O. ..O OOO")
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))


def moved(cells, dx, dy):
    return {(wrap(x + dx), wrap(y + dy)) for x, y in cells}


@pytest.mark.parametrize("listed", [0, 1024])
@given(st.integers(-90, 90), st.integers(-90, 90))
def test_a_line_is_the_nearest_cell_at_each_step(listed, dx, dy):
    steps = max(abs(dx), abs(dy), 1)

    def nearest(whole, n):
        return int(
            math.copysign(math.floor(Fraction(abs(whole) * n, steps) + Fraction(1, 2)), whole)
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shapes, "MOST_CELLS_TO_LIST", listed)
        line = shapes.line((SEAM, 4), dx, dy)
    expected = {(nearest(dx, n), nearest(dy, n)) for n in range(steps + 1)}
    assert cells_of(line) == moved(expected, SEAM, 4)


def test_huge_shapes_cost_by_nodes():
    line = shapes.line((0, 0), 10**9, -3 * 10**8)
    assert line.population == 10**9 + 1 and (10**9, -3 * 10**8) in line
    assert (10**7 + 2, -3_000_001) in line
    with pytest.raises(life.PatternError, match="simple slope"):
        shapes.line((0, 0), 10**9, 618_033_989)
    rect = life.Rect(SEAM, SEAM, 10**9, 10**9)
    box = shapes.rectangle(rect, is_solid=False)
    assert box.population == 4 * 10**9 - 4
    assert flood.region(box, (SEAM + 10**8, SEAM + 7), None) == life.filled(rect.grow(-1))
    blocks = shapes.tiled(life.from_cells(drawn("OO OO")), life.Rect(0, 0, 5, 4), rect)
    assert blocks.population == 4 * (10**9 // 5) * (10**9 // 4)


@given(st.integers(1, 40), st.integers(1, 40))
def test_an_ellipse_holds_the_cells_whose_middles_are_inside(width, height):
    inside = {
        (x, y)
        for x, y in product(range(width), range(height))
        if ((2 * x + 1 - width) * height) ** 2 + ((2 * y + 1 - height) * width) ** 2
        <= (width * height) ** 2
        or abs(2 * x + 1 - width) <= 1
        or abs(2 * y + 1 - height) <= 1
    }
    edge = {(x, y) for x, y in inside if any((x + a, y + b) not in inside for a, b in SIDES)}
    rect = life.Rect(SEAM, -3, width, height)
    assert cells_of(shapes.ellipse(rect, is_solid=True)) == moved(inside, SEAM, -3)
    assert cells_of(shapes.ellipse(rect, is_solid=False)) == moved(edge, SEAM, -3)


@pytest.mark.parametrize("radii", [(2,), (64,)])
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("rule", "more"), [("Life", ()), ("B2/S34H", ((1, 1), (-1, -1)))])
def test_a_flood_covers_what_a_plain_search_reaches(monkeypatch, radii, seed, rule, more):
    monkeypatch.setattr(flood, "WINDOW_RADII", radii)
    random = Random(seed)
    states = {
        cell: random.choice([0, 1, 3] + [seed % 2] * 4) for cell in product(range(24), repeat=2)
    }
    states[12, 12] = seed % 2
    reached, edge = set(), {(12, 12)}
    while edge:
        reached |= edge
        near = {(x + a, y + b) for x, y in edge for a, b in SIDES + more} - reached
        edge = {cell for cell in near if states.get(cell) == seed % 2}
    array = [[states[x, y] for x in range(24)] for y in range(24)]
    pattern = life.from_array(array, SEAM, SEAM, f"{rule}History")
    region = flood.region(pattern, (wrap(SEAM + 12),) * 2, life.Rect(SEAM, SEAM, 24, 24))
    assert cells_of(region) == moved(reached, SEAM, SEAM)


@pytest.mark.parametrize("cell", [(2, 1), (50, 50)])
def test_a_flood_does_not_leak_over_the_field(cell):
    with pytest.raises(life.PatternError, match="not enclosed"):
        flood.region(life.from_cells(drawn("OOOOO O...O OO.OO")), cell, None)


IMAGES = {
    "C1": [],
    "D2_X": ["-x y"],
    "D2_Y": ["x -y"],
    "D2_DIAGONAL": ["y x"],
    "D4": ["-x y", "x -y", "-x -y"],
    "D4_DIAGONAL": ["y x", "-y -x", "-x -y"],
    "C2": ["-x -y"],
    "C4": ["-y x", "-x -y", "y -x"],
    "D8": ["-x y", "x -y", "-x -y", "y x", "-y -x", "-y x", "y -x"],
}


@pytest.mark.parametrize("side", [31, 32])
@pytest.mark.parametrize("kind", symmetries_of(CellShape.SQUARE))
def test_symmetry_is_about_the_middle_of_a_rectangle(kind, side):
    rect = life.Rect(SEAM, 3, side, side)
    kaleidoscope, middle = Kaleidoscope.about(kind, CellShape.SQUARE, rect), (side - 1) / 2
    values = {"x": 2 - middle, "y": 7 - middle, "-x": middle - 2, "-y": middle - 7}
    images = {tuple(int(values[v] + middle) for v in image.split()) for image in IMAGES[kind.name]}
    completed = kaleidoscope.completed(life.from_cells([(SEAM + 2, 10)]))
    assert cells_of(completed) == moved(images | {(2, 7)}, SEAM, 3)
    cells = soup(rect, 0.3, kind, CellShape.SQUARE, seed=5)
    assert kaleidoscope.completed(cells) == cells == soup(rect, 0.3, kind, CellShape.SQUARE, seed=5)
    assert 0.2 < cells.population / side**2 < 0.4


ORDERS = {"C1": 1, "D2": 2, "C2": 2, "C3": 3, "D4": 4, "C6": 6, "D6": 6, "D12": 12}
OTHER_SHAPES = {CellShape.HEXAGON: "B2/S34H", CellShape.TRIANGLE: "R1,C2,S3-5,B4,NL"}


@pytest.mark.parametrize("rect", [life.Rect(SEAM, 3, 31, 31), life.Rect(-9, 0, 32, 26)])
@pytest.mark.parametrize(
    ("shape", "kind"), [(shape, kind) for shape in OTHER_SHAPES for kind in symmetries_of(shape)]
)
def test_a_symmetry_of_hexagons_or_triangles_lasts_under_their_rule(shape, kind, rect):
    kaleidoscope = Kaleidoscope.about(kind, shape, rect)
    images = kaleidoscope.completed(life.from_cells([(rect.x + 4, rect.y + 7)]))
    assert images.population == ORDERS[kind.name.partition("_")[0]]
    cells = soup(rect, 0.4, kind, shape, seed=5)
    assert cells.population > 100 and not cells.clear(rect)
    later = cells.with_rule(OTHER_SHAPES[shape]).advance(3).with_rule("Life")
    assert later and kaleidoscope.completed(later) == later


def recipe():
    """Thirty gliders from four sides, about to meet, among still and blinking things."""
    scene = life.from_cells(drawn("OO OO", 40, 0) | drawn("OOO", 0, -60))
    for n in range(30):
        glider = (
            life.from_cells(GLIDER).advance(n % 4).shift(-12 - 9 * (n // 4), -10 - 8 * (n // 4))
        )
        scene |= glider.rotate(90 * n)
    return scene


@pytest.mark.parametrize("generations", [1, 7, 90])
def test_a_recipe_goes_back_together(generations):
    scene = recipe().shift(SEAM, 0)
    earlier = retimed(scene, -generations)
    assert step(cells_of(earlier), generations) == cells_of(scene)
    assert earlier.population == scene.population


def test_ships_of_many_states_go_back_together():
    ships = life.parse("x = 32, y = 11, rule = /2/3\n30.2A$30.2B8$AB$AB!")
    assert retimed(ships, -9).advance(9) == ships


def test_a_trillion_objects_go_back_a_billion_generations():
    blinkers = shapes.tiled(
        life.from_cells(drawn("OOO")), life.Rect(0, 0, 8, 8), life.Rect(20, 20, 2**23, 2**23)
    )
    glider = life.from_cells(GLIDER)
    earlier = retimed(blinkers | glider, -(10**9 + 1))
    assert earlier == blinkers.advance(1) | glider.advance(3).shift(*[-(10**9 + 4) // 4] * 2)


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (drawn("OO OO", -20, -20), ["glider at 0, 0", "block at -20, -20"]),
        (drawn(".OO OO. .O.", 30, 5), ["part at 31, 5 does not repeat"]),
        (cells_of(library.find("gosper-glider-gun").pattern().shift(90, 0)), ["gun at", "forward"]),
    ],
)
def test_what_is_in_the_way_of_a_rewind_is_named(other, words):
    with pytest.raises(life.PatternError) as refusal:
        retimed(life.from_cells(GLIDER | other), -500)
    assert all(word in str(refusal.value) for word in words), refusal.value


@pytest.mark.parametrize(("count", "generations"), [(1, 3), (7, 0), (3, 1), (11, 30), (6, -30)])
def test_a_repeat_is_each_copy_moved_and_timed(count, generations):
    piece = Piece.of(life.from_cells(GLIDER)).repeated(count, 20, -3, generations, life.LIFE)
    expected = set()
    for n in range(count):
        laps, rest = divmod(n * generations, 4)
        expected |= moved(step(GLIDER, rest), 20 * n + laps, -3 * n + laps)
    assert cells_of(piece.cells) == expected


def test_a_hundred_million_repeats():
    piece = Piece.of(life.from_cells(GLIDER)).repeated(10**8, 0, 0, 30, life.LIFE)
    assert piece.cells.population == 5 * 10**8
