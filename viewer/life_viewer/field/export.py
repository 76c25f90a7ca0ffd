"""The view as a PNG picture or an animated GIF."""

from itertools import chain
from pathlib import Path

from life_engine import Pattern, PatternError, portion, replacing, report
from life_viewer.field.activity import Activity
from life_viewer.field.drawing import draw_field
from life_viewer.field.palettes import PALETTES
from life_viewer.field.view import View

LONGEST_SIDE_PIXELS = 16_384
MOST_FRAMES = 100_000
FRAME_MILLISECONDS = 50


def check_export(path: Path, width: int, height: int, frames: int) -> None:
    """Raise `PatternError` if `export_image` would refuse, before any long work is done."""
    if path.suffix.lower() not in (".png", ".gif"):
        raise PatternError(f"{path}: the name of a picture must end in .png or .gif")
    if path.suffix.lower() == ".png" and frames > 1:
        raise PatternError(f"{path}: a PNG holds one frame; end the name in .gif to animate")
    if not 1 <= frames <= MOST_FRAMES:
        raise PatternError(f"an animation has 1 to {MOST_FRAMES:,} frames")
    if not all(1 <= side <= LONGEST_SIDE_PIXELS for side in (width, height)):
        raise PatternError(f"each side of a picture is 1 to {LONGEST_SIDE_PIXELS:,} pixels")


def export_image(
    pattern: Pattern,
    view: View,
    path: Path,
    *,
    frames: int = 1,
    step: int = 1,
    theme: str = "dark",
    grid: bool = True,
    activity: bool = False,
) -> None:
    """Write a .png, or a looping .gif with `step` generations between frames, all or nothing."""
    from PIL import GifImagePlugin, Image

    check_export(path, view.width, view.height, frames)
    trails = Activity() if activity else None

    def draw(frame: Pattern) -> Image.Image:
        image = Image.fromarray(draw_field(frame, view, grid=grid, marks=True, activity=trails))
        image.putpalette(bytes(chain(*PALETTES[theme])))
        return image

    with replacing(path) as file:
        image = draw(pattern)
        if path.suffix.lower() == ".png":
            image.save(file, "PNG")
            return
        # Frame by frame, since Image.save would hold them all in memory and could not be cancelled.
        header, _ = GifImagePlugin.getheader(image, info={"loop": 0, "optimize": False})
        file.writelines(header)
        for done in range(1, frames + 1):
            file.writelines(GifImagePlugin.getdata(image, duration=FRAME_MILLISECONDS))
            report(done / frames)
            if done < frames:
                with portion(done / frames, (done + 1) / frames):
                    pattern = pattern.advance(step)
                image = draw(pattern)
        file.write(b";")
