"""Every family on the 3x3 block against its plain stepper, at absolute coordinates."""

import base64
import pickle
import random

import numpy as np
import pytest

import life_engine as life
import reference_states as plain
from life_engine.stepping.policy import Method, always
from reference_states import HEXAGONAL, MOORE, VON_NEUMANN, counting, states_of

LAWS = {"History": plain.history, "Super": plain.super_, "Investigator": plain.investigator}
SHAPES = {"": MOORE, "H": HEXAGONAL, "V": VON_NEUMANN}
ONE_DIMENSIONAL = [(-1, 0), (1, 0)]
TABLES = {
    "vonNeumann": (VON_NEUMANN, "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (MOORE, "rotate4 rotate4reflect reflect_horizontal rotate8 rotate8reflect"),
    "hexagonal": (HEXAGONAL, "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": (ONE_DIMENSIONAL, "reflect"),
}


@pytest.fixture(params=[Method.TILES, Method.HASHLIFE], ids=lambda method: method.name)
def each_stepper(request, monkeypatch):
    monkeypatch.setattr("life_engine.stepping.stepper._policy", always(request.param))


def random_states(chance, states, shape):
    """Mostly 0 and 1, so that the base rule has a say."""
    rare = chance.integers(states, size=shape)
    return np.where(chance.random(shape) < 0.3, rare, chance.random(shape) < 0.35)


def check_everywhere(rule, law, seed, sources=()):
    chance = np.random.default_rng(seed)
    places = [
        ("", (-5, -3), {}),
        ("", (2**31 - 5, 2**31 - 4), {}),
        (":T35,6", (9, -3), {"torus": (35, 6)}),
        (":P9,11", (-4, -5), {"plane": (9, 11)}),
    ]
    for suffix, corner, grid in places:
        parsed = life.parse_rule(rule + suffix, sources=sources)
        pattern = life.from_array(random_states(chance, parsed.states, (9, 10)), *corner, parsed)
        cells = states_of(pattern)
        for count in (1, 3 if sources else 9):
            pattern, cells = pattern.advance(count), plain.step(cells, law, count, **grid)
            assert states_of(pattern) == cells


def check_diagram(rule, law, seed, count=3000):
    """On single blocks, which reaches rare meetings of states more cheaply than stepping."""
    chance = np.random.default_rng(seed)
    # Each block draws on a few states only.
    palettes = np.pad(chance.integers(rule.states, size=(count, 3)), ((0, 0), (0, 3)))
    blocks = np.take_along_axis(palettes, chance.integers(6, size=(count, 9)), 1).reshape(-1, 3, 3)
    expected = [
        law.change(block[1][1], [block[1 + dy][1 + dx] for dx, dy in law.offsets])
        for block in blocks.tolist()
    ]
    assert rule.diagram.results(blocks).tolist() == expected


def random_base(seed):
    """A spelling as birth and survival, its neighbours and its meaning."""
    chance, suffix = random.Random(seed), [*SHAPES][seed % 3]
    size = len(SHAPES[suffix])
    birth = {chance.choice([2, 3]), chance.randint(2, size)}
    survival = set(chance.sample(range(size + 1), 3))
    halves = ("".join(map(str, half)) for half in (birth, survival))
    return "B{}/S{}".format(*halves), suffix, counting(birth, survival)


def random_map(seed):
    table = np.random.default_rng(seed).random(512) < 0.35
    table[0] = False
    return "MAP" + base64.b64encode(np.packbits(table)).decode(), plain.by_table(table.tolist())


@pytest.mark.parametrize("family", LAWS)
@pytest.mark.parametrize("seed", range(4))
def test_families_over_a_base_rule(family, seed, each_stepper):
    if seed < 3:
        counts, suffix, base = random_base(seed)
        rule, law = counts + suffix + family, LAWS[family](base, SHAPES[suffix])
    else:
        name, base = random_map(seed)
        rule, law = name + family, LAWS[family](base)
    check_diagram(life.parse_rule(rule), law, seed)
    check_everywhere(rule, law, seed)
    assert life.parse_rule(str(life.parse_rule(rule))) == life.parse_rule(rule)


@pytest.mark.parametrize("family", LAWS)
def test_life_and_its_dual_under_each_family(family, each_stepper):
    law = LAWS[family](counting({3}, {2, 3}))
    check_everywhere("Life" + family, law, 5)
    check_everywhere("B0123478/S01234678" + family, law, 6)


@pytest.mark.parametrize(("seed", "states"), [*enumerate([3, 4, 5, 8, 17, 256])])
def test_generations(seed, states, each_stepper):
    counts, suffix, base = random_base(seed)
    law = plain.generations(base, states, SHAPES[suffix])
    check_diagram(life.parse_rule(f"{counts}/{states}{suffix}"), law, seed, 500)
    check_everywhere(f"{counts}/{states}{suffix}", law, seed)


def test_generations_over_any_table(each_stepper):
    name, base = random_map(1)
    check_everywhere(f"{name}/5", plain.generations(base, 5), 1)


@pytest.mark.parametrize("number", [30, 110, 254])
def test_wolfram(number, each_stepper):
    check_everywhere(f"W{number}", plain.wolfram(number), number)


def random_table(neighbourhood, symmetry, states=4):
    """A rule file's text, and its meaning."""
    chance, offsets = random.Random(neighbourhood + symmetry), TABLES[neighbourhood][0]
    variables = {name: chance.sample(range(states), chance.randint(2, 3)) for name in "bac"}
    variables |= {f"any{n}": list(range(states)) for n in range(8)}
    rows = []
    for _ in range(12):
        row = [chance.choice([0, 0, 1, 2, 3, *"abc", *[f"any{n % 8}"] * 6]) for n in range(9)]
        row = row[: 1 + len(offsets)]
        row[chance.randrange(len(row))] = chance.randint(1, states - 1)
        rows.append([*row, chance.choice([*range(states), *(n for n in "abc" if n in row)])])
    lines = [f"var {name}={{{','.join(map(str, values))}}}" for name, values in variables.items()]
    lines += [",".join(map(str, row)) for row in rows]
    head = f"n_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}"
    text = "\n".join(["@RULE Random", "@TABLE", head, *lines])
    return text, plain.table(rows, variables, offsets, symmetry)


@pytest.mark.parametrize(
    ("neighbourhood", "symmetry"),
    [(name, each) for name, (_, some) in TABLES.items() for each in f"none permute {some}".split()],
)
def test_tables_with_every_symmetry(neighbourhood, symmetry):
    text, law = random_table(neighbourhood, symmetry)
    count = 15 if (neighbourhood, symmetry) == ("Moore", "permute") else 300
    check_diagram(life.parse_rule("Random", sources=[text]), law, 1, count)


@pytest.mark.parametrize("neighbourhood", TABLES)
def test_tables_step(neighbourhood, each_stepper):
    text, law = random_table(neighbourhood, "none")
    check_everywhere("Random", law, 2, [text])


def test_a_large_diagram_reads_the_centre_again(monkeypatch, each_stepper):
    monkeypatch.setattr("life_engine.rules.diagram.ROOMY_ENTRIES", 10)
    text, law = random_table("Moore", "none", states=5)
    assert life.parse_rule("Random", sources=[text]).diagram.offsets[-1] == (0, 0)
    check_everywhere("Random", law, 3, [text])


def wireworld(cell, near):
    return 1 if cell == 3 and near.count(1) in (1, 2) else [0, 2, 3, 3][cell]


@pytest.mark.parametrize(
    ("grid", "shape"),
    [
        ("K35*,6", ("K", 35, 6)),
        ("K7,34*", ("k", 7, 34)),
        ("C34,7", ("C", 34, 7)),
        ("C5,8", ("C", 5, 8)),
        ("S9", ("S", 9, 9)),
        ("S34", ("S", 34, 34)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("name", [*LAWS, "Generations", "MAP", "WireWorld"])
def test_twisted_and_folded_grids(name, grid, shape):
    conway, (spelling, table) = counting({3}, {2, 3}), random_map(8)
    rule, law = {
        **{family: ("Life" + family, law(conway)) for family, law in LAWS.items()},
        "Generations": ("345/2/20", plain.generations(counting({2}, {3, 4, 5}), 20)),
        "MAP": (spelling + "/5", plain.generations(table, 5)),
        "WireWorld": ("WireWorld", plain.Law(MOORE, wireworld)),
    }[name]
    rule = life.parse_rule(f"{rule}:{grid}")
    x, y, width, height = rule.grid.rect
    chance = np.random.default_rng(9)
    states = random_states(chance, rule.states, (height, width))
    if name == "WireWorld":
        states[chance.random(states.shape) < 0.6] = 3
    pattern = life.from_array(states, x, y, rule)
    cells = states_of(pattern)
    for count in (1, 2, 7):
        pattern, cells = pattern.advance(count), plain.step_joined(cells, law, count, *shape)
        assert cells
        assert states_of(pattern) == cells


def test_history_and_its_base():
    for text in ("B3/S23:T30,20", "B2/S34H", "B2/S013V", "B2-a/S12"):
        rule = life.parse_rule(text)
        name, colon, grid = text.partition(":")
        assert rule.with_history() == life.parse_rule(f"{name}History{colon}{grid}")
        assert str(rule.with_history().base) == text
    assert (
        life.parse_rule("LifeSuper").with_history() == life.parse_rule("LifeHistory") != life.LIFE
    )
    for text in ("B03/S23", "345/2/4"):
        with pytest.raises(life.PatternError, match="History"):
            life.parse_rule(text).with_history()


@pytest.mark.parametrize("name", [*life.RULE_PRESETS, "LifeInvestigator", "Langton's Ant"])
def test_a_rule_is_a_value_with_looks(name):
    rule = life.parse_rule(name)
    again = pickle.loads(pickle.dumps(rule))
    assert (again, hash(again), str(again)) == (rule, hash(rule), str(rule))
    assert len(again.colours) == len(again.state_names) == rule.states
    assert rule.is_hexagonal == name.startswith("Hex")
