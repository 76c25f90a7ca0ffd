"""The runner, through its commands and snapshots."""

import sys
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from life_engine.runner import Edited
from reference import cells_of, drawn, step

R_PENTOMINO = drawn(".OO OO. .O.")
GLIDER = drawn(".O. ..O OOO")
PATIENCE = 120


@pytest.fixture
def start():
    runners = []

    def start(cells):
        pattern = cells if isinstance(cells, life.Pattern) else life.from_cells(cells)
        runners.append(life.Runner(pattern))
        return runners[-1]

    yield start
    for runner in runners:
        runner.close()


def settled(runner):
    assert runner.wait(PATIENCE)
    return runner.snapshot


def state(runner):
    pattern = settled(runner).pattern
    return pattern.generation, cells_of(pattern)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def toggling(*cells):
    return lambda pattern: pattern ^ life.from_cells(cells, pattern.rule)


def endless(began):
    def change(pattern):
        began.set()
        while True:
            life.report(0.25)
            time.sleep(0.001)

    return change


def start_endless_jump(start):
    """A jump that cannot end: this rule's chaos grows at the speed of light."""
    runner = start(life.random_fill(life.Rect(0, 0, 64, 64), 0.3, seed=1, rule="B2/S"))
    runner.go_to(10**9)
    until(lambda: runner.job and runner.job.seconds > 0.05)
    return runner


def test_steps_add_up_and_are_not_edits(start):
    runner = start(R_PENTOMINO)
    for generations in (1, 1, 7, 100):
        runner.step(generations)
    assert state(runner) == (109, step(R_PENTOMINO, 109))
    assert not runner.snapshot.unsaved


@pytest.mark.parametrize("level", [6, 9, 40, life.Speed.TOP_LEVEL])
def test_a_run_is_exact_and_one_undo_entry(start, level):
    runner = start(GLIDER)
    runner.set_speed(life.Speed(level))
    runner.run()
    until(lambda: runner.snapshot.pattern.generation >= 3 * runner.speed.step and runner.rate)
    runner.pause()
    generation, cells = state(runner)
    far = generation // 4
    assert cells == {
        (life.wrap(x + far), life.wrap(y + far)) for x, y in step(GLIDER, generation % 4)
    }
    assert generation % runner.speed.step == 0
    assert runner.rate == 0
    runner.undo()
    assert state(runner) == (0, GLIDER)
    assert runner.snapshot.undo_label is None
    runner.redo()
    assert state(runner) == (generation, cells)


def test_a_stroke_holds_the_run_and_is_one_undo_entry(start):
    runner = start(GLIDER)
    runner.run()
    until(lambda: runner.snapshot.pattern.generation > 2)
    runner.begin_gesture()
    generation, before = state(runner)
    for x in range(100, 103):
        runner.edit(toggling((x, 0)), "paint")
        time.sleep(0.03)
    assert state(runner) == (generation, before | drawn("OOO", 100, 0))
    runner.end_gesture()
    until(lambda: runner.snapshot.pattern.generation > generation)
    runner.undo()
    assert settled(runner).undo_label == "paint"
    runner.undo()
    assert state(runner) == (generation, before)


def test_replies_carry_results_and_errors(start):
    runner, calls = start(GLIDER), []
    good, bad = runner.edit(toggling((9, 9))), runner.edit(lambda pattern: pattern.rotate(45))
    for reply in (good, bad):
        reply.then(lambda done: calls.append(done.pattern.population), lambda: calls.append("no"))
    assert runner.go_to(8).result(PATIENCE).pattern.generation == 8
    assert isinstance(bad.exception(), life.PatternError)
    assert calls == []
    [notice] = runner.poll()
    assert notice.is_error
    assert calls == [6, "no"]


