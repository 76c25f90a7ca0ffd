"""The runner's parts: what is kept, what is given up, and how a run is paced."""

from itertools import pairwise
from random import Random
from statistics import median

import pytest

import life_engine as life
from life_engine.runner.checkpoints import MOST_CHECKPOINTS, Checkpoints
from life_engine.runner.document import Document
from life_engine.runner.job import Mailbox
from life_engine.runner.populations import MOST_SAMPLES, Populations
from life_engine.runner.speed import Pacer
from life_engine.runner.stride import StrideTuner
from life_engine.runner.timeline import replay
from life_engine.store.budget import budget
from reference import cells_of, drawn, step

R_PENTOMINO = drawn(".OO OO. .O.")


@pytest.mark.parametrize("target", [1, 2, 1025, 10**9, 2**64])
@pytest.mark.parametrize("exploring", [False, True])
def test_a_replay_stops_ever_closer_to_its_target(target, exploring):
    stops = [0] + [p.generation for p in replay(life.empty(), target, exploring=exploring)]
    assert stops[-1] == target
    assert all(b - a <= max(target - b, 1) for a, b in pairwise(stops))
    assert len(stops) <= 2 * target.bit_length() + 32


def test_checkpoints_are_dense_near_the_present_and_cover_the_rest():
    checkpoints, end = Checkpoints(), 3000
    for generation in range(end + 1):
        checkpoints.add(life.empty().with_generation(generation))
    assert len(checkpoints) <= MOST_CHECKPOINTS
    for generation in range(end + 1):
        gap = generation - checkpoints.at_or_before(generation).generation
        assert gap <= min((end - generation) / 4, end / 20)


def test_few_single_steps_of_a_large_pattern_are_kept_and_they_push_out_no_others():
    checkpoints, large = Checkpoints(), life.filled((0, 0, 10**5, 10**5))
    stops = range(0, 1000, 50)
    for generation in (*stops, *range(951, 1200)):
        checkpoints.add(large.with_generation(generation))
    assert len(checkpoints) == len(stops) + 3
    assert all(checkpoints.at_or_before(stop).generation == stop for stop in (*stops, 1199))


def test_thinning_the_graph_keeps_its_ends_and_peaks():
    populations = Populations()
    for generation in range(20_000):
        populations.add(generation, {777: 9000, 4321: 0}.get(generation, 50 + generation % 7))
    samples = populations.samples
    assert len(samples) <= MOST_SAMPLES
    assert samples == sorted(samples)
    assert {(0, 50), (777, 9000), (4321, 0), (19_999, 50)} <= set(samples)


@pytest.mark.parametrize("seed", range(20))
def test_a_counted_span_holds_its_true_peak_through_thinning_and_cuts(seed):
    random = Random(seed)
    truth, populations = [random.randrange(10**6) for _ in range(3000)], Populations()
    for generation in range(3000):
        populations.add(generation, truth[generation])
    end = random.randrange(1, 3000)
    populations.drop_from(end + 1)
    for span in list(populations.uncounted(0, end)):
        for generation in span:
            populations.add(generation, truth[generation])
    assert populations.counted == [(0, end)]
    # The last generations are the ones that a cut can rob of their peak.
    first = end - end % 8
    assert max(count for g, count in populations.samples if g >= first) == max(
        truth[first : end + 1]
    )


def test_memory_pressure_spares_a_history_too_small_to_help():
    mailbox = Mailbox()
    document = Document(life.from_cells(R_PENTOMINO), mailbox)
    document.edit(lambda pattern, _: pattern.shift(5, 0), "move", object())
    while document._release_past():
        pass
    document.undo()
    assert (cells_of(document.pattern), mailbox.collect()) == (R_PENTOMINO, [])


def test_memory_pressure_spares_the_undo_of_a_rule_change():
    document = Document(life.filled((0, 0, 10**5, 10**5)), Mailbox())
    document.edit(lambda pattern, _: pattern.with_rule("B2/S"), "rule change", object())
    while document._release_past():
        pass
    assert document.snapshot.undo_label == "rule change"


def test_memory_pressure_takes_a_large_history():
    document = Document(life.filled((0, 0, 10**5, 10**5)), Mailbox())
    document.edit(lambda pattern, _: pattern.crop((0, 0, 2, 2)), "crop", object())
    while document._release_past():
        pass
    assert document.snapshot.undo_label is None


