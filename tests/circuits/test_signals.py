"""Snap and trace, against the plain stepper."""

import pytest

import life_engine as life
from life_viewer import library
from machines import BLINKER, BLOCK_PART, EATER, GLIDER, GUN, SNARK, TURNS, is_copy, moved, turned
from reference import cells_of, step

# Paul Callahan's converter, with a glider on its way in.
TO_HERSCHEL = life.parse(
    "4bo9bo$4b3o5b3o$7bo3bo$6b2o3b2o8$20b2o$14b2o4b2o$8b2o3b2o$"
    "7bo2bo4bo$2b2o4b2o$bobo$bo$2o$10b2o$10bo$11b3o$13bo!"
)


def on_lane(cells):
    """The same for all places along the path of a glider that flies south-east."""
    top = min(y for _, y in cells)
    return frozenset(moved(cells, -top, -top))


def test_an_eater_snaps_to_just_the_places_where_it_survives():
    expected = {}
    for turn in TURNS:
        for lane in range(-10, 11):
            eater = moved(turned(cells_of(EATER), turn), 10 + lane, 10)
            after = step(eater | cells_of(GLIDER), 90)
            if eater <= after and step(after) == after:
                expected[on_lane(eater)] = len(after - eater)
    fits = life.snap(GLIDER, EATER.shift(30, 33))
    leftovers = {"eats the glider": 0, "leaves boat": 5}
    assert {on_lane(cells_of(fit.pattern)): leftovers[fit.description] for fit in fits} == expected
    assert fits[0].description == "eats the glider"
    assert all(abs(fit.pattern.bounds.x - 30) < 10 for fit in fits)


def test_a_snark_says_where_the_glider_goes():
    fit = life.snap(GLIDER.with_generation(10**30), SNARK.shift(25, 22))[0]
    out = step(cells_of(fit.pattern | GLIDER), 260) ^ cells_of(fit.pattern)
    dx, dy = {"north-east": (1, -1), "south-west": (-1, 1)}[fit.description.split()[-1]]
    assert len(out) == 5 and step(out, 4) == moved(out, dx, dy)
    assert fit.output.census == {"xq4_153": 1}


def test_a_part_is_snapped_without_its_own_ship():
    snark = SNARK.shift(25, 22)
    assert life.snap(GLIDER, snark | GLIDER.shift(20, 50)) == life.snap(GLIDER, snark)


def test_a_part_must_work_in_the_pattern_itself():
    fit = life.snap(GUN, EATER.shift(90, 76))[0]  # No glider has left the gun yet.
    assert (GUN | fit.pattern).advance(600) == (GUN | fit.pattern).advance(630)
    # A Snark needs 43 generations between gliders.
    assert not any("sends" in fit.description for fit in life.snap(GUN, SNARK.shift(60, 46)))
    assert life.snap(GLIDER, BLOCK_PART.shift(20, 20)) == []


def test_snap_says_why_not():
    with pytest.raises(life.PatternError, match="no ship"):
        life.snap(GLIDER, EATER.shift(-30, -30))
    with pytest.raises(life.PatternError, match="still"):
        life.snap(GLIDER, BLINKER.shift(30, 30))


def reflected(field, x, y, heading):
    fits = life.snap(field, SNARK.shift(x - 8, y - 11))
    return field | next(fit.pattern for fit in fits if fit.description.endswith(heading))


def disturbances(field, generations):
    """When a glider that has flown for a while stops being whole, by the plain stepper."""
    cells, still = cells_of(field), cells_of(field - GLIDER)
    glider, times = cells_of(GLIDER), []
    for generation in range(generations):
        if glider and not is_copy(glider, cells):
            glider = None
            times.append(generation)
        loose = cells - still
        if not glider and still <= cells and len(loose) == 5 and generation > times[-1] + 50:
            glider = loose
        cells, glider = step(cells), glider and step(glider)
    return times


def test_the_turns_are_those_of_the_plain_stepper():
    field = reflected(GLIDER, 30, 30, "north-east")
    x, y = life.trace(field, 1, 1).place_at(320)
    field = reflected(field, round(x), round(y), "south-east")
    found, times = life.trace(field, 1, 1), disturbances(field, 420)
    assert [turn.generation for turn in found.turns] == times
    assert [turn.ticks for turn in found.turns] == [times[0], times[1] - times[0]]
    assert [turn.heading for turn in found.turns] == ["north-east", "south-east"]
    assert found.ending == "leaves"
    for generation in (0, 50, 220, 450):
        [glider] = life.find(field.advance(generation), GLIDER)
        assert found.place_at(generation) == pytest.approx(glider.place.shift(1, 1)[:2], abs=1)


def test_a_loop_has_its_period():
    shuttle = life.parse("2bo4bo$2ob4ob2o$2bo4bo!")
    field = life.parse(
        "2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o8bo4bo$16b2o7b2ob4ob2o$27bo4bo!"
    ).with_generation(5)
    assert life.find(field, shuttle).count == 2
    found = life.trace(field, 17, 4)
    assert (found.ending, found.period, found.turns[1].ticks) == ("loop", 60, 30)
    assert step(cells_of(field), 60) == cells_of(field)
    assert found.place_at(50) == found.place_at(50 + 60 * 10**20)


def test_a_far_eater_ends_it_and_a_limit_leaves_it_unknown():
    eater = life.snap(GLIDER, EATER.shift(20, 20))[0].pattern
    field = GLIDER | eater.shift(100_000, 100_000)
    found = life.trace(field, 1, 1)
    assert (found.ending, found.turns) == ("stops", ())
    end = found.path[-1].generation
    assert field.advance(end - 12).population == 12 and field.advance(end + 8).population == 7
    assert life.trace(field, 1, 1, limit=1000).ending == "unknown"


def test_one_glider_of_a_stream_is_followed():
    field = (GUN | life.snap(GUN, EATER.shift(90, 76))[0].pattern).advance(600)
    ends = [
        life.trace(field, match.place.x + 1, match.place.y + 1).path[-1].generation
        for match in list(life.find(field, GLIDER))[2:5]
    ]
    assert (ends[0] - ends[1], ends[1] - ends[2]) == pytest.approx((30, 30), abs=4)


def test_a_signal_is_followed_while_it_is_a_herschel():
    found = life.trace(TO_HERSCHEL, 14, 13)
    [turn], end = found.turns, found.path[-1]
    assert turn.ship == "glider" and end.generation > turn.generation + 50
    gliders = life.find(TO_HERSCHEL.advance(end.generation), GLIDER)
    assert any(abs(x + 1 - end.x) + abs(y + 1 - end.y) < 2 for (x, y, _, _), _, _ in gliders)


def test_trace_says_why_not():
    with pytest.raises(life.PatternError, match="nothing"):
        life.trace(GLIDER, 50, 50)
    with pytest.raises(life.PatternError, match="stays"):
        life.trace(EATER, 0, 0)


def test_the_path_is_the_output_and_not_the_glider_that_tidies_up():
    entry = library.find("Boojum reflector")
    field = entry.pattern()
    found = life.trace(field, *(field - entry.idle()).cells()[0].tolist())
    assert found.ending == "leaves" and found.branches
    end = found.path[-1]
    [out] = life.find(field.advance(end.generation), GLIDER)
    assert out.place.contains(round(end.x), round(end.y))
