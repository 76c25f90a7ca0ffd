"""What each command does."""

import json
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

import life_engine as life
from life_viewer.cli.arguments import UsageError
from life_viewer.cli.terminal import ProgressBar, complain, say, send_file
from life_viewer.editor.cells.states import converted
from life_viewer.field import View, animation_bounds, check_export, export_image
from life_viewer.sources import STANDARD_INPUT, Opened, open_source
from life_viewer.storage import why_unwritable

STANDARD_OUTPUT = Path("-")


def carry_out(arguments: Namespace) -> int:
    if arguments.memory:
        life.set_memory_budget(arguments.memory)
    if arguments.threads:
        life.set_threads(arguments.threads)
    for folder in arguments.rules:
        life.add_rule_folder(folder)
    if arguments.command is None:
        from life_viewer.app import open_window

        return open_window(*arguments.patterns)
    # By default the process would end at once, and leave half a file beside the output.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        _COMMANDS[arguments.command](arguments)
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0


def _run(arguments: Namespace) -> None:
    output, opened = arguments.output, _open(arguments)
    _check_output(arguments, opened)
    with _progress("Running"):
        pattern = opened.pattern.advance(arguments.generations)
        summary = _as_json(pattern) if arguments.json else _as_table(pattern)
    _deliver(pattern, output, summary)


def _check_output(arguments: Namespace, opened: Opened) -> None:
    """Fail now rather than after a long run."""
    output = arguments.output
    if output == STANDARD_OUTPUT and arguments.json:
        raise UsageError("--json and -o - both need standard output")
    if output and output != STANDARD_OUTPUT:
        life.format_for(output, opened.pattern.rule)
        _check_writable(output)
        may_lose = opened.lossy and not getattr(arguments, "overwrite", True)
        if may_lose and _is_source(output, opened, arguments.pattern):
            raise life.PatternError(
                f"{output}: saving over it would lose what was dropped in reading it; "
                "choose another name, or add --overwrite"
            )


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
    facts = {
        "generation": pattern.generation,
        "population": pattern.population,
        "rule": str(pattern.rule),
        "bounds": pattern.bounds,
    }
    return json.dumps(facts | ({"states": pattern.state_counts()} if _has_states(pattern) else {}))


def _has_states(pattern: life.Pattern) -> bool:
    return pattern.rule.states > 2


def _as_table(pattern: life.Pattern) -> str:
    box = pattern.bounds
    bounds = f"{box.width:,} x {box.height:,} at ({box.x}, {box.y})" if box else "none"
    table = (
        f"generation  {pattern.generation:,}\n"
        f"population  {pattern.population:,}\n"
        f"rule        {pattern.rule}\n"
        f"bounds      {bounds}"
    )
    counts = pattern.state_counts() if _has_states(pattern) else {}
    return table + "".join(f"\nstate {state:<6}{count:,}" for state, count in counts.items())


def _identify(arguments: Namespace) -> None:
    pattern = _open(arguments).pattern
    limit = {"limit": arguments.limit} if arguments.limit else {}
    with _progress("Identifying"):
        identity = life.identify(pattern, **limit)
    say(json.dumps(identity.as_dict()) if arguments.json else identity.describe())


def _find(arguments: Namespace) -> None:
    if bool(arguments.replace) != bool(arguments.output):
        raise UsageError("--replace and -o go together")
    _check_one_input(arguments.pattern, arguments.part, arguments.replace)
    opened = _open(arguments)
    _check_output(arguments, opened)
    rule = opened.pattern.rule.unbounded()
    part = _open_under(arguments.part, rule).pattern
    new = _open_under(arguments.replace, rule).pattern if arguments.replace else None
    with _progress("Running"):
        pattern = opened.pattern.advance(arguments.generations)
    with _progress("Finding"):
        matches = life.find(pattern, part)
        listed = list(islice(matches, min(arguments.most, sys.maxsize)))
    if new is not None:
        with _progress("Replacing"):
            pattern = matches.replaced(new)
    if arguments.json:
        each = [match.as_dict() for match in listed]
        summary = json.dumps({"count": matches.count, "period": matches.period, "matches": each})
    else:
        summary = _copies(matches, listed)
    _deliver(pattern, arguments.output, summary)