def test_memory_pressure_takes_checkpoints_then_undo_then_the_oldest_edits(monkeypatch):
    monkeypatch.setattr("life_engine.runner.document.NEGLIGIBLE_SHARE_OF_BUDGET", 0)
    mailbox = Mailbox()
    document = Document(life.from_cells(R_PENTOMINO), mailbox)
    document.go_to(20, "step", object())
    document.edit(lambda pattern, _: pattern.shift(5, 0), "move", object())
    document.go_to(40, "step", object())
    losses = []
    while document._release_past():
        snapshot = document.snapshot
        losses.append(([n.text for n in mailbox.collect()], snapshot.undo_label, snapshot.start))
    assert losses[0] == ([], "step", 0)
    dropped = "Memory is short: the oldest undo steps were dropped"
    assert [loss for loss in losses if loss[0]] == [
        ([f"{dropped}, and the timeline now starts at generation 20"], "step", 20),
        ([dropped], None, 20),
    ]
    document.go_to(30, "step", object())
    assert cells_of(document.pattern) == {(x + 5, y) for x, y in step(R_PENTOMINO, 30)}


def test_undo_replays_what_it_no_longer_holds():
    document = Document(life.from_cells(R_PENTOMINO), Mailbox())
    for generation in range(1, 60):
        document.go_to(generation, "step", object())
    document.edit(lambda pattern, _: pattern.shift(5, 0), "move", object())
    for generation in range(59, -1, -1):
        document.undo()
        assert cells_of(document.pattern) == step(R_PENTOMINO, generation)


def sizes_chosen(seconds_for):
    stride, sizes = StrideTuner(2**64), []
    for _ in range(400):
        sizes.append(stride.size)
        stride.record(seconds_for(stride.size))
    return sizes[200:]


def test_strides_stay_short_when_longer_ones_gain_nothing():
    assert median(sizes_chosen(lambda size: size / 10_000)) == 512


def test_strides_grow_while_they_pay():
    assert median(sizes_chosen(lambda size: 0.1 + 0.01 * size.bit_length())) == 2**64


def test_strides_pass_a_stretch_that_does_not_pay():
    assert median(sizes_chosen(lambda size: size / 3000 if size < 1024 else 0.1)) == 2**64


@pytest.mark.parametrize("chaos_begins", [10**6, 2**34 - 10**6, 3 * 10**17])
def test_a_run_loses_little_time_in_finding_where_chaos_begins(chaos_begins):
    pacer, generation, lost = Pacer(life.Speed(life.Speed.TOP_LEVEL)), 0, 0
    while generation < chaos_begins:
        seconds = 1e-4 * max(generation + pacer.next_stride - chaos_begins, 1)
        if seconds > pacer.tuner.patience:
            lost += pacer.tuner.patience
            pacer.tuner.stall()
        else:
            generation += pacer.next_stride
            pacer.record(seconds)
    assert 0 < lost < 1


def test_a_steady_run_waits_out_a_collection():
    stride = StrideTuner(2**20)
    for _ in range(20):
        stride.record(0.001)
    assert stride.patience > 1


def test_the_scale_of_speeds():
    speeds = [life.Speed(level) for level in range(life.Speed.TOP_LEVEL + 1)]
    rates = [speed.step * speed.steps_per_second for speed in speeds]
    assert rates == sorted(set(rates))
    assert [str(speeds[0]), str(life.Speed()), str(speeds[-1])] == [
        "1 gen/s",
        "60 gen/s",
        "2^64 gen/frame",
    ]
    assert (speeds[0].slower(), speeds[-1].faster()) == (speeds[0], speeds[-1])


def test_no_runner_loses_undo_while_another_keeps_checkpoints(monkeypatch):
    monkeypatch.setattr("life_engine.runner.document.NEGLIGIBLE_SHARE_OF_BUDGET", 0)
    older, newer = (Document(life.from_cells(R_PENTOMINO), Mailbox()) for _ in range(2))
    older.edit(lambda pattern, _: pattern.shift(5, 0), "move", object())
    newer.go_to(500, "step", object())
    while len(newer._timeline.checkpoints):
        assert older.snapshot.undo_label == "move"
        assert budget.release()


def test_a_graph_that_is_too_dear_to_fill_claims_only_what_it_knows(monkeypatch):
    monkeypatch.setattr("life_engine.runner.document.COUNTING_TRIAL_SECONDS", -100)
    document = Document(life.from_cells(R_PENTOMINO), Mailbox())
    document.go_to(1103, "step", object())
    with pytest.raises(life.Cancelled):
        document.fill_graph(lambda: False)
    assert not document.snapshot.is_all_counted
    assert not any(first <= 821 <= last for first, last in document.snapshot.counted)
