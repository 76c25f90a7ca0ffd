"""The tile stepper by itself, bounded grids, and switches between the steppers."""

import itertools

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from life_engine.kernels import tile_tree, tiles
from life_engine.stepping import stepper as stepping
from life_engine.stepping.policy import Chooser, Method
from life_engine.stepping.tiler import Tiler
from life_engine.store.store import store
from reference import BLOCK, cells_of, drawn, step, step_table, wrap
from strategies import clusters

GLIDER = drawn(".O. ..O OOO")


def on_tiles(stepper, pattern, generations):
    run = stepping.Run(pattern._planes, pattern.rule, pattern.generation, generations)
    stepper.tile_for(run, generations)
    return pattern._with_planes(run.planes, generations)


@given(
    clusters(), st.lists(st.tuples(st.integers(1, 150), clusters(side=3)), min_size=1, max_size=3)
)
def test_steps_and_edits_on_the_same_tiles_match_the_reference(cells, moves):
    stepper, pattern = stepping.Stepper(), life.from_cells(cells)
    for generations, painted in moves:
        pattern, cells = on_tiles(stepper, pattern, generations), step(cells, generations)
        assert cells_of(pattern) == cells
        painted |= set(sorted(cells)[:2])
        pattern, cells = pattern ^ life.from_cells(painted), cells ^ painted


@given(
    clusters(side=8, most=2),
    st.sampled_from(["B36/S23", "B3/S2-i34q", "B2/S34H", "B03/S23", "B01e2a/S1c3"]),
    st.lists(st.tuples(st.integers(1, 12), st.integers(0, 1)), min_size=1, max_size=3),
)
def test_other_rules_match_the_reference(cells, rule, moves):
    stepper, pattern = stepping.Stepper(), life.from_cells(cells, rule)
    for generations, start in moves:
        pattern = on_tiles(stepper, pattern.with_generation(start), generations)
        cells = step_table(cells, pattern.rule.table, generations, start)
        assert cells_of(pattern) == cells


@given(clusters(), st.lists(st.tuples(st.booleans(), st.integers(1, 70)), min_size=2, max_size=5))
def test_any_order_of_steppers_gives_the_same_cells(cells, moves):
    stepper, start = stepping.Stepper(), life.from_cells(cells)
    run = stepping.Run(start._planes, start.rule, 0, 200)
    for jump, generations in moves:
        if run.remaining and jump:
            run.max_log2 = generations % 6
            stepper.jump(run, Chooser(Method.HASHLIFE))
        elif run.remaining:
            stepper.tile_for(run, min(generations, run.remaining))
    assert cells_of(start._with_planes(run.planes)) == step(cells, 200 - run.remaining)


def test_a_pass_that_is_cut_short_can_be_edited_and_resumed():
    soup = life.random_fill((0, 0, 200, 200), 0.4, seed=2)
    tiler = Tiler(life.LIFE)
    tiler.load(soup._planes, 0, 8)
    assert tiler.run_passes(5, 20) == 0
    edited = soup.clear((50, 50, 90, 90))
    tiler.load(edited._planes, 0, 8)
    assert tiler.step(24, 8) == 24
    assert cells_of(soup._with_planes(tiler.publish())) == step(cells_of(edited), 24)


@pytest.mark.parametrize("reports", range(0, 12, 2))
def test_a_cancelled_snapshot_is_made_again_after_a_collection(reports, monkeypatch):
    def cancel(_):
        if next(left, None) is None:
            raise life.Cancelled

    soup = life.random_fill((-250, -250, 500, 500), 0.4, seed=reports, rule="345/2/4")
    tiler, left = Tiler(soup.rule), iter(range(reports))
    tiler.load(soup._planes, 0, 1)
    assert tiler.step(1, 1) == 1
    monkeypatch.setattr("life_engine.stepping.tiler._FOUND_A_SLICE", 1)
    with life.watching(cancel), pytest.raises(life.Cancelled):
        tiler.publish()
    store._begin(store._collect(keep_results=False))
    life.random_fill((0, 0, 900, 900), 0.5, seed=1)  # which finishes that, and takes freed ids
    assert soup._with_planes(tiler.publish()) == soup.advance(1)


def test_a_cancelled_change_of_pass_length_is_made_again(monkeypatch):
    def cancel(_):
        raise life.Cancelled

    monkeypatch.setattr("life_engine.stepping.tiler._TILES_A_SLICE", 1)
    # Only a long pass wakes the tiles that these are about to enter.
    gliders = life.from_cells([(x + 128 * n + 28, y + 29) for x, y in GLIDER for n in range(4)])
    tiler = Tiler(life.LIFE)
    tiler.load(gliders._planes, 0, 1)
    with life.watching(cancel), pytest.raises(life.Cancelled):
        tiler.step(8, 8)
    left = 16
    while left:
        left -= tiler.step(left, 8)
    assert gliders._with_planes(tiler.publish()) == gliders.shift(4, 4)


