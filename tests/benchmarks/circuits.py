"""Find and collisions: python tests/benchmarks/circuits.py [FILE ...] [--parts NAME ...]

It counts the blocks and gliders of a breeder of 10^12 cells, tries every collision of two gliders,
and then finds parts in each file, beside lifelib's `match` with the same ring of dead cells.
lifelib takes one pose a call, so it is given each in turn, which takes it minutes for a glider.
Both end with a mask for each pose and its count, and start from a freshly loaded pattern.
The times are the processor's.
"""

import argparse
import sys
import time

import life_engine as life
from life_viewer import library

PARTS = {"block": 1, "eater 1": 1, "glider": 4}  # and their periods


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def named(name):
    return library.find(name).pattern()


def poses(name):
    """The cells of each different one, as RLE."""
    found = set()
    for phase in range(PARTS[name]):
        part = named(name).advance(phase).with_notes("", "", ()).with_generation(0)
        for turned in (side.rotate(90 * n) for side in (part, part.flip("x")) for n in range(4)):
            cornered = turned.shift(-turned.bounds.x, -turned.bounds.y)
            found.add(life.to_text(cornered).splitlines()[-1])
    return found


def with_lifelib(session, file, name):
    field, wanted = session.lifetree(memory=4000, n_layers=1).load(file), poses(name)
    return timed(lambda: sum(field.match(pose, halo="3o$3o$3o!").population for pose in wanted))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--no-lifelib", action="store_true")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["block"], help="in the files")
    arguments = parser.parse_args()
    life.warm_up()
    life.find(named("glider"), named("block"))
    life.identify(named("r-pentomino"))

    breeder = named("gosper's breeder").advance(28_000_000)
    for name in ("block", "glider"):
        count, seconds = timed(lambda name=name: life.find(breeder, named(name)).count)
        print(f"breeder of {breeder.population:,}: {count:,} of {name} in {seconds:.3f} s")
    outcomes, seconds = timed(lambda: life.collisions(named("glider"), named("glider")))
    print(f"two gliders: {len(outcomes)} censuses in {seconds:.2f} s")

    session, agreed = None, True
    if arguments.files and not arguments.no_lifelib:
        import lifelib

        session = lifelib.load_rules("b3s23")
    for file in arguments.files:
        for name in arguments.parts:
            field = life.load(file)
            count, ours = timed(lambda field=field, name=name: life.find(field, named(name)).count)
            line = f"{file.rpartition('/')[2]:20}{name:8}{count:10,}{ours:8.3f} s"
            if session:
                their_count, theirs = with_lifelib(session, file, name)
                line += f"   lifelib {their_count:10,}{theirs:8.3f} s{theirs / ours:7.1f}x"
                agreed &= count == their_count
            print(line, flush=True)
    return not agreed


if __name__ == "__main__":
    sys.exit(main())
