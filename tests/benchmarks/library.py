"""How quickly the library lists, reads and searches a folder of 10,000 files.

Run: python tests/benchmarks/library.py
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from driver import Driver
from life_viewer import app, library
from life_viewer.editor.filing.shelves import SEARCHING

FILES, FILES_A_FOLDER, WORDS_A_FILE = 10_000, 500, 80
QUERIES = ("glider gun", "pattern 9876", "spark eater loop", "zzzz")


def fill(top):
    """Each file has a bundled pattern's cells, under comments drawn from all the descriptions."""
    choose, entries = random.Random(1), library.entries()
    words = [word for entry in entries for word in entry.description.split()]
    for number in range(FILES):
        folder = top / f"folder {number // FILES_A_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        comment = " ".join(choose.choices(words, k=WORDS_A_FILE))
        cells = "x =" + choose.choice(entries).text.partition("\nx =")[2]
        text = f"#N Pattern {number}\n#C {comment}\n{cells}"
        (folder / f"pattern-{number}.rle").write_text(text, encoding="utf-8")


def frame(driver):
    """The milliseconds that it took: on the clock, and of the window's thread."""
    clock, processor = time.perf_counter(), time.thread_time()
    driver.app.frame()
    return 1000 * (time.perf_counter() - clock), 1000 * (time.thread_time() - processor)


def report(label, frames):
    for way, times in zip(("clock", "processor"), zip(*frames, strict=True), strict=True):
        print(
            f"{label}, {way}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms"
        )


def measure(driver, top):
    shelves, start = driver.workspace.shelves, time.perf_counter()
    shelves.add(top)
    driver.until(lambda: shelves.rows)
    print(f"{len(shelves.folder.files()):,} files listed after {time.perf_counter() - start:.2f} s")
    frames = []
    while shelves.folder.shelf.job:
        driver.session.touch()
        frames.append(frame(driver))
        time.sleep(0.01)
    print(f"Their comments read after {time.perf_counter() - start:.2f} s")
    report("Frames meanwhile", frames)
    frames, waits = [], []
    for query in QUERIES:
        driver.press("/")
        for letter in query:
            driver.post_text(letter)
            typed_at = time.perf_counter()
            frames.append(frame(driver))
            while driver.workspace.jobs.active(SEARCHING):
                time.sleep(0.002)
                frames.append(frame(driver))
            waits.append(1000 * (time.perf_counter() - typed_at))
            assert driver.screen.library.list.rows is shelves.rows
            time.sleep(0.1)
        assert shelves.query == query
        print(f"{query!r} finds {len(shelves.rows):,}")
        driver.press("Esc")
    report("Frames while searching", frames)
    typical = statistics.median(waits)
    print(f"From a key to its results: median {typical:.1f} ms, worst {max(waits):.1f} ms")


def main():
    sys.setswitchinterval(app.SWITCH_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"INFINITE_LIFE_HOME": folder, "SDL_VIDEODRIVER": "dummy"}
        fill(Path(folder, "collection"))
        driver = Driver("glider")
        try:
            measure(driver, Path(folder, "collection"))
        finally:
            driver.close()


if __name__ == "__main__":
    main()
