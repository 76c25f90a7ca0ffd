"""Patterns as people type, quote and export them, and as they enlarge them."""

import io

import numpy as np
import pytest
from PIL import Image

import life_engine as life
from reference import cells_of, drawn

SHIP = [".O..O", "O....", "O...O", "OOOO."]
CELLS = "bo2bo$o$o3bo$4o!"
HEADER = "x = 5, y = 4, rule = B36/S23"
RLE = f"#CXRLE Pos=40,-7 Gen=12\n#N Ship\n{HEADER}\nbo2bo$o$o\n3bo$4o!"


def read(text):
    return life.read(text.encode())


def shape(pattern):
    return cells_of(pattern.shift(-pattern.bounds.x, -pattern.bounds.y))


def picture(dead, live, between="", start="", end=""):
    symbols = {".": dead, "O": live}
    return "\n".join(start + between.join(map(symbols.get, row)) + end for row in SHIP)


def numbered(rows, gap, first=0):
    return "\n".join(f"{number}{gap}{row}" for number, row in enumerate(rows.split("\n"), first))


def prefixed(prefix):
    return lambda text: "Ann wrote:\n" + prefix + text.replace("\n", "\n" + prefix) + "\n\nThanks"


def between(before, after):
    return lambda text: before + text + after


SURROUNDINGS = [
    between("Look at this:\n", "\nWhat do you think?"),
    between("Look: [code]", "[/code] Nice!"),
    between("[quote=Ann]It costs $5!\n[CODE]", "[/CODE][/quote]\nYes."),
    between("Use `load` on it.\n\n```text\n", "\n```\n\n* one\n* two\n"),
    between("Code: Select all\n\n", "\n\n-- \nAnn"),
    between("<guest> see the xq4_153 at x = 3, y = 4\n", "\n<host> neat"),
    between("x = 3, y = 4 is where it starts.\n", ""),
    between('<pre class="code">', "</pre>"),
    between("{{EmbedViewer\n|rle = ", "\n|position = right\n}}"),
    between("Вот корабль:\n", "\n"),
    prefixed("> "),
    prefixed(">> > "),
    prefixed("    "),
    prefixed("\t"),
    prefixed("// "),
    prefixed("AB> "),
    prefixed("[12:01] <ann> "),
    between("Code: Select all", "\nShow in viewer"),
    lambda text: text.replace("$", "\\$").replace("*", "\\*"),
    lambda text: text.replace("$", "$\N{ZERO WIDTH SPACE}"),
    lambda text: text.replace("\n", "\r\r\n"),
]
SHAPES = [
    CELLS,
    "bo2bo$o$o\n3bo$4o!",
    picture(".", "O"),
    picture("0", "1", " "),
    "#Life 1.06\n" + "\n".join(f"{x} {y}" for x, y in drawn(" ".join(SHIP))),
    "#Life 1.05\n#P 0 0\n" + picture(".", "*"),
    "[M2]\n.*..*$*$*...*$****$\n4 0 0 0 1",
]


@pytest.mark.parametrize("surround", SURROUNDINGS)
def test_what_surrounds_rle_changes_nothing(surround):
    clean, loaded = life.parse(RLE), read(surround(RLE))
    assert (loaded.pattern, loaded.pattern.generation, loaded.pattern.name) == (clean, 12, "Ship")
    assert not loaded.notices


@pytest.mark.parametrize("surround", SURROUNDINGS)
@pytest.mark.parametrize("text", SHAPES, ids=range(len(SHAPES)))
def test_what_surrounds_other_formats_keeps_the_shape(surround, text):
    assert shape(life.parse(surround(text))) == drawn(" ".join(SHIP))


