"""Fuzz the readers: python tests/fuzz.py [--seconds N] [--seed N] [KIND ...]

Each input is a mutated sample, made from its kind and its number alone, so `--seed N --count 1`
repeats one. It must be refused in one line, or give something that survives being written and read
again, within caps on processor time and memory.
"""

import argparse
import faulthandler
import itertools
import math
import random
import re
import sys
import time
import traceback
import tracemalloc
from contextlib import suppress

import life_engine as life

MOST_SECONDS, MOST_BYTES = 10, 400 << 20
LONGEST_REPEAT = 60_000

TABLE = """@RULE Fuzz
@TABLE
n_states:3
neighborhood:Moore
symmetries:permute
var a={0,1,2}
var b={0,1,2}
var c={1,2}
0,1,1,1,a,b,0,0,0,1 # born
c,a,b,0,0,0,0,0,c,2
2000000000
@COLORS
0 0 0 0 255 255 255
1 255 0 0
@NAMES
1 head
"""
TREE = """@RULE Fuzz
@TREE
num_states=2
num_neighbors=4
num_nodes=9
1 0 1
1 1 0
2 0 1
2 1 0
3 2 3
3 3 2
4 4 5
4 5 4
5 6 7
"""
HEXAGONS = TABLE[:29] + "neighborhood:hexagonal\nsymmetries:rotate6\nvar a={0,1}\n1,a,a,0,2,0,0,a\n"
RULES = (
    "B36/S23:T30+2,20 23/3 345/2/4:K10*,8 B2-a/S12i:S9 B2/S34H B013/S0V:C5,7 W30 LifeHistory:P9,0 "
    "B3/S2-i34qSuper B36/S23Investigator MAPARYBFw MAPARYBFw/5 g4b2s345 WireWorld Day&Night "
    "R2,C3,S3-5,7,B4,NN:T20,20 R5,C0,M1,S34..58,B34..45,NM 2,3,4,3,5 R1,C0,S2,B3,N@FF "
    "R1,C3,S2,B3,NW111101111,012 R2,C0,S2,B0,NL R3,C0,S9-20,B12,NG"
)
SCRIPTS = [
    '[[ LABEL 1 2 4 "\\"b\\" ## c" LABELTRACK 1/4 -1/4 LABELT 5 90 3 LABEL -3.5 0 -2 FIXED "d" ]]',
    '[[ X 3 Y -2 ZOOM 8 GPS 20 STEP 4 TRACK 1/2 0 ]]\n[[ POI X 1 Y 1 Z -4 "here" TITLE "t" ]]',
    '[[ TRACKLOOP 4 1/4 1/4\nCOLOR LABEL 1 2 3 "no" LABEL 0 0 1 "yes"\nT 50 X 9 ]] prose',
]
TEXTS = [
    "#CXRLE Pos=4,-7 Gen=12\n#N A\n#R B3/S23\nx = 5, y = 4, rule = B36/S23\nbo2bo$o\n3bo$4o!\nBye",
    "Ann wrote:\n> [code]x = 3, y = 3,\n> rule = LifeHistory\n> .C$2.A$3A![/code]\n-- \nAnn",
    '{{EmbedViewer|rle = bo$2bo$3o!|a = b}} `xq4_153` rle = "x = 1, y = 1\\no!"',
    "Rule: B36/S23\nShip: .O.\n..O ! here\n\nOOO\n",
    "cells = np.array([[0., 1., 0.],\n [0., 0., 1.],\n [1., 1., 1.]], dtype=float)",
    ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
    "+---+\n| X |\n|  X|\n|XXX|\n+---+",
    "[1, 0, 2, 1, 0, 2, 1, 2, 2, 2]",
    "3 3\n0 1 0\n0 0 1\n1 1 1",
    "P1\n3 2\n010\n111",
    "x,y\n1,0\n-2,1\n0,2",
    "!Name: a\n4k7h@!\n.O\n2.O\n3O\n",
    "So\n[M2]\n#R B3/S23\n#G 5\n.*$..*$***$\n4 0 0 0 1\n5 2 0 0 2\nBye",
    "#Life 1.05\n#R 23/3\n#P -1 5\n.*\n**\n",
    "#MCell 4\n#GAME Generations\n#RULE 345/2/4\n#BOARD 20x10\n#L .A$2.B$3C",
    "x = 2, y = 1, rule = Fuzz:T9,9\nAB!\n" + TABLE,
]
NUMBERS = [0, 1, 2, 3, 8, 9, 255, 256, 257, 500, -1, 2**31, 2**32, 2**64, "9" * 5000, "1/0", "1e9"]
ODDITIES = [
    *"\n\r\t \0\x0c\x1a\x85\xa0\u2028²٣İß█\ud800#!$@\\\"'[]{}(),.;:=-+*/|<>`",
    "\n\n",
    "@RULE ",
]


