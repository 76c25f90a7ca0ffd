"""The examples in docs/python*.md run, and those pages leave out no public name."""

import multiprocessing
import re
import subprocess
import sys
from pathlib import Path

import pytest

import life_engine as life

FILES = sorted((Path(__file__).parents[1] / "docs").glob("python*.md"))
PAGES = {file.name: file.read_text(encoding="utf-8") for file in FILES}


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


[SEARCH] = [example for example in examples("python.md") if example.startswith("# search.py")]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for number, example in enumerate(examples(page), 1):
        if example != SEARCH:
            exec(compile(example, f"example {number}", "exec"), names)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_the_soup_search(method, tmp_path):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"no {method} on this platform")
    choice = f"import multiprocessing\nmultiprocessing.set_start_method({method!r}, force=True)\n"
    (tmp_path / "search.py").write_text(choice + SEARCH, encoding="utf-8")
    output = subprocess.check_output(
        [sys.executable, "search.py"], cwd=tmp_path, text=True, timeout=300
    )
    soups = [life.random_fill(life.Rect(0, 0, 16, 16), 0.5, seed) for seed in range(100)]
    identities = [life.identify(soup) for soup in soups]
    blocks = sum(identity.census["xs4_33"] for identity in identities if identity.census)
    assert f"{blocks} block xs4_33" in output.splitlines()
    longest = life.identify(life.load(tmp_path / "longest.rle"))
    assert longest.settles_at == max(identity.settles_at or 0 for identity in identities)


@pytest.mark.parametrize("name", life.__all__)
def test_a_page_mentions(name):
    assert re.search(rf"(`|life\.){name}\b", "".join(PAGES.values()))
