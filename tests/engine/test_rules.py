import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from life_engine.rules.neighbourhoods import MOORE, counted, lettered

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


def outcome(rule, picture):
    """The centre's next state in a 3x3 picture."""
    bits = picture.replace(" ", "").replace(".", "0").replace("O", "1")
    return life.parse_rule(rule).table[int(bits, 2)]


@pytest.mark.parametrize(
    "text",
    [
        *["B3/S23", "b3/s23", "23/3", "S23/B3", "s23b3", "b3s23", "B3/23", "B3_S23", "B33/S32"],
        *["Life", "life", " B3 / S23 ", "23/3/2", "B3/S23/C2", "g2b3s23"],
        *["B3/S23:T0,0", "B3aceijknqry/S2-3", LIFE_MAP, LIFE_MAP + "=="],
    ],
)
def test_spellings_of_life(text):
    assert life.parse_rule(text) == life.LIFE
    assert str(life.parse_rule(text)) == "B3/S23"


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("23/36", "B36/S23"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("b2cekin/s12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2-aceikn3/S", "B3/S"),
        ("tlife", "B3/S2-i34q"),
        ("Day & Night", "B3678/S34678"),
        ("b2/s013v", "B2/S013V"),
        ("34/2H", "B2/S34H"),
        ("b3/s23history:t30", "LifeHistory:T30,30"),
        ("HighLifeSuper", "B36/S23Super"),
        ("/HInvestigator", "B/SHInvestigator"),
        ("B2/S345/C4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("B2/S12/4h", "12/2/4H"),
        ("B2omp/S3op3mH", "B2/S3H"),
        ("w030", "W30"),
        ("Life:t30", "B3/S23:T30,30"),
        ("Life:T4+9,3", "B3/S23:T4+1,3"),
        ("Life:T4,3-3", "B3/S23:T4,3"),
        ("Life:K4,4", "B3/S23:K4,4*"),
        ("Life:K4*+3,5", "B3/S23:K4*+1,5"),
        ("Life:K5*+1,4", "B3/S23:K5*,4"),
        ("Life:S9,9", "B3/S23:S9"),
    ],
)
def test_canonical_spelling(text, canonical):
    assert str(life.parse_rule(text)) == canonical


def test_presets_are_written_canonically():
    for name, text in life.RULE_PRESETS.items():
        assert str(life.parse_rule(name)) == text


def test_letters_divide_up_every_count():
    for count in range(1, 8):
        classes = lettered(count).values()
        assert sorted(block for one in classes for block in one) == sorted(counted(MOORE, count))


def test_neighbourhoods_and_letters_pick_the_right_cells():
    assert outcome("B2a/S", "... ..O ..O") and not outcome("B2a/S", "..O ... ..O")
    assert outcome("B/S6i", "O.O OOO O.O") and not outcome("B/S6i", ".OO OOO OO.")
    assert outcome("B1/SV", "OOO ... O.O") and not outcome("B1/SV", "O.. ... ...")
    assert outcome("B1/SH", "O.O ... O..") and not outcome("B1/SH", "..O ... ...")


def test_short_maps_are_indexed_in_reading_order():
    # Only the second half of each table is set, so the first neighbour decides.
    for size, first in ((4, ".O. ... ..."), (16, "O.. ... ...")):
        rule = "MAP" + base64.b64encode(bytes(size // 2) + b"\xff" * (size // 2)).decode()
        assert outcome(rule, first)
        assert not outcome(rule, first.translate(str.maketrans(".O", "O.")))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("B39/S23", "count 9"),
        ("B5/S2V", "count 5"),
        ("B2-a2-e/S2", "given twice"),
        ("B1a/S", "1a"),
        ("345/2/257", "2 to 256 states"),
        ("B02/S/3", "B0"),
        ("B03/S23History", "B0 without S8"),
        ("W31", "even numbers"),
        ("B2a/S2H", "2a"),
        ("NoSuchRule", "unknown rule NoSuchRule"),
        ("MAPabc", "86, 22 or 6"),
        ("Life:X3", "like :T30,20"),
        ("Life:K0*,5", "open side"),
        ("Life:T4+1,4+1", "both sides"),
        ("Life:P4+1,4", "shift"),
        ("Life:S4,5", "square"),
        ("Life:T2000000001,5", "2,000,000,000"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(life.PatternError, match=cause):
        life.parse_rule(text)


@given(st.text("BSbs/0123456789-aeiknqVH:TKPC*+,_", max_size=16) | st.text(max_size=8))
def test_any_text_is_refused_or_survives_printing(text):
    try:
        rule = life.parse_rule(text)
    except life.PatternError as error:
        assert str(error).isprintable()
    else:
        assert life.parse_rule(str(rule)) == rule


@given(st.binary(min_size=64, max_size=64))
def test_any_map_survives_printing(bits):
    rule = life.parse_rule("MAP" + base64.b64encode(bits).decode())
    assert life.parse_rule(str(rule)) == rule


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [
        ("P4,3", "...... .abcd. .efgh. .ijkl. ......"),
        ("T4,3", "lijkli dabcda hefghe lijkli dabcda"),
        ("T4+1,3", "klijkl dabcda hefghe lijkli abcdab"),
        ("T4,3+1", "hijkla labcde defghi hijkla labcde"),
        ("K4*,3", "ilkjil dabcda hefghe lijkli adcbad"),
        ("K4,3*", "dijkla labcdi hefghe dijkla labcdi"),
        ("K4*+1,3", "lkjilk dabcda hefghe lijkli dcbadc"),
        ("C4,3", "alkjid labcdi hefghe dijkla idcbal"),
        ("S3", "aadgc aabcg bdefh cghii gcfii"),
    ],
)
def test_joins_fill_the_ring(suffix, expected):
    grid = life.parse_rule(f"Life:{suffix}").grid
    left, top, width, height = grid.rect
    assert (left, top) == (-(width // 2), -(height // 2))
    inside = {(left + i % width, top + i // width): chr(97 + i) for i in range(width * height)}
    shown = dict(inside)
    for join in grid.joins:
        for i in range(join.length):
            ghost = join.ghost_x + i * join.ghost_dx, join.ghost_y + i * join.ghost_dy
            assert ghost not in shown
            shown[ghost] = inside[(join.x, join.y + i) if join.vertical else (join.x + i, join.y)]
    columns, rows = range(left - 1, left + width + 1), range(top - 1, top + height + 1)
    assert ["".join(shown.get((x, y), ".") for x in columns) for y in rows] == expected.split()


def test_a_tube_joins_along_the_whole_field():
    joins = life.parse_rule("Life:T5,0").grid.joins
    assert {(join.x, join.ghost_x, join.vertical, join.length) for join in joins} == {
        (2, -3, True, 2**32),
        (-2, 3, True, 2**32),
    }
