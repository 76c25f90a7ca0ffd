import gzip
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import life_engine as life
from reference import cells_of, drawn, wrap

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")

offsets = st.integers(0, 70) | st.sampled_from([255, 256, 4095])
origins = st.sampled_from([0, -35, 2**31 - 30, -(2**31), 123_456_789])


@st.composite
def cell_sets(draw):
    left, top = draw(origins), draw(origins)
    runs = draw(st.lists(st.tuples(offsets, offsets, st.integers(1, 140)), max_size=12))
    return {(wrap(left + x + i), wrap(top + y)) for x, y, length in runs for i in range(length)}


@pytest.fixture
def glider():
    return life.from_cells(drawn(".O. ..O OOO", -1, 2))


@pytest.fixture(scope="module")
def soup():
    return life.random_fill(life.Rect(-700, -300, 1500, 700), 0.4, seed=1)


def test_what_each_format_looks_like(glider):
    glider = glider.with_notes(name="Glider", author="Guy", comments=["Small."])
    assert life.to_text(glider.with_generation(7)).splitlines() == [
        "#CXRLE Pos=-1,2 Gen=7",
        *["#N Glider", "#O Guy", "#C Small."],
        *["x = 3, y = 3, rule = B3/S23", "bo$2bo$3o!"],
    ]
    assert life.to_text(glider, "plaintext") == (
        "!Name: Glider\n!Author: Guy\n! Small.\n.O.\n..O\nOOO\n"
    )
    assert life.to_text(glider, "life106").splitlines()[4:] == ["0 2", "1 3", "-1 4", "0 4", "1 4"]
    assert life.to_text(glider.shift(1, 0), "macrocell").splitlines()[5:] == [
        "$.*$..*$***$",
        "4 0 0 0 1",
    ]


@given(cell_sets(), st.sampled_from(["rle", "macrocell", "life106"]))
def test_cells_come_back_in_place(cells, format):
    assert cells_of(life.parse(life.to_text(life.from_cells(cells), format))) == cells


@given(cell_sets())
def test_plaintext_keeps_the_shape(cells):
    pattern = life.from_cells(cells)
    x, y, _, _ = pattern.bounds or (0, 0, 0, 0)
    assert life.parse(life.to_text(pattern, "plaintext")) == pattern.shift(-x, -y)


@given(
    st.sampled_from(["B36/S23", "B03/S23", "B2-a/S12:K8*+1,9", "B2/S34H:T0,12", "MAPgAAAAQ"]),
    st.integers(0, 2**200),
    st.sampled_from(["rle", "macrocell"]),
)
def test_rule_and_generation_come_back(rule, generation, format):
    pattern = life.from_cells([(1, 2), (3, -1)], life.parse_rule(rule)).with_generation(generation)
    again = life.parse(life.to_text(pattern, format))
    assert (again, again.generation) == (pattern, generation)


@pytest.mark.parametrize("format", life.SAVE_FORMATS)
def test_notes_come_back(format):
    comments = ("x = 9, y = 9", "", "  3o! é", "#R B2/S", "[M2]")
    pattern = life.from_cells([(0, 0)]).with_notes(name="Dot", author="Me", comments=comments)
    again = life.parse(life.to_text(pattern, format))
    assert (again, again.name, again.author, again.comments) == (pattern, "Dot", "Me", comments)


@pytest.mark.parametrize("format", life.SAVE_FORMATS)
@pytest.mark.parametrize("first_word", [1990, 1998, 1999, 2000, 2001, 4000])
def test_a_name_of_several_lines_comes_back_as_the_name(format, first_word):
    name = "a" * first_word + "  and so on" * 300
    pattern = life.parse("o!").with_notes(name=name, author=f"Me\n{name}", comments=["Name: no"])
    again = life.parse(life.to_text(pattern, format))
    assert (again.name, again.author, again.comments) == (name, f"Me {name}", ("Name: no",))


@given(st.text(), st.text(), st.sampled_from(list(life.SAVE_FORMATS)))
def test_no_note_can_change_the_cells(name, comment, format):
    pattern = life.from_cells([(0, 0)]).with_notes(name=name, comments=[comment])
    assert life.parse(life.to_text(pattern, format)) == pattern


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.lif", "a.cells", "A.RLE.GZ", "a.mc.gz"])
def test_a_soup_of_many_batches_comes_back(tmp_path, soup, name):
    life.save(soup, tmp_path / name)
    assert life.load(tmp_path / name) == (soup.shift(700, 300) if "cells" in name else soup)
    if name.lower().endswith(".gz"):
        assert gzip.decompress((tmp_path / name).read_bytes())[:1] in b"#["


def test_rle_lines_are_short(soup):
    assert max(map(len, life.to_text(soup).splitlines())) <= 70


def test_long_runs_are_written_as_runs():
    bar = life.filled(life.Rect(0, 0, 2 * 10**9, 2))
    assert life.to_text(bar).endswith("\n2000000000o$2000000000o!\n")


