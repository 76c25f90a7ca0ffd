"""The action table, the keymap, and the keys of each platform."""

import json
from collections import Counter

import pygame
import pytest

import keys_page
from life_viewer.editor.actions import ACTIONS, AREAS
from life_viewer.editor.keys import chords, keymap
from life_viewer.editor.keys.key_change import KeyChange
from life_viewer.editor.keys.keymap import Keymap, key_name
from life_viewer.settings import Settings
from life_viewer.storage import settings_path
from life_viewer.ui.system import keyboard

CTRL, GUI, ALT, SHIFT = pygame.KMOD_LCTRL, pygame.KMOD_LGUI, pygame.KMOD_LALT, pygame.KMOD_LSHIFT


@pytest.fixture
def become_a_mac(monkeypatch):
    def become_a_mac():
        for module in (
            "editor.keys.chords",
            "editor.keys.keymap",
            "ui.system.keyboard",
            "ui.controls",
            "ui.kit.text_box",
        ):
            monkeypatch.setattr(f"life_viewer.{module}.is_mac", lambda: True)

    return become_a_mac


def strike(app, key, mod=0, text=""):
    app.post(pygame.KEYDOWN, key=key, mod=mod, unicode=text, scancode=0)
    if text:
        app.post(pygame.TEXTINPUT, text=text)
    app.post(pygame.KEYUP, key=key, mod=0, unicode=text, scancode=0)
    app.settle()


def test_no_two_actions_have_one_name():
    assert len(ACTIONS) == sum(len(area.actions) for area in AREAS)


@pytest.mark.parametrize("mac", [False, True])
def test_the_default_keys_are_well_spelled_and_do_not_clash(mac):
    keys = {name: chords.defaults_for(a.default_keys, mac) for name, a in ACTIONS.items()}
    uses = Counter(chord for each in keys.values() for chord in each)
    assert [chord for chord, count in uses.items() if count > 1 or not chords.is_chord(chord)] == []
    assert [
        name for name, action in ACTIONS.items() if action.default_keys and not keys[name]
    ] == []


def test_the_page_of_keys_is_the_action_table():
    """After a change to the table, run: python tests/keys_page.py"""
    assert keys_page.PAGE.read_text(encoding="utf-8") == keys_page.page()


@pytest.mark.parametrize(
    ("key", "scancode", "mod", "text", "chord"),
    [
        (ord("я"), pygame.KSCAN_Z, CTRL, "", "Ctrl+Z"),  # Russian
        (ord("ю"), pygame.KSCAN_PERIOD, SHIFT, "Ю", ">"),
        (ord("ъ"), pygame.KSCAN_RIGHTBRACKET, 0, "ъ", "]"),
        (ord("z"), pygame.KSCAN_Y, CTRL, "", "Ctrl+Z"),  # German
        (ord("9"), pygame.KSCAN_9, pygame.KMOD_RALT | CTRL, "]", "]"),
        (ord("e"), pygame.KSCAN_E, GUI, "e", "Meta+E"),
        (ord("f"), pygame.KSCAN_F, pygame.KMOD_CAPS, "F", "F"),
        (pygame.K_LEFT, pygame.KSCAN_LEFT, ALT | SHIFT, "", "Alt+Shift+Left"),
        (pygame.K_LSHIFT, pygame.KSCAN_LSHIFT, SHIFT, "", None),
    ],
)
def test_keys_work_on_any_layout(key, scancode, mod, text, chord):
    event = pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod, unicode=text)
    assert keyboard.chord(event) == chord


def test_a_letter_made_with_altgr_is_typed(app):
    app.press("Ctrl+Shift+P")
    strike(app, pygame.K_a, CTRL | pygame.KMOD_RALT, "ą")
    assert app.question.query == "ą"


@pytest.mark.parametrize(
    ("key", "mod", "text", "name"),
    [
        (pygame.K_BACKSPACE, 0, "", "clear"),
        (pygame.K_BACKSPACE, SHIFT, "", "clear_outside"),
        (pygame.K_z, GUI | SHIFT, "z", "redo"),
        (pygame.K_f, GUI, "f", "search"),
        (pygame.K_f, GUI | CTRL, "f", None),  # the system's menu goes to the full screen
        (pygame.K_5, GUI | ALT, "[", "fill_with"),  # German
        (pygame.K_COMMA, GUI, ",", "change_keys"),
        (pygame.K_2, GUI, "2", "pick"),
        (pygame.K_SPACE, GUI, " ", None),
    ],
)
def test_the_keys_of_a_mac(become_a_mac, key, mod, text, name):
    become_a_mac()
    event = pygame.Event(pygame.KEYDOWN, key=key, scancode=0, mod=mod, unicode=text)
    assert keymap.of(Settings()).name_for(keyboard.chord(event)) == name


def test_a_mac_is_shown_the_names_on_its_keys(become_a_mac):
    become_a_mac()
    shown = [key_name(Settings(), name) for name in ("run", "clear", "fill_with", "full_screen")]
    assert shown == ["Return", "Delete", "Cmd+Option+5", "Control+Cmd+F"]
    assert key_name(Settings(), "phase_on") == "."


