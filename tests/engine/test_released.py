"""What programs stored with version 0.1.0 still loads."""

import base64
import pickle
import zlib

import life_engine as life
from reference import cells_of

# Written by 0.1.0, as were the cells below.
PICKLED = """
eNrtVk1Lw0AQ3e2HVqonqefQU71EtJ7Eg1ZUMCWH6q2UkLbbJpimYbM59CDYQ6uFvXX8P178XTpJWqyCVSiISCbM7s7OvNnd
YSDvPvN0lCeRyG3H7jCDuV3bZapnCsG4C3LDCFzPbt06DKZQkoXFoI5jCkNwxkDmLnB9Ey6nIHfcoOcNVKPV50ztBY6wTc7N
AchNg7NW3/UFD1oijMxGkSDX3XYcMgWNjOCMNuEBalDSqJbSlDFYGzLbFgMvSp8KDmHyGPvTkh6DrutXryjRoBEBzUmFUPKv
5QT1Ht/4vCQGsBINKFk5Kx9W1dp6r2kGa1qYnClfQelCigSf4BN8gk/wCf438PTTL4yNYYikYpF58MBhfjSCzNSCiJzsDuEO
GUpWmE20KyT1ISEllJLZHCl9t0mosRXv07n9nX82z29MP9kr47/x0yWV+xPnr4j/wfuWCvJS32OOY7tdkGuV8t71QRkbpsvt
NuhyzbNMn/lgvYwgaGppi8is3he4gySTXiLR7GF7Fep1pXpaOa8q+/gdKEWzqDQaMEKCOsTurIH6BhN+rwY=
"""


def test_a_pickled_pattern():
    pattern = pickle.loads(zlib.decompress(base64.b64decode(PICKLED)))
    assert pattern.rule == life.LIFE
    assert (pattern.generation, pattern.name, pattern.author) == (3, "G", "me")
    assert pattern.comments == ('[[ LABEL 1 1 2 "a" ]]',)
    assert cells_of(pattern) == {(6, -8), (7, -6), (6, -6), (7, -7), (8, -7)}
    assert cells_of(pattern.advance(5)) == {(9, -6), (9, -5), (8, -7), (7, -5), (8, -5)}
    assert life.parse(life.to_text(pattern)) == pattern
