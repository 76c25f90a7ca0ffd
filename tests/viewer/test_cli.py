"""The command line, as a user types it."""

import errno
import io
import json
import os
import select
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import life_engine as life
from life_viewer.cli import main, terminal
from life_viewer.cli.arguments import parse_arguments
from life_viewer.counts import parse_count
from life_viewer.field import PALETTES
from reference import cells_of, drawn, step

PROGRAM = [sys.executable, "-m", "life_viewer"]
GLIDER = drawn(".O. ..O OOO")
MARKED = "x = 4, y = 1, rule = LifeHistory\n3AB!\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.rle").write_text("x = 3, y = 3\nbo$2bo$3o!\n")


@pytest.fixture
def command(capsys):
    def command(line):
        status = main(line.split(" "))
        return status, *capsys.readouterr()

    return command


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("0", 0),
        (" 1,000,000 ", 10**6),
        ("1_000", 1000),
        ("1e30", 10**30),
        ("2.5E6", 2_500_000),
        ("2^40", 2**40),
        ("10**3", 1000),
        ("2^4095", 2**4095),
    ],
    ids=lambda value: str(value)[:12],
)
def test_counts_are_exact(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize(
    "text", ["", "-1", "1.5", "1,5", "1.25e1", "nan", "2^4096", "9^99999999999", "1e99999999999"]
)
def test_other_numbers_are_refused(text):
    with pytest.raises(ValueError, match=r"whole number|too large"):
        parse_count(text)


def test_run_prints_one_object(command):
    status, out, err = command("run g.rle -g 1e30 --json")
    corner = life.wrap(10**30 // 4)
    expected = {"generation": 10**30, "population": 5, "rule": "B3/S23"}
    assert json.loads(out) == expected | {"bounds": [corner, corner, 3, 3]}
    assert (status, err) == (0, "")
    assert json.loads(command("run g.rle -g 1 --rule b/s --json")[1])["bounds"] is None


def test_run_takes_a_library_name_unless_a_file_has_it(command):
    assert "population  116\n" in command("run r-pentomino -g 1,103")[1]
    Path("g.rle").rename("r-pentomino")
    assert "population  5\n" in command("run r-pentomino -g 1,103")[1]


def test_run_saves_and_carries_on_from_the_saved_generation(command):
    assert command("run g.rle -g 5 -o a.mc.gz")[0] == 0
    pattern = life.parse(command("run a.mc.gz -g 6 -o -")[1])
    assert (pattern.generation, cells_of(pattern)) == (11, step(GLIDER, 11))


def test_run_does_not_overwrite_dropped_cells_unasked(command):
    Path("marked.rle").write_text(MARKED)
    status, _, err = command("run marked.rle -g 1 --rule Life -o ./marked.rle")
    assert (status, Path("marked.rle").read_text()) == (1, MARKED)
    assert "B3/S23 lacks some states: dropped 1 " in err
    assert "--overwrite" in err
    assert command("run marked.rle -g 1 --rule Life -o marked.rle --overwrite")[0] == 0
    assert cells_of(life.load("marked.rle")) == step(drawn("OOO"))


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("run missing.rle -g 1", 1, "missing.rle: No such file"),
        ("run gosper -g 1", 1, '"Gosper glider gun"'),
        ("run . -g 1", 1, "directory"),
        ("run " + "n" * 5000 + " -g 1", 1, "no such file"),
        ("run a\nb\x1b[0m -g 1", 1, r"a\nb\x1b[0m"),
        ("run bad.rle -g 1", 1, "bad.rle: line 2"),
        ("run g.rle", 2, "-g"),
        ("run g.rle -g -5", 2, "'-5' is not a whole number"),
        ("run g.rle -g 2^5000", 2, "too large"),
        ("run g.rle -g 1 --rule NoSuchRule", 1, "NoSuchRule"),
        ("run g.rle -g 1 --rules nowhere", 1, "no folder nowhere"),
        ("run g.rle -g 1 --threads 0", 2, "--threads"),
        ("run g.rle -g 1 --threads 999", 1, "threads must be"),
        ("find g.rle", 2, "PART"),
        ("find - -", 2, "standard input"),
        ("find g.rle glider --replace block", 2, "-o"),
        ("collide block blinker", 1, "spaceship"),
        ("collide block g.rle -o g.rle", 1, "would replace"),
        ("run g.rle -g 1 --memory 1", 1, "memory budget"),
        ("--memory lots", 2, "--memory"),
        ("run g.rle -g 1e9 --rule B2/S -o a.txt", 1, ".rle"),
        ("run g.rle -g 1e9 --rule B2/S -o no/a.rle", 1, "no folder"),
        ("run g.rle -g 1 -o - --json", 2, "standard output"),
        ("render g.rle -o a.jpg", 1, ".png or .gif"),
        ("render g.rle -o a.png --frames 2", 1, ".gif"),
        ("render g.rle -o a.png --size 99999x1", 1, "16,384"),
        ("render g.rle -o a.png --region 0 0 -1 5", 2, "--region"),
        ("rnu g.rle -g 1", 2, "run, identify, find, collide"),
        ("run gilder -g 1", 1, 'try "Glider"'),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_failure_is_one_line_that_names_the_cause(command, line, status, cause):
    Path("bad.rle").write_text("x = 3, y = 3\nbo$2b?o$3o!\n")
    actual, out, err = command(line)
    assert (actual, out, err.count("\n")) == (status, "", 1)
    assert cause in err


def test_identify(command):
    found = json.loads(command("identify g.rle --json")[1])
    assert [found[key] for key in ("kind", "period", "dx", "dy")] == ["spaceship", 4, 1, 1]
    assert "1103" in command("identify r-pentomino")[1].replace(",", "")


@pytest.mark.parametrize("cells", ["xq4_153", "bo$2bo$3o!"])
def test_a_pattern_can_be_spelt_out(command, cells):
    assert command(f"identify {cells}")[1].startswith("glider:")


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_a_killed_export_leaves_no_file():
    line = "render g.rle -o a.gif --frames 10000 --region 0 0 9 9"
    with subprocess.Popen([*PROGRAM, *line.split()]) as process:
        while process.poll() is None and not any(Path().glob(".*.part")):
            time.sleep(0.01)
        process.terminate()
        assert process.wait(60) == 143
    assert [path.name for path in Path().iterdir()] == ["g.rle"]


def test_render_keeps_a_moving_ship_whole_in_every_frame(command):
    assert command("render g.rle -o a.gif --frames 9 --step 5 --size 200x150 --no-grid")[0] == 0
    with Image.open("a.gif") as image:
        frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]
    live_pixels = [(frame == PALETTES["dark"][255]).all(axis=2).sum() for frame in frames]
    assert live_pixels == [5 * 10 * 10] * 9


def test_render_does_not_replace_its_source(command):
    assert command("render g.rle -o a.png")[0] == 0
    before = Path("a.png").read_bytes()
    assert "would replace" in command("render a.png -o a.png")[2]
    assert Path("a.png").read_bytes() == before


def test_a_pipeline_that_closes_early_ends_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*PROGRAM, "run", "-", "-g", "4", "-o", "-"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"bo$2bo$3o!")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_is_clean():
    import termios

    screen, line_end = os.openpty()
    termios.tcsetwinsize(line_end, (24, 80))
    line = "run acorn -g 1e9 --rule B2/S -o g.rle"
    shown = b""
    # A test run in the background inherits an order to ignore Ctrl+C, and would pass it on.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [*PROGRAM, *line.split()], stderr=line_end, preexec_fn=heed_ctrl_c
    ) as process:
        try:
            while b"Running" not in shown:
                assert select.select([screen], [], [], 120)[0]
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
    while select.select([screen], [], [], 0.1)[0]:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(line_end)
    assert shown.count(b"\n") == 1
    assert shown.endswith(b"infinite-life: interrupted\r\n")
    assert cells_of(life.load("g.rle")) == GLIDER