def mutated(chance, samples):
    text = chance.choice(samples)
    for _ in range(chance.choice([1, 1, 2, 2, 3, 6])):
        start = chance.randint(0, len(text))
        end, other = start + chance.choice([0, 1, 1, 2, 5, 20]), chance.choice(samples)
        match chance.randrange(12):
            case 0 | 1 | 2 if numbers := list(re.finditer("[0-9]+", text[:2000])):
                (start, end), piece = chance.choice(numbers).span(), str(chance.choice(NUMBERS))
            case 3 | 4 | 5:
                piece = chance.choice(ODDITIES)
            case 6 | 7 | 8:
                piece = other[chance.randrange(len(other)) :][: chance.choice([1, 3, 12, 99])]
            case 9:
                piece = text[start:end] or chance.choice(ODDITIES)
                piece *= chance.choice([2, 3, 30, 30, 500, LONGEST_REPEAT // len(piece)])
            case _:
                piece = ""
        text = text[:start] + piece + text[end:]
    return text


class Refused(Exception):
    """The reader said no, as it may. A refusal at any later step is a fault."""


def first_reading(reader, *arguments, **options):
    try:
        return reader(*arguments, **options)
    except life.PatternError as error:
        assert str(error).isprintable(), "the message is not one plain line"
        assert len(str(error)) < 1500, "the message is too long"
        raise Refused from None


def check_saved(pattern):
    again = life.parse(life.to_text(pattern, "rle" if pattern.population < 10**5 else "macrocell"))
    assert (again, again.generation) == (pattern, pattern.generation)
    return again


def check_rule(rule):
    assert len(rule.colours) == len(rule.state_names) == rule.states
    pattern = life.from_cells([(0, 0), (0, -1), (-1, 0)], rule)
    check_saved(pattern.advance(2) if rule.reach < 10 else pattern)


def rule_string(text):
    check_rule(first_reading(life.parse_rule, text))


def rule_file(text):
    check_rule(first_reading(life.parse_rule, "Fuzz", sources=[text]))


def viewer_comments(text):
    lines = "".join(f"#C {line}\n" for line in text.splitlines())
    pattern = first_reading(life.parse, f"{lines}x = 9, y = 9\nbo$2bo$3o!")
    found = life.directions(pattern)
    zooms = [each.zoom for each in (found, *found.signs) if each.zoom is not None]
    assert all(0 < zoom < math.inf for zoom in zooms)
    for sign in found.signs[:2]:
        assert len(life.directions(life.without_sign(pattern, sign)).signs) < len(found.signs)
    added = life.with_signs(pattern, [life.Sign("new", 3, 4)])
    assert life.directions(added).signs[-1].text == "new" or len(text) > 50_000
    check_saved(pattern.advance(4))


def typed_text(text):
    with suppress(Refused):
        first_reading(life.describe, text.encode(errors="replace"))
    check_saved(first_reading(life.parse, text))


KINDS = {
    "rule-strings": (rule_string, RULES.split()),
    "rule-files": (rule_file, [TABLE, TREE, HEXAGONS]),
    "comments": (viewer_comments, SCRIPTS),
    "text": (typed_text, TEXTS),
}


def check_samples(kind):
    """They are all good, and this compiles what their mutants will need."""
    check, samples = KINDS[kind]
    for sample in samples:
        check(sample)


def try_input(kind, seed):
    """Says whether the input was accepted. Memory is capped only while tracemalloc is on."""
    check, samples = KINDS[kind]
    text, began = mutated(random.Random(f"{kind} {seed}"), samples), time.thread_time()
    tracemalloc.reset_peak()
    try:
        try:
            check(text)
        finally:
            assert time.thread_time() - began < MOST_SECONDS, "too slow"
            assert tracemalloc.get_traced_memory()[1] < MOST_BYTES, "too much memory"
    except Refused:
        return False
    except Exception as error:
        shown = re.sub(r"(?s)(.{1,20}?)\1{20,}", r"\1\1[...]", text)
        error.add_note(f"{kind} --seed {seed}: {shown[:600]!r}")
        raise
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--seconds", type=float, default=60, help="for each kind")
    parser.add_argument("--seed", type=int, default=0, help="the first input's number")
    parser.add_argument("--count", type=int, help="the most inputs of each kind")
    options = parser.parse_args()
    life.warm_up()
    faults = set()
    for kind in options.kinds or KINDS:
        tracemalloc.stop()
        check_samples(kind)
        tracemalloc.start()
        deadline, tried, accepted = time.process_time() + options.seconds, 0, 0
        for seed in itertools.islice(itertools.count(options.seed), options.count):
            if time.process_time() > deadline:
                break
            faulthandler.dump_traceback_later(12 * MOST_SECONDS, exit=True)
            tried += 1
            try:
                accepted += try_input(kind, seed)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                if (place.filename, place.lineno) not in faults:
                    faults.add((place.filename, place.lineno))
                    traceback.print_exception(error, limit=-2, chain=False)
        print(f"{kind}: {tried:,} inputs, {accepted:,} accepted", flush=True)
    sys.exit(f"{len(faults)} faults" if faults else 0)


if __name__ == "__main__":
    main()
