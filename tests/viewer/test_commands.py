"""The ways to find a command: the search, the menu and the help."""

import pygame
import pytest

from life_viewer.editor.actions import ACTIONS, AREAS
from life_viewer.editor.keys import keymap
from life_viewer.editor.keys.command_search import commands, search
from life_viewer.editor.keys.main_menu import main_menu
from life_viewer.storage import scripts_folder
from life_viewer.ui.dialogs import primer
from reference import drawn, step


def found(desk, query):
    keys = keymap.of(desk.editor.settings)
    return [command.action.name for command in search(commands(desk.editor), query, keys)]


def middle_of(rows, index):
    return rows.row_rect(index).move(rows.rect.topleft).center


def test_every_command_is_the_first_found_by_its_own_name(desk):
    assert [found(desk, action.title)[0] for action in ACTIONS.values()] == list(ACTIONS)


@pytest.mark.parametrize(
    ("query", "name"),
    [("ROT ri", "turn_right"), ("right rot", "turn_right"), ("gif", "export_animation")],
)
def test_a_few_letters_of_any_word_will_do(desk, query, name):
    assert found(desk, query)[0] == name


def test_a_key_finds_its_command(desk):
    assert found(desk, "ctrl+y") == ["redo"]


def test_the_search_runs_a_command_or_says_why_not(app):
    app.answer("Ctrl+Shift+P", "light the")
    assert (app.editor.settings.theme, app.question) == ("light", None)
    app.answer("Ctrl+Shift+P", "clear outside")
    assert "Select something first" in app.notices
    app.answer("Ctrl+Shift+P", "zzzz")
    assert app.question.query == "zzzz"


def test_a_script_is_found_by_name_and_can_be_given_a_key(app):
    scripts_folder().mkdir(parents=True)
    script = '"""Shove it right"""\ndef run(tab):\n    tab.pattern = tab.pattern.shift(3, 0)\n'
    (scripts_folder() / "my shove.py").write_text(script)
    app.drag((0, 0))
    app.answer("Ctrl+Shift+P", "shove")
    assert app.cells == {(3, 0)}
    app.answer("F1", "shove")
    app.press("Ctrl+Alt+S", "Enter", "Esc", "Ctrl+Alt+S")
    assert app.cells == {(6, 0)}
    assert app.editor.settings.keys == ("script:my%20shove.py Ctrl+Alt+S",)


def test_every_command_is_in_the_menu(desk):
    submenus = [getattr(choice, "choices", ()) for choice in main_menu(desk.editor).choices]
    labels = [choice.label for choices in submenus for choice in choices]
    assert labels == [action.label for action in ACTIONS.values()]


def test_a_submenu_opens_under_the_pointer_or_by_key(app):
    app.press("F10")
    menu = app.screen.dialog
    labels = [row and row.label for row in menu.list.rows]
    app.post_move(middle_of(menu.list, labels.index("Window")))
    app.until(lambda: menu.sublist)
    labels = [row and row.label for row in menu.sublist.rows]
    app.click(middle_of(menu.sublist, labels.index("Light theme")))
    assert (app.editor.settings.theme, app.question) == ("light", None)
    app.post_move((900, 600))
    app.press("F10", *["Down"] * 5, "Right", "Left", "Right")
    assert app.screen.dialog.sublist.current_row.label == AREAS[0].actions[0].label


def test_the_pages_of_the_help_list_every_command(launch):
    app = launch("block", window_size=(800, 600))
    app.press("H")
    help_pages, listed = app.screen.dialog, []
    for index in range(2, len(help_pages.pages.rows)):
        help_pages.pages.select(index)
        app.click(middle_of(help_pages.pages, index))
        listed += [row.action for row in help_pages.list.rows]
    assert listed == list(ACTIONS.values())


def test_the_primers_pictures_tell_the_truth():
    for picture, lives, _, _ in primer.EXAMPLES:
        assert ((1, 1) in step(drawn(picture))) == lives


def test_a_list_follows_its_scroll_bar_and_the_wheel(app):
    app.press("Ctrl+Shift+P")
    rows = app.screen.dialog.list
    x = rows.rect.right - 2
    app.post_drag((x, rows.rect.top + 3), (x, rows.rect.bottom + 50))
    app.settle()
    assert rows.row_rect(len(rows.rows) - 1).bottom == rows.rect.height
    end = rows.offset
    app.post_move(rows.rect.center)
    app.settle()
    app.post(pygame.MOUSEWHEEL, x=0, y=1, precise_x=0.0, precise_y=1 / 15)  # a touchpad's
    app.settle()
    assert rows.offset == end - 60
