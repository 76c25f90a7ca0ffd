"""All that the window shows: where the panels lie, and which of them exist just now."""

import gc
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar, cast

import pygame

from life_viewer.editor.questions import Menu, Question
from life_viewer.editor.workspace import Workspace
from life_viewer.ui import library_panel, status_bar, timeline, toolbar
from life_viewer.ui.catalogue import DIALOGS, FLOATING
from life_viewer.ui.dialog import Modal
from life_viewer.ui.field_layer import FieldLayer
from life_viewer.ui.look import Look, Point
from life_viewer.ui.menu_popup import MenuPopup
from life_viewer.ui.messages import Notices, ProgressCard
from life_viewer.ui.widgets import Gui, Panel

SomePanel = TypeVar("SomePanel", bound=Panel)

_NARROW_WINDOW = 1000


class Screen:
    """Each panel is built for some facts, such as its rectangle, and again when they change."""

    def __init__(self, workspace: Workspace, look: Look, size: Point) -> None:
        self.workspace = workspace
        self.editor = workspace.editor  # the tab that the panels were built for
        self._panels: dict[str, tuple[Hashable, Panel]] = {}
        self._toolbars: dict[Look, toolbar.Toolbar] = {}
        self._library_place = library_panel.Place()
        self.restyle(look, size)

    @property
    def panels(self) -> dict[str, Panel]:
        """Those that exist just now, by role."""
        return {"toolbar": self.toolbar} | {role: kept[1] for role, kept in self._panels.items()}

    @property
    def context_bar(self) -> Panel | None:
        return self.panels.get("context")

    def restyle(self, look: Look, size: Point) -> None:
        while self._panels:
            self._panels.popitem()[1][1].kill()
        self.look = look
        # Each theme keeps its Gui and toolbar, which are slow to build. Those of other scales go.
        if any(old.scale != look.scale for old in self._toolbars):
            self._toolbars.clear()
            gc.collect()  # a Gui holds megabytes in reference cycles
        if look not in self._toolbars:
            self._toolbars[look] = toolbar.Toolbar(Gui(size, look), self.editor)
        self.toolbar = self._toolbars[look]
        self.gui = self.toolbar.gui
        self.gui.set_focus_set(None)
        self.gui.mouse_position = (-1, -1)
        self.field = FieldLayer(look, self.editor)
        self._notices = Notices(look, self.editor)
        self.arrange(size)

    def arrange(self, size: Point) -> None:
        gui, editor, look = self.gui, self.editor, self.look
        if size != gui.window_resolution:
            gui.set_window_resolution(size)
        width, height = size
        top = pygame.Rect(0, 0, width, look.px(toolbar.HEIGHT))
        bottom = top.move_to(height=look.px(status_bar.HEIGHT)).move_to(bottom=height)
        is_narrow = width < look.px(_NARROW_WINDOW)
        side_width = library_panel.NARROW_WIDTH if is_narrow else library_panel.WIDTH
        side_width = look.px(side_width) * editor.settings.library_open
        side = pygame.Rect(0, top.bottom, side_width, bottom.top - top.bottom)
        strip_height = look.px(timeline.HEIGHT) * editor.settings.timeline_open
        strip = pygame.Rect(side.right, bottom.top - strip_height, width - side.right, strip_height)
        self.field.rect = pygame.Rect(side.right, top.bottom, strip.width, strip.top - top.bottom)
        if self.field.rect.size != (editor.camera.view.width, editor.camera.view.height):
            editor.camera.resize(*self.field.rect.size)

        self.toolbar.fit(top)
        self._keep("status", tuple(bottom), lambda: status_bar.StatusBar(gui, editor, bottom))
        self.library = self._keep(
            "library",
            tuple(side) if side else None,
            lambda: library_panel.LibraryPanel(gui, editor, side, self._library_place),
        )
        self.timeline = self._keep(
            "timeline",
            tuple(strip) if strip else None,
            lambda: timeline.Timeline(gui, editor, strip),
        )
        self._arrange_floating()

    def _arrange_floating(self) -> None:
        gui, editor, field = self.gui, self.editor, self.field.rect
        question = editor.session.questions.top
        for role, floating in FLOATING.items():
            subject = floating.subject(editor)
            facts = None if subject is None else (subject, *field)
            self._keep(role, facts, partial(floating.build, gui, editor, field, subject))
        self._progress = self._keep(
            "progress",
            editor.session.slow_job and tuple(field),
            lambda: ProgressCard(gui, editor, field),
        )
        self.dialog = self._keep(
            "dialog",
            question and (question, gui.window_resolution),
            lambda: self._dialog_for(question) if question else None,
        )

    def _keep(
        self, role: str, facts: Hashable | None, build: Callable[[], SomePanel | None]
    ) -> SomePanel | None:
        """The panel in this role, as built for these facts. With no facts there is none."""
        if role in self._panels and self._panels[role][0] != facts:
            self._panels.pop(role)[1].kill()
        if facts is not None and role not in self._panels and (panel := build()) is not None:
            self._panels[role] = (facts, panel)
        return cast(SomePanel, self._panels[role][1]) if role in self._panels else None

    def _dialog_for(self, question: Question) -> Modal:
        gui, questions = self.gui, self.editor.session.questions
        if isinstance(question, Menu):
            button = self.toolbar.buttons[question.action].rect
            corner = int(button.left), int(button.bottom) + self.look.px(4)
            return MenuPopup(gui, questions, question, corner)
        return DIALOGS[type(question)](gui, questions, question)

    def is_field(self, position: Point) -> bool:
        """Whether the field is what lies under this pixel."""
        covered = (panel.rect.collidepoint(position) for _, panel in self._panels.values())
        return self.dialog is None and self.field.rect.collidepoint(position) and not any(covered)

    def draw(self, window: pygame.Surface, seconds: float) -> None:
        self.toolbar.refresh()
        for _, panel in self._panels.values():
            panel.refresh()
        self.gui.update(seconds)
        self.field.draw(window)
        self.gui.draw_ui(window)
        field = self.field.rect
        self._notices.draw(
            window, field, int(self._progress.rect.top) if self._progress else field.bottom
        )
