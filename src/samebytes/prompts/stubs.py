"""The stubs that stand for text in an outline (spec/outline.md), such as `#1bd247dddfe51eac:4`."""

import re
from collections.abc import Set
from typing import Any

from samebytes.reference.outline import BILLING

_STUB = r"#(?P<digest>[0-9a-f]{16}):(?P<size>\d{1,15})(?::(?P<order>[0-9a-f]{8}))?"
_WHOLE_STUB = re.compile(f"{_STUB}(?P<billing>:billing)?")
STUB_IN_TEXT = re.compile(f'{_STUB}"'.encode())


def is_stub(value: object) -> bool:
    return isinstance(value, str) and bool(_WHOLE_STUB.fullmatch(value.removeprefix(BILLING)))


def as_body(shape: Any, ordered: Set[str], name: str = "") -> Any:
    """A shape that the providers' rules can read as they read a body.

    A stub keeps the order of its names only under the members in `ordered`, and a billing block
    opens with the words that it had.
    """
    if isinstance(shape, dict):
        return {name: as_body(value, ordered, name) for name, value in shape.items()}
    if isinstance(shape, list):
        return [as_body(item, ordered, name) for item in shape]
    stub = _WHOLE_STUB.fullmatch(shape) if isinstance(shape, str) else None
    if stub is None or (stub["order"] and name in ordered):
        return shape
    return f"{BILLING if stub['billing'] else ''}#{stub['digest']}:{stub['size']}"


def without_order(text: bytes) -> bytes:
    return STUB_IN_TEXT.sub(rb'#\g<digest>:\g<size>"', text)


def size_of(text: bytes) -> int:
    """Of a block's text, were each stub the value that it stands for."""
    stubs = STUB_IN_TEXT.finditer(text)
    return len(text) + sum(int(stub["size"]) - len(b'"' + stub[0]) for stub in stubs)
