import pytest

import life_engine as life
from life_viewer import library
from life_viewer.editor.analysis import identity_words
from life_viewer.editor.analysis.findings import Identifier, card
from life_viewer.editor.analysis.identity_words import CellsOfPeriod, Fact, Objects
from life_viewer.editor.analysis.period_map import period_map
from reference import cells_of


def named(name):
    return library.find(name).pattern()


def test_the_card_counts_the_ash(app):
    app.paste("b2o$2o$bo!", (1, 1))
    app.press("F6")
    assert Objects(8, "block", "xs4_33", "xs4_33") in card(app.editor).findings.rows
    app.choose("Go there")
    assert app.session.pattern.generation == 1103
    assert not card(app.editor).is_stale


def test_an_edit_makes_the_card_stale_until_it_is_undone_or_asked_again(app):
    app.paste("3o!", (1, 1))
    app.press("F6")
    assert (card(app.editor).findings.title, card(app.editor).is_stale) == ("Blinker", False)
    app.paste("2o$2o!", (9, 9))
    assert card(app.editor).is_stale
    assert not Identifier.of(app.editor).marks()
    app.press("Ctrl+Z")
    assert not card(app.editor).is_stale
    app.press("Ctrl+Y")
    app.choose("Identify again")
    assert (card(app.editor).findings.title, card(app.editor).is_stale) == ("Oscillator", False)


def test_a_change_of_rule_makes_it_stale_and_a_step_does_not(desk):
    desk.open(named("pulsar"))
    desk.do("identify")
    desk.runner.go_to(50)
    desk.settle()
    assert not card(desk.editor).is_stale
    desk.runner.edit(lambda pattern: pattern.with_rule("B36/S23"), "rule change")
    desk.settle()
    assert card(desk.editor).is_stale


def test_the_period_map_is_drawn_on_the_field_and_can_be_switched_off(app):
    app.paste("3o!", (1, 1))
    x, y = sorted(cells_of(app.session.pattern))[1]

    def colours():
        return [
            app.display.surface.get_at(app.at(cell)) for cell in ((x, y), (x, y - 1), (x, y - 3))
        ]

    plain = colours()
    app.press("F6")
    stator, rotor, outside = colours()
    assert (stator != plain[0], rotor != plain[1], outside == plain[2]) == (True, True, True)
    assert card(app.editor).findings.rows[-2:] == [CellsOfPeriod(2, 4), CellsOfPeriod(1, 1)]
    app.choose("Period map")
    assert colours() == plain


def test_the_map_gives_each_cell_the_colour_of_its_period():
    found = life.identify(
        named("figure eight").shift(-40, 7) | named("pulsar") | named("mold").shift(30, 0)
    )
    [mark], colours, _ = period_map(found)
    assert len(set(colours.values())) == len(found.cell_periods) > 3
    for period, cells in found.cell_periods.items():
        painted = {
            mark.colours[mark.values[y - mark.y, x - mark.x] - 1] for x, y in cells_of(cells)
        }
        assert painted == {colours[period]}
    far = life.identify(named("blinker") | named("block").shift(10**9, 10**9))
    assert [mark.pattern.population for mark in period_map(far).marks] == [5, 4]


@pytest.mark.parametrize(
    ("name", "caption", "row"),
    [
        (
            "Gosper glider gun",
            ("Gosper glider gun", "Period 30 · grows as t/6"),
            Fact("Period", "30"),
        ),
        ("Period-60 glider gun", ("Glider gun", "Period 60 · grows as t/12"), Fact("Period", "60")),
        ("pufferfish", ("Block puffer", "Period 12 · c/2 orthogonal"), Fact("Kind", "puffer")),
        ("pulsar", ("Pulsar", "Period 3 · oscillator"), Fact("Population", "48 to 72")),
        ("glider", ("Glider", "Period 4 · c/4 diagonal"), Fact("Mod", "2")),
        ("block", ("Block", "Still life"), Fact("apgcode", "xs4_33")),
        ("max", ("Unknown object", "It does not repeat"), Fact("Population", "grows as t²/4")),
    ],
)
def test_words(name, caption, row):
    found = life.identify(named(name))
    assert identity_words.caption(found) == caption
    assert row in identity_words.rows(found)


@pytest.mark.parametrize("size", [(640, 360), (1280, 720)])
def test_the_card_fits_the_window_for_objects_with_no_picture(app, size):
    app.resize(size)
    rake = life.from_array([[1, 1, 2, 2], [0, 0, 2, 2], [0, 0, 2, 1], [0, 2, 0, 1]], 0, 0, "/2/3")
    app.runner.replace(rake)
    app.settle()
    app.press("F6")
    assert card(app.editor).findings.rows[-1] == Objects(1, "unknown", "", "north at c orthogonal")
    assert app.display.surface.get_rect().contains(app.screen.panels["findings"].rect)
    assert not app.notices


def test_an_object_with_no_name_is_told_by_its_sort():
    diagonal = [(n + i, n + 1 - i) for n in range(12) for i in (0, 1)]
    found = life.identify(life.from_cells([*diagonal, (40, 0), (41, 0), (42, 0)]))
    names = {row.name for row in identity_words.rows(found) if hasattr(row, "apgcode")}
    assert names == {"24-cell still life", "blinker"}