def test_the_selection_travels_with_edits_and_undo(start):
    runner, gate = start(GLIDER), threading.Event()

    def mark(pattern, cell):
        assert gate.wait(PATIENCE)
        return Edited(toggling(cell)(pattern), (cell[0] + 1, cell[1]), ("marked",))

    runner.select((10, 0))
    runner.edit_selected(mark)
    runner.edit_selected(mark)
    runner.select((20, 0))
    assert (runner.selection, runner.snapshot.selection) == ((20, 0), (10, 0))
    runner.edit_selected(mark)
    gate.set()
    assert state(runner) == (0, GLIDER | {(10, 0), (11, 0), (20, 0)})
    assert runner.poll() == [life.Notice("marked")] * 3
    runner.edit(toggling((30, 0)))
    runner.select(None)
    moves = [runner.undo] * 3 + [runner.redo] * 2
    selections = [move().result(PATIENCE).selection for move in moves]
    assert selections == [None, (20, 0), (11, 0), (12, 0), (21, 0)]


def test_a_query_sees_the_requests_before_it_and_none_after(start):
    runner = start(GLIDER)

    def read(snapshot):
        time.sleep(0.02)
        return snapshot.pattern.generation, snapshot.pattern.population

    runner.step()
    runner.edit(toggling((9, 9)))
    reply = runner.query(read)
    runner.edit(toggling((19, 9)))
    assert reply.result(PATIENCE) == (1, 6)


def test_queries_and_selecting_leave_a_jump_going(start):
    runner = start_endless_jump(start)
    jump = runner.job
    runner.select("this")
    runner.select_by(lambda snapshot: snapshot.selection + " and that")
    assert runner.query(lambda snapshot: snapshot.selection).result(PATIENCE) == "this and that"
    assert isinstance(runner.query(lambda _: 1 / 0).exception(PATIENCE), ZeroDivisionError)
    assert not runner.wait(0.1)
    assert runner.job is jump


def test_queries_and_edits_do_not_hasten_a_slow_run(start):
    runner, began = start(GLIDER), time.monotonic()
    runner.set_speed(life.Speed(0))
    runner.run()
    for _ in range(10):
        runner.query(lambda snapshot: None).result(PATIENCE)
        runner.edit(toggling((50, 0))).result(PATIENCE)
        time.sleep(0.01)
    assert runner.running
    assert runner.snapshot.pattern.generation <= 1 + time.monotonic() - began


@pytest.mark.parametrize("request_kind", ["edit", "query"])
def test_an_exit_inside_a_request_ends_only_that(start, request_kind):
    runner = start(GLIDER)
    assert isinstance(getattr(runner, request_kind)(sys.exit).exception(PATIENCE), SystemExit)
    runner.step()
    assert runner.query(lambda snapshot: snapshot.pattern.generation).result(PATIENCE) == 1
    assert [notice.is_error for notice in runner.poll()] == [True]


def test_the_graph_finds_the_true_peak_after_a_jump_and_after_an_undone_reset(start, monkeypatch):
    monkeypatch.setattr("life_engine.runner.document.COUNTING_TRIAL_SECONDS", PATIENCE)
    runner = start(R_PENTOMINO)
    for move in (lambda: runner.go_to(1103), lambda: runner.reset() and runner.undo()):
        assert not move().result(PATIENCE).is_all_counted
        until(lambda: runner.snapshot.is_all_counted)
        assert max(runner.snapshot.populations, key=lambda sample: sample[1]) == (821, 319)


@pytest.mark.parametrize("speed", [life.Speed.of(30), life.Speed.of(46).at(9), life.Speed.of(1001)])
def test_a_run_takes_any_step(start, speed):
    runner = start(GLIDER)
    runner.set_speed(speed)
    runner.run()
    until(lambda: runner.snapshot.pattern.generation >= 4 * speed.step)
    assert {speed.step * n for n in range(5)} <= dict(runner.snapshot.populations).keys()


