"""Notes that code needs to recognise. It goes by their code, never by their words."""

from typing import Self

SYNTHETIC = "synthetic"
DIRECTION = "direction"
MEANING_ASSUMED = "meaning assumed"
VARIABLE = "variable"


class Note(str):
    """A sentence for the user, with a `code` that says what kind it is."""

    code: str

    def __new__(cls, text: str, code: str = "") -> Self:
        note = super().__new__(cls, text)
        note.code = code
        return note


def code_of(note: str) -> str:
    """A plain string has the code ""."""
    return note.code if isinstance(note, Note) else ""