@pytest.mark.parametrize("locked", [".", "g.rle"])
def test_an_output_that_cannot_be_replaced_is_refused_before_the_run(
    command, tmp_path, make_read_only, monkeypatch, locked
):
    make_read_only(tmp_path / locked)
    monkeypatch.setattr(life.Pattern, "advance", lambda *_: pytest.fail("the run began"))
    status, _, complaint = command("run glider -g 4 -o g.rle")
    assert status == 1 and "read-only" in complaint


def test_a_region_takes_numbers_as_the_other_options_do():
    region = ["-10", "2^31", "1e3", "1,000"]
    arguments = parse_arguments(["render", "glider", "-o", "a.png", "--region", *region])
    assert arguments.region == [-10, 2**31, 1000, 1000]


def test_the_window_takes_several_patterns():
    assert parse_arguments(["a.rle", "--memory", "64", "b.rle"]).patterns == ["a.rle", "b.rle"]
    assert parse_arguments([]).patterns == []


def test_a_piped_pattern_is_exact_utf_8_under_any_code_page(monkeypatch):
    comments = ("Кок’s galaxy → é", "a\u00a0b\tc")
    life.save(life.load("g.rle").with_notes(comments=comments), "noted.rle")
    piped = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(piped, "cp1252"))
    assert main(["run", "noted.rle", "-g", "0", "-o", "-"]) == 0
    assert piped.getvalue().splitlines() == Path("noted.rle").read_bytes().splitlines()
    assert comments[0].encode() in piped.getvalue()


