"""The window outlives an unexpected error, and any size that it is forced to."""

from dataclasses import replace

import pytest

from life_viewer.editor.actions import ACTIONS
from life_viewer.ui.kit.widgets import Panel

SMALL_DIALOGS = "life_viewer.ui.dialogs.small_dialogs"


def fail(*arguments, **details):
    raise ZeroDivisionError("on purpose")


@pytest.mark.parametrize(
    "broken",
    [
        "life_viewer.editor.actions.Action.perform",
        "life_viewer.editor.editor.Editor.update",
        "life_viewer.ui.surface.field_layer.FieldLayer.draw",
        "life_viewer.ui.docked.status_bar.StatusBar.refresh",
        f"{SMALL_DIALOGS}.PromptDialog.add_buttons",
        f"{SMALL_DIALOGS}.PromptDialog.refresh",
    ],
)
def test_an_unexpected_error_is_a_notice_and_the_work_goes_on(app, monkeypatch, caplog, broken):
    app.drag((0, 0))
    app.workspace.guard.is_forgiving = True
    with monkeypatch.context() as patch:
        patch.setattr(broken, fail)
        app.press("Ctrl+G")
        assert "ZeroDivisionError: on purpose" in app.notices
        assert app.question is None or app.screen.dialog
        app.press("Esc")
    assert len(caplog.records) == 1
    controls = app.screen.gui.controls
    assert {each for each in controls if isinstance(each, Panel)} == {*app.screen.panels.values()}
    app.drag((2, 0))
    assert app.cells == {(0, 0), (2, 0)}


def test_tests_see_such_an_error(app, monkeypatch):
    monkeypatch.setitem(ACTIONS, "next", replace(ACTIONS["next"], run=fail))
    with pytest.raises(ZeroDivisionError):
        app.press("Space")


@pytest.mark.parametrize(
    ("size", "scale"),
    [((320, 720), 0), ((1270, 100), 0), ((640, 360), 0), ((1, 1), 4), ((1280, 720), 0.5)],
)
def test_every_panel_and_dialog_can_be_shown_at_any_size(launch, size, scale):
    app = launch("glider", interface_scale=scale)
    app.display.window.minimum_size = (1, 1)
    app.resize(size)
    assert app.display.surface.size == size
    app.press("Ctrl+Shift+D", "Ctrl+A", "F6")
    for chord in ("Ctrl+G", "Ctrl+O", "Ctrl+Shift+S", "I", "H", "F10"):
        app.press(chord)
        assert app.screen.gui.rect.contains(app.screen.dialog.rect)
        app.press("Esc")
    assert min(app.screen.field.rect.size) >= app.screen.look.px(300)