def test_on_a_mac_the_key_that_closes_a_tab_does_not_also_quit(app, become_a_mac):
    app.session.settings.change(keys=("grid Ctrl+W",))
    app.drag((0, 0))
    become_a_mac()
    app.post(pygame.KEYDOWN, key=pygame.K_w, mod=GUI, unicode="w", scancode=0)
    app.post(pygame.QUIT)
    app.settle()
    assert (app.editor.settings.grid, app.question) == (False, None)


def test_the_users_keys_beat_the_defaults_and_odd_rows_do_no_harm():
    defaults = {"run": ("Enter",), "next": ("Space", "N"), "quit": ("Ctrl+Q",)}
    keys = Keymap(defaults, ["run Space Alt+Ctrl+X", "", "gone G", "quit", "late Space"])
    assert [keys.chords(name) for name in defaults] == [("Space",), ("N",), ()]
    assert (keys.lost("next"), keys.lost("late")) == (("Space",), ("Space",))
    assert (keys.name_for("Space"), keys.name_for("Enter")) == ("run", None)
    restored = Keymap(defaults, keys.rows_with("next", defaults["next"]))
    assert [restored.chords(name) for name in defaults] == [(), ("Space", "N"), ()]


def rebind(app, title, chord):
    app.press("F1")
    app.type(title)
    app.press("Enter", chord)
    assert isinstance(app.question, KeyChange)


def test_a_new_key_works_is_named_everywhere_and_is_kept(launch):
    app = launch("block")
    rebind(app, "pick an object", "Ctrl+Alt+K")
    assert not app.question.conflict
    app.press("Enter", "Esc", "F3")
    assert app.editor.pointer.tool.value == "draw"
    app.press("Ctrl+Alt+K", "C")
    assert app.editor.pointer.tool.value == "pick"
    assert "use Ctrl+Alt+K" in app.notices
    button = app.screen.toolbar.buttons["pick"]
    app.post_move(button.rect.center)
    app.settle()
    assert button.key == "Ctrl+Alt+K"

    def stored():
        try:
            return json.loads(settings_path().read_text(encoding="utf-8")).get("keys")
        except OSError:
            return None

    app.until(lambda: stored() == ["pick Ctrl+Alt+K"])
    assert keymap.of(launch("block").editor.settings).chords("pick") == ("Ctrl+Alt+K",)


def test_a_conflict_is_shown_before_and_after_a_key_is_taken(app):
    rebind(app, "grid", "F3")
    assert app.question.conflict == "F3 runs “Pick an object”, which would lose it."
    app.choose("Add")
    keys = keymap.of(app.editor.settings)
    assert (keys.chords("grid"), keys.chords("pick")) == (("L", "F3"), ())
    assert key_name(app.editor.settings, "pick") == "“Pick an object”"
    app.press("Ctrl+A", "Backspace", "Shift+Tab")
    assert [row.action.name for row in app.screen.dialog.list.rows] == ["pick", "grid"]
    app.press("Down", "Enter")
    assert app.question.conflict == "F3 now runs “Grid lines” instead."
    app.choose("Default")
    assert app.editor.settings.keys == ()


def test_all_keys_can_be_reset(launch):
    app = launch("block", keys=("undo", "grid Ctrl+Z"))
    app.press("Ctrl+,")
    app.choose("Reset all keys")
    app.choose("Reset")
    assert app.editor.settings.keys == ()


def test_any_key_can_pan_while_it_is_held(launch):
    app = launch("block", keys=("pan_left A",))
    app.post(pygame.KEYDOWN, key=pygame.K_a, mod=0, unicode="a", scancode=0)
    app.post(pygame.KEYDOWN, key=pygame.K_LEFT, mod=0, unicode="", scancode=0)
    app.post(pygame.KEYDOWN, key=pygame.K_UP, mod=0, unicode="", scancode=0)
    app.settle()
    assert app.editor.glide == (-1, -1) and not app.editor.settings.activity
    app.post(pygame.KEYUP, key=pygame.K_a, mod=0, unicode="a", scancode=0)
    app.settle()
    assert app.editor.glide == (0, -1)


@pytest.mark.parametrize(("mac", "by_words"), [(False, CTRL), (True, ALT)])
@pytest.mark.parametrize("chord", ["I", "Ctrl+Shift+P"])
def test_text_is_edited_by_words(app, become_a_mac, chord, mac, by_words):
    app.press(chord)
    app.type("one two, three four")
    if mac:
        become_a_mac()
    strike(app, pygame.K_BACKSPACE, by_words)
    strike(app, pygame.K_LEFT, by_words)
    strike(app, pygame.K_LEFT, by_words | SHIFT)
    app.type("2 ")
    assert app.screen.gui.text_box.text == "one 2 three "
    if mac:
        strike(app, pygame.K_BACKSPACE, GUI)
        assert app.screen.gui.text_box.text == "three "
