"""The panels that come and go over the field, and the dialog for each kind of question."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import pygame

from life_viewer.editor.analysis import findings
from life_viewer.editor.asking.file_chooser import FileChooser
from life_viewer.editor.asking.notes_form import NotesForm
from life_viewer.editor.asking.questions import Confirm, Form, Prompt, Question, Questions
from life_viewer.editor.editor import Editor
from life_viewer.editor.keys.command_search import CommandSearch, HelpPages
from life_viewer.editor.keys.key_change import KeyChange
from life_viewer.ui.dialogs.dialog import Modal
from life_viewer.ui.dialogs.file_dialog import FileDialog
from life_viewer.ui.dialogs.form_dialog import FormDialog
from life_viewer.ui.dialogs.help_pages import HelpPagesDialog
from life_viewer.ui.dialogs.key_dialog import KeyDialog
from life_viewer.ui.dialogs.notes_dialog import NotesDialog
from life_viewer.ui.dialogs.search_dialog import SearchDialog
from life_viewer.ui.dialogs.small_dialogs import ConfirmDialog, PromptDialog
from life_viewer.ui.floating import brush_panels, circuit_cards, compare_card, context_bar, overview
from life_viewer.ui.floating.identity_card import IdentityCard
from life_viewer.ui.kit.widgets import Gui, Panel


class Floating(NamedTuple):
    """A panel that exists while `subject` is not None, and is built again when that changes.

    `build` is given the field's rectangle, and the subject.
    """

    subject: Callable[[Editor], Hashable | None]
    build: Callable[[Gui, Editor, pygame.Rect, Any], Panel]


FLOATING = {
    "context": Floating(context_bar.subject, context_bar.ContextBar),
    "shapes": Floating(brush_panels.strip_subject, brush_panels.ShapeStrip),
    "palette": Floating(brush_panels.palette_subject, brush_panels.StatePalette),
    "overview": Floating(overview.map_subject, overview.Overview),
    "signpost": Floating(overview.signpost_subject, overview.Signpost),
    "findings": Floating(findings.card, IdentityCard),
    "compare": Floating(compare_card.subject, compare_card.CompareCard),
    "listing": Floating(circuit_cards.listing, circuit_cards.ListCard),
    "copies": Floating(circuit_cards.sought, circuit_cards.CopiesBar),
    "trace": Floating(circuit_cards.bars_below_trace, circuit_cards.TraceBar),
}

DIALOGS: dict[type[Question], Callable[[Gui, Questions, Any], Modal]] = {
    FileChooser: FileDialog,
    CommandSearch: SearchDialog,
    Confirm: ConfirmDialog,
    Form: FormDialog,
    HelpPages: HelpPagesDialog,
    KeyChange: KeyDialog,
    NotesForm: NotesDialog,
    Prompt: PromptDialog,
}
