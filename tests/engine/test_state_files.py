"""Files with more than two states, and the rules that travel with them."""

import gzip
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life

# Each cell takes the state of the one to its west.
DRIFT = """@RULE Drift
Uses `backticks`, </pre> and a long line: LONG
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
var a={0,1,2}
var b=a
var c=a
var d=a
var e=a
a,b,c,d,e,e  # `e` is the west

@NAMES
2 fast
""".replace("LONG", "word " * 900 + "end")
DRIFTER = "x = 2, y = 1, rule = Drift\nAB!\n"
POST = """#N Reflector
#O Ann
#C Found by search.
#C[[ GPS 20 ]]
x = 7, y = 2, rule = LifeHistory
.A2BC.F$2DE!
#C [[ LABEL 3 1 8 "in" ]]
[[ ZOOM 4 ]]
"""


def states(pattern):
    return pattern.to_array().tolist()


def drifts(pattern):
    return pattern.advance(5) == pattern.shift(5, 0) and pattern.rule.state_names[2] == "fast"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "x = 0, y = 0, rule = /2/256\nA2X.pA2qB$yOyNbo!",
            [[1, 24, 24, 0, 25, 50, 50], [255, 254, 0, 1, 0, 0, 0]],
        ),
        ("x = 0, y = 0, rule = LifeSuper\n2x2p\nAz!", [[1, 1, 25, 25, 1]]),
        ("[M2]\n#R /2/9\n1 0 8 3 0\n1 5 0 0 0\n2 1 2 0 0\n", [[0, 8, 5], [3, 0, 0]]),
        ("[M2]\n#R LifeHistory\n**$\n4 0 0 0 1\n", [[1, 1]]),
        (
            "#MCell 4\n#GAME Generations\n#RULE /2/99\n#L B2a\n#L A.bB$C",
            [[2, 25, 25, 0, 50], [3, 0, 0, 0, 0]],
        ),
        ("#MCell 4\n#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0\n#L ABC", [[1, 2, 3]]),
    ],
)
def test_states_are_read(text, rows):
    assert states(life.parse(text)) == rows


def test_states_are_written_as_golly_writes_them():
    pattern = life.from_array([[1, 24, 24, 0, 25], [0, 255, 255, 2, 0]], rule="/2/256")
    assert life.to_text(pattern).endswith("\nA2X.pA$.2yOB!\n")
    tiny = life.from_array([[0, 3], [2, 0]], 0, 1, "WireWorld")
    assert life.to_text(tiny, "macrocell").splitlines()[2:] == ["1 0 3 2 0", "2 0 0 0 1"]


@given(
    st.sampled_from([3, 4, 7, 26, 256]),
    st.sampled_from([0, -20, 2**31 - 9]),
    st.tuples(st.integers(1, 70), st.integers(1, 70)),
    st.sampled_from([1, 5]),
    st.sampled_from(["rle", "macrocell"]),
)
def test_states_come_back_in_place(count, corner, size, stretch, format):
    cells = np.random.default_rng(size).integers(0, count, size).repeat(stretch, axis=1)
    pattern = life.from_array(cells, corner, corner, f"/2/{count}")
    again = life.parse(life.to_text(pattern, format))
    assert again.rule == pattern.rule
    assert np.array_equal(again.to_array(life.Rect(corner, corner, *cells.shape[::-1])), cells)
    assert again == pattern


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_states_come_back_across_batches_and_far_apart(format):
    soup = life.from_array(np.random.default_rng(1).integers(0, 40, (400, 900)), rule="/2/40")
    bar = life.empty("/2/40").painted(life.filled(life.Rect(-(2**31), 5000, 2**31, 1)), 37)
    pattern = soup | bar | soup.crop((0, 0, 9, 9)).shift(2**31 - 9, 2**31 - 99)
    text = life.to_text(pattern, format)
    assert life.parse(text) == pattern
    assert max(map(len, text.splitlines())) <= 70


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_a_forum_post_comes_back_whole(format):
    loaded = life.read(f"[code]{POST}[/code]".encode())
    assert not (loaded.lossy or loaded.notices)
    again = life.parse(life.to_text(loaded.pattern, format))
    assert states(again) == [[0, 1, 2, 2, 3, 0, 6], [4, 4, 5, 0, 0, 0, 0]]
    assert (str(again.rule), again.name, again.author) == ("LifeHistory", "Reflector", "Ann")
    scripts = "[[ GPS 20 ]]", '[[ LABEL 3 1 8 "in" ]]', "[[ ZOOM 4 ]]"
    assert again.comments == ("Found by search.", *scripts)


def test_a_long_script_is_broken_between_words():
    script = "[[ POLYLINE " + "123 456 " * 900 + "]]"
    again = life.parse(life.to_text(life.parse("o!").with_notes(comments=[script])))
    assert " ".join(again.comments) == script