def test_a_closed_pipe_is_known_as_windows_reports_it(monkeypatch, capsys):
    class ClosedPipe(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe("pipe", "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert main(["run", "g.rle", "-g", "0"]) == 141
    assert capsys.readouterr().err == ""


def test_ctrl_c_waits_until_the_bar_is_made_and_the_bar_is_cleared(command, monkeypatch):
    from tqdm import tqdm

    construct, bars = tqdm.__init__, []

    def interrupted(bar, **options):
        bars.append(bar)
        signal.raise_signal(signal.SIGINT)
        construct(bar, **options)

    monkeypatch.setattr(tqdm, "__init__", interrupted)
    monkeypatch.setattr(terminal, "BAR_DELAY_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        status, _, err = command("run acorn -g 1e9 --rule B2/S")
    finally:
        signal.signal(signal.SIGINT, usual)
    assert (status, err.rsplit("\r")[-1]) == (130, "infinite-life: interrupted\n")
    assert [bar.disable for bar in bars] == [True]


def test_run_counts_the_states_of_a_rule_that_has_more_than_two(command):
    Path("marked.rle").write_text(MARKED)
    found = json.loads(command("run marked.rle -g 1 --json")[1])
    assert (found["population"], found["states"]) == (3, {"1": 3, "2": 3})
    assert "state 2     3\n" in command("run marked.rle -g 1")[1]


def test_rules_are_found_in_the_folders_given(command, monkeypatch):
    monkeypatch.setattr("life_engine.rules.folders._added", [])
    Path("mine").mkdir()
    Path("mine/Fading.rule").write_text(
        "@RULE Fading\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    )
    Path("dot.rle").write_text("x = 1, y = 1, rule = Fading\nA!\n")
    assert command("run dot.rle -g 1")[0] == 1
    assert json.loads(command("run dot.rle -g 1 --rules mine --json")[1])["states"] == {"2": 1}


def test_find_counts_all_and_lists_some(command):
    found = json.loads(command("find r-pentomino glider -g 1103 --most 2 --json")[1])
    assert (found["count"], len(found["matches"])) == (6, 2)
    [match] = json.loads(command("find g.rle glider -g 8 --json")[1])["matches"]
    assert (match["x"], match["y"], match["orientation"], match["phase"]) == (2, 2, "as given", 0)
    lines = command("find r-pentomino block -g 1103 --most 2")[1].splitlines()
    assert (lines[0], lines[-1]) == ("8 copies", "and 6 more")


def test_find_replaces(command):
    assert command("find r-pentomino glider -g 1103 --replace block -o a.rle")[0] == 0
    assert command("find a.rle block")[1].startswith("14 copies")


def test_collide(command):
    outcomes = json.loads(command("collide glider block --json -o all.rle")[1])["outcomes"]
    assert len(outcomes) == 4
    assert all(life.census(life.parse(each["rle"])) == each["census"] for each in outcomes)
    assert life.find(life.load("all.rle"), life.load("g.rle")).count == 4
    assert command("collide glider block")[1].startswith("  1. nothing (3 collisions)\n")
