"""The grammar of the command line."""

import argparse
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from life_viewer.cli.terminal import PROGRAM, say
from life_viewer.counts import parse_count, parse_signed

COMMANDS = {
    "run": "Advance a pattern, with no display.",
    "identify": "Find a pattern's period, speed and name, or what a soup settles into.",
    "find": "Count and list the copies of a part, in any orientation and phase.",
    "collide": "Try every collision of a ship with a target, and list what can come of it.",
    "render": "Draw a pattern as a PNG picture or an animated GIF.",
}
PATTERN_HELP = "a file, a library name (glider), an apgcode (xq4_153), or - for standard input"


class UsageError(Exception):
    """A command line that cannot be understood."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        say(f"{PROGRAM} {version(PROGRAM)}")
        parser.exit()


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """The result's `command` is one of COMMANDS, or None for the window."""
    common = _Parser(PROGRAM, add_help=False, allow_abbrev=False)
    common.add_argument(
        "--memory", type=_positive, metavar="MB", help="the memory budget (default: 2 GB)"
    )
    common.add_argument(
        "--threads", type=_positive, metavar="N", help="use N cores at most (default: all)"
    )
    common.add_argument(
        "--rules",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="look for .rule files in this folder too",
    )
    arguments, rest = common.parse_known_args(argv)
    arguments.command = rest.pop(0) if rest and rest[0] in COMMANDS else None
    if arguments.command is None:
        parser = _window_parser(common)
        arguments, extra = parser.parse_known_args(rest, arguments)
        if extra:
            commands = ", ".join(COMMANDS)
            parser.error(f"unexpected {' '.join(extra)}; a command ({commands}) goes first")
        return arguments
    parser = _Parser(
        f"{PROGRAM} {arguments.command}", description=COMMANDS[arguments.command], parents=[common]
    )
    first = "SHIP" if arguments.command == "collide" else "PATTERN"
    parser.add_argument("pattern", metavar=first, help=PATTERN_HELP)
    parser.add_argument("--rule", metavar="R", help="use this rule, such as B36/S23 or B3/S23:T64")
    _OPTIONS[arguments.command](parser)
    return parser.parse_args(rest, arguments)


def _window_parser(common: _Parser) -> _Parser:
    commands = "\n".join(f"  {name:10}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        PROGRAM,
        usage=f"%(prog)s [options] [PATTERN ...]\n       %(prog)s {{{','.join(COMMANDS)}}} ...",
        description="Watch and edit Conway's Game of Life. With no command, open the window.",
        epilog=f"commands:\n{commands}\n\nEach command has its own --help.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        parents=[common],
    )
    parser.add_argument(
        "patterns", nargs="*", metavar="PATTERN", help=f"{PATTERN_HELP}; each opens in a tab"
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    return parser


def _add_generations(parser: _Parser, *, required: bool) -> None:
    parser.add_argument(
        "-g",
        "--generations",
        type=_count,
        required=required,
        default=0,
        metavar="N",
        help="how many generations to advance: 1000, 1e9 or 2^40",
    )


def _add_json(parser: _Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def _add_run(parser: _Parser) -> None:
    _add_generations(parser, required=True)
    _add_json(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="save the result; - prints it as RLE")
    _add_overwrite(parser)


def _add_overwrite(parser: _Parser) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="replace PATTERN even if part of it was dropped"
    )


def _add_identify(parser: _Parser) -> None:
    _add_json(parser)
    parser.add_argument("--limit", type=_positive, metavar="N", help="give up after N generations")


def _add_find(parser: _Parser) -> None:
    add = parser.add_argument
    add("part", metavar="PART", help="what to look for, given as PATTERN is")
    _add_generations(parser, required=False)
    _add_json(parser)
    add("--most", type=_count, default=10_000, metavar="N", help="list N at most (default: 10,000)")
    add("--replace", metavar="NEW", help="put NEW in place of each copy, as it lies beside PART")
    add("-o", "--output", type=Path, metavar="FILE", help="save the result of --replace")
    _add_overwrite(parser)


def _add_collide(parser: _Parser) -> None:
    add = parser.add_argument
    add("target", metavar="TARGET", help="a still life, oscillator or ship, given as SHIP is")
    _add_json(parser)
    add("--limit", type=_positive, metavar="N", help="give each up after N generations")
    add("-o", "--output", type=Path, metavar="FILE", help="save a start for each outcome, in rows")


def _add_render(parser: _Parser) -> None:
    _add_generations(parser, required=False)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="a .png or .gif file")
    add("--frames", type=_positive, default=1, metavar="K", help="animate K frames, as a GIF")
    add("--step", type=_positive, default=1, metavar="N", help="generations a frame (default: 1)")
    add("--size", type=_size, default="800x600", metavar="WxH", help="pixels (default: 800x600)")
    add(
        "--region",
        type=partial(_count, parse=parse_signed),
        nargs=4,
        metavar=("X", "Y", "W", "H"),
        help="the cells to show (default: all that live in any frame)",
    )
    add("--theme", choices=("dark", "light"), default="dark")
    add("--no-grid", dest="grid", action="store_false", help="leave out the grid lines")
    add("--activity", action="store_true", help="colour newborn cells and trails")


_OPTIONS = {
    "run": _add_run,
    "identify": _add_identify,
    "find": _add_find,
    "collide": _add_collide,
    "render": _add_render,
}


def _count(text: str, parse: Callable[[str], int] = parse_count) -> int:
    try:
        return parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(error) from None


def _positive(text: str) -> int:
    if count := _count(text):
        return count
    raise argparse.ArgumentTypeError("it must be at least 1")


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"(\d{1,9})[x×](\d{1,9})", text.lower()):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{text!r} is not a size, such as 800x600")
