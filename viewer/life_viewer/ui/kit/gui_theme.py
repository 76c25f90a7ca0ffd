"""The looks of one scale, in the form that pygame_gui takes for its text boxes and tooltips."""

from typing import Any

from pygame_gui.core import ObjectID

from life_viewer.ui.kit.look import BODY, RADIUS, Look

_CLEAR = "#00000000"


def style_of(look: Look, kind: str) -> ObjectID:
    """What makes an "entry" or a "tip" take this look."""
    return ObjectID(class_id=f"@{look.theme}_{kind}", object_id=None)


def gui_theme(look: Look) -> dict[str, Any]:
    """The names differ from those of any other theme, so that all can be loaded together."""

    def block(size: int = BODY, radius: float = 0, **values: object) -> dict[str, Any]:
        """Values that name a colour go under "colours", the others under "misc"."""
        colours = look.colours | {"clear": _CLEAR}
        shape = "rounded_rectangle" if radius else "rectangle"
        misc = {"shape": shape, "shape_corner_radius": look.px(radius)}
        misc |= {"border_width": 0, "shadow_width": 0}
        misc |= {key: value for key, value in values.items() if value not in colours}
        return {
            "colours": {key: colours[str(v)] for key, v in values.items() if v in colours},
            "misc": {key: str(value) for key, value in misc.items()},
            "font": {"name": "noto_sans", "size": str(look.px(size))},
        }

    entry, tip = (style_of(look, kind).class_id for kind in ("entry", "tip"))
    return {
        # It lies on a box of its own, since pygame_gui is slow to round corners.
        f"{entry}": block(
            dark_bg="clear",
            normal_text="text",
            selected_bg="accent",
            selected_text="on_accent",
            text_cursor="accent",
            padding=f"{look.px(8) + look.hairline},{look.px(2)}",
        ),
        f"{tip}.text_box": block(
            13,
            RADIUS,
            dark_bg="raised",
            normal_border="faint",
            normal_text="text",
            border_width=look.hairline,
            padding=f"{look.px(7)},{look.px(2)}",
        ),
    }