@pytest.mark.parametrize(
    "text",
    [
        *(picture(*pair) for pair in [".1", "01", ".0", ".x", "-X", "_#", ".#", ".@", "~O", ".k"]),
        *(picture(*pair) for pair in [" #", " *", " █", "□■", "⬜⬛", "·●", "bo", "-+", ",o"]),
        *(picture("0", "1", between) for between in [" ", ",", ", ", ";", "\t", "  "]),
        *(picture("", live, between) for live, between in ["1,", "x\t", "1;"]),
        picture("0", "1", ",", end=","),
        picture('"0"', '"1"', ","),
        picture(" ", "X", "|", "|", "|"),
        picture("0", "1.00E+00", ","),
        picture("0.000000e+00", "1.000000e+00", " "),
        "[" + picture("0.", "1.", " ", " [", "]") + "]",
        "cells = np.array([" + picture("0", "1", ", ", "[", "],") + "])",
        "[" + picture("0", "1", ",", "[", "],").replace("\n", " ") + "]",
        "{" + picture("0", "1", ",", "{", "},") + "}",
        "Ship: " + picture(".", "O"),
        "5 4\n" + picture("0", "1", " "),
        "4 5\n" + picture("0", "1"),
        "P1\n# made by a program\n5 4\n" + picture("0", "1").replace("\n", ""),
        "#######\n# A ship\n#######\n" + picture(".", "O"),
        picture(".", "#") + "\n! A ship",
        ":ship: (c/2)  It flies.  See also\n   {glider}.\n" + picture(".", "*", start="\t"),
        ",\n,,.o..1\n,,o....\n,,o...o\n,,oooo.\n,",
        "9k@!\n.O2.O\nO\nO3.O\n4O",
        "19h@!\n.O2.O\nO\nO3.O\n4O",
        "x,y\n" + "\n".join(f"{x},{y}" for x, y in drawn(" ".join(SHIP))),
        str(sorted(drawn(" ".join(SHIP)))),
        "{{LV:Viewer|" + CELLS[:-1] + "}}",
        f"In 1970 I saw {CELLS} go by.",
        f'Try "{CELLS}".',
        "Try bo2bo$o$o\n3bo$4o! and see",
        "It is `xq4_e9885`, I think.",
        CELLS.capitalize(),
        f'ship = g.parse("{CELLS}")',
        f"https://example.org/?rle={CELLS}&zoom=4",
        'rle = ("bo2bo$o$"\n       "o3bo$4o!")',
        'var rle = "bo2bo$o$" +\n  "o3bo$4o!";',
        "Run echo $HOME first.\n" + picture(".", "O"),
        picture(".", "O").replace("...", "\N{HORIZONTAL ELLIPSIS}"),
        picture("[ ]", "[X]"),
        picture("FALSE", "TRUE", "\t"),
        "[" + picture("False", "True", ", ", "[", "],") + "]",
        "array([" + picture("0", "1", ", ", "[", "],") + "], dtype=uint8)",
        "ship = [" + picture("0", "1", " ").replace("\n", "; ") + "];",
        f"ship = {SHIP}",
        f"ship = {drawn(' '.join(SHIP), -2, -2)}".replace("-", "\N{MINUS SIGN}"),
        str([number for cell in drawn(" ".join(SHIP)) for number in cell]),
        "Ship\n------\n" + picture(".", "O") + "\n--\nAnn",
        "+-----+\n" + picture(" ", "O", "", "|", "|") + "\n+-----+",
        "┌─────┐\n" + picture(".", "O", "", "│", "│") + "\n└─────┘",
        picture("   ", " X ", "|", "+---" * 5 + "+\n|", "|"),
        "|---" * 5 + "|\n" + picture(" ", "X", "|", "|", "|"),
        numbered(picture(".", "O"), " ", 1),
        "  01234\n" + numbered(picture(".", "O"), " "),
        "  a b c d e\n" + numbered(picture(".", "O", " "), " ", 1),
        ",0,1,2,3,4\n" + numbered(picture("0", "1", ","), ","),
        "0,1,2,3,4\n" + picture("0", "1", ","),
        "**********\nA ship\n" + CELLS,
    ],
)
def test_pictures_grids_and_fragments(text):
    assert shape(life.parse(text)) == drawn(" ".join(SHIP))