def test_a_timeline_can_be_handed_to_another_runner(start):
    first, second = start(R_PENTOMINO), start(GLIDER)
    assert first.before_last_edit().result(PATIENCE) is None
    first.go_to(20).result(PATIENCE)
    first.edit(toggling((50, 50), (50, 51), (50, 52)))
    seen = first.go_to(10).result(PATIENCE)
    assert cells_of(first.before_last_edit().result(PATIENCE)) == step(R_PENTOMINO, 20)
    second.replace(seen.pattern, edits=[edit.pattern for edit in seen.edits])
    assert state(second) == (10, step(R_PENTOMINO, 10))
    assert (second.snapshot.start, second.snapshot.end, second.snapshot.unsaved) == (0, 20, False)
    second.go_to(22)
    assert state(second) == (22, step(R_PENTOMINO, 22) | drawn("O O O", 50, 50))


def test_the_present_can_become_the_start(start):
    runner = start(R_PENTOMINO)
    runner.step(10).result(PATIENCE)
    assert runner.make_start().result(PATIENCE).start == 10
    runner.step(5).result(PATIENCE)
    runner.reset()
    assert state(runner) == (10, step(R_PENTOMINO, 10))
    for _ in range(3):
        runner.undo()
    assert runner.go_to(0).result(PATIENCE).pattern == life.from_cells(R_PENTOMINO)


def test_an_edit_that_changes_nothing_leaves_no_trace(start):
    runner = start(GLIDER)
    runner.edit(lambda pattern: pattern.shift(0, 0))
    snapshot = settled(runner)
    assert (snapshot.unsaved, snapshot.undo_label) == (False, None)
    runner.edit(lambda pattern: pattern.with_notes(name="Mine"))
    assert settled(runner).unsaved


def test_an_error_pauses_and_keeps_the_last_good_state(start):
    runner = start(GLIDER)
    runner.begin_gesture()
    runner.run()
    generation, cells = state(runner)
    runner.edit(lambda pattern: 1 / 0)
    assert state(runner) == (generation, cells)
    assert not runner.running
    assert runner.poll() == [life.Notice("unexpected ZeroDivisionError: division by zero", True)]
    runner.step()
    assert state(runner) == (generation + 1, step(cells))


def test_a_rule_change_is_undone_and_replayed(start):
    runner = start(R_PENTOMINO)
    runner.step(10)
    settled(runner)
    runner.set_rule("B/S012345678")
    runner.step(20)
    assert state(runner) == (30, step(R_PENTOMINO, 10))
    runner.go_to(9)
    assert settled(runner).pattern.rule == life.LIFE
    runner.go_to(25)
    assert state(runner) == (25, step(R_PENTOMINO, 10))
    for _ in range(4):
        runner.undo()
    assert settled(runner).pattern.rule == life.LIFE
    assert state(runner) == (10, step(R_PENTOMINO, 10))


def test_edits_made_after_a_save_began_stay_unsaved(start):
    runner = start(GLIDER)
    runner.edit(toggling((9, 9)))
    saving = settled(runner)
    runner.edit(toggling((8, 9)))
    settled(runner)
    runner.mark_saved(saving)
    assert runner.snapshot.unsaved
    runner.undo()
    assert not settled(runner).unsaved
    runner.undo()
    assert settled(runner).unsaved


def test_replace_starts_afresh(start):
    runner = start(GLIDER)
    runner.edit(toggling((9, 9)))
    runner.replace(life.from_cells(R_PENTOMINO).with_generation(50))
    snapshot = settled(runner)
    assert (snapshot.start, snapshot.undo_label, snapshot.unsaved) == (50, None, False)
    runner.poll()
    runner.step_back()
    assert state(runner) == (50, R_PENTOMINO)
    assert runner.poll() == [life.Notice("the timeline starts at generation 50", True)]


def test_stepping_back_after_a_long_jump(start):
    runner = start(GLIDER)
    runner.go_to(10**9)
    settled(runner)
    far = (10**9 - 200) // 4
    for offset in range(199, -1, -1):
        runner.step_back()
        expected = {(x + far, y + far) for x, y in step(GLIDER, offset)}
        assert state(runner) == (10**9 - 200 + offset, expected)


