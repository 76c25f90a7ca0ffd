"""Sends each of pygame's events to the dialog, the panel or the part of the editor it is for."""

import re
from pathlib import Path

import pygame

from life_viewer.editor import keymap, tools
from life_viewer.editor.actions import ACTIONS, Action
from life_viewer.editor.camera import Pixel
from life_viewer.editor.editor import Editor
from life_viewer.editor.workspace import Workspace
from life_viewer.ui import keyboard
from life_viewer.ui.screen import Screen

_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)  # not the wheel's
_CURSORS: dict[type[tools.Drag] | None, int] = {
    None: pygame.SYSTEM_CURSOR_ARROW,
    tools.Stroke: pygame.SYSTEM_CURSOR_CROSSHAIR,
    tools.Selecting: pygame.SYSTEM_CURSOR_CROSSHAIR,
    tools.Moving: pygame.SYSTEM_CURSOR_SIZEALL,
    tools.Panning: pygame.SYSTEM_CURSOR_HAND,
}


class Controls:
    """Events arrive with their positions already in pixels."""

    def __init__(self, workspace: Workspace | Editor) -> None:
        self._workspace = workspace.workspace if isinstance(workspace, Editor) else workspace
        self._held_keys: dict[int, tuple[int, int]] = {}  # with the glide that each asks for
        self._shift = False
        self._drag_button: int | None = None
        self._position = (-1, -1)
        self._wheel = 0.0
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
                screen.gui.process_events(event)
            # The key that opens a text field must not also be typed into it.
            case pygame.TEXTINPUT if not self._key_was_command:
                event.text = screen.look.editable(event.text)
                screen.gui.process_events(event)
            case pygame.MOUSEMOTION:
                self._move(event.pos, screen)
                screen.gui.process_events(event)
            case pygame.MOUSEBUTTONDOWN if event.button in _BUTTONS:
                self._press_button(event, screen)
            case pygame.MOUSEBUTTONUP if event.button in _BUTTONS:
                self._move(event.pos, screen)
                if event.button == self._drag_button:
                    editor.pointer.release()
                screen.gui.process_events(event)
            case pygame.MOUSEWHEEL:
                self._turn_wheel(event, screen)
            case pygame.WINDOWLEAVE if not editor.pointer.drag:
                self._move((-1, -1), screen)
            case pygame.WINDOWFOCUSLOST:
                self._held_keys.clear()
                self._shift = False
                editor.pointer.release()
            case pygame.DROPFILE if editor.put_questions_aside():
                editor.files.open_path(Path(event.file))
            case pygame.QUIT if editor.put_questions_aside():
                editor.files.quit()
        glides = list(self._held_keys.values())
        self._editor.glide = sum(x for x, _ in glides), sum(y for _, y in glides)

    def cursor(self) -> int:
        pointer = self._editor.pointer
        if pointer.drag:
            return _CURSORS[type(pointer.drag)]
        return _CURSORS[pointer.drag_for(self._shift) if pointer.on_field else None]

    def _press_key(self, event: pygame.Event, screen: Screen) -> None:
        is_repeat = event.key in self._held_keys
        self._held_keys.setdefault(event.key, (0, 0))
        self._shift = bool(event.mod & pygame.KMOD_SHIFT)
        chord, entry = keyboard.chord(event) or "", screen.gui.entry
        # A key that is still held must not answer a question that has come up meanwhile.
        answers = ("Enter", "Esc", "Space") if screen.dialog and not entry else ("Enter", "Esc")
        if is_repeat and chord in answers:
            return
        # A command's key that is still held goes on being one, and so types nothing.
        self._key_was_command &= is_repeat
        # X11 sends text with Ctrl and a letter that is not Latin.
        self._key_was_command |= chord.startswith("Ctrl+")
        action = ACTIONS.get(keymap.of(self._editor.settings).name_for(chord) or "")
        focused = screen.dialog or (entry.panel if entry else None)
        if focused is None:
            self._move(self._position, screen)
            self._command(action, event.key, is_repeat)
        elif focused.press(chord):
            pass
        elif action and not screen.dialog and _works_while_typing(chord):
            screen.gui.set_focus_set(None)
            self._command(action, event.key, is_repeat)
        else:
            latin = event.dict | {"key": keyboard.latin_key(event)}
            screen.gui.process_events(pygame.Event(pygame.KEYDOWN, latin))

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
        screen.gui.mouse_position = (-1, -1) if pointer.drag else position
        if pointer.drag or screen.is_field(position):
            pointer.move(self._on_field(position, screen))
        else:
            pointer.on_field = False

    def _press_button(self, event: pygame.Event, screen: Screen) -> None:
        self._move(event.pos, screen)
        if self._editor.pointer.drag:
            return
        if screen.is_field(event.pos):
            screen.gui.set_focus_set(None)
            self._drag_button = event.button
            self._editor.pointer.press(
                self._on_field(event.pos, screen),
                pans=event.button != pygame.BUTTON_LEFT,
                shift=self._shift,
            )
        else:
            screen.gui.process_events(event)

    def _turn_wheel(self, event: pygame.Event, screen: Screen) -> None:
        pointer = self._editor.pointer
        self._move(self._position, screen)  # a dialog that was under the pointer may have gone
        if screen.dialog or not pointer.on_field:
            screen.gui.process_events(event)
            return
        # A touchpad sends fractions of a notch.
        self._wheel += event.precise_y
        notches = int(self._wheel)
        self._wheel -= notches
        if notches:
            self._editor.camera.zoom(notches, pointer.pixel)
            pointer.move(pointer.pixel)


def _works_while_typing(chord: str) -> bool:
    """Function keys and most Ctrl chords; the others edit the text."""
    for_text = chord.removeprefix("Ctrl+") in ("A", "C", "V", "X", "Z", "Space")
    return not for_text and bool(re.match(r"Ctrl\+|F\d", chord))
