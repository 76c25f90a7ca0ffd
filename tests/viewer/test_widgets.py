"""Text boxes, buttons and the slider."""

import pygame
import pytest


@pytest.fixture
def area(app):
    app.press("I")
    app.screen.gui.text_box.show_text("")
    return app.screen.gui.text_box


def test_rows_fit_and_hold_every_character(app, area):
    text = "Some words, to wrap. " * 30 + "\n\n" + "2o$" * 300 + "\n" + "i" * 900
    area.paste(text)
    app.settle()
    assert all(text[start : start + len(row)] == row for start, row in area.rows)
    assert "".join(row for _, row in area.rows) == text.replace("\n", "")
    assert all(area.look.font(13).size(row.strip())[0] < area.rect.width for _, row in area.rows)
    assert area.rows[1].text.split()[0] in ("Some", "words,", "to", "wrap.")


def test_keys_move_select_and_edit(app, area):
    area.paste("123\n456\n78")
    app.press("Up", "Backspace", "Home", "Delete")
    assert area.text == "123\n6\n78"
    app.press("Shift+Down", "Shift+End")
    app.type("x")
    app.press("Ctrl+Home", "Right", "Enter")
    assert area.text == "1\n23\nx"
    app.press("Ctrl+A", "Backspace", "Backspace", "Up", "Left", "Down", "Right", "Delete")
    assert (area.text, area.caret) == ("", 0)


def test_the_mouse_selects_and_the_caret_stays_in_sight(app, area):
    area.paste("one two\n" * 60)
    app.settle()
    assert area.row_rect(59).bottom == area.rect.height
    app.press("Ctrl+Home")
    first, second = (area.row_rect(n).move(area.rect.topleft) for n in range(2))
    app.post_drag(first.midleft, second.move(-30, 0).midright)
    app.settle()
    assert area.selected == (0, 15)
    for _ in range(2):
        app.post_drag(second.move(15, 0).midleft)
    app.settle()
    assert area.selected == (8, 11)


def test_a_button_acts_only_if_it_is_let_go_inside(app):
    button = app.screen.toolbar.buttons["next"].rect
    app.post_drag(button.center, button.move(0, 200).center)
    app.settle()
    assert app.session.pattern.generation == 0
    app.click(button.center)
    assert app.session.pattern.generation == 1


def test_the_slider_follows_a_drag_and_no_more(app):
    track = app.screen.toolbar.slider.rect
    app.post_drag(track.center, track.move(-300, 90).midleft)
    app.post_move(track.center)
    app.post_drag(track.center, button=pygame.BUTTON_RIGHT)
    app.settle()
    assert app.runner.speed.level == 0


@pytest.fixture
def line(app):
    app.press("Ctrl+G")
    return app.screen.gui.text_box


def test_a_line_is_edited_by_keys_and_the_mouse(app, line):
    app.type("one two three")
    app.press("Home", "Delete", "End", "Shift+Left", "Shift+Left", "Left", "Backspace")
    assert (line.text, line.caret) == ("ne two thee", 9)
    app.post_drag(line.rect.move(2, 0).midleft, line.rect.center)
    app.settle()
    assert line.selected == (0, 11)
    app.type("x")
    assert line.text == "x"


def test_a_full_line_takes_no_more_and_keeps_its_caret_in_sight(app, line):
    pygame.scrap.put_text("a" * 2000)
    app.press("Ctrl+V", "Left")
    app.type("b")
    assert line.text == "a" * line.LONGEST
    assert line.position_under(line.rect.midleft) < line.caret == line.LONGEST - 1
    app.press("Home")
    assert line.position_under(line.rect.midleft) == 0


def test_a_tooltip_comes_up_under_a_button_and_goes_with_the_pointer(app):
    button = app.screen.toolbar.buttons["next"].rect

    def below():
        return app.display.surface.get_at((button.centerx, button.bottom + 8))

    app.post_move((0, 0))
    app.settle()
    before = below()
    app.post_move(button.center)
    app.until(lambda: below() != before)
    app.post_move((0, 0))
    app.settle()
    assert below() == before
