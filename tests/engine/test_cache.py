"""The cache of compiled kernels, through a process that needs only the smallest one."""

import os
import re
import subprocess
import sys
from pathlib import Path

from life_engine import kernels

PROGRAM = """
import numpy
from life_engine.kernels.pages import touch_pages
memory = numpy.arange(9000).astype(numpy.uint8)
touch_pages(memory)
print(memory.sum(), "loaded" if touch_pages.stats.cache_hits else "compiled")
"""
SUM = sum(n % 256 for n in range(9000))


def launch(cache):
    environment = os.environ | {"INFINITE_LIFE_CACHE": str(cache)}
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def outcome(process):
    total, how = process.communicate(timeout=120)[0].split()
    assert (process.returncode, int(total)) == (0, SUM)
    return how


def test_two_launches_fill_a_cold_cache_and_damage_is_mended(tmp_path):
    both = [launch(tmp_path), launch(tmp_path)]
    assert "compiled" in [outcome(process) for process in both]
    assert outcome(launch(tmp_path)) == "loaded"
    (file,) = tmp_path.glob("*/*")
    stored = bytearray(file.read_bytes())
    stored[len(stored) // 2] ^= 1
    file.write_bytes(stored)
    assert [outcome(launch(tmp_path)) for _ in range(2)] == ["compiled", "loaded"]


def test_a_cache_that_cannot_be_written_costs_only_a_compile(tmp_path):
    (tmp_path / "a file").touch()
    assert outcome(launch(tmp_path / "a file" / "cache")) == "compiled"


def test_kernels_import_only_what_the_key_of_the_cache_follows():
    allowed = re.compile(r"from life_engine\.(kernels\.\w+|geometry|progress) import")
    for source in Path(kernels.__file__).parent.glob("*.py"):
        for line in re.findall(
            r"^\s*(?:from|import) (?:life_engine|\.).*", source.read_text("utf-8"), re.M
        ):
            assert allowed.match(line.lstrip("\n")), f"{source.name}: {line}"
