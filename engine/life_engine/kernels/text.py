"""The inner loops of the text formats. A scanner stops at whatever it does not understand."""

from life_engine.geometry import FIELD_SIDE
from life_engine.kernels.jit import (
    Bytes,
    IntRows,
    Ints,
    Rows,
    Text,
    inline,
    kernel,
    signed,
    unsigned,
)
from life_engine.kernels.stretches import FIRST, LAST, NODE, ROW

# What a byte means to `scan_runs`: a sum of these, or 0 to stop there.
ALIVE, DEAD, DIGIT, BLANK = 1, 2, 4, 8
# With ALIVE: its state is added to that of a letter from A to X, or is 1 if none follows.
PREFIX = 16
ROWS = 32  # goes down as many rows as its count says
LINE = 64  # goes down one row, and takes no count
UNLESS_BLANK = 128  # with LINE: a line without cells is not a row

STATE_OF = 256  # a table has the meaning of each byte, and then from here the state of each

# The slots of a scanner's cursor. It stops at a prefix that makes a state of STATES or more.
AT, X, Y, COUNT, STATES = range(5)
CURSOR_SLOTS = 5

NODE_NUMBERS = 5
SQUARE = -1  # in place of a level: the line was an 8x8 square, and its bits follow
RLE_LINE_LENGTH = 70
MAX_RUN_BYTES = 41  # three counts with their symbols and line ends
MAX_NUMBER_BYTES = 12

_NEWLINE, _SPACE, _TAB, _ZERO, _MINUS, _PLUS, _COMMA, _DOT, _STAR, _DOLLAR, _A, _X = (
    b"\n \t0-+,.*$AX"
)
_LARGEST = 10**17


