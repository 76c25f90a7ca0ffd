"""All that the window shows: where the panels lie, and which of them exist just now."""

import gc
import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar, cast

import pygame

from life_viewer.editor.asking.questions import Menu, Question
from life_viewer.editor.workspace import Workspace
from life_viewer.ui.catalogue import DIALOGS, FLOATING
from life_viewer.ui.dialogs.dialog import Modal
from life_viewer.ui.dialogs.menu_popup import MenuPopup
from life_viewer.ui.docked import library_panel, status_bar, tab_strip, timeline, toolbar
from life_viewer.ui.floating.messages import NoticeCards
from life_viewer.ui.floating.progress import ProgressCard
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.look import Look, Point
from life_viewer.ui.kit.widgets import Gui, Panel
from life_viewer.ui.rehearsal import rehearse
from life_viewer.ui.surface.field_layer import FieldLayer
from life_viewer.ui.system.display import SMALLEST

SomePanel = TypeVar("SomePanel", bound=Panel)

_NARROW_WINDOW = 1000
_QUICK_FRAME_SECONDS = 0.005  # one that leaves time for a step of the rehearsal


def _room(look: Look, size: Point) -> Point:
    """The size to lay out for. A window forced below the smallest shows a corner of that layout."""
    return max(size[0], look.px(SMALLEST[0])), max(size[1], look.px(SMALLEST[1]))


