"""The @TABLE section of a rule file."""

import math
import re
from array import array
from collections import Counter

import numpy as np

from life_engine.rules.diagram import ORDER, Diagram, Indices, with_centre
from life_engine.rules.family import MAX_STATES
from life_engine.rules.matching import first_match
from life_engine.rules.neighbourhoods import CENTRE, HEXAGONAL, MOORE, VON_NEUMANN, E, W, clockwise
from life_engine.rules.sections import RuleLine, Section, quoted

# Counted after bound variables and symmetries, but for permute, are spelled out.
MAX_ROWS = 2**22
MAX_VARIABLES = 2**16

# A symmetry is a number of turns, and whether mirror images count too.
_SQUARE = {"rotate4": (4, False), "rotate4reflect": (4, True), "reflect_horizontal": (1, True)}
_ROUND = {"rotate8": (8, False), "rotate8reflect": (8, True)}
_SIXFOLD = {f"rotate{turns}": (turns, False) for turns in (2, 3, 6)} | {"rotate6reflect": (6, True)}
_ANYWHERE = {"none": (1, False), "permute": (1, False)}
_NEIGHBOURHOODS = {
    "vonneumann": (clockwise(VON_NEUMANN), _ANYWHERE | _SQUARE),
    "moore": (clockwise(MOORE), _ANYWHERE | _SQUARE | _ROUND),
    "hexagonal": (clockwise(HEXAGONAL), _ANYWHERE | _SIXFOLD),
    "onedimensional": ([W, E], _ANYWHERE | {"reflect": (2, False)}),
}
_SETTINGS = ("n_states", "neighborhood", "symmetries")
_SETTING = re.compile(r"(n_states|neighbou?rhood|symmetries)\s*+[:=]\s*+(\w*+)", re.IGNORECASE)
_VARIABLE_WORD = re.compile(r"[^\s=,{}\[\]]++")


def read_table(section: Section) -> tuple[int, Diagram]:
    """The number of states, and the diagram."""
    settings: dict[str, RuleLine] = {}
    table = None
    for line in section.lines():
        if match := _SETTING.match(line.text):
            key, value = match[1].lower().replace("our", "or"), match[2]
            if table and value.lower() != settings[key].text.lower():
                raise line.error(f"{key} cannot change after the first row or variable")
            settings[key] = RuleLine(line.number, value)
        else:
            table = table or _Table(settings, line)
            table.read(line)
    table = table or _Table(settings, section.heading)
    return table.states, table.diagram()


class _Table:
    """Sets of states are numbered. Those below `states` hold just that state."""

    def __init__(self, settings: dict[str, RuleLine], first: RuleLine) -> None:
        if missing := [key for key in _SETTINGS if key not in settings]:
            raise first.error(f"the table must begin with {missing[0]}:")
        count, shape, symmetry = (settings[key] for key in _SETTINGS)
        self.states = count.integer(count.text, "n_states", 2, MAX_STATES)
        if shape.text.lower() not in _NEIGHBOURHOODS:
            known = "vonNeumann, Moore, hexagonal and oneDimensional"
            raise shape.error(f"unknown neighborhood {quoted(shape.text)}: there are {known}")
        self._ring, symmetries = _NEIGHBOURHOODS[shape.text.lower()]
        self._symmetry = symmetry.text.lower()
        if self._symmetry not in symmetries:
            known = f"{shape.text} has {', '.join(symmetries)}"
            raise symmetry.error(f"unknown symmetries {quoted(symmetry.text)}: {known}")
        self._turns, self._mirrors = symmetries[self._symmetry]
        self._sets = {frozenset({state}): state for state in range(self.states)}
        self._numbers = {str(state): state for state in range(self.states)}
        self._variables: dict[str, list[int]] = {}
        self._rows = array("i")

    def read(self, line: RuleLine) -> None:
        if re.match(r"var\s", line.text, re.IGNORECASE):
            self._define(line, _VARIABLE_WORD.findall(line.text, 4))
            return
        words, width = line.text.replace(",", " ").split(), len(self._ring) + 2
        if len(words) < width and self.states <= 10 and "," not in line.text and words[0].isdigit():
            words = list("".join(words))
        if len(words) < width:
            raise line.error(f"a row needs {width} entries, and this has {len(words)}")
        self._add_row(line, words[:width])

    def _values(self, line: RuleLine, word: str) -> list[int]:
        if word in self._variables:
            return self._variables[word]
        if not word.isdigit():
            raise line.error(f"{quoted(word)} is neither a state nor a variable")
        return [line.integer(word, "a state", 0, self.states - 1)]

    def _define(self, line: RuleLine, words: list[str]) -> None:
        if len(words) < 2:
            raise line.error("a variable needs a name and values, as in var a={0,1}")
        name, *parts = words
        values = dict.fromkeys(v for part in dict.fromkeys(parts) for v in self._values(line, part))
        self._variables[name] = list(values)
        self._numbers[name] = self._sets.setdefault(frozenset(values), len(self._sets))
        if max(len(self._sets), len(self._variables)) > MAX_VARIABLES:
            raise line.error(f"the table has more than {MAX_VARIABLES:,} variables")

    def _add_row(self, line: RuleLine, words: list[str]) -> None:
        numbers = self._numbers
        row = [numbers[word] if word in numbers else self._values(line, word)[0] for word in words]
        uses = Counter(word for word in words if word in self._variables)
        # The name that sorts first varies fastest.
        bound = sorted((word for word, count in uses.items() if count > 1), reverse=True)
        if row[-1] >= self.states and words[-1] not in bound:
            raise line.error(f"the new state {quoted(words[-1])} must also be one of the inputs")
        choices = [self._variables[word] for word in bound]
        count = len(self._rows) // len(row) + math.prod(map(len, choices))
        if count * self._turns * (1 + self._mirrors) > MAX_ROWS:
            raise line.error(f"the table spells out to more than {MAX_ROWS:,} rows")
        if not bound:
            self._rows.extend(row)
            return
        rows = np.full((*map(len, choices), len(row)), row, np.int32)
        for name, values in zip(bound, np.ix_(*choices), strict=True):
            rows[..., [word == name for word in words]] = values[..., None]
        self._rows.frombytes(rows.tobytes())

    def diagram(self) -> Diagram:
        size = len(self._ring)
        cells = [cell for cell in ORDER if cell == CENTRE or cell in self._ring]
        places = [self._ring.index(cell) for cell in cells[1:]]
        images = [
            [0, *(1 + (turn + sense * place) % size for place in places), size + 1]
            for turn in range(0, size, size // self._turns)
            for sense in (1, -1)[: 1 + self._mirrors]
        ]
        rows: Indices = np.frombuffer(self._rows, np.int32).reshape(-1, size + 2)
        sets = np.zeros((len(self._sets), self.states), np.bool_)
        for members, number in self._sets.items():
            sets[number, list(members)] = True
        rows = rows[:, images].reshape(-1, size + 2)
        # With no match the cell stays as it is.
        endings = np.indices((self.states + 1, self.states), np.int32)[0] - 1
        endings[0] = np.arange(self.states)
        return with_centre(first_match(rows, sets, self._symmetry == "permute"), cells, endings)
