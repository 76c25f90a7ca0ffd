"""The window on any desktop, and what is in it at any size."""

import math

import pygame
import pytest

import life_engine as life
from life_viewer.editor.asking.questions import CANCEL, Choice, Confirm
from life_viewer.ui.kit.buttons import Button
from life_viewer.ui.kit.row_list import RowList
from life_viewer.ui.kit.widgets import Panel
from life_viewer.ui.system.desktop import Desktop
from life_viewer.ui.system.display import SMALLEST


@pytest.mark.parametrize(
    ("driver", "reported", "ratio", "size", "corner"),
    [
        ("windows", (3840, 2160), 2, (1280, 720), (320, 172)),
        ("windows", (3840, 2160), 1, (1280, 720), (1280, 712)),
        ("windows", (1920, 1080), 1.5, (1280, 640), (0, 32)),
        ("windows", (1920, 1080), 2, (960, 460), (0, 32)),
        ("cocoa", (1440, 900), 2, (1280, 720), (80, 123)),
        ("x11", (3840, 2160), 1, (2560, 1440), (640, 392)),
        ("x11", (1366, 768), 1, (1280, 704), (43, 64)),
    ],
)
def test_the_first_window_fits_the_desktop(driver, reported, ratio, size, corner):
    desktop = Desktop(driver, reported, ratio)
    assert desktop.first_size((1280, 720), SMALLEST) == size
    assert desktop.corner_for(size) == corner


@pytest.mark.parametrize(
    ("size", "scale"),
    [((1000, 700), 0.5), ((640, 360), 0), ((320, 720), 0), ((1270, 100), 4), ((1, 1), 1)],
)
def test_every_dialog_opens_at_any_size_and_scale(launch, size, scale):
    app = launch("glider", interface_scale=scale)
    app.display.window.minimum_size = (1, 1)  # a tiling window manager ignores it
    app.resize(size)
    assert app.display.surface.size == size
    app.press("F6", "Ctrl+A")
    for chords in ("H", "Ctrl+, Down Enter", "Ctrl+Shift+P", "F10", "I", "Ctrl+O", "Ctrl+G"):
        app.press(*chords.split())
        assert app.screen.dialog
        app.session.questions.stack.clear()
        app.settle()


def test_a_list_with_no_room_still_works(app):
    panel = Panel(app.screen.gui, pygame.Rect(0, 0, 50, 50))
    rows = RowList(panel, pygame.Rect(0, 0, -4, 0), "card", lambda *_: None, lambda _: 20)
    rows.show_rows("abc")
    rows.navigate("PageDown")
    rows.redraw()
    assert rows.current_row == "c"


def test_a_wordy_question_keeps_its_buttons_in_sight(launch):
    app = launch("block", window_size=(800, 600))
    choices = [CANCEL, *(Choice(f"A long way to say yes, number {n}") for n in range(4))]
    app.session.questions.ask(Confirm("Well?", "word\n" * 5000, choices))
    app.press("Tab")
    dialog = app.screen.dialog
    buttons = [each.rect for each in dialog.sheets if isinstance(each, Button)]
    assert len(buttons) == 5 and all(map(dialog.rect.contains, buttons))
    assert app.display.surface.get_rect().contains(dialog.rect)


@pytest.mark.parametrize("chord", ["I", "Ctrl+Shift+S", "Ctrl+G"])
def test_no_notice_covers_a_dialogs_buttons(launch, chord):
    app = launch("block", window_size=(800, 600))
    app.press(chord)
    footer = app.screen.dialog.rect.move_to(height=60).move_to(bottom=app.screen.dialog.rect.bottom)

    def pixels(rect):
        return pygame.image.tobytes(app.display.surface.subsurface(rect), "RGB")

    window = app.display.surface.get_rect()
    calm_footer, calm_window = pixels(footer), pixels(window)
    for number in range(3):
        app.session.warn(f"Notice {number}: " + "something went wrong " * 12)
    app.settle()
    assert pixels(footer) == calm_footer and pixels(window) != calm_window


@pytest.mark.parametrize(
    ("width", "text"),
    [
        (800, "WireWorld"),
        (800, "B3678/S34678:T200,200"),
        (1280, "B2ce3-ai4aqrtw5-ck6in7e/S1c2-ak3-jnq4etyz5aeiy6-k8"),
    ],
)
def test_a_long_rule_is_shown_whole(launch, width, text):
    app = launch("block")
    app.resize((width, 700))
    app.answer("R", text)
    field, look = app.screen.toolbar.rule, app.screen.look
    lines, size = field.lines()
    assert "".join(lines) == str(life.parse_rule(text))
    assert len(text) > 10 or size == 14
    assert all(look.font(size).size(line)[0] <= field.rect.width - 14 for line in lines)
    app.press("R")
    assert look.font().size(field.text)[0] < field.rect.width - 14
    assert app.display.surface.get_rect().contains(field.rect)
    app.type("B36/S23")
    app.press("Enter")
    assert str(app.session.pattern.rule) == "B36/S23"


def test_a_menu_drops_from_its_button_or_else_has_a_title(app):
    app.press("Shift+R")
    button, menu = app.screen.toolbar.buttons["rule_presets"].rect, app.screen.dialog
    assert menu.title == "" and menu.rect.left <= button.left < menu.rect.right
    app.press("Esc", "Shift+S")
    menu = app.screen.dialog
    assert menu.title == "Draw with symmetry"
    assert abs(menu.rect.centerx - app.display.surface.width / 2) <= 1


@pytest.mark.parametrize("size", [(800, 600), (1280, 720)])
def test_a_tall_card_covers_neither_the_cells_nor_the_overview(launch, size):
    app = launch("r-pentomino", window_size=size)
    app.answer("Ctrl+G", "1103")
    app.press("F", "F6")
    app.settle()  # The camera makes way in the frame after the card's first.
    card = app.screen.panels["findings"].rect
    for keys in ((), ("]", "F")):
        app.press(*keys)
        assert all(app.screen.is_field(app.at(cell)) for cell in app.cells)
    x, y, width, height = app.session.pattern.bounds
    before = app.at((x + width / 2, y + height / 2))
    app.press("]", "]")
    assert math.dist(app.at((x + width / 2, y + height / 2)), before) < 8
    assert not card.colliderect(app.screen.panels["overview"].rect)


def test_the_selections_bar_stays_in_the_middle_as_the_window_changes(launch):
    app = launch("pulsar")
    app.press("Ctrl+A")
    for size in ((1500, 900), (1700, 800), (800, 600)):
        app.resize(size)
        bar, field_rect = app.screen.panels["context"], app.screen.field.rect
        assert field_rect.contains(bar.rect) and abs(bar.rect.centerx - field_rect.centerx) <= 1
        assert all(bar.rect.contains(button.rect) for button in bar.buttons.values())
