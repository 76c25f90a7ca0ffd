"""Sends each of pygame's events to the dialog, the panel or the tab it is for."""

import math
import re
import time
from pathlib import Path

import pygame

from life_viewer.editor.actions import Action
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys.chords import is_mac
from life_viewer.editor.keys.command_search import action_for
from life_viewer.editor.workspace import Workspace
from life_viewer.field.view import Pixel
from life_viewer.ui.kit.widgets import NOWHERE
from life_viewer.ui.screen import Screen
from life_viewer.ui.system import keyboard

_FOR_TEXT = re.compile(r"Ctrl\+(Shift\+)?(Z|Space)")
_ECHO_SECONDS = 0.5
_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)  # not the wheel's
_CURSORS = {
    "arrow": pygame.SYSTEM_CURSOR_ARROW,
    "crosshair": pygame.SYSTEM_CURSOR_CROSSHAIR,
    "text": pygame.SYSTEM_CURSOR_IBEAM,
    "move": pygame.SYSTEM_CURSOR_SIZEALL,
    "hand": pygame.SYSTEM_CURSOR_HAND,
    "across": pygame.SYSTEM_CURSOR_SIZEWE,
    "down": pygame.SYSTEM_CURSOR_SIZENS,
    "corner": pygame.SYSTEM_CURSOR_SIZENWSE,
    "other_corner": pygame.SYSTEM_CURSOR_SIZENESW,
}


class Controls:
    """Events arrive with their positions already in pixels."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._held_keys: dict[int, tuple[int, int]] = {}  # with the glide that each asks for
        self._shift = False
        self._drag_button: int | None = None
        self._position = NOWHERE
        self._closed_tab_at = -math.inf
        self._key_was_command = False

    @property
    def _editor(self) -> Editor:
        return self._workspace.editor

    def handle(self, event: pygame.Event, screen: Screen) -> None:
        editor = self._editor
        match event.type:
            case pygame.KEYDOWN:
                self._press_key(event, screen)
            case pygame.KEYUP:
                self._held_keys.pop(event.key, None)
                self._shift = bool(event.mod & pygame.KMOD_SHIFT)
            # The key that opens a text box must not also be typed into it.
            case pygame.TEXTINPUT if screen.gui.text_box and not self._key_was_command:
                screen.gui.text_box.type(screen.look.editable(event.text))
            case pygame.MOUSEMOTION:
                self._move(event.pos, screen)
                screen.gui.process_event(event)
            case pygame.MOUSEBUTTONDOWN if event.button in _BUTTONS:
                self._press_button(event, screen)
            case pygame.MOUSEBUTTONUP if event.button in _BUTTONS:
                self._move(event.pos, screen)
                if event.button == self._drag_button:
                    editor.pointer.release()
                screen.gui.process_event(event)
            case pygame.MOUSEWHEEL:
                self._turn_wheel(event, screen)
            case pygame.WINDOWLEAVE if not editor.pointer.drag:
                self._move(NOWHERE, screen)
            case pygame.WINDOWFOCUSLOST:
                self._held_keys.clear()
                self._shift = False
                editor.pointer.release()
            case pygame.DROPFILE if editor.put_questions_aside():
                editor.files.open_path(Path(event.file))
            # On a Mac, SDL's own menu also hears Cmd+W, and asks for the whole window to close.
            case pygame.QUIT if is_mac() and time.monotonic() < self._closed_tab_at + _ECHO_SECONDS:
                pass
            case pygame.QUIT if editor.put_questions_aside():
                self._workspace.quit()
        self._editor.pointer.shift = self._shift
        glides = list(self._held_keys.values())
        self._editor.glide = sum(x for x, _ in glides), sum(y for _, y in glides)

    def cursor(self, screen: Screen) -> int:
        pointer = self._editor.pointer
        kind = pointer.drag or (pointer.drag_for(self._shift) if pointer.on_field else None)
        return _CURSORS[shown.cursor if (shown := screen.gui.hovered or kind) else "arrow"]

    def _press_key(self, event: pygame.Event, screen: Screen) -> None:
        is_repeat = event.key in self._held_keys
        self._held_keys.setdefault(event.key, (0, 0))
        self._shift = bool(event.mod & pygame.KMOD_SHIFT)
        chord, text_box = keyboard.chord(event) or "", screen.gui.text_box
        # A key that is still held must not answer a question that has come up meanwhile.
        answers = ("Enter", "Esc", "Space") if screen.dialog and not text_box else ("Enter", "Esc")
        if is_repeat and chord in answers:
            return
        # A command's key that is still held goes on being one, and so types nothing.
        self._key_was_command &= is_repeat
        # X11 sends text with Ctrl and a letter that is not Latin.
        self._key_was_command |= chord.startswith("Ctrl+") and "Alt+" not in chord
        if chord == "Ctrl+W":
            self._closed_tab_at = time.monotonic()
        action = action_for(self._editor, chord)
        focused = screen.dialog or (text_box.panel if text_box else None)
        if focused is None:
            self._move(self._position, screen)
            self._command(action, event.key, is_repeat)
        elif focused.press(chord) or (text_box and text_box.press(chord)):
            pass
        elif action and not screen.dialog and _works_while_typing(chord):
            screen.gui.text_box = None
            self._command(action, event.key, is_repeat)

    def _command(self, action: Action | None, key: int, is_repeat: bool) -> None:
        self._key_was_command = True
        self._held_keys[key] = (action and action.glide) or (0, 0)
        if action is None or action.glide:
            return
        # Repeats wait for the runner, or they would pile up and go on after the key is let go.
        if not is_repeat or (action.repeats and not self._editor.session.runner.busy):
            action.perform(self._editor)

    def _on_field(self, position: Pixel, screen: Screen) -> Pixel:
        return position[0] - screen.field.rect.x, position[1] - screen.field.rect.y

    def _move(self, position: Pixel, screen: Screen) -> None:
        pointer, self._position = self._editor.pointer, position
        screen.gui.mouse_position = NOWHERE if pointer.drag else position
        if pointer.drag or screen.is_field(position):
            pointer.move(self._on_field(position, screen))
        else:
            pointer.on_field = False

    def _press_button(self, event: pygame.Event, screen: Screen) -> None:
        self._move(event.pos, screen)
        if self._editor.pointer.drag:
            return
        if screen.is_field(event.pos):
            screen.gui.text_box = None
            self._drag_button = event.button
            self._editor.pointer.press(
                self._on_field(event.pos, screen),
                pans=event.button != pygame.BUTTON_LEFT,
                shift=self._shift,
            )
        else:
            screen.gui.process_event(event)

    def _turn_wheel(self, event: pygame.Event, screen: Screen) -> None:
        pointer = self._editor.pointer
        self._move(self._position, screen)  # a dialog that was under the pointer may have gone
        if screen.dialog or not pointer.on_field:
            screen.gui.process_event(event)
            return
        # pygame drops a touchpad's fractions of a notch, so `precise_y` misses most of its
        # movement. SDL adds them up in `y`.
        if event.y:
            self._editor.camera.zoom(event.y, pointer.pixel)
            pointer.move(pointer.pixel)


def _works_while_typing(chord: str) -> bool:
    """Function keys and most Ctrl chords. The others are habits of typing, or type with AltGr."""
    is_command = re.match(r"(Meta|Ctrl)\+(?!Alt)|(Shift\+)?F\d", chord)
    return bool(is_command) and not _FOR_TEXT.fullmatch(chord)