class Screen:
    """Each panel is built for some facts, such as its rectangle, and again when they change."""

    def __init__(self, workspace: Workspace, look: Look, size: Point) -> None:
        self.workspace = workspace
        self._guard = workspace.guard
        # A panel that has failed is None, and is not tried again for the same facts.
        self._panels: dict[str, tuple[Hashable, Panel | None]] = {}
        self._toolbars: dict[Look, toolbar.Toolbar] = {}
        self._whereabouts = library_panel.Whereabouts()
        self.field = FieldLayer()
        self.restyle(look, size)

    @property
    def panels(self) -> dict[str, Panel]:
        """Those that exist just now, by role."""
        kept = {role: panel for role, (_, panel) in self._panels.items() if panel is not None}
        return {"toolbar": self.toolbar} | kept

    @property
    def context_bar(self) -> Panel | None:
        return self.panels.get("context")

    def restyle(self, look: Look, size: Point) -> None:
        for role in list(self._panels):
            self._drop(role)
        self.look = look
        # Each theme keeps its Gui and toolbar, which are slow to build. Those of other scales go.
        if any(old.scale != look.scale for old in self._toolbars):
            self._toolbars.clear()
            gc.collect()  # a Gui holds megabytes in reference cycles
        self.toolbar = self._toolbar_for(look, size)
        self.gui = self.toolbar.gui
        self._rehearsed_for: Point | None = None
        self.gui.mouse_position = (-1, -1)
        self._turn_to_front_tab()
        self.arrange(size)

    def _toolbar_for(self, look: Look, size: Point) -> toolbar.Toolbar:
        """Fitted to this size, and turned to the tab in front."""
        if look not in self._toolbars:
            twin = next((other.gui for other in self._toolbars.values()), None)
            gui = Gui(_room(look, size), look, twin)
            self._toolbars[look] = toolbar.Toolbar(gui, self.workspace.editor)
        bar = self._toolbars[look]
        if _room(look, size) != bar.gui.window_resolution:
            bar.gui.set_window_resolution(_room(look, size))
        bar.editor = self.workspace.editor
        bar.fit(pygame.Rect(0, 0, bar.gui.window_resolution[0], look.px(toolbar.HEIGHT)))
        return bar

    def _turn_to_front_tab(self) -> None:
        self.editor = self.workspace.editor
        self.gui.set_focus_set(None)
        self._notices = NoticeCards(self.look, self.editor)

    def arrange(self, size: Point) -> None:
        if self.editor is not self.workspace.editor:
            self._turn_to_front_tab()
        gui, editor, look = self.gui, self.editor, self.look
        width, height = size = _room(look, size)
        top = pygame.Rect(self._toolbar_for(look, size).rect)
        if size != self._rehearsed_for:
            self._rehearsed_for = size
            self._rehearsal = rehearse(gui, partial(self._toolbar_for, size=size))
        bottom = top.move_to(height=look.px(status_bar.HEIGHT)).move_to(bottom=height)
        is_narrow = width < look.px(_NARROW_WINDOW)
        side_width = library_panel.NARROW_WIDTH if is_narrow else library_panel.WIDTH
        side_width = look.px(side_width) * editor.settings.library_open
        side = pygame.Rect(0, top.bottom, side_width, bottom.top - top.bottom)
        graph_height = look.px(timeline.HEIGHT) * editor.settings.timeline_open
        graph = pygame.Rect(side.right, bottom.top - graph_height, width - side.right, graph_height)
        tabs_height = look.px(tab_strip.HEIGHT) * (len(self.workspace.tabs) > 1)
        tabs = pygame.Rect(side.right, top.bottom, graph.width, tabs_height)
        self.field.rect = pygame.Rect(side.right, tabs.bottom, graph.width, graph.top - tabs.bottom)
        editor.pointer.interface_scale = look.scale
        if self.field.rect.size != (editor.camera.view.width, editor.camera.view.height):
            editor.camera.resize(*self.field.rect.size)

        self._keep("status", (editor, *bottom), lambda: status_bar.StatusBar(gui, editor, bottom))
        self._keep(
            "tabs",
            tuple(tabs) if tabs else None,
            lambda: tab_strip.TabStrip(gui, self.workspace, tabs),
        )
        self.library = self._keep(
            "library",
            tuple(side) if side else None,
            lambda: library_panel.LibraryPanel(gui, self.workspace, side, self._whereabouts),
        )
        self.timeline = self._keep(
            "timeline",
            (editor, *graph) if graph else None,
            lambda: timeline.TimelinePanel(gui, editor, graph),
        )
        self._arrange_floating()

    def _arrange_floating(self) -> None:
        gui, editor, field_rect = self.gui, self.editor, self.field.rect
        for role, floating in FLOATING.items():
            with self._guard():
                subject = floating.subject(editor)
                facts = None if subject is None else (editor, subject, *field_rect)
                self._keep(role, facts, partial(floating.build, gui, editor, field_rect, subject))
        question = editor.session.questions.top
        self._progress = self._keep(
            "progress",
            (editor, *field_rect) if editor.session.slow_job and not question else None,
            lambda: ProgressCard(gui, editor, field_rect),
        )
        self.dialog = self._keep(
            "dialog",
            question and (question, gui.window_resolution),
            lambda: self._dialog_for(question) if question else None,
        )
        if question and self.dialog is None:  # it has failed, and could never be answered
            editor.session.questions.close(question)

    def _keep(
        self, role: str, facts: Hashable | None, build: Callable[[], SomePanel | None]
    ) -> SomePanel | None:
        """The panel in this role, as built for these facts. With no facts there is none."""
        if role in self._panels and self._panels[role][0] != facts:
            self._drop(role)
        if facts is None:
            return None
        if role not in self._panels:
            self._panels[role] = (facts, None)
            with self._guard(partial(self._remove_all_but, self._controls())):
                self._panels[role] = (facts, build())
        return cast(SomePanel | None, self._panels[role][1])

    def _drop(self, role: str) -> None:
        if (panel := self._panels.pop(role)[1]) is not None:
            panel.kill()

    def _give_up(self, role: str) -> None:
        if role in self._panels:
            facts = self._panels[role][0]
            self._drop(role)
            self._panels[role] = (facts, None)

    def _controls(self) -> set[object]:
        return set(cast(Panel, self.gui.get_root_container()).elements)

    def _remove_all_but(self, controls: set[object]) -> None:
        """What a panel had built before it failed. Its own `kill` may need what it lacks."""
        for control in self._controls() - controls:
            Panel.kill(cast(Panel, control))

    def _dialog_for(self, question: Question) -> Modal:
        gui, questions = self.gui, self.editor.session.questions
        if isinstance(question, Menu):
            panels = [panel for panel in self.panels.values() if isinstance(panel, ActionPanel)]
            buttons = {name: b for panel in reversed(panels) for name, b in panel.buttons.items()}
            button = buttons.get(question.action, buttons["menu"]).rect
            corner = int(button.left), int(button.bottom) + self.look.px(4)
            return MenuPopup(gui, questions, question, corner)
        return DIALOGS[type(question)](gui, questions, question)

    def is_field(self, position: Point) -> bool:
        """Whether the field is what lies under this pixel."""
        covered = (panel.rect.collidepoint(position) for panel in self.panels.values())
        return self.dialog is None and self.field.rect.collidepoint(position) and not any(covered)

    def draw(self, window: pygame.Surface, seconds: float) -> None:
        """A panel that fails is left out, and the rest is still drawn."""
        room, started = self.gui.window_resolution, time.perf_counter()
        surface = window if window.size == room else pygame.Surface(room)
        for role, panel in self.panels.items():
            with self._guard(partial(self._give_up, role)):
                panel.refresh()
        with self._guard():
            self.gui.update(seconds)
        field_rect = self.field.rect
        with self._guard(lambda: surface.fill(self.look.colours["field"], field_rect)):
            self.field.draw(surface, self.look, self.editor)
        with self._guard():
            self.gui.draw_ui(surface)
        bottom = int(self._progress.rect.top) if self._progress else field_rect.bottom
        self._notices.draw(surface, field_rect, bottom, self.dialog)
        if surface is not window:
            window.blit(surface)
        if time.perf_counter() < started + _QUICK_FRAME_SECONDS:
            with self._guard():
                if next(self._rehearsal, False) is None:
                    self.workspace.revision.touch()