def test_cancel_stops_a_long_edit_and_says_so(start):
    runner, began = start(GLIDER), threading.Event()
    runner.edit(endless(began), "fill")
    until(lambda: runner.job and runner.job.fraction == 0.25)
    runner.pause()
    assert not runner.wait(0.1)
    runner.cancel()
    assert state(runner) == (0, GLIDER)
    assert runner.poll() == [life.Notice("Cancelled: fill")]


@pytest.mark.parametrize("interrupt", ["pause", "cancel", "step_back", "reset", "undo"])
def test_a_jump_can_be_interrupted(start, interrupt):
    runner = start_endless_jump(start)
    getattr(runner, interrupt)()
    assert settled(runner).pattern.generation == 0


def test_an_edit_interrupts_a_jump(start):
    runner = start_endless_jump(start)
    runner.edit(toggling((-5, -5)))
    assert (-5, -5) in settled(runner).pattern


def test_the_latest_scrub_wins_and_a_scrub_is_one_entry(start):
    runner = start_endless_jump(start)
    runner.begin_gesture()
    for generation in (10**8, 10**7, 5):
        runner.go_to(generation)
    settled(runner)
    runner.go_to(3)
    runner.end_gesture()
    assert settled(runner).pattern.generation == 3
    runner.undo()
    assert settled(runner).pattern.generation == 0


def test_the_top_speed_still_shows_frames_of_chaos(start):
    soup = life.random_fill(life.Rect(0, 0, 64, 64), 0.3, seed=1, rule="B2/S")
    runner = start(soup)
    runner.set_speed(life.Speed(life.Speed.TOP_LEVEL))
    runner.run()
    until(lambda: runner.snapshot.pattern.generation >= 128)
    runner.pause()
    pattern = settled(runner).pattern
    assert pattern == soup.advance(pattern.generation)


def test_a_run_shortens_a_stride_in_which_chaos_begins(start):
    ships = drawn(".OO. O..O", 0, 2**20 + 1001) | drawn("O..O .OO.", 1, -(2**20))
    runner = start(life.from_cells(ships, "B2/S"))
    runner.set_speed(life.Speed(life.Speed.TOP_LEVEL))
    runner.run()
    until(lambda: runner.snapshot.pattern.population > 100)
    assert runner.running


COMMANDS = st.one_of(
    st.tuples(st.just("go_to"), st.integers(0, 40)),
    st.tuples(st.just("step"), st.integers(1, 9)),
    st.tuples(st.just("edit"), st.tuples(st.integers(-2, 3), st.integers(-2, 3))),
    st.tuples(st.sampled_from(["step_back", "undo", "undo", "redo", "reset"])),
)


@given(st.lists(COMMANDS, min_size=10, max_size=30))
def test_any_commands_agree_with_a_plain_replay(commands):
    """The model is a dict of edits by generation, the present, and the furthest reached."""

    def cells_at(edits, generation):
        last = max(g for g in edits if g <= generation)
        return step(edits[last], generation - last)

    runner = life.Runner(life.from_cells(R_PENTOMINO))
    model, past, future = ({0: R_PENTOMINO}, 0, 0), [], []
    for name, *arguments in commands:
        edits, now, end = before = model
        if name == "edit":
            earlier = {g: cells for g, cells in edits.items() if g < now}
            model = earlier | {now: cells_at(edits, now) ^ set(arguments)}, now, now
            arguments = [toggling(*arguments)]
        elif name == "reset":
            model = {0: edits[0]}, 0, 0
        elif name in ("undo", "redo"):
            source, destination = (past, future) if name == "undo" else (future, past)
            if source:
                destination.append(model)
                model = before = source.pop()
        else:
            amount = arguments[0] if arguments else -1
            target = amount if name == "go_to" else max(now + amount, 0)
            model = edits, target, max(end, target)
        if model != before:
            past.append(before)
            future.clear()
        getattr(runner, name)(*arguments)
        edits, now, end = model
        assert state(runner) == (now, cells_at(edits, now))
        assert runner.snapshot.end == end
    for generation, population in runner.snapshot.populations:
        assert population == len(cells_at(edits, generation))
    runner.close()
