import gzip
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import life_engine as life
from reference import cells_of, drawn

GLIDER = ".O. ..O OOO"
RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
SQUARE = ".*$..*$***$\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return stream.getvalue()


def png(dead, alive, mode):
    image = Image.new(mode, (6, 5), dead)
    for cell in drawn(GLIDER, 1, 2):
        image.putpixel(cell, alive)
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()


def read(content):
    return life.read(content.encode() if isinstance(content, str) else content)


def tower(first_level, last_level, child, quarter):
    """Macrocell lines that each put the node before into one quarter."""
    return "".join(
        f"{level} " + " ".join(str((child + n) * (q == quarter)) for q in range(4)) + "\n"
        for n, level in enumerate(range(first_level, last_level + 1))
    )


GLIDERS = [
    ("rle", RLE, 0, 0),
    ("rle", "bo$2bo$3o!", 0, 0),
    ("rle", "\ufeff#C a\r\nx=3,y=3\r\nbo$2b\r\no$3o!\x1a\0\0", 0, 0),
    ("rle", "#C a\rx = 3, y = 3\rbo$2bo$3o\r", 0, 0),
    ("rle", "\n  x = 0, y = -1\n .A$\n\n#C 3o!\n 2. A$xyz$2!\n3o!", 0, 0),
    ("rle", "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!", 0, 0),
    ("rle", "Look at this:\n```\n\xa0x\xa0= 3, y = 3\n\xa0bo$2bo$3o!\n```", 0, 0),
    ("rle", "[code]" + RLE + "[/code]", 0, 0),
    ("rle", "```\nbo$2bo$3o!\n```", 0, 0),
    ("rle", "`bo$2bo$3o!`", 0, 0),
    ("rle", "[code]bo$2bo$3o![/code]", 0, 0),
    ("plaintext", ".....\n..#..\n...#.\n.###.\n", 1, 1),
    ("plaintext", ".\tO\t.\n.\t.\tO\nO\tO\tO\n", 0, 0),
    ("plaintext", "!Name: g\n.#\n..#\n###", 0, 0),
    ("rle", "x = 3, y = 3\n1\n2$bo$2bo$3o!", 0, 12),
    ("rle", "#C first\n#CXRLE Pos=-7,40\n" + RLE, -7, 40),
    ("rle", "#P 5 -6\n" + RLE, 5, -6),
    ("rle", "#CXRLE Pos=2147483647,2147483647\n" + RLE, 2**31 - 1, 2**31 - 1),
    ("rle", "x = 3, y = 3, rule = B3/S23:T20,10\nbo$2bo$3o!", -1, -1),
    ("rle", "x = 0, y = 0, rule = B3/S23:T20,10\nbo$2bo$3o!", -10, -5),
    ("rle", gzip.compress(RLE.encode(), mtime=0), 0, 0),
    ("rle", gzip.compress(gzip.compress(RLE.encode(), mtime=0), mtime=0), 0, 0),
    ("rle", zipped({"g.rle.gz": gzip.compress(RLE.encode(), mtime=0)}), 0, 0),
    ("png", gzip.compress(png(255, 0, "L"), mtime=0), 1, 2),
    ("rle", zipped({"a/g.rle": RLE, "__MACOSX/a/._g.rle": "\0", "read me.txt": "Hi"}), 0, 0),
    ("macrocell", "[M2]\n" + SQUARE + "4 0 0 0 1\n", 0, 1),
    ("macrocell", "[M2]\n" + SQUARE, -4, -3),
    ("macrocell", "[M2]\n" + SQUARE + tower(4, 32, 1, 0), -(2**31), 1 - 2**31),
    ("macrocell", "[M2]\n" + SQUARE + tower(4, 40, 1, 3), -8, -7),
    ("macrocell", "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n3 0 0 0 5\n", 0, 1),
    ("plaintext", "!Name: g\n.O\n..O\nOOO", 0, 0),
    ("plaintext", "!\n\n.*. \n! aside\n..o\nOOO\n", 0, 1),
    ("plaintext", " O\n  O\nOOO\n", 0, 0),
    ("plaintext", " O\n  O\nOOO\n! A glider.\n", 0, 0),
    ("plaintext", "\xa0O\n\xa0 O\nOOO\n", 0, 0),
    ("plaintext", "! g\n4k7h@!\n.O\n2.O\n3O\n", 0, 1),
    ("life105", "#Life 1.05\n#N\n#P -1 5\n\n**\n#P -1 3\n.*\n..*\n#P 0 5\n**\n", -1, 3),
    ("life105", "#C no signature\n#P\n.*\n..*\n***\n", 0, 0),
    ("life106", "#Life 1.06\n#D a\n1 1\n0 -1\n1 0\n\n-1 1\n0\t+1\n1 1", -1, -1),
    ("mcell", "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2\n#L .A$3A\n", 0, 0),
    ("mcell", "#MCell 4.20\n#BOARD 20x10\n#WRAP 1\n#L .A$2.A$3A\n", -1, -1),
    ("mcell", "#MCell 4.20\n#L.A$2.A$3A\n", 0, 0),
    ("apgcode", " xq4_456\n", 0, 0),
    ("png", png(1000, 60000, "I;16"), 1, 2),
    ("png", png(255, 0, "L"), 1, 2),
    ("png", png((0, 0, 40), (0, 255, 0), "RGB"), 1, 2),
    ("png", png((0, 0, 0, 0), (0, 0, 0, 255), "RGBA"), 1, 2),
]


