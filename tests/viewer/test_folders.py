"""The library's folders, zips and stamps, and paths in the file dialog."""

import gzip
import os
import zipfile
from pathlib import Path

import pytest

import life_engine as life
from life_viewer import folders, library
from life_viewer.editor.filing.shelves import Subfolder
from life_viewer.editor.filing.thumbnails import MOST_WAITING, Thumbnails
from life_viewer.field import paint_thumbnail
from life_viewer.settings import SettingsFile
from life_viewer.storage import stamps_folder
from reference import cells_of


@pytest.fixture(autouse=True)
def no_golly(monkeypatch):
    monkeypatch.setattr(life, "golly_folders", lambda: ((), ()))


@pytest.fixture
def shelf(tmp_path):
    """Each pattern is a row, whose length tells which is open."""
    top = tmp_path / "collection"
    (top / "inner").mkdir(parents=True)
    (top / "p2.rle").write_text("#N Second\n#O Ada\n#C A rare wombat.\nx = 2, y = 1\n2o!")
    (top / "p3.rle").write_text("x = 3, y = 1, rule = Nonesuch\n3o!")
    (top / "p10.rle.gz").write_bytes(gzip.compress(b"10o!"))
    (top / "inner" / "wombat.cells").write_text("OOOO\n")
    (top / ".hidden.rle").write_text("o!")
    (top / "script.py").write_text("open('ran', 'w')")
    (top / "damaged.zip").write_text("PK")
    with zipfile.ZipFile(top / "pack.zip", "w") as archive:
        archive.writestr("a/five.rle", "#C A zipped wombat.\nx = 5, y = 1\n5o!")
        archive.writestr("a/six.rle", "6o!")
        archive.writestr("a/run.py", "open('ran', 'w')")
    return top


def read_all(app):
    app.until(lambda: not app.workspace.jobs.active("folders", "synopses"))
    app.settle()


def names(app):
    read_all(app)
    rows = [row for row in app.screen.library.list.rows if not isinstance(row, str)]
    return [row.folder.name if isinstance(row, Subfolder) else row.name for row in rows]


def click_row(app, name, stamp=False):
    panel, index = app.screen.library.list, names(app).index(name)
    row = panel.row_rect(index).move(panel.rect.topleft)
    app.click((row.right - 20 if stamp else row.left + 60, row.centery))


def test_listing(shelf, monkeypatch):
    files, is_cut = folders.list_files(shelf)
    assert [(*file.route, file.name) for file in files] == [
        *[("p2",), ("p3",), ("p10",), ("inner", "wombat")],
        *[("pack.zip", "a", "five"), ("pack.zip", "a", "six")],
    ]
    assert [file.read().pattern.population for file in files[2:]] == [10, 4, 5, 6]
    assert not is_cut
    assert (
        folders.list_files(shelf / "gone") == folders.list_files(shelf / "gone.zip") == ([], False)
    )
    monkeypatch.setattr(folders, "MOST_FILES", 3)
    files, is_cut = folders.list_files(shelf)
    assert (len(files), is_cut) == (3, True)


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_a_circle_of_links_and_a_pipe_hold_nothing_up(shelf):
    (shelf / "inner" / "again").symlink_to(shelf)
    os.mkfifo(shelf / "pipe.rle")
    assert len(folders.list_files(shelf)[0]) == 6


def test_a_folder_is_added_browsed_kept_and_removed(launch, shelf):
    app = launch(str(shelf))
    assert names(app) == ["inner", "pack.zip", "p2", "p3", "p10"]
    for name in ("pack.zip", "a", "six"):
        click_row(app, name)
    assert (len(app.cells), app.editor.files.name, app.editor.files.path) == (6, "six", None)
    click_row(app, "five", stamp=True)
    app.drag((0, 1))
    assert len(app.cells) == 11
    assert not Path("ran").exists()
    app.until(lambda: SettingsFile().values.library_folders == (str(shelf),))
    shelves = app.workspace.shelves
    shelves.remove(shelves.folder.shelf)
    assert names(app) == [entry.name for entry in library.entries()]
    assert app.editor.settings.library_folders == ()


def test_search_covers_names_and_comments_and_sees_new_files(launch, shelf):
    app = launch(library_folders=(str(shelf),))
    assert names(app)[0] == "collection"
    app.press("/")
    app.type("WOMBAT")
    assert names(app) == ["wombat", "p2", "five"]
    app.type(" ada")
    assert names(app) == ["p2"]
    (shelf / "p2.rle").write_text("#C Now a numbat.\nx = 2, y = 1\n2o!")
    app.press("Esc", "/")
    app.type("numbat")
    assert names(app) == ["p2"]
    app.press("Enter")
    assert app.editor.files.path == shelf / "p2.rle"


def test_enter_does_not_outrun_a_search(launch, shelf):
    app = launch(library_folders=(str(shelf),))
    app.press("/")
    app.type("wombat")
    assert names(app)[0] == "wombat"
    app.post_text(" ada")
    app.press("Enter")
    assert app.editor.files.path == shelf / "p2.rle"


