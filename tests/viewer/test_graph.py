"""The population graph: its axes, and that it shows only what is known."""

from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import life_engine as life
from life_viewer.editor.moving.graph import Graph

R_PENTOMINO = "b2o$2o$bo!"


def graph_of(samples, counted=(), logarithmic=False):
    start, end = samples[0][0], samples[-1][0]
    snapshot = SimpleNamespace(populations=tuple(samples), counted=counted, start=start, end=end)
    snapshot.is_all_counted = counted == ((start, end),)
    return Graph(snapshot, 501, 41, logarithmic)


def test_the_peak_is_stated_once_it_is_known(app):
    app.runner.replace(life.parse(R_PENTOMINO))
    app.runner.go_to(1103)
    app.until(lambda: app.runner.snapshot.end == 1103 and app.runner.snapshot.is_all_counted)
    app.settle()
    graph = Graph(app.runner.snapshot, *app.screen.timeline.plot_area.size, logarithmic=False)
    assert graph.summary.endswith("peak 319")
    timeline = app.screen.timeline
    plot = app.display.surface.subsurface(timeline.plot_area.move(timeline.rect.topleft))
    top_row = pygame.surfarray.array3d(plot)[:-9, 0, 1]
    assert np.argmax(top_row) == pytest.approx(graph.x_of(821), abs=2)


def test_nothing_is_drawn_or_claimed_between_lone_samples():
    graph = graph_of([(0, 5), (10, 9), (20, 7), (300, 40), (500, 20)], counted=((0, 20),))
    lines, dots = graph.strokes()
    assert lines == [[(0, 35), (10, 31), (20, 33)]] and dots == [(300, 0), (500, 20)]
    assert "peak" not in graph.summary and "highest counted 40" in graph.summary


@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize(
    ("base", "labels"), [(11_880_000, ["11,880,000", "11,880,040"]), (10**18, ["1e18", "+40"])]
)
def test_a_large_steady_population_varies_over_the_whole_height(base, labels, logarithmic):
    graph = graph_of([(0, base + 10), (1, base + 40), (2, base)], ((0, 2),), logarithmic)
    assert [y for _, y in graph.strokes()[0][0]] == pytest.approx([30, 0, 40], abs=0.01)
    assert [text for _, text in graph.population_ticks()] == labels
    assert graph.summary.endswith("varies by 40")


def test_the_axes_have_round_numbers_that_can_be_told_apart():
    def labels(ticks):
        return " ".join(text for _, text in ticks)

    graph = graph_of([(30, 5), (1103, 319)])
    assert labels(graph.generation_ticks(80)) == "200 400 600 800 1,000"
    assert labels(graph.population_ticks()) == "0 200"
    assert labels(graph_of([(0, 5), (9, 54321)], (), True).population_ticks()) == "0 100 10,000"
    late = graph_of([(10**30, 5), (10**30 + 100, 5)])
    assert labels(late.generation_ticks(200)) == "1e30 +50 +100"
    assert labels(graph_of([(0, 5), (10**400, 5)]).generation_ticks(200)) == "0 5e399 1e400"


def test_an_empty_field_has_a_flat_graph():
    for logarithmic in (False, True):
        assert graph_of([(0, 0), (5, 0)], (), logarithmic).strokes() == ([], [(0, 40), (500, 40)])