def test_tiles_that_die_out_can_be_filled_again_far_away():
    stepper = stepping.Stepper()
    for x in (0, 2**30, -70):
        pattern = life.from_cells([(x + 40 * n, x) for n in range(300)])
        for _ in range(3):
            pattern = on_tiles(stepper, pattern, 1)
            assert not pattern
        tiles.prune(stepping._idle_tiles[stepper].tile_set)
        assert stepping._idle_tiles[stepper].tile_set.state["root"] == 0
        glider = life.from_cells(GLIDER).shift(-x, x)
        assert on_tiles(stepper, glider, 4) == glider.shift(1, 1)


def test_settled_tiles_sleep():
    ash = life.from_cells(drawn("OO...OOO OO......", 29, 31))
    tiler = Tiler(life.LIFE)
    tiler.load(ash._planes, 0, 1)
    assert tiler.step(10**15 + 1, 1) == 10**15 + 1
    assert cells_of(ash._with_planes(tiler.publish())) == step(cells_of(ash))


def test_a_glider_leaves_no_tiles_behind():
    stepper, glider = stepping.Stepper(), life.from_cells(GLIDER)
    assert on_tiles(stepper, glider, 4 * 10**7) == glider.shift(10**7, 10**7)
    tile_set = stepping._idle_tiles[stepper].tile_set
    assert tile_set.state["issued"][tile_tree.TILES] < 100
    tiles.prune(tile_set)
    assert tile_set.state["live"][tile_tree.TILES] <= 9
    assert tile_set.state["live"][tile_tree.BRANCHES] <= 4 * 20


def test_playing_on_and_painting_keep_the_tiles_and_publish_only_changes():
    blocks = np.tile(np.pad(np.ones((2, 2)), 7), (40, 40))
    stepper, pattern = stepping.Stepper(), life.from_array(blocks)
    for _ in range(4):
        pattern = on_tiles(stepper, pattern, 1)
    tiler = stepping._idle_tiles[stepper]
    pattern |= life.from_cells(GLIDER).shift(-200, 0)
    tiler.load(pattern._planes, 0, 1)
    assert tiler.tile_set.state["lengths"][tiler.tile_set.state["source"]] <= 9
    assert tiler.step(1, 1) == 1
    assert 1 <= tiler.tile_set.state["lengths"][tiles.CHANGED_LISTS :].sum() <= 4
    assert cells_of(on_tiles(stepper, pattern, 1)) == step(cells_of(pattern))
    assert stepping._idle_tiles[stepper] is tiler


def watch_steppers(monkeypatch):
    """The stepper that made each stretch of progress, without repeats."""
    used = []
    for method, real in stepping._METHODS.items():

        def spy(self, run, *more, name=real.__name__, real=real):
            before = run.remaining
            real(self, run, *more)
            if run.remaining < before and used[-1:] != [name]:
                used.append(name)

        monkeypatch.setitem(stepping._METHODS, method, spy)
    return used


def test_a_soup_starts_on_tiles_and_ends_on_hashlife(monkeypatch):
    used = watch_steppers(monkeypatch)
    life.random_fill((0, 0, 512, 512), 0.4, seed=11).advance(10**9)
    assert (used[0], used[-1]) == ("tile", "jump")


def test_a_huge_pattern_is_never_unpacked(monkeypatch):
    used = watch_steppers(monkeypatch)
    square = life.filled((0, 0, 10**6, 10**6))
    assert square.advance(1).population == 4 + 4 * (10**6 - 2)
    assert used == ["jump"]


def step_on_grid(cells, rule, generation):
    """One generation with the ring filled from the joins, whose own tests check their places."""
    ring = {
        (wrap(j.ghost_x + i * j.ghost_dx), wrap(j.ghost_y + i * j.ghost_dy))
        for j in rule.grid.joins
        for x, y in cells
        if (x == j.x if j.vertical else y == j.y)
        and (i := (y - j.y if j.vertical else x - j.x) % 2**32) < j.length
    }
    stepped = step_table(cells | ring, rule.table, 1, generation)
    return {cell for cell in stepped if rule.grid.rect.contains(*cell)}


GRIDS = "P40,9 T64,64 T65,3 T1,1 T30+7,20 T20,70-3 T0,7 T5,0 K40*,33 K9,66*+1 C34,31 S35 S64"


@pytest.mark.parametrize("grid", GRIDS.split())
@pytest.mark.parametrize("rule", ["B3/S23", "B03/S23"])
def test_bounded_grids_match_the_reference(rule, grid):
    pattern = life.random_fill((-40, -40, 80, 80), 0.3, seed=3, rule=f"{rule}:{grid}")
    cells = cells_of(pattern)
    for generations in (1, 2, 9):
        for n in range(generations):
            cells = step_on_grid(cells, pattern.rule, pattern.generation + n)
        pattern = pattern.advance(generations)
        assert cells_of(pattern) == cells
        corner = {(max(pattern.rule.grid.rect.x, -50), max(pattern.rule.grid.rect.y, -50))}
        pattern, cells = pattern ^ life.from_cells(corner, pattern.rule), cells ^ corner