@inline
def _scan_runs(
    text: Text, stop: int, meanings: Text, cursor: Ints, runs: Rows, has_states: bool
) -> int:
    at, x, y, count = cursor[AT], cursor[X], cursor[Y], cursor[COUNT]
    made = 0
    while at < stop:
        byte = text[unsigned(at)]
        meaning = signed(meanings[byte])
        length = max(count, 1)
        if meaning & (ALIVE | DEAD | DIGIT):
            # Digits and symbols alternate unpredictably, so masks stand in for branches.
            is_digit = -((meaning // DIGIT) & 1)
            longer = (count * 10 + byte - _ZERO) & is_digit
            end = x + (length & ~is_digit)
            if (longer + is_digit < 0) | (max(longer, end) > FIELD_SIDE):
                break
            state = signed(meanings[unsigned(STATE_OF + byte)]) if has_states else 1
            if has_states and meaning & PREFIX:
                after = min(at + 1 + (text[unsigned(at + 1)] == _NEWLINE), len(text) - 1)
                if not _A <= text[unsigned(after)] <= _X:
                    state, after = 1, at
                else:
                    state += text[unsigned(after)] - _A + 1
                if state >= cursor[STATES]:
                    break
                at = after
            run = runs[unsigned(made)]
            run[ROW] = y
            run[FIRST] = x
            run[LAST] = end - 1
            run[NODE] = state
            made += meaning & ALIVE
            x, count = end, longer
        elif meaning & ROWS or (meaning & LINE and not count):
            if x or not meaning & UNLESS_BLANK:
                y += length
            # Below the last row, there is no room for a cell.
            x, count = (0 if y < FIELD_SIDE else FIELD_SIDE), 0
        elif not meaning & BLANK:
            break
        at += 1
    cursor[AT], cursor[X], cursor[Y], cursor[COUNT] = at, x, y, count
    return made


@kernel
def scan_runs(text: Text, stop: int, meanings: Text, cursor: Ints, runs: Rows) -> int:
    """Read counts and symbols up to `stop` into runs of cells with their states; return how many.

    `runs` has a row for every byte. A prefix may take up to two bytes past `stop` with it.
    """
    # The loop is compiled twice, so that two states do not pay for many.
    if cursor[STATES] > 2:
        return _scan_runs(text, stop, meanings, cursor, runs, True)
    return _scan_runs(text, stop, meanings, cursor, runs, False)


@kernel
def scan_lines(text: Text, stop: int, cursor: Ints, lines: IntRows) -> int:
    """Read lines of integers that start before `stop`, skipping blank ones; return how many.

    A row of `lines` gets a line's integers, then its offset. Where a line has NODE_NUMBERS of them,
    it may be an 8x8 square instead: bit 8y + x is the cell (x, y). The text ends in a newline.
    """
    width = lines.shape[1] - 1
    at = cursor[AT]
    made = 0
    while at < stop and made < len(lines):
        line = lines[unsigned(made)]
        line[width] = at
        found = x = y = bits = 0
        byte = text[unsigned(at)]
        while byte != _NEWLINE:
            if (byte == _DOT) | (byte == _STAR):
                if x == 8 or y == 8:
                    return made
                bits |= signed(byte == _STAR) << (8 * y + x)
                x += 1
            elif byte == _DOLLAR and y < 8:
                x, y = 0, y + 1
            elif byte != _SPACE and byte != _TAB and byte != _COMMA:
                sign = -1 if byte == _MINUS else 1
                at += (byte == _MINUS) | (byte == _PLUS)
                start, value = at, 0
                while _ZERO <= text[unsigned(at)] <= _ZERO + 9 and value < _LARGEST:
                    value = value * 10 + text[unsigned(at)] - _ZERO
                    at += 1
                byte = text[unsigned(at)]
                if at == start or found == width or (byte > _SPACE and byte != _COMMA):
                    return made
                line[found] = sign * value
                found += 1
                continue
            at += 1
            byte = text[unsigned(at)]
        if x or y:
            if found or width != NODE_NUMBERS:
                return made
            line[0], line[1], line[2], line[3], line[4] = SQUARE, bits, 0, 0, 0
            made += 1
        elif found:
            if found < width or (width == NODE_NUMBERS and line[0] < 0):
                return made
            made += 1
        at += 1
        cursor[AT] = at
    return made


@inline
def _digits(value: int) -> int:
    digits, power = 1, 10
    while value >= power:
        digits, power = digits + 1, power * 10
    return digits


@inline
def _put_digits(out: Bytes, at: int, value: int, digits: int) -> int:
    rest = unsigned(value)
    for place in range(at + digits - 1, at - 1, -1):
        out[unsigned(place)] = _ZERO + rest % unsigned(10)
        rest //= unsigned(10)
    return at + digits


@inline
def _put_token(
    out: Bytes, at: int, line_start: int, count: int, symbol: int, spare: int
) -> tuple[int, int]:
    """Write a count and a symbol, on a line that has room for `spare` more bytes."""
    if count < 10:
        # The usual case, without branches: what is not needed is written over later.
        if at + 2 + spare - line_start > RLE_LINE_LENGTH:
            out[unsigned(at)] = _NEWLINE
            at = line_start = at + 1
        out[unsigned(at)] = _ZERO + count
        at += count > 1
    else:
        digits = _digits(count)
        if at + digits + 1 + spare - line_start > RLE_LINE_LENGTH:
            out[unsigned(at)] = _NEWLINE
            at = line_start = at + 1
        at = _put_digits(out, at, count, digits)
    out[unsigned(at)] = symbol
    return at + (count > 0), line_start


@kernel
def format_runs(runs: Rows, left: int, symbols: Ints, cursor: Ints, out: Bytes) -> int:
    """Write whole rows of runs as RLE, joining those that touch; return the number of bytes.

    `symbols` has one or two bytes for each state, the first lowest. The cursor holds the next run
    (AT), the last place (X, Y) and the length of the line (COUNT).
    """
    index, x, y, line_start = cursor[AT], cursor[X], cursor[Y], -cursor[COUNT]
    at, dead = 0, symbols[0]
    while index < len(runs) and at + MAX_RUN_BYTES <= len(out):
        run = runs[unsigned(index)]
        row, first, end = signed(run[ROW]), signed(run[FIRST]), run[LAST] + 1
        state = run[NODE]
        index += 1
        while index < len(runs):
            run = runs[unsigned(index)]
            if run[FIRST] != end or run[ROW] != row or run[NODE] != state:
                break
            end = run[LAST] + 1
            index += 1
        if row != y:
            at, line_start = _put_token(out, at, line_start, row - y, _DOLLAR, 0)
            x, y = left, row
        at, line_start = _put_token(out, at, line_start, first - x, dead, 0)
        symbol = symbols[state]
        second = symbol >> 8
        at, line_start = _put_token(out, at, line_start, end - first, symbol, signed(second > 0))
        out[unsigned(at)] = second
        at += second > 0
        x = end
    cursor[AT], cursor[X], cursor[Y], cursor[COUNT] = index, x, y, at - line_start
    return at


@kernel
def format_lines(lines: IntRows, out: Bytes) -> int:
    """Write each row of integers as a line; return the number of bytes."""
    at = 0
    for index in range(len(lines)):
        for column in range(lines.shape[1]):
            value = lines[index, column]
            out[unsigned(at)] = _MINUS
            at = _put_digits(out, at + (value < 0), abs(value), _digits(abs(value)))
            out[unsigned(at)] = _SPACE
            at += 1
        out[unsigned(at - 1)] = _NEWLINE
    return at