@pytest.mark.parametrize(
    "text",
    [
        f"rule = B36/S23\n#N Ship\nx = 5, y = 4\n{CELLS}",
        f"rule = B2/S\n{HEADER}\n{CELLS}",
        f"x = 5, y = 4,\nrule = B36/S23\n{CELLS}",
        f"x = 5,\ny = 4, rule =\nB36/S23\n{CELLS}",
        f"x = 5, y = 4\nrule = B36/S23\n{CELLS}",
        f"x = 5, y = 4,{' ' * 300_000}rule = HighLife{' ' * 300_000}\n{CELLS}",
        f"#N Ship #O Ann #C It flies. {HEADER} {CELLS}",
        f"Try {HEADER}\n{CELLS}",
        f"#C x = 1, y = 1, rule = B2/S\n#C found by\nbob!\n{HEADER}\n{CELLS}",
        "Rule: B36/S23\n" + picture("0", "1", ","),
        "B36/S23\n" + picture(".", "O"),
        picture(".", "O") + "\nRule: HighLife",
        f"B36/S23\n{CELLS}",
        f"{HEADER}<br />{CELLS}",
        f"{HEADER}<br>{CELLS}".replace(" ", "&nbsp;"),
        f"**{HEADER}**\n{CELLS}",
        f"[b]{HEADER}[/b]\n{CELLS}",
        f"{HEADER}\n{CELLS.capitalize()}",
        f'{{"rle": "{HEADER}\\n{CELLS}"}}',
        f"y = 4, x = 5, rule = B36/S23\n{CELLS}",
        f"x: 5, y: 4, rule: B36/S23\n{CELLS}",
        "https://catagolue.hatsya.com/object/xq4_e9885/b36s23",
    ],
    ids=lambda text: text[:40],
)
def test_the_rule_is_found_wherever_it_is_stated(text):
    loaded = read(text)
    assert (str(loaded.pattern.rule), loaded.names_rule) == ("B36/S23", True)
    assert shape(loaded.pattern) == drawn(" ".join(SHIP))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\nNaN,5\n2,1\n3,4", "line 2: expected two integers.*NaN"),
        ("x,y\n7,5\n2,1\n3,NaN", "line 4: expected two integers.*NaN"),
        ("7,5\n2,1\n#REF!,4", "line 3: "),
        ("NaN,5\n2,1\n3,4", "line 1: "),
        ("x,y\n2,1\n2.5,3", "line 3: expected two integers"),
        ("0 1\n1 1\n1 0", "line 1: .*a picture or coordinates"),
        ("xo\nox", "whether 'x' or 'o' is alive"),
        ("Two states:\n\n0 1 0\n0 1 2\n1 1 1", "line 4: unexpected '2'"),
        ("..O\n.?O\nOOO", "line 2: unexpected '\\?'"),
        (".O.\n..O\nOOO  <- here", "line 3: unexpected"),
        (".O.\n-.O", "line 2: .*both dead"),
        (".11o\no..o\n.oo.", "line 1: .*cells or counts"),
        ("NaN,1,0\n0,0,1\n1,1,1", "line 1: unexpected 'N'"),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", "line 1: unexpected '#'"),
        (".O.    ...\n..O    O.O\nOOO    .OO", "line 1: .*separate pictures"),
        ("7 .O.\n9 ..O\n11 OOO", "line 1: .*groups"),
        (".O. ..O OOO", "not a pattern"),
        ("So\n\n\n\n.O.\n\n\n.?O", "line 8: unexpected"),
        ("P1\n3 3\n010 001", "PBM"),
        ("rule = Nonesuch\nx = 1, y = 1\no!", "line 1: unknown rule Nonesuch"),
        ("Hello.\n\n> x = 3, y = 3\n> bo$2b?o$3o!", "line 4: unexpected '\\?'"),
        ("A.pA$X!", "no rule is named"),
        ("@RULE Dots\n@TABLE\n0,1,0,0,0,1\n0,0,1,0,0,1\n", "a rule file"),
        ("It costs US$5! Or $10, for bob!", "not a pattern"),
        ("Step 1.\nStep 2.", "line 1: not a pattern"),
        ("<div>Not found</div>", "HTML"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, cause):
    with pytest.raises(life.PatternError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (f"One:\n{picture('.', 'O')}\nAnother:\nOO\nOO", "first pattern"),
        (f"This works in B36/S23 only:\n{CELLS}", "mentions B36/S23"),
        (".C$2.A$3A!", "LifeHistory"),
        ("x = 3, y = 3\n.C$2.A$3A!", "LifeHistory"),
        (".O... ..O\n..O.. OOO", "groups of cells"),
        ("  *\n    *\n* * *", "other column"),
        (".O.\n\n..O\n\nOOO", "empty line"),
        ("0,1,0\n,,\n0,0,1", "empty line"),
        ("x = 3, y = 5\nbo$2bo$3o$", "may be cut short"),
    ],
)
def test_a_guess_is_told(text, notice):
    assert [notice in each for each in read(text).notices] == [True]


