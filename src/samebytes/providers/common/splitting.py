"""The ways in which a member of a body falls into blocks. An API's layout names them."""

from collections.abc import Callable, Iterator
from typing import Any

# A block's tag. A setting is tagged with its own name instead.
ITEM = "item"
REPLY = "reply"  # an item that the model wrote
TURN = "turn"  # not yet a block: the API's `parts` splits it further

Body = dict[str, Any]
Piece = tuple[str, str, Any]  # pointer, tag, value
Splitter = Callable[[str, Any], Iterator[Piece]]  # takes a member's pointer and value
Test = Callable[[Body], object]


def setting(pointer: str, value: Any) -> Iterator[Piece]:
    yield pointer, pointer[1:], value


def each(where: Test | None = None, tag: str = ITEM) -> Splitter:
    def split(pointer: str, value: Any) -> Iterator[Piece]:
        if type(value) is not list:
            if value is not None and (not where or where(value if type(value) is dict else {})):
                yield pointer, tag, value
            return
        for index, item in enumerate(value):
            if not where or where(item if type(item) is dict else {}):
                yield f"{pointer}/{index}", tag, item

    return split


def items_of(pointer: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield f"{pointer}/{index}", item
    elif value is not None:
        yield pointer, value
