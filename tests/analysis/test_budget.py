"""The analysis under a small budget, in a process of its own. Arrays are traced, not the heap."""

import json
import subprocess
import sys

import pytest

SCRIPT = """
import json, tracemalloc
import life_engine as life

def lattice(rle, pitch, doublings):
    field = life.parse(rle)
    for doubling in range(doublings):
        field |= field.shift(pitch << doubling, 0)
        field |= field.shift(0, pitch << doubling)
    return field

def attempt(work, *arguments):
    try:
        return work(*arguments)
    except life.LifeError as error:
        return error

life.set_memory_budget(64)
life.identify(life.parse("b2o$2o$bo!"))
fields = {
    "touching blocks": lattice("2o$2o!", 3, 10),
    "fewer touching blocks": lattice("2o$2o!", 3, 6),
    "distant blinkers": lattice("3o!", 100, 10),
    "fewer blinkers": lattice("3o!", 100, 7),
    "blinkers on a torus": lattice("3o!", 4, 9).shift(-999, -999).with_rule("B3/S23:T4000,4000"),
    "crossing fleets": lattice("bo$2bo$3o!", 8, 7) | lattice("2o$2o!", 8, 7).shift(10**7, 10**7),
}
results = {}
for name, field in fields.items():
    tracemalloc.start()
    found = life.identify(field, 100)
    counts, picked = attempt(life.census, field, 100), attempt(life.pick, field, 500, 500, 512)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    results[name] = found.as_dict() | {"peak": peak, "counts": str(counts)}
print(json.dumps(results))
"""


@pytest.fixture(scope="module")
def results():
    return json.loads(
        subprocess.run([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE, check=True).stdout
    )


def test_the_arrays_stay_within_half_of_the_budget(results):
    assert {name: each["peak"] for name, each in results.items() if each["peak"] > 32 << 20} == {}


@pytest.mark.parametrize(
    ("name", "period"),
    [("touching blocks", 1), ("distant blinkers", 2), ("blinkers on a torus", 2)],
)
def test_what_the_tree_can_tell_is_still_told(results, name, period):
    found = results[name]
    assert (found["period"], found["census"]) == (period, None)
    assert "memory budget of 64 MB" in found["limit_reached"]
    assert "memory budget of 64 MB" in found["counts"]


def test_a_census_that_fits_is_taken(results):
    assert results["fewer touching blocks"]["census"] == {"xs4_33": 4**6}
    assert results["fewer blinkers"]["census"] == {"xp2_7": 4**7}