@pytest.mark.parametrize(("format", "content", "x", "y"), GLIDERS, ids=range(len(GLIDERS)))
def test_a_glider_in_every_form(format, content, x, y):
    loaded = read(content)
    assert loaded.format == format
    assert cells_of(loaded.pattern) == drawn(GLIDER, x, y)
    assert not loaded.notices


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        ("x=1, y=1, color=(0,9,0), rule=23/36, fps = 3\no!", "B36/S23"),
        ("x = 1, y = 1, Rule = B36 / S23 : T30, 20\no!", "B36/S23:T30,20"),
        ("x = 1, y = 1, rule = Life without Death (flakes)\no!", "B3/S012345678"),
        ("x=1,y=1,rule=B36 S23,skip=2\no!", "B36/S23"),
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23"),
        ("#R B36 / S23\nx = 1, y = 1\no!", "B36/S23"),
        ("#R is for reflector\nx = 1, y = 1\no!", "B3/S23"),
        ("O\n!Rule: B36/S23", "B36/S23"),
        ("x = 1, y = 1, B36/S23\no!", "B36/S23"),
        ("x = 1, y = 1, rule B36/S23\no!", "B36/S23"),
        ("x = 1, y = 1, rules = 23/36\no!", "B36/S23"),
        ("!Name: a\n!Rule: B36/S23\nO", "B36/S23"),
        ("! Rule: B36/S23\nO", "B3/S23"),
        ("[M2]\n#R B2/S\n", "B2/S"),
        ("#Life 1.05\n#R 125/36\n#P 0 0\n*", "B36/S125"),
        ("#MCell 4\n#RULE 23/36\n#BOARD 9x8\n#WRAP 0\n#L A", "B36/S23:P9,8"),
    ],
)
def test_the_rule_is_found(content, rule):
    assert str(life.parse(content).rule) == rule


def test_notes_and_generation_are_kept():
    head = "#N Glider\n#O Guy\n#CXRLE Gen=12345678901234567890\n#C  é\n#C\n# bare\n"
    pattern = life.parse(head + RLE + "More.")
    assert (pattern.name, pattern.author) == ("Glider", "Guy")
    assert pattern.comments == (" é", "", "bare", "More.")
    assert pattern.generation == 12345678901234567890


def test_a_second_name_is_a_comment():
    pattern = life.parse("#N Glider\n#N\n#N Featherweight\n" + RLE)
    assert (pattern.name, pattern.comments) == ("Glider", ("Featherweight",))


def test_forum_markup_leaves_no_comment():
    assert life.parse(f"[code]{RLE}[/code]").comments == ()


def test_a_second_pattern_is_told_of_and_kept():
    loaded = read(RLE + "x = 2, y = 2\n2o$2o!\n" * 2)
    assert cells_of(loaded.pattern) == drawn(GLIDER)
    assert ["first pattern" in notice for notice in loaded.notices] == [True]
    assert "2o$2o!" in loaded.pattern.comments


