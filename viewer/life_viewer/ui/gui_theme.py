"""A look, in the form that pygame_gui takes."""

from typing import Any

from life_viewer.ui.look import BODY, RADIUS, SMALL, Look

_CLEAR = "#00000000"


def gui_theme(look: Look) -> dict[str, Any]:
    def block(size: int = BODY, bold: bool = False, **values: object) -> dict[str, Any]:
        """Values that name a colour go under "colours", the others under "misc"."""
        colours = look.colours | {"clear": _CLEAR}
        misc = {"shape": "rounded_rectangle", "shape_corner_radius": look.px(RADIUS)}
        misc |= {"border_width": 0, "shadow_width": 0}
        misc |= {key: value for key, value in values.items() if value not in colours}
        return {
            "colours": {key: colours[str(v)] for key, v in values.items() if v in colours},
            "misc": {key: str(value) for key, value in misc.items()},
            "font": {"name": "noto_sans", "size": str(look.px(size)), "bold": str(int(bold))},
        }

    def button(rest: str, hover: str, ink: str = "text", **more: Any) -> dict[str, Any]:
        return block(
            normal_bg=rest,
            hovered_bg=hover,
            active_bg=hover,
            selected_bg="accent_wash",
            disabled_bg="clear",
            normal_text=ink,
            hovered_text=ink,
            active_text=ink,
            selected_text="accent",
            disabled_text="faint",
            text_horiz_alignment_padding=0,
            **more,
        )

    entry: dict[str, Any] = {
        "dark_bg": "well",
        "normal_border": "line",
        "normal_text": "text",
        "selected_bg": "accent",
        "selected_text": "on_accent",
        "text_cursor": "accent",
    }
    # Square, since pygame_gui takes several frames to round the corners of a box this large.
    area = block(**entry, size=13, shape="rectangle", padding=f"{look.px(5)},0", line_spacing=1.0)
    track = block(shape="rectangle", dark_bg="clear", enable_arrow_buttons=0)
    handle = button("faint", "muted", shape_corner_radius=look.px(3))
    return {
        "button": button("raised", "line"),
        "@flat": button("clear", "raised"),
        "@chip": button("clear", "raised", "muted", size=SMALL),
        "@primary": button("accent", "accent_hover", "on_accent", bold=True),
        "text_entry_line": block(
            **entry, border_width=look.hairline, padding=f"{look.px(7)},{look.px(2)}"
        ),
        # A text area is a text box while it is being built.
        "text_box": area,
        "text_entry_box": area,
        "horizontal_slider": block(
            shape="rectangle",
            dark_bg="clear",
            enable_arrow_buttons=0,
            sliding_button_width=look.px(14),
        ),
        "horizontal_slider.#sliding_button": button("text", "accent", shape="ellipse"),
        "vertical_scroll_bar": track,
        "vertical_scroll_bar.#sliding_button": handle,
        "text_entry_box.vertical_scroll_bar": track,
        "text_entry_box.vertical_scroll_bar.#sliding_button": handle,
        "tool_tip.text_box": block(
            size=13,
            dark_bg="raised",
            normal_border="faint",
            normal_text="text",
            border_width=look.hairline,
            padding=f"{look.px(7)},{look.px(2)}",
        ),
    }
