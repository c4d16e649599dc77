"""`chain` (spec/chain.md)."""

import hashlib
from collections.abc import Iterable, Mapping, Set
from typing import TypedDict

from samebytes.reference.errors import InputError, Place, pointer_to, utf8

PREFIX = "prefix"
TOOL_SCHEMAS = "tool_schemas"

Fragment = tuple[str, str] | Mapping[str, str]


class Link(TypedDict):
    name: str
    digest: str


def prefix_chain(fragments: Iterable[Fragment], tool_serial: str | None = None) -> list[Link]:
    """The chain of `(source, content)` pairs, given in the order that they are rendered."""
    if isinstance(fragments, str | bytes | Mapping | Set) or not isinstance(fragments, Iterable):
        raise InputError("invalid-chain", "expected a list of fragments", "/fragments")

    contents: dict[str, list[bytes]] = {}  # CHAIN-3: in order of first appearance
    for index, fragment in enumerate(fragments):
        name, content = _read_fragment(fragment, ("fragments", index))
        contents.setdefault(name, []).append(content)

    links = [_link(name, b"\n\n".join(parts)) for name, parts in contents.items()]  # CHAIN-4
    if tool_serial is not None:  # CHAIN-5
        links.append(_link(TOOL_SCHEMAS, _text(tool_serial, ("tool_serial",))))
    return [*links, prefix_link(links)] if links else []


def prefix_link(links: list[Link]) -> Link:
    """CHAIN-6"""
    return _link(PREFIX, "".join(link["digest"] for link in links).encode())


def category(source: str) -> str:
    # CHAIN-1: the last piece that is not empty.
    last = next((piece for piece in reversed(source.split("::")) if piece), "")
    # CHAIN-2: one code point at a time, because str.lower() looks at a sigma's neighbours.
    return "".join(character.lower() for character in last)


def _link(name: str, data: bytes) -> Link:
    return {"name": name, "digest": hashlib.sha256(data).hexdigest()}


def _read_fragment(fragment: object, place: Place) -> tuple[str, bytes]:
    match fragment:
        case {"source": source, "content": content} | [source, content]:
            name = category(_text(source, (*place, "source")).decode())
        case _:
            message = "a fragment is a source and its content"
            raise InputError("invalid-chain", message, pointer_to(place))
    if name in (PREFIX, TOOL_SCHEMAS):  # CHAIN-7
        message = f"the category {name!r} is the name of one of the chain's own links"
        raise InputError("reserved-category", message, pointer_to((*place, "source")))
    return name, _text(content, (*place, "content"))


def _text(value: object, place: Place) -> bytes:
    if not isinstance(value, str):
        message = f"expected a string, not {type(value).__name__}"
        raise InputError("invalid-chain", message, pointer_to(place))
    return utf8(value, place)
