"""Advancing a root."""

import threading

from life_engine.progress import report
from life_engine.rules import Rule
from life_engine.stepping.jumps import Jumper
from life_engine.store.store import HeapFull, Root, store


class Stepper(threading.local):
    def __init__(self) -> None:
        self._jumper = Jumper()

    def advance(self, root: Root, rule: Rule, generation: int, count: int) -> Root:
        if rule.grid:
            raise NotImplementedError("bounded grids need the tile stepper")
        done, largest = 0, count.bit_length()
        while done < count and root.id:
            log2 = min((count - done).bit_length() - 1, largest)
            parity = (generation + done) % len(rule.phases)
            try:
                root = self._jumper.jump(root, rule.phases, parity, log2, lambda _: report())
                done += 1 << log2
            except HeapFull:
                if log2 == 0:
                    store.release_something()
                largest = log2 // 2
        return root


stepper = Stepper()
