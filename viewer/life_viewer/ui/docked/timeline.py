"""The timeline under the field, which is also the population graph."""

import time
from dataclasses import replace

import numpy as np
import pygame

from life_viewer.editor import wording
from life_viewer.editor.editor import Editor
from life_viewer.editor.moving.graph import Graph, PlotPoint
from life_viewer.ui.kit.action_buttons import ActionPanel
from life_viewer.ui.kit.look import SMALL, put
from life_viewer.ui.kit.widgets import DOCKED, Gui, Sheet, is_left_press, is_left_release

HEIGHT = 96
_SECONDS_BETWEEN_PLOTS = 0.1  # during a run
_TEXT_ROW = 12
_TICK_SIZE = 11
_TICK_SPACING = 84
_GUTTER_STEP = 16  # the axis's labels get room in such steps, so that the plot seldom moves


class TimelinePanel(ActionPanel):
    def __init__(self, gui: Gui, editor: Editor, rect: pygame.Rect) -> None:
        super().__init__(gui, editor, rect, DOCKED)
        look = self.look
        self._sheet = Sheet(self, self.area, "panel")
        width = rect.width / look.scale
        self.add_action("log_graph", look.rect(width - 84, 3, 74, 20), "Log scale", "@chip")
        self.add_action("go_to", look.rect(width - 146, 3, 60, 20), "Go to…", "@chip")
        self.plot_area = look.rect(14, 29, width - 28, HEIGHT - 48)
        self._plot = pygame.Surface(rect.size)
        self._graph: Graph | None = None
        self._plotted_at = 0.0
        self._scrubbed_to: int | None = None

    def _graph_now(self) -> Graph:
        snapshot = self.editor.session.runner.snapshot
        return Graph(snapshot, *self.plot_area.size, self.editor.settings.log_graph)

    def _x_in_plot(self, x: int) -> int:
        return x - self.rect.x - self.plot_area.x

    def _is_over_plot(self, position: tuple[int, int]) -> bool:
        reach = self.plot_area.move(self.rect.topleft).inflate(self.look.px(28), self.look.px(8))
        return reach.collidepoint(position)

    def process_event(self, event: pygame.Event) -> bool:
        runner = self.editor.session.runner
        if is_left_press(event) and self._is_over_plot(event.pos):
            runner.pause()
            runner.begin_gesture()
            self._scrub(event.pos[0])
        elif event.type == pygame.MOUSEMOTION and self._scrubbed_to is not None:
            self._scrub(event.pos[0]) if event.buttons[0] else self._end_scrub()
        elif is_left_release(event):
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
            graph = self._beside_its_axis(graph)
            self._graph, self._plotted_at = graph, time.monotonic()
            self._draw_plot(graph)
        pointer = self.gui.mouse_position
        is_hovered = self._sheet.hovered and self._is_over_plot(pointer)
        hovered = graph.sample_near(self._x_in_plot(pointer[0])) if is_hovered else None
        if self._sheet.changed((self._plotted_at, hovered, self._scrubbed_to)):
            self._draw(graph, hovered)

    def _label(self, text: str) -> pygame.Surface:
        return self.look.text(text, "muted", _TICK_SIZE)

    def _beside_its_axis(self, graph: Graph) -> Graph:
        """Narrowed, along with `plot_area`, to leave room for the labels of population."""
        look, right = self.look, self.plot_area.right
        widest = max(self._label(text).width for _, text in graph.population_ticks())
        step = look.px(_GUTTER_STEP)
        left = max(-(-(widest + look.px(16)) // step), 3) * step
        self.plot_area.update(left, self.plot_area.y, right - left, self.plot_area.height)
        return replace(graph, width=self.plot_area.width)

    def _draw_plot(self, graph: Graph) -> None:
        look, area = self.look, self.plot_area
        self._plot.fill(look.colours["panel"])
        plot = self._plot.subsurface(area)
        if graph.snapshot.end > graph.snapshot.start:
            lines, dots = graph.strokes()
            if not graph.floor:  # a wash would suggest that the axis starts at 0
                self._wash_beneath(plot, lines)
            self._draw_axes(graph)
            self._draw_strokes(lines, dots)
        plot.fill(look.colours["line"], (0, plot.height - look.hairline, plot.width, look.hairline))
        for generation in graph.snapshot.edited_at:
            mark = (graph.x_of(generation) - 1, plot.height - look.px(7), look.px(2), look.px(7))
            plot.fill(look.colours["selection"], mark)

    def _wash_beneath(self, plot: pygame.Surface, lines: list[list[PlotPoint]]) -> None:
        """Filling a polygon of thousands of corners would take a whole frame."""
        tops = np.full(plot.width, float(plot.height))
        for line in lines:
            columns = np.arange(line[0][0], line[-1][0] + 1)
            tops[columns] = np.interp(columns, *np.transpose(line))
        wash = plot.map_rgb(pygame.Color(self.look.colours["accent_wash"]))
        pygame.surfarray.pixels2d(plot)[np.arange(plot.height) > tops[:, None]] = wash

    def _draw_axes(self, graph: Graph) -> None:
        look, area, surface, line = self.look, self.plot_area, self._plot, self.look.colours["line"]
        taken = pygame.Rect()
        for population, text in graph.population_ticks():
            y, label = area.y + round(graph.y_of(population)), self._label(text)
            place = label.get_rect(midright=(area.x - look.px(6), y))
            if not place.inflate(0, -look.px(5)).colliderect(taken):
                taken = surface.blit(label, place).inflate(0, -look.px(5))
                surface.fill(line, (area.x, y, area.width, 1))
        for generation, text in graph.generation_ticks(look.px(_TICK_SPACING)):
            x, label = area.x + graph.x_of(generation), self._label(text)
            surface.fill(line, (x, area.bottom, look.hairline, look.px(4)))
            place = label.get_rect(midtop=(x, area.bottom + look.px(3)))
            surface.blit(label, place.clamp(self.area.inflate(-look.px(8), 0)))

    def _draw_strokes(self, lines: list[list[PlotPoint]], dots: list[PlotPoint]) -> None:
        look, area = self.look, self.plot_area
        accent = pygame.Color(look.colours["accent"])
        for line in lines:
            for row in range(look.hairline):
                moved = [(area.x + x, area.y + y + row) for x, y in line]
                pygame.draw.aalines(self._plot, accent, False, moved)
        if dots:
            side = look.px(3 if len(dots) * look.px(6) < area.width else 2)
            xs, ys = (np.rint(dots).astype(int) + area.topleft - side // 2).T
            pixels = pygame.surfarray.pixels2d(self._plot)
            for right, down in np.ndindex(side, side):
                pixels[xs + right, ys + down] = self._plot.map_rgb(accent)

    def _draw(self, graph: Graph, hovered: tuple[int, int] | None) -> None:
        look, surface, area = self.look, self._sheet.blank(), self.plot_area
        snapshot = graph.snapshot
        surface.blit(self._plot)
        surface.fill(look.colours["line"], (0, 0, surface.width, look.hairline))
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
            width=surface.width - look.px(166),
        )
        put(surface, caption, midleft=(look.px(14), look.px(_TEXT_ROW + 1)))

    def _draw_marker(self, graph: Graph, generation: int, colour: str) -> int:
        area, look = self.plot_area, self.look
        x = area.x + graph.x_of(generation)
        self._sheet.surface.fill(look.colours[colour], (x, area.y, look.hairline, area.height))
        return x

    @staticmethod
    def _caption(graph: Graph, hovered: tuple[int, int] | None) -> str:
        start, end = graph.snapshot.start, graph.snapshot.end
        if end == start:
            return "A run plots the population here. Drag along it to rewind."
        if hovered:
            return "Generation {}   ·   population {}".format(*map(wording.count, hovered))
        return graph.summary
