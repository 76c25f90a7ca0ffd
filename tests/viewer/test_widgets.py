"""The controls that the window draws itself: the area for comments, buttons and the slider."""

import pygame
import pytest


@pytest.fixture
def area(app):
    app.press("I")
    app.screen.gui.text_box.show_text("")
    return app.screen.gui.text_box


def test_rows_fit_and_hold_every_character(app, area):
    text = "Some words, to wrap. " * 30 + "\n\n" + "2o$" * 300 + "\n" + "i" * 900
    area.put_over_selection(text)
    app.settle()
    assert all(text[start : start + len(row)] == row for start, row in area.rows)
    assert "".join(row for _, row in area.rows) == text.replace("\n", "")
    assert all(area.look.font(13).size(row.strip())[0] < area.rect.width for _, row in area.rows)
    assert area.rows[1].text.split()[0] in ("Some", "words,", "to", "wrap.")


def test_keys_move_select_and_edit(app, area):
    area.put_over_selection("123\n456\n78")
    app.press("Up", "Backspace", "Home", "Delete")
    assert area.get_text() == "123\n6\n78"
    app.press("Shift+Down", "Shift+End")
    app.type("x")
    app.press("Ctrl+Home", "Right", "Enter")
    assert area.get_text() == "1\n23\nx"
    app.press("Ctrl+A", "Backspace", "Backspace", "Up", "Left", "Down", "Right", "Delete")
    assert (area.get_text(), area.edit_position) == ("", 0)


def test_the_mouse_selects_and_the_caret_stays_in_sight(app, area):
    area.put_over_selection("one two\n" * 60)
    app.settle()
    assert area.row_rect(59).bottom == area.rect.height
    app.press("Ctrl+Home")
    first, second = (area.row_rect(n).move(area.rect.topleft) for n in range(2))
    app.post_drag(first.midleft, second.move(-30, 0).midright)
    app.settle()
    assert area.select_range == [0, 15]
    for _ in range(2):
        app.post_drag(second.move(15, 0).midleft)
    app.settle()
    assert area.select_range == [8, 11]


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
