"""All that the window shows: where the panels lie, and which of them exist just now."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, cast

import pygame

from life_viewer.editor.asking.questions import Menu, Question
from life_viewer.editor.moving.camera import Covered
from life_viewer.editor.workspace import Workspace
from life_viewer.ui.catalogue import DIALOGS, FLOATING
from life_viewer.ui.dialogs.dialog import Modal
from life_viewer.ui.dialogs.menu_popup import MenuPopup
from life_viewer.ui.docked import library_panel, status_bar, tab_strip, timeline, toolbar
from life_viewer.ui.docked.rule_line import RuleLine
from life_viewer.ui.floating.messages import NoticeCards
from life_viewer.ui.floating.overview import Overview
from life_viewer.ui.floating.progress import ProgressCard
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.look import Look, Point
from life_viewer.ui.kit.widgets import Control, Gui, Panel
from life_viewer.ui.rehearsal import rehearse
from life_viewer.ui.surface.field_layer import FieldLayer
from life_viewer.ui.system.display import SMALLEST

SomePanel = TypeVar("SomePanel", bound=Panel)

_NARROW_WINDOW = 1000
_QUICK_FRAME_SECONDS = 0.005  # one that leaves time for a step of the rehearsal


def _room(look: Look, size: Point) -> Point:
    """The size to lay out for. A window forced below the smallest shows a corner of that layout."""
    return max(size[0], look.px(SMALLEST[0])), max(size[1], look.px(SMALLEST[1]))


@dataclass
class _Kept:
    """A panel that has failed is None, and is not tried again for the same facts."""

    facts: Hashable
    rect: pygame.Rect
    panel: Panel | None = None


class Screen:
    """Each panel is built for some facts and a rectangle, and again when they change."""

    def __init__(self, workspace: Workspace, look: Look, size: Point) -> None:
        self.workspace = workspace
        self._guard = workspace.guard
        self._kept: dict[str, _Kept] = {}
        self._whereabouts = library_panel.Whereabouts()
        self.field = FieldLayer()
        self.editor = workspace.editor
        self.gui = Gui(size, look)
        self.restyle(look, size)

    @property
    def panels(self) -> dict[str, Panel]:
        """Those that exist just now, by role."""
        return {role: each.panel for role, each in self._kept.items() if each.panel}

    def restyle(self, look: Look, size: Point) -> None:
        for role in list(self._kept):
            self._drop(role)
        self.look = self.gui.look = look
        self._notices = NoticeCards(look, self.workspace)
        self._rehearsal = rehearse(look, self.workspace)
        self.arrange(size)

    def arrange(self, size: Point) -> None:
        gui, workspace, look = self.gui, self.workspace, self.look
        if self.editor is not workspace.editor:
            self.editor, gui.text_box = workspace.editor, None
        editor = self.editor
        width, height = gui.rect.size = _room(look, size)
        top = pygame.Rect(0, 0, width, look.px(toolbar.HEIGHT))
        bottom = top.move_to(height=look.px(status_bar.HEIGHT)).move_to(bottom=height)
        is_narrow = width < look.px(_NARROW_WINDOW)
        side_width = library_panel.NARROW_WIDTH if is_narrow else library_panel.WIDTH
        side_width = look.px(side_width) * editor.settings.library_open
        side = pygame.Rect(0, top.bottom, side_width, bottom.top - top.bottom)
        graph_height = look.px(timeline.HEIGHT) * editor.settings.timeline_open
        graph = pygame.Rect(side.right, bottom.top - graph_height, width - side.right, graph_height)
        tabs_height = look.px(tab_strip.HEIGHT) * (len(workspace.tabs) > 1)
        tabs = pygame.Rect(side.right, top.bottom, graph.width, tabs_height)
        self.field.rect = pygame.Rect(side.right, tabs.bottom, graph.width, graph.top - tabs.bottom)
        editor.pointer.interface_scale = look.scale
        if self.field.rect.size != (editor.camera.view.width, editor.camera.view.height):
            editor.camera.resize(*self.field.rect.size)

        self._arrange_toolbar(top)
        self._keep("status", editor, bottom, lambda: status_bar.StatusBar(gui, editor, bottom))
        self._keep(
            "tabs", bool(tabs) or None, tabs, lambda: tab_strip.TabStrip(gui, workspace, tabs)
        )
        self.library = self._keep(
            "library",
            bool(side) or None,
            side,
            lambda: library_panel.LibraryPanel(gui, workspace, side, self._whereabouts),
        )
        self.timeline = self._keep(
            "timeline",
            editor if graph else None,
            graph,
            lambda: timeline.TimelinePanel(gui, editor, graph),
        )
        self._arrange_floating()

    def _arrange_toolbar(self, rect: pygame.Rect) -> None:
        gui, editor, typing = self.gui, self.editor, self.gui.text_box
        facts = editor, str(editor.session.pattern.rule)
        self.toolbar = self._keep(
            "toolbar", facts, rect, lambda: toolbar.Toolbar(gui, editor, rect)
        )
        if self.toolbar and isinstance(typing, RuleLine) and typing is not self.toolbar.rule:
            self.toolbar.rule.take_over_from(typing)

    def _arrange_floating(self) -> None:
        gui, editor, field_rect = self.gui, self.editor, self.field.rect
        for role, floating in FLOATING.items():
            with self._guard():
                subject = floating.subject(editor)
                build = partial(floating.build, gui, editor, field_rect, subject)
                self._keep(role, None if subject is None else (editor, subject), field_rect, build)
        self._make_way()
        question = editor.session.questions.top
        self._progress = self._keep(
            "progress",
            editor if editor.session.slow_job and not question else None,
            field_rect,
            lambda: ProgressCard(gui, editor, field_rect),
        )
        self.dialog = self._keep(
            "dialog",
            question,
            gui.rect.copy(),
            lambda: self._dialog_for(question) if question else None,
        )
        if question and self.dialog is None:  # it has failed, and could never be answered
            editor.session.questions.close(question)

    def _make_way(self) -> None:
        """The camera and the overview keep clear of the selection's bar and of a card."""
        panels, field_rect = self.panels, self.field.rect
        bar, card = panels.get("context"), panels.get("findings") or panels.get("listing")
        self.editor.camera.covered = Covered(
            bar.rect.bottom - field_rect.top + self.look.px(8) if bar else 0,
            field_rect.right - card.rect.left if card else 0,
        )
        if isinstance(overview := panels.get("overview"), Overview):
            overview.make_way(card)

    def _keep(
        self,
        role: str,
        facts: Hashable | None,
        rect: pygame.Rect,
        build: Callable[[], SomePanel | None],
    ) -> SomePanel | None:
        """The panel in this role, for these facts and this rectangle. No facts means none."""
        if kept := self._kept.get(role):
            is_same = kept.facts == facts
            if is_same and kept.rect != rect and kept.panel and kept.panel.follow(rect):
                kept.rect = rect
            if not (is_same and kept.rect == rect):
                self._drop(role)
        if facts is None:
            return None
        if role not in self._kept:
            kept = self._kept[role] = _Kept(facts, rect)
            with self._guard(partial(self._remove_all_but, set(self.gui.controls))):
                kept.panel = build()
        return cast(SomePanel | None, self._kept[role].panel)

    def _drop(self, role: str) -> None:
        self._give_up(role)
        del self._kept[role]

    def _give_up(self, role: str) -> None:
        if (kept := self._kept.get(role)) and (panel := kept.panel):
            kept.panel = None
            panel.kill()

    def _remove_all_but(self, controls: set[Control]) -> None:
        """What a panel had built before it failed. Its own `kill` may need what it lacks."""
        for control in set(self.gui.controls) - controls:
            Control.kill(control)

    def _dialog_for(self, question: Question) -> Modal:
        gui, questions = self.gui, self.editor.session.questions
        if isinstance(question, Menu):
            panels = [panel for panel in self.panels.values() if isinstance(panel, ActionPanel)]
            buttons = {name: b for panel in reversed(panels) for name, b in panel.buttons.items()}
            button = buttons.get(question.action)
            return MenuPopup(gui, questions, question, button.rect if button else None)
        return DIALOGS[type(question)](gui, questions, question)

    def is_field(self, position: Point) -> bool:
        """Whether the field is what lies under this pixel."""
        covered = (panel.rect.collidepoint(position) for panel in self.panels.values())
        return self.dialog is None and self.field.rect.collidepoint(position) and not any(covered)

    def draw(self, window: pygame.Surface) -> None:
        """A panel that fails is left out, and the rest is still drawn."""
        room, started = self.gui.rect.size, time.perf_counter()
        surface = window if window.size == room else pygame.Surface(room)
        self.gui.update_hovered()
        for role, panel in self.panels.items():
            with self._guard(partial(self._give_up, role)):
                panel.refresh()
        field_rect = self.field.rect
        with self._guard(lambda: surface.fill(self.look.colours["field"], field_rect)):
            self.field.draw(surface, self.look, self.editor)
        with self._guard():
            self.gui.draw(surface)
        bottom = self._progress.rect.top if self._progress else field_rect.bottom
        self._notices.draw(surface, field_rect, bottom, self.dialog)
        if surface is not window:
            window.blit(surface)
        if time.perf_counter() < started + _QUICK_FRAME_SECONDS:
            with self._guard():
                if next(self._rehearsal, False) is None:
                    self.workspace.revision.touch()