def test_a_format_that_cannot_hold_the_pattern_names_one_that_can(tmp_path, glider):
    huge = life.filled(life.Rect(0, 0, 10**6, 10**6))
    for pattern, name, advice in (
        (huge, "a.rle", "macrocell"),
        (huge, "a.lif", "macrocell"),
        (glider | glider.shift(50_000, 0), "a.cells", "RLE"),
        (glider.with_rule("B36/S23"), "a.cells", "RLE"),
        (glider.with_rule("B36/S23"), "a.lif", "RLE"),
        (glider, "a.doc", r"\.rle"),
    ):
        with pytest.raises(life.PatternError, match=advice):
            life.save(pattern, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_text_stops_at_its_limit(soup):
    length = len(life.to_text(soup))
    assert len(life.to_text(soup, max_bytes=length)) == length
    for limit in (length - 1, 1000):
        with pytest.raises(life.PatternError, match="too large"):
            life.to_text(soup, max_bytes=limit)


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz", "a.lif", "a.cells"])
def test_progress_only_advances(tmp_path, soup, name):
    for work in (lambda: life.save(soup, tmp_path / name), lambda: life.load(tmp_path / name)):
        seen = []
        with life.watching(seen.append):
            work()
        fractions = [fraction for fraction in seen if fraction is not None]
        assert fractions == sorted(fractions)
        assert fractions[0] >= 0 and 0.5 < fractions[-1] <= 1


def test_cancelling_leaves_the_old_file(tmp_path, soup):
    def cancel_halfway(fraction):
        if fraction and fraction > 0.5:
            raise life.Cancelled

    path = tmp_path / "a.rle"
    path.write_text("old")
    with pytest.raises(life.Cancelled), life.watching(cancel_halfway):
        life.save(soup, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_cancelling_during_the_sync_leaves_the_old_file(tmp_path, glider, monkeypatch):
    synced = []

    def cancel_once_synced(fraction):
        if synced:
            raise life.Cancelled

    monkeypatch.setattr(os, "fsync", synced.append)
    path = tmp_path / "a.rle"
    path.write_text("old")
    with pytest.raises(life.Cancelled), life.watching(cancel_once_synced):
        life.save(glider, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@posix_only
@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz"])
def test_a_full_disk_leaves_the_old_file(tmp_path, soup, name):
    import resource

    path = tmp_path / name
    life.save(soup, path)
    old = path.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises(life.PatternError, match=name):
            life.save(soup.shift(1, 1), path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


@posix_only
def test_a_kill_leaves_the_old_file(tmp_path):
    script = """
import os, signal, sys
import life_engine as life
soup = life.random_fill(life.Rect(0, 0, 1000, 1000), 0.4, seed=1)
with life.watching(lambda done: done and done > 0.5 and os.kill(os.getpid(), signal.SIGKILL)):
    life.save(soup, sys.argv[1])
"""
    path = tmp_path / "a.rle"
    path.write_text("old")
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -signal.SIGKILL
    assert path.read_text() == "old"
    (draft,) = tmp_path.glob(".*.part")
    assert draft.stat().st_size > 0


@posix_only
def test_saving_keeps_links_and_permissions(tmp_path, glider):
    real, link = tmp_path / "real.rle", tmp_path / "link.rle"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    life.save(glider, link)
    assert link.is_symlink()
    assert life.load(real) == glider
    assert real.stat().st_mode & 0o777 == 0o640


def test_mixed_up_arguments_are_explained(tmp_path, glider):
    with pytest.raises(TypeError, match="pattern first"):
        life.save(tmp_path / "a.rle", glider)
    with pytest.raises(TypeError, match="use load"):
        life.parse(tmp_path / "a.rle")


def test_a_comment_that_looks_like_a_cell_reads_back_from_life_106():
    pattern = life.parse("3o!").with_notes(comments=["1970, 10"])
    again = life.parse(life.to_text(pattern, "life106"))
    assert (again, again.comments) == (pattern, pattern.comments)


@pytest.mark.parametrize("corner", [0, -7, 2**31 - 3])
def test_margins_come_back(corner):
    frame = life.Rect(corner, corner, 13, 14)
    block = life.parse("2o$2o!").shift(corner + 5, corner + 6)
    for pattern in (block, life.empty()):
        loaded = life.read(life.to_text(pattern, frame=frame).encode())
        assert (loaded.pattern, loaded.frame) == (pattern, frame)
    rows = life.to_text(block, "plaintext", frame=frame).split()[1:]
    assert rows == ["." * 13] * 6 + [".....OO......"] * 2 + ["." * 13] * 6
    with pytest.raises(life.PatternError, match="must hold"):
        life.to_text(block, frame=frame._replace(width=6))


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid(), reason="only root can give files away"
)
def test_saving_keeps_the_owner_and_group(tmp_path, glider):
    path = tmp_path / "a.rle"
    path.write_text("old")
    os.chown(path, 1234, 5678)
    life.save(glider, path)
    assert (path.stat().st_uid, path.stat().st_gid, life.load(path)) == (1234, 5678, glider)


def test_a_mac_is_asked_to_empty_the_drives_cache(tmp_path, glider, monkeypatch):
    requests = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, request: requests.append(request))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr("life_engine.atomic.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(os, "chown", lambda *_: None, raising=False)
    life.save(glider, tmp_path / "a.rle")
    assert requests[0] == fcntl.F_FULLFSYNC


@pytest.mark.parametrize("refusals", [3, 10**6])
def test_saving_waits_while_windows_says_that_the_file_is_in_use(
    tmp_path, glider, monkeypatch, refusals
):
    class InUse(PermissionError):
        winerror = 32

    def replace(draft, target):
        if len(waits) < refusals:
            raise InUse
        rename(draft, target)

    waits, rename = [], Path.replace
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr("life_engine.atomic.time", SimpleNamespace(sleep=waits.append))
    path = tmp_path / "a.rle"
    path.write_text("old")
    if refusals == 3:
        life.save(glider, path)
        assert life.load(path) == glider
    else:
        with pytest.raises(life.PatternError, match="Another program has the file open"):
            life.save(glider, path)
        assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_folder_is_named_as_one(tmp_path, glider):
    (folder := tmp_path / "a.rle").mkdir()
    for work in (life.load, life.describe, life.Archive, lambda path: life.save(glider, path)):
        with pytest.raises(life.PatternError, match="is a folder"):
            work(folder)
