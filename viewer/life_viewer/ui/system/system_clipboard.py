"""The system's clipboard, which holds whatever other programs have put there."""

import pygame


def get_text() -> str:
    try:
        return pygame.scrap.get_text()
    except UnicodeDecodeError as error:  # old pattern files have comments in other encodings
        return error.object.decode(errors="replace")
    except pygame.error:  # its owner did not answer
        return ""


def put_text(text: str) -> None:
    """Raises OSError if the system refuses, as Windows does while another program has it open."""
    try:
        pygame.scrap.put_text(text.replace("\0", " ").encode(errors="replace").decode())
    except pygame.error:
        raise OSError("another program is using the clipboard") from None