def _copies(matches: life.Matches, listed: list[life.Match]) -> str:
    count = "1 copy" if matches.count == 1 else f"{matches.count:,} copies"
    lines = [count if matches.period else f"{count}, in the phase that was given"]
    for place, orientation, phase in listed:
        lines.append(f"({place.x}, {place.y})  {orientation}" + f", phase {phase}" * bool(phase))
    if 0 < len(listed) < matches.count:
        lines.append(f"and {matches.count - len(listed):,} more")
    return "\n".join(lines)


def _collide(arguments: Namespace) -> None:
    _check_one_input(arguments.pattern, arguments.target)
    ship, target = _open(arguments), _open_under(arguments.target, _rule(arguments))
    output = arguments.output
    _check_output(arguments, ship)
    for opened, source in ((ship, arguments.pattern), (target, arguments.target)):
        if output and _is_source(output, opened, source):
            raise life.PatternError(f"{output}: the outcomes would replace what they come from")
    limit = {"limit": arguments.limit} if arguments.limit else {}
    with _progress("Colliding"):
        outcomes = life.collisions(ship.pattern, target.pattern, **limit)
    with _progress("Laying out"):
        sheet = life.laid_out(outcomes if output else ())
    if arguments.json:
        summary = json.dumps({"outcomes": [outcome.as_dict() for outcome in outcomes]})
    else:
        rows = (f"{number:3}. {each.summary()}" for number, each in enumerate(outcomes, 1))
        summary = "\n".join(rows) or "they never meet"
    _deliver(sheet, output, summary)


def _check_one_input(*sources: str | None) -> None:
    if sources.count(STANDARD_INPUT) > 1:
        raise UsageError("only one pattern can come from standard input")


def _render(arguments: Namespace) -> None:
    output, frames, step = arguments.output, arguments.frames, arguments.step
    region = arguments.region and life.Rect(*arguments.region)
    if region and min(region.width, region.height) < 1:
        raise UsageError("argument --region: the width and height must be at least 1")
    view = View(*arguments.size)
    check_export(output, view, frames)
    _check_writable(output)
    opened = _open(arguments)
    if _is_source(output, opened, arguments.pattern):
        raise life.PatternError(f"{output}: the picture would replace the pattern that it shows")
    with _progress("Running"):
        pattern = opened.pattern.advance(arguments.generations)
    with _progress("Measuring"):
        view = view.with_hexagons(pattern.rule.is_hexagonal)
        view = view.fit(region or animation_bounds(pattern, frames, step), crisp=frames > 1)
    with _progress("Drawing"):
        export_image(
            pattern,
            view,
            output,
            frames=frames,
            step=step,
            theme=arguments.theme,
            grid_lines=arguments.grid,
            activity=arguments.activity,
        )


_COMMANDS = {
    "run": _run,
    "identify": _identify,
    "find": _find,
    "collide": _collide,
    "render": _render,
}


def _rule(arguments: Namespace) -> life.Rule | None:
    """--rule, whose file may lie beside PATTERN's."""
    if arguments.rule is None:
        return None
    beside = [Path(arguments.pattern).parent] if os.path.isfile(arguments.pattern) else []  # noqa: PTH113
    return life.parse_rule(arguments.rule, folders=beside)


def _open(arguments: Namespace) -> Opened:
    return _open_under(arguments.pattern, _rule(arguments))


def _open_under(source: str, rule: life.Rule | None) -> Opened:
    """With no rule, it keeps its own. Whatever is dropped on the way is told."""
    with _progress("Loading"):
        opened = open_source(source)
        pattern, losses = converted(opened.pattern, rule) if rule else (opened.pattern, ())
    for notice in (*opened.notices, *losses):
        complain(f"warning: {notice}")
    return opened._replace(pattern=pattern, lossy=opened.lossy or bool(losses))


def _check_writable(output: Path) -> None:
    if reason := why_unwritable(output):
        raise life.PatternError(f"{output}: {reason}")


def _is_source(output: Path, opened: Opened, source: str) -> bool:
    with suppress(OSError):
        if source == STANDARD_INPUT:
            return os.path.samestat(os.fstat(0), output.stat())
        return opened.path is not None and output.samefile(opened.path)
    return False


@contextmanager
def _progress(label: str) -> Iterator[None]:
    with closing(ProgressBar(label)) as bar, life.watching(bar):
        yield
