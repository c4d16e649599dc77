"""The one error that bad input raises."""

from collections.abc import Iterable

Place = tuple[str | int, ...]


class InputError(ValueError):
    """The input is refused. `code` says why, and `pointer` (RFC 6901) says where."""

    code: str
    pointer: str

    def __init__(self, code: str, message: str, pointer: str = "") -> None:
        super().__init__(code, message, pointer)
        self.code = code
        self.pointer = pointer

    def __str__(self) -> str:
        pointer = self.pointer if len(self.pointer) <= 120 else self.pointer[:117] + "..."
        # repr() keeps a hostile name, such as a lone surrogate, printable.
        place = f" at {pointer!r}" if pointer else ""
        return f"{self.code}{place}: {self.args[1]}"


def pointer_to(place: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in place)


def utf8(text: str, place: Place) -> bytes:
    """REF-1: text that holds a lone surrogate has no UTF-8 form."""
    try:
        return str.encode(text)
    except UnicodeEncodeError as error:
        message = f"U+{ord(text[error.start]):04X} is half of a surrogate pair"
        raise InputError("lone-surrogate", message, pointer_to(place)) from None
