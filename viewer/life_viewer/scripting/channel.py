"""What passes between the window and a script's process, and the pipes that carry it."""

import pickle
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

import life_engine as life

_LENGTH_BYTES = 8


class Start(NamedTuple):
    script: Path
    pattern: life.Pattern
    selection: life.Rect | None


class Say(NamedTuple):
    text: str


class Ask(NamedTuple):
    """The answer is a string."""

    question: str
    default: str


class Finished(NamedTuple):
    pattern: life.Pattern | None  # None if it is the very one that the script was given
    selection: life.Rect | None
    opened: list[life.Pattern]


class Failed(NamedTuple):
    problem: str


def _write(stream: IO[bytes], data: bytes) -> None:
    with suppress(OSError, ValueError):  # the other side has gone, which the reader will find
        stream.write(len(data).to_bytes(_LENGTH_BYTES))
        stream.write(data)
        stream.flush()


def send(stream: IO[bytes], message: object) -> None:
    _write(stream, pickle.dumps(message))


def send_without_waiting(stream: IO[bytes], message: object) -> None:
    """The next message may be sent only once this one has been answered."""
    threading.Thread(target=_write, args=(stream, pickle.dumps(message)), daemon=True).start()


def read_into(letters: "SimpleQueue[bytes]", stream: IO[bytes]) -> None:
    """Each message, still pickled, until the other side has gone, and then an empty one."""
    with stream:
        while length := int.from_bytes(stream.read(_LENGTH_BYTES)):
            if len(data := stream.read(length)) < length:
                break
            letters.put(data)
    letters.put(b"")


def unpack(letter: bytes) -> Any:
    return pickle.loads(letter)
