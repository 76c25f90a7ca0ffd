"""What each command does."""

import json
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import life_engine as life
from life_viewer.cli.arguments import UsageError
from life_viewer.cli.terminal import ProgressBar, complain, say, send_file
from life_viewer.field import View, animation_bounds, check_export, export_image
from life_viewer.sources import STANDARD_INPUT, Opened, open_source
from life_viewer.storage import why_unwritable

STANDARD_OUTPUT = Path("-")


def carry_out(arguments: Namespace) -> int:
    if arguments.memory:
        life.set_memory_budget(arguments.memory)
    if arguments.command is None:
        from life_viewer.app import open_window

        return open_window(*arguments.patterns)
    # By default the process would end at once, and leave half a file beside the output.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        {"run": _run, "identify": _identify, "render": _render}[arguments.command](arguments)
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0


def _run(arguments: Namespace) -> None:
    output = arguments.output
    if output == STANDARD_OUTPUT and arguments.json:
        raise UsageError("--json and -o - both need standard output")
    opened = _open(arguments)
    if output and output != STANDARD_OUTPUT:
        life.format_for(output, opened.pattern.rule)
        _check_writable(output)
        if opened.lossy and _is_source(output, opened, arguments) and not arguments.overwrite:
            raise life.PatternError(
                f"{output}: saving over it would lose what was dropped in reading it; "
                "choose another name, or add --overwrite"
            )
    with _progress("Running"):
        pattern = opened.pattern.advance(arguments.generations)
        summary = _as_json(pattern) if arguments.json else _as_table(pattern)
    _deliver(pattern, output, summary)


def _deliver(pattern: life.Pattern, output: Path | None, summary: str) -> None:
    """Save the pattern and print the summary; or print the pattern, and nothing else."""
    if output == STANDARD_OUTPUT:
        with _progress("Saving"):
            text = life.to_text(pattern)
        send_file(text)
        return
    if output:
        with _progress("Saving"):
            life.save(pattern, output)
    say(summary)


def _as_json(pattern: life.Pattern) -> str:
    return json.dumps(
        {
            "generation": pattern.generation,
            "population": pattern.population,
            "rule": str(pattern.rule),
            "bounds": pattern.bounds,
        }
    )


def _as_table(pattern: life.Pattern) -> str:
    box = pattern.bounds
    bounds = f"{box.width:,} x {box.height:,} at ({box.x}, {box.y})" if box else "none"
    return (
        f"generation  {pattern.generation:,}\n"
        f"population  {pattern.population:,}\n"
        f"rule        {pattern.rule}\n"
        f"bounds      {bounds}"
    )


def _identify(arguments: Namespace) -> None:
    pattern = _open(arguments).pattern
    limit = {"limit": arguments.limit} if arguments.limit else {}
    with _progress("Identifying"):
        identity = life.identify(pattern, **limit)
    say(json.dumps(identity.as_dict()) if arguments.json else identity.describe())


def _render(arguments: Namespace) -> None:
    output, frames, step = arguments.output, arguments.frames, arguments.step
    region = arguments.region and life.Rect(*arguments.region)
    if region and min(region.width, region.height) < 1:
        raise UsageError("argument --region: the width and height must be at least 1")
    view = View(*arguments.size)
    check_export(output, view, frames)
    _check_writable(output)
    opened = _open(arguments)
    if _is_source(output, opened, arguments):
        raise life.PatternError(f"{output}: the picture would replace the pattern that it shows")
    with _progress("Running"):
        pattern = opened.pattern.advance(arguments.generations)
    with _progress("Measuring"):
        view = view.fit(region or animation_bounds(pattern, frames, step))
    with _progress("Drawing"):
        export_image(
            pattern,
            view,
            output,
            frames=frames,
            step=step,
            theme=arguments.theme,
            grid=arguments.grid,
            activity=arguments.activity,
        )


def _open(arguments: Namespace) -> Opened:
    """PATTERN, under --rule if that is given. Whatever is dropped on the way is told."""
    rule = None if arguments.rule is None else life.parse_rule(arguments.rule)
    with _progress("Loading"):
        opened = open_source(arguments.pattern)
        pattern = opened.pattern.with_rule(rule) if rule else opened.pattern
    for notice in opened.notices:
        complain(f"warning: {notice}")
    if rule and (outside := opened.pattern.population - pattern.population):
        complain(f"warning: {outside:,} of the cells lay outside {rule}, and were dropped.")
        opened = opened._replace(lossy=True)
    return opened._replace(pattern=pattern)


def _check_writable(output: Path) -> None:
    """Fail now rather than after a long run."""
    if reason := why_unwritable(output):
        raise life.PatternError(f"{output}: {reason}")


def _is_source(output: Path, opened: Opened, arguments: Namespace) -> bool:
    with suppress(OSError):
        if arguments.pattern == STANDARD_INPUT:
            return os.path.samestat(os.fstat(0), output.stat())
        return opened.path is not None and output.samefile(opened.path)
    return False


@contextmanager
def _progress(label: str) -> Iterator[None]:
    with closing(ProgressBar(label)) as bar, life.watching(bar):
        yield
