"""Writes the tables of docs/keys.md from the action table: python tests/keys_page.py"""

from pathlib import Path

from life_viewer.editor.actions import AREAS, MOUSE
from life_viewer.editor.keys.chords import defaults_for, spelled

PAGE = Path(__file__).parents[1] / "docs" / "keys.md"
HEADING = "## Mouse\n"


def keys_of(action, mac):
    chords = defaults_for(action.default_keys, mac)
    return " or ".join(f"`{spelled(chord, mac)}`" for chord in chords)


def row_of(action):
    keys, on_a_mac = keys_of(action, mac=False), keys_of(action, mac=True)
    usual = keys.replace("Ctrl", "Cmd").replace("Alt", "Option").replace("Enter", "Return")
    return " ".join(f"| {action.title} | {keys} | {on_a_mac * (on_a_mac != usual)} |".split())


def page():
    lines = [HEADING, "| Gesture | Effect |", "|---|---|"]
    lines += [f"| {gesture} | {effect} |" for gesture, effect in MOUSE.items()]
    for area in AREAS:
        lines += ["", f"## {area.title}", "", "| Command | Keys | On a Mac |", "|---|---|---|"]
        lines += map(row_of, area.actions)
    return PAGE.read_text(encoding="utf-8").partition(HEADING)[0] + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
