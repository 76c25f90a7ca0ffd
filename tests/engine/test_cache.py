"""The cache of compiled kernels and the processes that fill it, through the smallest kernel."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import life_engine as life
from life_engine import kernels
from life_engine.kernels import compilers as scheduling
from life_engine.kernels.cache import KernelName

# It has no guard against being imported again, and one core, so that nothing else is compiled.
PROGRAM = """
import numpy, life_engine
from life_engine.kernels.compilers import compilers
from life_engine.kernels.pages import touch_pages
life_engine.set_threads(1)
{before}
memory = numpy.arange(9000).astype(numpy.uint8)
touch_pages(memory)
how = "ordered" if compilers._settled else "loaded"
print(memory.sum(), how if touch_pages.stats.cache_hits else "compiled")
"""
SUM = sum(n % 256 for n in range(9000))
WAITING = """
import life_engine
from life_engine.kernels.compilers import compilers
def tell(_):
    if compilers._processes:
        print(next(iter(compilers._processes)).pid, flush=True)
life_engine.set_threads(1)
with life_engine.watching(tell):
    life_engine.warm_up()
"""


def launch(folder, before="", program=PROGRAM):
    script = folder / f"{time.monotonic_ns()}.py"
    script.write_text(program.format(before=before), "utf-8")
    environment = os.environ | {"INFINITE_LIFE_CACHE": str(folder / "cache")}
    command = [sys.executable, script]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def outcome(process):
    total, how = process.communicate(timeout=120)[0].split()
    assert (process.returncode, int(total)) == (0, SUM)
    return how


def test_two_launches_fill_a_cold_cache_and_damage_is_mended(tmp_path):
    both = [launch(tmp_path), launch(tmp_path)]
    assert "ordered" in [outcome(process) for process in both]
    assert outcome(launch(tmp_path)) == "loaded"
    (file,) = tmp_path.glob("cache/*/touch_pages")
    stored = bytearray(file.read_bytes())
    stored[len(stored) // 2] ^= 1
    file.write_bytes(stored)
    assert [outcome(launch(tmp_path)) for _ in range(2)] == ["ordered", "loaded"]
    assert not list(tmp_path.glob("cache/*/*.part"))


def test_a_cache_that_cannot_be_written_costs_only_a_compile(tmp_path):
    (tmp_path / "cache").touch()
    assert outcome(launch(tmp_path)) == "ordered"


@pytest.mark.parametrize("before", ["sys.frozen = True", "sys.path.clear()"])
def test_with_no_other_process_this_one_compiles(tmp_path, before):
    restore = "import numba.core.registry as r, subprocess; r.cpu_target.target_context.refresh()"
    assert outcome(launch(tmp_path, f"{restore}; import sys; {before}")) == "compiled"
    assert outcome(launch(tmp_path)) == "loaded"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text("utf-8").rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_compiler_outlives_the_program(tmp_path, ending):
    with launch(tmp_path, program=WAITING) as process:
        compiler = int(process.stdout.readline())
        assert is_running(compiler)
        process.send_signal(getattr(signal, ending))
        process.communicate(timeout=60)
    deadline = time.monotonic() + 60 * (ending == "SIGKILL")
    while is_running(compiler):
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Bench:
    """Two cores, on which a kernel is compiled when the test says so."""

    def __init__(self, monkeypatch):
        # On a cold cache, the program's own compilers may still be at work, and would meet these.
        real = scheduling.compilers
        with real._changed:
            assert real._changed.wait_for(lambda: not (real._waiting or real._in_hand), 600)
        self.begun, self.done, self.changed = [], set(), threading.Condition()
        monkeypatch.setattr(scheduling, "threads", lambda: 2)
        monkeypatch.setattr(scheduling, "fetch", lambda name: name in self.done)
        monkeypatch.setattr(scheduling, "_compile_in", self._compile)
        monkeypatch.setattr(scheduling.Compilers, "_start", lambda _: None)
        self.compilers = scheduling.Compilers()

    def _compile(self, _, name):
        with self.changed:
            self.begun.append(name)
            self.changed.notify_all()
            self.changed.wait_for(lambda: name in self.done, 30)

    def kernel(self, function, on_demand=False):
        self.compilers.enrol(name := KernelName("module", function), on_demand)
        return name

    def finish(self, *names):
        with self.changed:
            self.done.update(names)
            self.changed.notify_all()

    def has_begun(self, *names):
        with self.changed:
            self.changed.wait_for(lambda: len(self.begun) >= len(names), 30)
            return set(self.begun) == set(names)


def test_what_is_awaited_goes_first_and_life_orders_nothing_on_demand(monkeypatch):
    bench = Bench(monkeypatch)
    states = bench.kernel("states", on_demand=True)
    other, jump, shade = map(bench.kernel, ("other", "resume_jump", "draw"))
    waiting = bench.compilers.waiting_for([shade])
    assert next(waiting) == 0 and bench.has_begun(shade, jump)
    bench.finish(shade)
    assert set(waiting) <= {0} and bench.has_begun(shade, jump, other)
    bench.finish(jump, other)
    assert not bench.compilers._waiting and states not in bench.begun


def test_spare_kernels_take_one_core_and_hold_up_nothing(monkeypatch):
    bench = Bench(monkeypatch)
    spare = [bench.kernel(letter, on_demand=True) for letter in "abcd"]
    bench.compilers.order_the_rest()
    assert bench.has_begun(spare[0])
    assert not any(map(bench.compilers.has_or_orders, spare[2:]))
    assert bench.has_begun(spare[0], *spare[2:])
    bench.finish(*spare)
    assert bench.compilers.has_or_orders(spare[3])


def test_a_wait_for_the_compilers_can_be_cancelled(monkeypatch):
    from life_engine.kernels import jit, pages

    def cancel(_):
        raise life.Cancelled

    bench = Bench(monkeypatch)
    monkeypatch.setattr(jit, "compilers", bench.compilers)
    monkeypatch.setattr(pages.touch_pages, "_result", None)
    with life.watching(cancel), pytest.raises(life.Cancelled):
        jit.require(pages.touch_pages)
    # Any thread that an earlier test has left may order a kernel here too.
    with bench.changed:
        assert bench.changed.wait_for(lambda: pages.touch_pages.name in bench.begun, 30)
    bench.finish(*bench.begun)


def test_the_schedule_names_real_kernels():
    essential = {name.function for name in scheduling.compilers.essentials()}
    assert {*scheduling._FIRST, *scheduling._BEHIND_A_WINDOW} <= essential


def test_kernels_import_only_what_the_key_of_the_cache_follows():
    allowed = re.compile(r"from life_engine\.(kernels\.\w+|geometry|progress|crew) import")
    for source in Path(kernels.__file__).parent.glob("*.py"):
        for line in re.findall(
            r"^\s*(?:from|import) (?:life_engine|\.).*", source.read_text("utf-8"), re.M
        ):
            assert allowed.match(line.lstrip("\n")), f"{source.name}: {line}"
