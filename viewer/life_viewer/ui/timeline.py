"""The timeline under the field, which is also the population graph."""

import time

import numpy as np
import pygame

from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.editor.graph import Graph
from life_viewer.ui.action_buttons import ActionPanel
from life_viewer.ui.look import SMALL, put
from life_viewer.ui.widgets import DOCKED, Canvas, Gui

HEIGHT = 76
_SECONDS_BETWEEN_PLOTS = 0.1  # during a run
_TEXT_ROW = 12


class Timeline(ActionPanel):
    def __init__(self, gui: Gui, editor: Editor, rect: pygame.Rect) -> None:
        super().__init__(gui, editor, rect, DOCKED)
        look = self.look
        self._canvas = Canvas(self, self.area, "panel")
        width = rect.width / look.scale
        self.add_action("log_graph", look.rect(width - 50, 3, 40, 20), "Log", "@chip")
        self.add_action("go_to", look.rect(width - 112, 3, 60, 20), "Go to…", "@chip")
        self.plot_area = look.rect(14, 27, width - 28, HEIGHT - 34)
        self._plot = pygame.Surface(self.plot_area.size)
        self._graph: Graph | None = None
        self._plotted_at = 0.0
        self._scrubbed_to: int | None = None

    def _graph_now(self) -> Graph:
        snapshot = self.editor.session.runner.snapshot
        return Graph(snapshot, *self.plot_area.size, self.editor.settings.log_graph)

    def _x_in_plot(self, x: int) -> int:
        return x - int(self.rect.x) - self.plot_area.x

    def _is_over_plot(self, position: tuple[int, int]) -> bool:
        reach = self.plot_area.move(self.rect.topleft).inflate(self.look.px(28), self.look.px(8))
        return reach.collidepoint(position)

    def process_event(self, event: pygame.Event) -> bool:
        runner = self.editor.session.runner
        is_left = getattr(event, "button", None) == pygame.BUTTON_LEFT
        if event.type == pygame.MOUSEBUTTONDOWN and is_left and self._is_over_plot(event.pos):
            runner.pause()
            runner.begin_gesture()
            self._scrub(event.pos[0])
        elif event.type == pygame.MOUSEMOTION and self._scrubbed_to is not None:
            self._scrub(event.pos[0]) if event.buttons[0] else self._end_scrub()
        elif event.type == pygame.MOUSEBUTTONUP and is_left:
            self._end_scrub()
        return super().process_event(event)

    def _scrub(self, x: int) -> None:
        generation = self._graph_now().generation_at(self._x_in_plot(x))
        if generation != self._scrubbed_to:
            self._scrubbed_to = generation
            self.editor.session.runner.go_to(generation)

    def _end_scrub(self) -> None:
        if self._scrubbed_to is not None:
            self._scrubbed_to = None
            self.editor.session.runner.end_gesture()

    def kill(self) -> None:
        self._end_scrub()
        super().kill()

    def refresh(self) -> None:
        super().refresh()
        graph, old = self._graph_now(), self._graph
        is_due = time.monotonic() > self._plotted_at + _SECONDS_BETWEEN_PLOTS
        can_wait = self.editor.session.runner.running and not is_due
        is_same = old and old.snapshot is graph.snapshot and old.logarithmic == graph.logarithmic
        if old and (is_same or can_wait):
            graph = old
        if graph is not old:
            self._graph, self._plotted_at = graph, time.monotonic()
            self._draw_plot(graph)
        pointer = self.gui.get_mouse_position()
        is_hovered = self._canvas.hovered and self._is_over_plot(pointer)
        hovered = graph.sample_near(self._x_in_plot(pointer[0])) if is_hovered else None
        if self._canvas.changed((self._plotted_at, hovered, self._scrubbed_to)):
            self._draw(graph, hovered)

    def _draw_plot(self, graph: Graph) -> None:
        look, plot, points = self.look, self._plot, graph.points()
        plot.fill(look.colours["panel"])
        if len(points) > 1:
            # Filling a polygon of thousands of corners would take a whole frame.
            columns = np.arange(plot.width)
            tops = np.interp(columns, *np.transpose(points))
            beneath = np.arange(plot.height) > tops[:, None]
            wash = pygame.Color(look.colours["accent_wash"])
            pygame.surfarray.pixels2d(plot)[beneath] = plot.map_rgb(wash)
            for row in range(look.hairline):
                line = [(x, y + row) for x, y in points] if row else points
                pygame.draw.aalines(plot, look.colours["accent"], False, line)
        plot.fill(look.colours["line"], (0, plot.height - look.hairline, plot.width, look.hairline))
        for generation in graph.snapshot.edited_at:
            mark = (graph.x_of(generation) - 1, plot.height - look.px(7), look.px(2), look.px(7))
            plot.fill(look.colours["selection"], mark)

    def _draw(self, graph: Graph, hovered: tuple[int, int] | None) -> None:
        look, surface, area = self.look, self._canvas.blank(), self.plot_area
        snapshot = graph.snapshot
        surface.fill(look.colours["line"], (0, 0, surface.width, look.hairline))
        surface.blit(self._plot, area)
        if hovered:
            x = self._draw_marker(graph, hovered[0], "muted")
            dot = (x, area.y + graph.y_of(hovered[1]))
            pygame.draw.aacircle(surface, look.colours["accent"], dot, look.px(3))
        if snapshot.end > snapshot.start:
            now = snapshot.pattern.generation if self._scrubbed_to is None else self._scrubbed_to
            x = self._draw_marker(graph, now, "text")
            pygame.draw.aacircle(surface, look.colours["text"], (x, area.bottom - 1), look.px(4))
        caption = look.text(
            self._caption(graph, hovered),
            "text" if hovered else "muted",
            SMALL,
            width=area.width - look.px(104),
        )
        put(surface, caption, midleft=(area.x, look.px(_TEXT_ROW + 1)))

    def _draw_marker(self, graph: Graph, generation: int, colour: str) -> int:
        area, look = self.plot_area, self.look
        x = area.x + graph.x_of(generation)
        self._canvas.surface.fill(look.colours[colour], (x, area.y, look.hairline, area.height))
        return x

    @staticmethod
    def _caption(graph: Graph, hovered: tuple[int, int] | None) -> str:
        start, end = graph.snapshot.start, graph.snapshot.end
        if end == start:
            return "The population is plotted here as the pattern runs. Drag along it to rewind."
        if hovered:
            return "Generation {}   ·   population {}".format(*map(wording.count, hovered))
        span = f"generation {wording.count(start)} to {wording.count(end)}"
        return f"Population from {span}   ·   peak {wording.count(graph.peak)}"
