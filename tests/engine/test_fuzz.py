"""A short run of the readers' fuzzer."""

import tracemalloc

import pytest

import fuzz


@pytest.mark.parametrize(
    ("kind", "count"), [("rule-strings", 200), ("rule-files", 300), ("comments", 20), ("text", 100)]
)
def test_mutated_input_is_read_or_refused(kind, count):
    fuzz.check_samples(kind)
    tracemalloc.start()
    try:
        accepted = sum(fuzz.try_input(kind, seed) for seed in range(count))
    finally:
        tracemalloc.stop()
    assert accepted > count // 20
