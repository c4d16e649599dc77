"""The ways in which a member of a body falls into blocks. The tables in apis.py name them."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

from samebytes.reference.errors import pointer_to

# A block's tag. A setting is tagged with its own name instead.
ITEM = "item"
REPLY = "reply"  # an item that the model wrote

Piece = tuple[str, str, Any]  # pointer, tag, value
Cutter = Callable[[str, Any], Iterator[Piece]]  # takes a member's pointer and value
Test = Callable[[dict[str, Any]], object]


def setting(pointer: str, value: Any) -> Iterator[Piece]:
    yield pointer, pointer[1:], value


def each(where: Test = lambda _: True, tag: str = ITEM) -> Cutter:
    def cutter(pointer: str, value: Any) -> Iterator[Piece]:
        for place, item in _items(pointer, value):
            if where(item if isinstance(item, dict) else {}):
                yield place, tag, item

    return cutter


def text_blocks(pointer: str, value: Any) -> Iterator[Piece]:
    for place, block in _items(pointer, value):
        yield place, ITEM, _as_block(block)


def content_blocks(pointer: str, messages: Any) -> Iterator[Piece]:
    """Each block carries its role and nothing else of its turn, so split turns equal one."""
    for place, message in _items(pointer, messages):
        if not isinstance(message, dict):
            yield place, ITEM, message
            continue
        role = message.get("role")
        tag = REPLY if role == "assistant" else ITEM
        for inner, block in _items(f"{place}/content", message.get("content")):
            yield inner, tag, {**_as_block(block), "role": role}


def beside_content(pointer: str, messages: Any) -> Iterator[Piece]:
    """What `content_blocks` leaves out."""
    for place, message in _items(pointer, messages):
        if isinstance(message, dict):
            for name, value in message.items():
                if name not in ("role", "content") and value is not None:
                    yield place + pointer_to([name]), ITEM, value


def whether(tag: str, test: Test) -> Cutter:
    """A setting that is on when any content block passes the test. It points at the first."""

    def cutter(pointer: str, messages: Any) -> Iterator[Piece]:
        if path := _path_to_block(messages, test, depth=3):
            yield pointer + path, tag, True

    return cutter


def _path_to_block(blocks: Any, test: Test, depth: int) -> str | None:
    for index, block in enumerate(blocks if isinstance(blocks, list) else ()):
        if not isinstance(block, dict):
            continue
        if test(block):
            return f"/{index}"
        inner = block.get("content")
        if depth and type(inner) is list and (path := _path_to_block(inner, test, depth - 1)):
            return f"/{index}/content{path}"
    return None


def leading_instructions(pointer: str, messages: Any) -> Iterator[Piece]:
    return takewhile(_instructs, _messages(pointer, messages))


def later_messages(pointer: str, messages: Any) -> Iterator[Piece]:
    leading = True
    for piece in _messages(pointer, messages):
        if not (leading := leading and _instructs(piece)):
            yield piece


def _instructs(piece: Piece) -> bool:
    return piece[2].get("role") in ("system", "developer")


def _messages(pointer: str, messages: Any) -> Iterator[Piece]:
    for place, message in _items(pointer, messages):
        if not isinstance(message, dict):
            message = {"role": "user", "content": message}
        kind = message.get("type")
        if kind == "message":  # the default, where there is a role
            message = {name: value for name, value in message.items() if name != "type"}
        is_reply = message.get("role") == "assistant" or (
            isinstance(kind, str) and kind.endswith(("_call", "reasoning"))
        )
        yield place, REPLY if is_reply else ITEM, message


def _items(pointer: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield f"{pointer}/{index}", item
    elif value is not None:
        yield pointer, value


def _as_block(block: Any) -> dict[str, Any]:
    return block if isinstance(block, dict) else {"type": "text", "text": block}