def test_a_torus_wraps_as_an_array_does():
    cells = np.random.default_rng(4).random((45, 70)) < 0.4
    pattern = life.from_array(cells, -35, -22, "B3/S23:T70,45")
    for _ in range(300):
        block = sum(np.roll(cells, offset, (0, 1)).astype(int) for offset in BLOCK)
        cells = (block == 3) | (cells & (block == 4))
    assert np.array_equal(pattern.advance(300).to_array(pattern.rule.grid.rect), cells)


def test_cycles_on_a_grid_are_skipped():
    glider = life.from_cells(GLIDER, "B3/S23:T50,30")
    assert glider.advance(600 * 10**30 + 8) == glider.shift(2, 2)


def test_a_glider_crosses_the_edge_of_the_largest_torus():
    glider = life.from_cells(GLIDER).shift(10**9 - 5, 10**9 - 5)
    crossed = glider.with_rule("B3/S23:T2000000000").advance(40)
    assert cells_of(crossed) == cells_of(glider.shift(10 - 2 * 10**9, 10 - 2 * 10**9))


@numba.njit(_nrt=False)
def tile_at(tile_set, start, x, y):
    return tile_tree.tile_at(tile_set, start, x, y)


@numba.njit(_nrt=False)
def climb(tile_set, tile, dx, dy):
    return tile_tree.climb(tile_set, tile, dx, dy, True)


@pytest.fixture(params=["x", "y"])
def row_of_eight(request):
    """The article's tree on one axis: leaves 0..7 under three levels, from an absolute place."""
    tile_set, axis = Tiler(life.LIFE).tile_set, 1 if request.param == "x" else -1
    return lambda at: (
        tile_set,
        [tile_at(tile_set, 0, *(at + n, 0)[::axis]) for n in range(8)],
        axis,
    )


@pytest.mark.parametrize(
    ("start", "offset", "levels", "within"),
    [(6, 1, 1, 1), (7, -1, 1, 0), (6, -2, 2, 0), (6, -5, 3, 1)],
)
def test_the_articles_climbs(row_of_eight, start, offset, levels, within):
    tile_set, leaves, axis = row_of_eight(0)
    assert climb(tile_set, leaves[start], *(offset, 0)[::axis])[1:] == (
        levels,
        *(within, 0)[::axis],
    )
    assert tile_at(tile_set, leaves[start], *(start + offset, 0)[::axis]) == leaves[start + offset]


@pytest.mark.parametrize(("start", "offset", "old_side", "within"), [(7, 4, 0, 11), (1, -4, 1, 5)])
def test_the_articles_new_roots(row_of_eight, start, offset, old_side, within):
    tile_set, leaves, axis = row_of_eight(8 * old_side)
    old_root = tile_set.state["root"]
    root, *place = climb(tile_set, leaves[start], *(offset, 0)[::axis])
    assert (root, *place) == (tile_set.state["root"], 4, *(within, 0)[::axis])
    assert tile_set.branches[root, old_side * (1 if axis == 1 else 2)] == old_root


def test_the_tree_wraps_once_it_spans_the_torus():
    tile_set, across = Tiler(life.LIFE).tile_set, tile_tree.TILES_ACROSS
    lines = [0, across // 3, across // 2, across - 1]
    made = {place: tile_at(tile_set, 0, *place) for place in itertools.product(lines, lines)}
    assert len(set(made.values())) == 16
    for start, (place, tile) in itertools.product(made.values(), made.items()):
        assert tile_at(tile_set, start, *place) == tile
    assert tile_set.tiles["links"][made[0, 0], 0] == made[across - 1, across - 1]


def test_ctrl_c_just_after_a_kernel_does_not_spoil_the_next_step(monkeypatch):
    def interrupted(tiler, heap, resume=Tiler.resume):
        published = tiler._published[:]
        resume(tiler, heap)
        tiler._published = published  # as if the kernel's answer had not been taken
        raise KeyboardInterrupt

    soup = life.random_fill((-30, -30, 60, 60), 0.4, seed=8, rule="B3/S23:P200,200")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Tiler, "resume", interrupted)
        soup.advance(2)
    assert cells_of(soup.advance(5)) == step(cells_of(soup), 5)


def test_a_watcher_may_step_other_patterns():
    soup, glider = life.random_fill((0, 0, 900, 900), 0.4, seed=9), life.from_cells(GLIDER)

    def watcher(_):
        with life.watching(lambda _: None):
            assert glider.advance(4000) == glider.shift(1000, 1000)
            soup.advance(1)

    with life.watching(watcher):
        watched = soup.advance(200)
    assert watched == soup.advance(200)