def test_blocks_two_columns_wide_are_cells():
    loaded = read(picture("  ", "██"))
    assert shape(loaded.pattern) == drawn(" ".join(SHIP))
    assert "one cell" in loaded.notices[0]


def test_two_columns_with_a_repeated_row_are_a_grid():
    assert cells_of(life.parse("1 1\n1 1\n0 1")) == drawn("OO OO .O")


def test_prose_is_kept_as_comments_and_markup_is_not():
    pattern = life.parse(f"Look: [code]{HEADER}\n{CELLS}\n#C [[ GPS 5 ]][/code] Nice!")
    assert pattern.comments == ("Look:", "[[ GPS 5 ]]", "Nice!")


def png(pixels):
    stream = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(stream, "PNG")
    return life.read(stream.getvalue())


def enlarged(rows, pitch, line_shade=None):
    alive = np.pad(np.array([[cell == "O" for cell in row] for row in rows]), 2)
    pixels = np.kron(np.where(alive, 0, 255), np.ones((pitch, pitch)))
    if line_shade is not None:
        pixels[::pitch] = pixels[:, ::pitch] = line_shade
    return pixels


@pytest.mark.parametrize(
    ("pitch", "line_shade"), [(2, None), (3, None), (16, None), (4, 200), (11, 200), (11, 60)]
)
@pytest.mark.parametrize("cropped", [0, 1, 3])
@pytest.mark.parametrize("rows", [SHIP, ["OO", "OO"], ["OOO"]])
def test_an_enlarged_picture_is_read_by_its_cells(rows, pitch, line_shade, cropped):
    loaded = png(enlarged(rows, pitch, line_shade)[cropped:, cropped // 2 :])
    assert shape(loaded.pattern) == drawn(" ".join(rows))
    assert f"{pitch} by {pitch} pixels" in loaded.notices[-1]


@pytest.mark.parametrize("rows", [["OO", "OO"], ["OO.OO", "OO.OO"], ["OO..OO", "OO..OO"], ["O.O"]])
def test_blocks_at_a_pixel_a_cell_are_not_shrunk(rows):
    assert shape(png(enlarged(rows, 1)).pattern) == drawn(" ".join(rows))


def test_uneven_enlarging_is_told():
    pixels = Image.fromarray(enlarged(SHIP, 1).astype(np.uint8)).resize((67, 59), Image.NEAREST)
    assert "unevenly" in png(np.asarray(pixels)).notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "y,x\n5,7\n-3,12",
        "x;y;\n7;5;\n12;-3;",
        "x,y\n7.0,5.0\n12.0,-3.0",
        "Some cells,\n,\nx,y\n7,5\n12,-3",
        "sep=,\nx,y\n7,5\n12,-3",
        "Gosper, 1970\n7,5\n12,-3",
    ],
)
def test_coordinates_from_a_spreadsheet(text):
    assert life.parse(text) == life.from_cells([(7, 5), (12, -3)])