def test_gollys_patterns_are_found(launch, shelf, monkeypatch):
    shelf.rename(shelf.with_name("Patterns"))
    monkeypatch.setattr(life, "golly_folders", lambda: ((), (shelf.with_name("Rules"),)))
    app = launch()
    click_row(app, "Golly’s patterns")
    assert "p10" in names(app)


def test_paging_passes_a_bad_file_and_stops_at_the_ends(launch, shelf):
    app = launch(str(shelf / "p2.rle"))
    app.press("PageDown")
    assert len(app.cells) == 2 and "Nonesuch" in app.notices
    app.press("PageDown", "PageDown")
    assert len(app.cells) == 10 and "no next" in app.notices
    app.post_key("PageUp")
    app.press("PageUp")
    assert (len(app.cells), len(app.workspace.tabs)) == (2, 1)


def test_paging_follows_a_search_and_costs_no_work(app):
    app.answer("/", "snark")
    app.drag((0, 0))
    edited = app.editor
    app.press("PageDown")
    assert app.session.pattern.name == library.search("snark")[1].name
    assert app.editor is not edited and edited.files.holds_work


def test_the_caption_is_only_of_what_is_open(app, shelf):
    idle = app.screen.library.caption
    app.answer("/", "pulsar")
    assert app.screen.library.caption[0] == "Pulsar"
    app.press("Ctrl+T")
    assert app.screen.library.caption == idle
    app.press("Ctrl+W")
    assert app.screen.library.caption[0] == "Pulsar"
    app.press("Ctrl+N")
    assert (app.screen.library.caption, app.screen.library.list.current) == (idle, None)
    app.answer("/", "pulsar")
    app.answer("Ctrl+O", str(shelf / "p2.rle"))
    assert app.screen.library.caption == idle


def test_a_resize_leaves_the_keys_with_the_search(app):
    app.press("/")
    app.type("pul")
    app.resize((900, 640))
    app.type("sar")
    app.press("Enter")
    assert app.session.pattern.name == "Pulsar"
    app.resize((1000, 700))
    assert app.screen.gui.text_box is None


def test_a_selection_becomes_a_stamp(app, shelf):
    app.answer("Ctrl+Shift+L", str(shelf / "inner" / "wombat.cells"))
    app.drag((0, 0))
    app.press("Ctrl+A")
    app.answer("Ctrl+Shift+C", "../My: row")
    [path] = stamps_folder().iterdir()
    assert (life.load(path).name, cells_of(life.load(path))) == ("../My: row", app.cells)
    assert (library.parts()[-1].name, library.parts()[-1].population) == ("../My: row", 4)
    assert names(app)[0] == "My stamps"
    app.press("Esc")
    app.drag((0, 3))
    app.press("Ctrl+A")
    app.answer("Ctrl+Shift+C", "../My: row")
    assert life.load(path).population == 4
    app.choose("Replace")
    assert life.load(path).population == 5


def test_a_part_is_stamped_without_its_input(app):
    app.press("/")
    app.type("snark")
    app.press("Shift+Enter")
    app.drag((0, 0))
    assert len(app.cells) == library.find("snark").pattern().population - 5


def test_paths_complete(app, shelf):
    app.press("Ctrl+O")
    app.type("COLL")
    app.press("Tab")
    assert app.question.text == f"collection{os.sep}"
    app.type("p")
    assert {"p2.rle", "pack.zip"} <= {row.name for row in app.question.rows}
    app.press("Tab")
    app.type("1")
    app.press("Tab")
    assert app.question.text == f"collection{os.sep}p10.rle.gz"
    app.press("Enter")
    assert len(app.cells) == 10
    app.press("Ctrl+Shift+S")
    app.type("inn")
    app.press("Tab")
    app.type("copy")
    app.press("Enter")
    assert life.load(shelf / "inner" / "copy.rle.gz").population == 10


def test_the_dialog_adds_a_folder(app, shelf):
    app.click((app.screen.library.rect.right - 22, app.screen.library.search.rect.centery))
    app.type("collection")
    app.press("Enter")
    assert [row.name for row in app.question.rows] == ["inner", "damaged.zip", "pack.zip"]
    app.choose("Add")
    assert app.editor.settings.library_folders == (str(shelf),)


def test_scrolling_past_thumbnails_leaves_no_backlog(shelf):
    jobs = life.Jobs()
    thumbnails, texts = Thumbnails(jobs), [f"{length}o!" for length in range(1, 300)]
    good, bad, *_ = folders.list_files(shelf)[0]
    for source in (*texts, good, bad):
        assert thumbnails.get(source, 36, "dark") is None
    while jobs.active():
        jobs.wait()
        jobs.poll()
    assert thumbnails.version == 1 + MOST_WAITING
    assert (
        thumbnails.get(good, 36, "dark") == paint_thumbnail(life.parse("2o!"), 36, 36, "dark")
    ).all()
    assert thumbnails.get(bad, 36, "dark") is None
    jobs.close()
