"""LifeViewer's commands in comments."""

from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from life_engine.lifeviewer import MOST_WORDS, comments_for

EDGE = 2**31
JUMBLE = '[[ ]] LABEL POI X ZOOM TRACK T STEP 0 -1 1/0 . 1e9 " "a"'


def glider(*comments):
    lines = "".join(f"#C {line}\n" for line in comments)
    return life.parse(f"#CXRLE Pos=100,200\n{lines}x = 3, y = 3\nbo$2bo$3o!")


def places(pattern):
    return [(sign.text, *sign.at(pattern.generation)) for sign in life.directions(pattern).signs]


def rewritten(pattern):
    """As another program would find it in a file, with nothing remembered."""
    comments = comments_for(pattern, pattern.bounds)
    return pattern.with_notes(comments=()).with_notes(comments=comments)


def test_the_opening_view_and_speed():
    asked = life.directions(
        glider(
            "A [[wiki link]] and X 9 are no commands. [[ THEME 6 x 30 Y -2.5",
            "Z -4 STEP 46 GPS 10 TRACK 0 -1/3 ]] ZOOM 8 [[ T 100 X 7 STEP 2 ]]",
        )
    )
    assert asked == ((), (131, 198.5), 0.25, 46, 10, (0, Fraction(-1, 3)))
    assert life.directions(glider("[[ T 50 ZOOM 8 ]]")) == life.Directions()


def test_labels_count_from_the_corner_and_places_from_the_middle():
    pattern = glider(
        r'[[ COLOR LABEL 255 0 0 "Hello" LABEL 1 -2 4 FIXED "say \"X 5 ]]\"\n##1" ]]',
        '[[ POI X 10 Y 0 ZOOM 2 TITLE "Not this" "The gun" POI Y 5 ]]',
    )
    assert places(pattern) == [
        ('say "X 5 ]]"\n#1', 101, 198),
        ("The gun", 111, 201),
        ("", 101, 206),
    ]
    assert life.directions(pattern).centre is None


def test_labels_move_and_come_and_go_as_asked():
    pattern = glider(
        '[[ TRACK 1/4 1/4 LABEL 0 0 1 "along" LABEL 0 0 1 FIXED "still"',
        'LABELTRACK 0 -1/2 LABELT 10 50 0 LABEL 0 0 1 FIXED "brief" ]]',
    )
    later = life.with_signs(pattern.advance(40), [life.Sign("new", 5, 6)])
    expected = [("along", 110, 210), ("still", 100, 200), ("brief", 100, 185), ("new", 5, 6)]
    assert places(later) == expected
    assert [sign.shows_at(51) for sign in life.directions(later).signs] == [True, True, False, True]
    assert places(rewritten(later))[:2] == expected[:2]


@given(
    st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]) | st.just("\n"), max_size=20),
    st.sampled_from([0, EDGE - 1, -EDGE]),
    st.booleans(),
)
def test_a_sign_stays_on_its_cell_through_runs_edits_and_rewriting(text, x, is_place):
    other = "[[ THEME 6 ARROW 1 2 3 4 5 ]] Some words"
    sign = life.Sign(f"a{text}", x, 7, 0.25, is_place)
    pattern = life.with_signs(glider(other), [sign])
    changed = rewritten(pattern.advance(101) | life.from_cells([(-50, -60)]))
    assert life.directions(changed).signs[0].at(101) == (x, 7)
    assert places(changed.shift(0, 3)) == [(sign.text, x, 10)]
    assert changed.comments[0] == other
    [read] = life.directions(changed).signs
    assert (read.zoom, read.is_place) == (0.25, is_place)
    assert life.without_sign(changed, read).comments == (other,)


def test_comments_change_only_where_they_must():
    pattern = glider('[[  X 3  LABEL 1.0 +2 4 "a"  GRID ]]')
    assert comments_for(pattern, pattern.bounds) == pattern.comments
    wider = life.Rect(90, 200, 13, 3)
    assert comments_for(pattern, wider) == ('[[  X 3  LABEL 11 +2 4 "a"  GRID ]]',)
    [sign] = life.directions(pattern).signs
    assert life.without_sign(pattern, sign).comments == ("[[  X 3   GRID ]]",)


def test_a_new_sign_is_read_after_a_section_that_was_left_open():
    pattern = life.with_signs(glider("[[ AUTOSTART"), [life.Sign("here", 1, 2)])
    assert places(pattern) == [("here", 1, 2)]


@given(st.lists(st.sampled_from(JUMBLE.split())))
def test_any_jumble_of_commands_is_harmless(words):
    pattern = glider(" ".join(["[[", *words]))
    asked = life.directions(pattern)
    assert asked.zoom is None or asked.zoom > 0
    assert len(life.directions(rewritten(pattern.advance(4))).signs) == len(asked.signs)


def test_limits():
    pattern = glider().with_notes(comments=['[[ LABEL 1 2 3 "a" ]]'] * (MOST_WORDS // 4))
    assert len(life.directions(pattern).signs) == MOST_WORDS // 5
    assert places(life.with_signs(glider(), [life.Sign("x" * 201, 0, 0)])) == [("x" * 200, 0, 0)]
