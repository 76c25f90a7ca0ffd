"""Plainly right steppers for rules of many states, which share no code with the engine.

A pattern is a dict from (x, y) to a state other than 0. A rule is a `Law`: the offsets that it
reads, and a function from a cell's state and theirs to its next state.
"""

from collections.abc import Callable
from itertools import permutations, product
from typing import NamedTuple

from reference import wrap

MOORE = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
HEXAGONAL = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)]
VON_NEUMANN = [(0, -1), (1, 0), (0, 1), (-1, 0)]


class Law(NamedTuple):
    offsets: list
    change: Callable
    # Whether the offsets are upside down for cells whose coordinates have an odd sum.
    flips: bool = False


def states_of(pattern):
    return {(x, y): pattern.state_at(x, y) for x, y in pattern.cells().tolist()}


def step(cells, law, generations=1, torus=None, plane=None):
    """On the whole field, or on a `torus` or `plane` of (width, height)."""
    width, height = torus or plane or (2**32, 2**32)
    left, top = -(width // 2), -(height // 2)

    def place(x, y):
        if torus:
            return left + (x - left) % width, top + (y - top) % height
        return wrap(x), wrap(y)

    upside_down = [(dx, -dy) for dx, dy in law.offsets]
    spread = {(0, 0), *law.offsets, *(upside_down if law.flips else ())}
    for _ in range(generations):
        following = {}
        for x, y in {place(x - dx, y - dy) for x, y in cells for dx, dy in spread}:
            offsets = upside_down if law.flips and (x - left + y - top) % 2 else law.offsets
            near = [cells.get(place(x + dx, y + dy), 0) for dx, dy in offsets]
            state = law.change(cells.get((x, y), 0), near)
            if state and left <= x < left + width and top <= y < top + height:
                following[x, y] = state
        cells = following
    return cells


def step_joined(cells, law, generations, topology, width, height):
    """On a Klein bottle with its twist at the top ("K") or the side ("k"), a cross-surface ("C")
    or a sphere ("S"). On the last two, a corner cell is its own diagonal neighbour.
    """
    left, top = -(width // 2), -(height // 2)

    def shown(x, y):
        beyond_side, beyond_end = not 0 <= x < width, not 0 <= y < height
        if beyond_side and beyond_end and topology in "CS":
            return min(max(x, 0), width - 1), min(max(y, 0), height - 1)
        if topology == "S" and beyond_side:
            return y, 0 if x < 0 else height - 1
        if topology == "S" and beyond_end:
            return 0 if y < 0 else width - 1, x
        if beyond_end and topology in "KC":
            x = -1 - x
        if beyond_side and topology in "kC":
            y = -1 - y
        return x % width, y % height

    def state(x, y):
        x, y = shown(x, y)
        return cells.get((left + x, top + y), 0)

    for _ in range(generations):
        cells = {
            (left + x, top + y): new
            for x, y in product(range(width), range(height))
            if (new := law.change(state(x, y), [state(x + dx, y + dy) for dx, dy in law.offsets]))
        }
    return cells


def counting(birth, survival):
    """A two-state rule, as a function of whether a cell and each of its neighbours is alive."""
    return lambda alive, near: sum(near) in (survival if alive else birth)


def by_table(table):
    """The same from 512 outcomes, with north-west as bit 256, for neighbours in MOORE's order."""
    bits = [256 >> (3 * (dy + 1) + dx + 1) for dx, dy in MOORE]
    return lambda alive, near: table[
        16 * alive + sum(b * n for b, n in zip(bits, near, strict=True))
    ]


def generations(base, states, offsets=MOORE):
    def change(cell, near):
        if cell <= 1 and base(cell, [state == 1 for state in near]):
            return 1
        return (cell + 1) % states if cell else 0

    return Law(offsets, change)


def history(base, offsets=MOORE):
    def change(cell, near):
        lives = base(cell % 2, [state % 2 for state in near])
        if cell % 2:
            return cell if lives and 6 not in near else {1: 2, 3: 4, 5: 4}[cell]
        return {0: 1, 2: 1, 4: 3, 6: 6}[cell] if lives else cell

    return Law(offsets, change)


def super_(base, offsets=MOORE):
    def newborn(odd):
        for s in range(9, 26, 2):
            if odd == {s} or (s >= 13 and odd == {3, s}) or (s in (9, 11) and odd == {7, s}):
                return s
        return 1 if odd & {1, 3, 5, 9, 11} else 13

    def change(cell, near):
        lives = base(cell % 2, [state % 2 for state in near])
        odd = {state for state in near if state % 2}
        if 6 in near and (cell in (7, 8) or cell >= 13):
            return 0
        if cell % 2:
            dead = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}.get(cell, 0)
            return cell if lives and 6 not in near else dead
        if lives:
            return {4: 3, 8: 7, 6: 6}.get(cell) or newborn(odd)
        return {
            14: 0,
            16: 14 if odd or 14 in near else 16,
            18: 22 if 22 in near else 18,
            20: 18 if 18 in near else 20,
            22: 20 if 20 in near else 22,
            24: 18 if odd or 14 in near or 18 in near else 24,
        }.get(cell, cell)

    return Law(offsets, change)


def investigator(base, offsets=MOORE):
    on = {1, 2, 4, 6, 8, 10, 12, 15, 16}

    def change(cell, near):
        if cell > 1:
            return {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}.get(cell, cell)
        if cell == 1:
            killed = set(near) & {2, 3, 6, 7, 14, 16}
            return int(not killed and base(1, [state in on | {18, 20} for state in near]))
        if set(near) & {8, 9, 12, 13, 14}:
            return 1
        if set(near) & {15, 16} and 1 not in near:
            return 0
        return int(base(0, [state in on | {17, 19} for state in near]))

    return Law(offsets, change)


def wolfram(number):
    def change(cell, near):
        return cell or number >> (4 * near[0] + 2 * near[1] + near[2]) & 1

    return Law([(-1, -1), (0, -1), (1, -1)], change)


def ranged(weights, birth, survival, states=2, state_weights=(0, 1), flips=False):
    """`weights` maps offsets, with (0, 0) if the cell counts itself, to their weights."""
    worth = dict(enumerate(state_weights))

    def change(cell, near):
        total = sum(w * worth.get(s, 0) for w, s in zip(weights.values(), near, strict=True))
        if cell <= 1 and total in (survival if cell else birth):
            return 1
        return (cell + 1) % states if cell else 0

    return Law(list(weights), change, flips)


def neighbourhood(letter, r):
    """The weights of a Larger than Life neighbourhood under M0."""
    holds = {
        "M": lambda x, y: True,
        "N": lambda x, y: abs(x) + abs(y) <= r,
        "C": lambda x, y: x * x + y * y <= r * r + r,
        "2": lambda x, y: x * x + y * y <= r * r,
        "+": lambda x, y: x == 0 or y == 0,
        "X": lambda x, y: abs(x) == abs(y),
        "*": lambda x, y: x == 0 or y == 0 or abs(x) == abs(y),
        "#": lambda x, y: abs(x) == 1 or abs(y) == 1,
        "B": lambda x, y: (x + y) % 2 == 1,
        "D": lambda x, y: (x + y) % 2 == 0,
        "H": lambda x, y: abs(x - y) <= r,
        "A": lambda x, y: x == 0 or y == 0 or x == y,
        "3": lambda x, y: (x == 0 and y < 0) or (y == 0 and x < 0) or x == y > 0,
        "L": lambda x, y: abs(x) <= 2 * r - abs(y) + (y < 0),
    }
    across = 2 * r if letter == "L" else r
    square = list(product(range(-across, across + 1), range(-r, r + 1)))
    if letter == "G":
        return {(x, y): (r + 1 - abs(x)) * (r + 1 - abs(y)) for x, y in square}
    return {(x, y): 1 for x, y in square if (x or y) and holds[letter](x, y)}


def table(rows, variables, offsets, symmetry):
    """A @TABLE's rows, each a list of states and of names in `variables`."""
    size = len(offsets)
    turns = 2 if symmetry == "reflect" else int("".join(filter(str.isdigit, symmetry)) or 1)
    orders = []
    for turn in range(0, size, size // turns):
        orders.append([(turn + n) % size for n in range(size)])
        if "reflect" in symmetry and size > 2:
            orders.append([(turn - n) % size for n in range(size)])

    def change(cell, near):
        if symmetry == "permute":
            images = set(permutations(near))
        else:
            images = [[near[n] for n in order] for order in orders]
        for row in rows:
            bound = sorted({word for word in row if word in variables and row.count(word) > 1})
            for values in product(*(variables[name] for name in reversed(bound))):
                known = variables | {n: [v] for n, v in zip(reversed(bound), values, strict=True)}
                centre, *wanted, result = (known.get(word, [word]) for word in row)
                if cell in centre and any(all(map(list.__contains__, wanted, i)) for i in images):
                    return result[0]
        return cell

    return Law(offsets, change)
