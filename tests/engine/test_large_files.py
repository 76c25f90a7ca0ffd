"""Files are streams: what a budget can save, it can load, and no edge of a window shows."""

import gzip
import tracemalloc
from contextlib import suppress
from itertools import count

import numpy as np
import pytest

import life_engine as life
from life_engine.formats import text as window
from small_budget import in_16_megabytes


@pytest.fixture
def small_budget():
    life.set_memory_budget(32)
    yield
    life.set_memory_budget(2048)


def repeated(pattern, doublings, dx, dy):
    for doubling in range(doublings):
        pattern |= pattern.shift(dx << doubling, dy << doubling)
    return pattern


def soup(width, height):
    return life.random_fill(life.Rect(0, 0, width, height), 0.4, seed=1)


def fingerprint(pattern):
    """Something to compare by that takes no room in the budget."""
    trees = [plane.to_tree() for plane in pattern.planes()]
    sums = [(len(tree.leaves), int(tree.leaves.sum(dtype=np.uint64))) for tree in trees]
    return pattern.population, pattern.bounds, sums


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: soup(8000, 8000), "a.mc"),
        (
            lambda: life.from_array(
                np.random.default_rng(1).integers(0, 7, (1500, 1500)), rule="/2/7"
            ),
            "a.mc",
        ),
        (lambda: soup(3000, 3000), "a.rle"),
        (lambda: soup(300_000, 30), "a.rle"),
        (lambda: repeated(repeated(life.parse("o!"), 9, 2**20, 0), 9, 0, 2**20), "a.rle"),
        (lambda: repeated(repeated(life.parse("o!"), 9, 2**20, 0), 9, 0, 2**20), "a.lif"),
        (lambda: soup(2800, 2800), "a.cells"),
    ],
    ids=["soup", "states", "runs", "wide", "sparse runs", "sparse list", "rows"],
)
def test_what_a_budget_saves_it_loads(tmp_path, small_budget, make, name):
    pattern = make()
    life.save(pattern, tmp_path / name)
    expected = fingerprint(pattern)
    del pattern
    assert fingerprint(life.load(tmp_path / name)) == expected


def test_a_file_that_cannot_fit_is_refused(tmp_path):
    life.save(soup(9000, 9000), tmp_path / "a.mc")
    life.set_memory_budget(16)
    try:
        with pytest.raises(life.PatternError, match=r"a\.mc: .*too large"):
            life.load(tmp_path / "a.mc")
    finally:
        life.set_memory_budget(2048)


class Past:
    """Stands for an undo history that fills the heap."""

    def __init__(self):
        self.patterns, self.releases = [], 0
        with suppress(life.MemoryBudgetError):
            for seed in count():
                self.patterns.append(life.random_fill(life.Rect(0, 0, 500, 500), 0.4, seed))
        life.on_memory_pressure(self.release, life.Rank.UNDO)

    def release(self):
        self.releases += 1
        had_any, self.patterns = bool(self.patterns), self.patterns[: len(self.patterns) // 2]
        return had_any


def load_beside_a_full_past(too_large, mid_sized):
    past = Past()
    with pytest.raises(life.PatternError, match="too large"):
        life.load(too_large)
    assert not past.releases
    assert life.load(mid_sized).bounds.width == 4800
    assert past.releases and past.patterns


@pytest.mark.parametrize("suffix", [".mc", ".rle"])
def test_only_a_file_that_will_fit_may_cost_undo_entries(tmp_path, suffix):
    large, middling = tmp_path / "large.mc", tmp_path / f"middling{suffix}"
    life.save(soup(9000, 9000), large)
    life.save(life.random_fill(life.Rect(0, 0, 4800, 4800), 0.02, seed=1), middling)
    in_16_megabytes(load_beside_a_full_past, str(large), str(middling))


@pytest.mark.parametrize(
    "comments", [b"#C " + b"a" * 25_000_000, b"#C a\n" * 2_000_000], ids=["one", "many"]
)
@pytest.mark.parametrize("layout", [b"%s\nx = 1, y = 1\no!", b"x = 1, y = 1\no!%s", b"[M2]\n%s"])
def test_comments_count_against_the_budget(small_budget, comments, layout):
    packed = gzip.compress(layout % comments, 1)
    tracemalloc.start()
    try:
        with pytest.raises(life.PatternError, match="memory budget"):
            life.read(packed)
        assert tracemalloc.get_traced_memory()[1] < 32 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("format", life.SAVE_FORMATS)
def test_comments_are_saved_only_if_they_can_be_loaded(small_budget, format):
    dot = life.parse("o!")
    assert (
        len(life.parse(life.to_text(dot.with_notes(comments="a" * 1_800_000), format)).comments)
        == 900
    )
    with pytest.raises(life.PatternError, match="comments take more"):
        life.to_text(dot.with_notes(comments="a" * 4_000_000), format)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n", "\r"])
@pytest.mark.parametrize("format", life.SAVE_FORMATS)
def test_a_window_may_end_anywhere(monkeypatch, format, line_end):
    rule, states = ("/2/256", 256) if life.SAVE_FORMATS[format].whole else ("Life", 2)
    cells = np.random.default_rng(1).integers(0, states, (130, 130))
    pattern = life.from_array(cells, rule=rule).with_notes(comments=["é" * 900] * 9)
    text = life.to_text(pattern, format)
    monkeypatch.setattr(window, "CHUNK_BYTES", 37)
    again = life.parse(text.replace("\n", line_end))
    assert (again, again.comments) == (pattern, pattern.comments)
    lines = text.split("\n")
    lines[-4] = "?" + lines[-4]
    with pytest.raises(life.PatternError, match=f"line {len(lines) - 3}: "):
        life.parse(line_end.join(lines))


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_a_rule_file_is_saved_only_if_it_can_be_loaded(small_budget, format):
    def dot(padding):
        table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
        source = "@RULE Padded\n" + ("a" * 999 + "\n") * padding + table
        return life.from_cells([(0, 0)], life.parse_rule("Padded", sources=[source]))

    assert life.parse(life.to_text(dot(2500), format)) == dot(2500)
    with pytest.raises(life.PatternError, match="rule's file is too large"):
        life.to_text(dot(5000), format)
