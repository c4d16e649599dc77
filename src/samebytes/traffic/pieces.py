"""The ways in which a member of a body falls into blocks. The tables in apis.py name them."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

from samebytes.reference.errors import pointer_to

# A block's tag. A setting is tagged with its own name instead.
ITEM = "item"
REPLY = "reply"  # an item that the model wrote

_ROLE_AND_CONTENT = {"role", "content"}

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
        if type(message) is not dict:
            yield place, ITEM, message
            continue
        role, content = message.get("role"), message.get("content")
        tag = REPLY if role == "assistant" else ITEM
        if type(content) is list:
            for index, block in enumerate(content):
                yield f"{place}/content/{index}", tag, {**_as_block(block), "role": role}
        else:
            yield f"{place}/content", tag, {**_as_block(content), "role": role}


def beside_content(pointer: str, messages: Any) -> Iterator[Piece]:
    """What `content_blocks` leaves out."""
    for index, message in enumerate(messages if type(messages) is list else ()):
        if type(message) is dict and not message.keys() <= _ROLE_AND_CONTENT:
            for name, value in message.items():
                if name not in _ROLE_AND_CONTENT and value is not None:
                    yield pointer + pointer_to([index, name]), ITEM, value


def whether(tag: str, member: str, value: object) -> Cutter:
    """A setting that is on when any content block has this member. It points at the first."""

    def search(blocks: list[Any], depth: int) -> str | None:
        for index, block in enumerate(blocks):
            if type(block) is not dict:
                continue
            if block.get(member) == value:
                return f"/{index}"
            inner = block.get("content")
            if type(inner) is list and depth and (path := search(inner, depth - 1)):
                return f"/{index}/content{path}"
        return None

    def cutter(pointer: str, messages: Any) -> Iterator[Piece]:
        if type(messages) is list and (path := search(messages, depth=3)):
            yield pointer + path, tag, True

    return cutter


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
