"""The `infinite-life` command."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from life_viewer.cli.arguments import UsageError, parse_arguments
from life_viewer.cli.terminal import complain, prepare_streams

FAILED = 1
MISUSED = 2
# As a shell reports a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Carry out a command line, and return the exit status. A failure prints one line."""
    prepare_streams()
    # Or Python's last collections would walk all of numba, for longer than a small run takes.
    atexit.register(gc.freeze)
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        # The engine is slow to import: help does not wait for it, and Ctrl+C is caught meanwhile.
        from life_viewer.cli.commands import carry_out

        return carry_out(arguments)
    except UsageError as error:
        complain(str(error))
        return MISUSED
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception as error:
        from life_engine import describe_error

        complain(describe_error(error))
        return FAILED