def test_a_rule_is_found_in_the_pattern_beside_it_and_in_its_zip(tmp_path):
    assert drifts(life.parse(DRIFTER + DRIFT))
    assert drifts(life.read(DRIFTER.encode(), sources=["", DRIFT]).pattern)
    bare = DRIFT.replace("</pre>", "")
    assert drifts(life.parse(f"The rule:\n[code]{bare}[/code]\nand so\n[code]{DRIFTER}[/code]"))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.rle", DRIFTER)
        archive.writestr("rules/Drift.rule", DRIFT)
    assert drifts(life.load(tmp_path / "a.zip"))
    (tmp_path / "a.rle").write_text(DRIFTER)
    with pytest.raises(life.UnknownRuleError, match="line 1: unknown rule Drift"):
        life.load(tmp_path / "a.rle")
    (tmp_path / "Drift.rule").write_text(DRIFT)
    assert drifts(life.load(tmp_path / "a.rle"))


@pytest.mark.parametrize("name", ["a.rle", "a.rle.gz", "a.mc", "a.mc.gz"])
@pytest.mark.parametrize("grid", ["", ":T1200,900"])
def test_what_is_saved_carries_its_rule(tmp_path, name, grid):
    rule = life.parse_rule("Drift" + grid, sources=[DRIFT])
    # Long enough that the rule is out of sight while the cells are read.
    cells = np.random.default_rng(1).integers(0, 3, (800, 800))
    pattern = life.from_array(cells, -400, -400, rule).with_notes(comments=["@RULE No", "[/code]"])
    life.save(pattern, tmp_path / name)
    again = life.load(tmp_path / name)
    assert (again, again.comments, again.rule.source) == (pattern, pattern.comments, rule.source)


def test_a_state_that_a_carried_rule_lacks_is_refused():
    with pytest.raises(life.PatternError, match="state 3 under a rule of 3 states"):
        life.parse(DRIFTER.replace("B!", "C!") + DRIFT)


def test_a_rule_file_of_another_rule_is_kept_as_comments():
    pattern = life.parse("x = 1, y = 1, rule = B3/S23\no!\n" + DRIFT)
    assert (pattern.rule, pattern.comments) == (life.LIFE, tuple(DRIFT.splitlines()))


def test_a_zip_of_several_patterns_is_listed_and_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("Drift.rule", DRIFT)
        archive.writestr("one/drifter.rle.gz", gzip.compress(DRIFTER.encode()))
        archive.writestr("post.rle", POST)
        archive.writestr("__MACOSX/._post.rle", "\0")
    with life.Archive(tmp_path / "a.zip") as archive:
        assert archive.names == ("one/drifter.rle.gz", "post.rle")
        for _ in range(2):
            assert drifts(archive.read("one/drifter.rle.gz").pattern)
            assert archive.describe("post.rle").name == "Reflector"
        with pytest.raises(life.PatternError, match=r"a\.zip: gone: .*no pattern named"):
            archive.read("gone")
    (tmp_path / "b.zip").write_text("no zip")
    with pytest.raises(life.PatternError, match=r"b\.zip: .*damaged"):
        life.Archive(tmp_path / "b.zip")


@pytest.mark.parametrize(
    ("text", "format", "rule"),
    [
        ("#N A\n#O B\nx = 1, y = 1, rule = Nonesuch\n???!\nC", "rle", "Nonesuch"),
        ("[M2]\n#R Nonesuch\n#N A\n#O B\n#C C\n4 9 9 9 9\n", "macrocell", "Nonesuch"),
        ("!Name: A\n!Author: B\n!C\n.O\n", "plaintext", ""),
        ("#Life 1.06\n#D Name: A\n#D Author: B\n#D C\n0 0\n9999999999 0", "life106", ""),
        ("#Life 1.05\n#D Name: A\n#D Author: B\n#D C\n#R 2/3\n#P 0 0\n*", "life105", "2/3"),
        ("#MCell 4\n#RULE 9/9\n#D Name: A\n#D Author: B\n#D C\n#L ?", "mcell", "9/9"),
    ],
)
def test_a_description_needs_neither_cells_nor_rule(text, format, rule):
    assert life.describe(text.encode()) == (format, "A", "B", ("C",), rule)


def test_a_post_with_labels_keeps_its_margins_or_restates_them():
    post = 'x = 9, y = 8, rule = LifeHistory\n2$3.AC!\n#C [[ LABEL 4 2 8 "C" ]]'
    pattern = life.parse(post)
    assert life.to_text(pattern).splitlines() == [*post.splitlines()[2:], *post.splitlines()[:2]]
    assert '[[ LABEL 1 0 8 "C" ]]' in life.to_text(pattern, "macrocell")


@pytest.mark.parametrize("name", ["a.rle", "a.mc"])
def test_a_built_in_rule_is_not_taken_for_a_file_of_its_name(tmp_path, name):
    wire = life.parse("x = 3, y = 1, rule = WireWorld\nBAC!")
    (tmp_path / "WireWorld.rule").write_text(DRIFT.replace("Drift", "WireWorld"))
    life.save(wire, tmp_path / name)
    assert life.load(tmp_path / name) == wire