def test_an_apgcode_with_gaps_and_strips():
    assert cells_of(life.parse("xp2_1w1yz1z02")) == {(0, 0), (3, 0), (43, 0), (1, 6)}


@pytest.mark.parametrize(
    ("content", "cells", "notice"),
    [
        ("[M2]\n" + SQUARE + "*$\n4 0 0 0 2\n", {(0, 1)}, "cut short"),
        ("#MCell 4\n#RULE 23/3\n#L A.C", drawn("O.O"), "colour"),
        ("#CXRLE Pos=0,0\nx = 5, y = 1, rule = B3/S23:P4,4\n5o!", drawn("OO"), "3 cells"),
    ],
)
def test_what_is_dropped_is_told(content, cells, notice):
    loaded = read(content)
    assert cells_of(loaded.pattern) == cells
    assert loaded.lossy
    assert notice in loaded.notices[0]


def test_only_files_that_hold_more_than_the_pattern_are_lossy():
    assert not read(RLE).lossy
    assert read(zipped({"g.rle": RLE})).lossy
    for tag in "NOC":
        assert read(f"#{tag} Jürgen\n{RLE}".encode("latin-1")).lossy


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (RLE.encode("utf-16"), "UTF-16"),
        ("<!DOCTYPE html>\n" + RLE, "HTML"),
        ("Dear diary", "line 1: not a pattern"),
        ("#C nothing", "only comments"),
        (gzip.compress(RLE.encode())[:-9], "ends early"),
        (gzip.compress(RLE.encode())[:-8] + bytes(8), "damaged"),
        (zipped({"a.rle": RLE, "b.rle": RLE}), "2 possible patterns"),
        (zipped({"a.rle": RLE}, zipfile.ZIP_BZIP2).replace(b"BZh", b"???"), "damaged"),
        (gzip.compress(gzip.compress(gzip.compress(zipped({"a.rle": RLE})))), "3 times over"),
        (zipped({}), "no pattern"),
        (png(0, 255, "L")[:45], "damaged PNG"),
        ("x = 3, y = 3\nbo$2b", "line 2: .*cut short"),
        ("x = 3, y = 3\n\nb0o!", "line 3: a count must not be 0"),
        ("x = 3, y = 3\no5000000000bo!", "line 2: a run of 5000000000 "),
        ("x = 3, y = 3\n4294967296bo!", "wider"),
        ("x = 3, y = 3\n4294967296$o!", "taller"),
        ("x = 3, y = 3, rule = Life\nAC!", "state C under a two-state rule"),
        ("x = 3, y = 3, rule = LifeHistory\nAG!", "line 2: state G under a rule of 7"),
        ("x = 3, y = 3, rule = 23/3/4\nApB!", "line 2: state pB under a rule of 4"),
        ("#CXRLE Pos=a,b\n" + RLE, "line 1: cannot read Pos"),
        ("[M2]\n" + SQUARE + "4 1 0 0 2\n", "line 3: refers to node 2"),
        ("[M2]\n" + SQUARE + "4 1 0 0 -1\n", "line 3: refers to node -1"),
        ("[M2]\n" + SQUARE + "4 1 0 0 0\n6 2 0 0 0", "line 4: a level-6 node has a level-4 child"),
        ("[M2]\n" + SQUARE + "4 1 0", "line 3: a node needs five numbers"),
        ("[M2]\n........*$\n", "line 2: a leaf's row is longer"),
        ("[M2]\n1 0 0 0 2\n", "state 2 under a two-state rule"),
        ("[M2]\n" + SQUARE + tower(4, 32, 1, 0) + "33 30 30 0 0\n", "span more than"),
        ("#Life 1.06\n0 0\n1 one\n", "line 3: expected two integers"),
        ("#Life 1.06\n0 0\n4294967296 0\n", "span more than"),
        ("#Life 1.05\n#B block\n*\n", "Xlife"),
        ("#MCell 4\n#GAME Margolus\n#L A", "Margolus"),
        (".O\n.X\n", "line 2: unexpected 'X'"),
        ("!A\tOne\nO\t\t\n\t\tO\nO\tO\n", "line 3: a tab"),
        ("yl144_1_16_afb5f3db", "holds no cells"),
        ("xs4_3", "holds 2 cells"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_refusals_name_their_cause(content, cause):
    with pytest.raises(life.PatternError, match=cause):
        read(content)


def test_a_failure_names_the_file(tmp_path):
    (tmp_path / "bad.rle").write_text("x = 1, y = 1\n?!")
    for name, cause in (("bad.rle", "line 2"), ("gone.rle", "No such file"), ("", "directory")):
        with pytest.raises(life.PatternError, match=f"{tmp_path.name}.?{name}: .*{cause}"):
            life.load(tmp_path / name)


def test_long_runs_are_not_expanded():
    pattern = life.parse("x = 0, y = 0\n" + "4000000000o$" * 1000 + "3b4294967293o!")
    bars = life.filled(life.Rect(0, 0, 4 * 10**9, 1000))
    assert pattern == bars | life.filled(life.Rect(3, 1000, 2**32 - 3, 1))


def test_shared_nodes_are_not_expanded():
    levels = "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 30))
    assert life.parse("[M2]\n" + SQUARE + levels).population == 5 * 4**29


def test_a_root_larger_than_the_field_wraps_round_it():
    # One cell each side of a border between two copies of the torus.
    west, east = "$.......*$\n" + tower(4, 32, 1, 1), "*$\n" + tower(4, 32, 31, 0)
    assert cells_of(life.parse(f"[M2]\n{west}{east}33 0 0 30 60\n")) == {(-1, 2), (0, 1)}


@given(
    st.lists(st.lists(st.sampled_from([1, 2, 31, 32, 33, 64, 200, 5000]), max_size=6), max_size=5),
    st.integers(-40, 40),
    st.sampled_from([1, 15, 32]),
)
def test_runs_of_any_length_land_on_their_cells(rows, origin, gap):
    text, expected = "", set()
    for y, row in enumerate(rows):
        text += "".join(f"{length}{'ob'[i % 2]}" for i, length in enumerate(row)) + f"{gap}$"
        alive = np.repeat(np.arange(len(row)) % 2 == 0, np.array(row, int))
        expected |= {(origin + int(x), origin + gap * y) for x in np.flatnonzero(alive)}
    pattern = life.parse(f"#CXRLE Pos={origin},{origin}\nx = 0, y = 0\n{text}!")
    assert cells_of(pattern) == expected


def test_bombs_are_refused_within_the_budget():
    life.set_memory_budget(32)
    try:
        padding = gzip.compress(b"x = 0, y = 0\n") + gzip.compress(b" " * 2**20) * 4000
        scattered = b"".join(b"%d %d\n" % (n**3 % 2**31, n**5 % 2**31) for n in range(200_000))
        for bomb in (padding, scattered):
            with pytest.raises(life.PatternError, match="too large"):
                life.read(bomb)
    finally:
        life.set_memory_budget(2048)


@settings(max_examples=1500)
@given(st.sampled_from(GLIDERS), st.data())
def test_mutated_input_gives_a_pattern_or_a_pattern_error(sample, data):
    content = bytearray(sample[1].encode() if isinstance(sample[1], str) else sample[1])
    pieces = st.binary(max_size=2) | st.sampled_from([b"\n", b"-", b"$", b"#", b"9" * 10, b" 0"])
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.integers(0, 3))] = data.draw(pieces)
    try:
        assert life.read(bytes(content)).pattern.population >= 0
    except life.PatternError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize(
    ("header", "frame"),
    [("x = 10, y = 9", (0, 0, 10, 9)), ("x = 2, y = 9", None), ("x = 0, y = 0", None), ("", None)],
)
def test_the_header_is_a_frame_if_it_holds_the_cells(header, frame):
    assert read(f"{header}\nbo$2bo$3o!").frame == frame


def test_a_stated_rule_is_told_from_an_assumed_one():
    for stated in (RLE, "[M2]\n#R B3/S23\n", "!Rule: Life\nO", "#Life 1.05\n#N\n#P 0 0\n*"):
        assert read(stated).names_rule
    for assumed in ("x = 1, y = 1\no!", "[M2]\n", "O", "xq4_153", "#MCell 4\n#L A"):
        assert not read(assumed).names_rule
