"""From a value or a text to its canonical form. None leaves it to the reference."""

from typing import Any

from samebytes._fast import as_is, codec, stand_ins
from samebytes._fast.codec import Utf8
from samebytes.reference.parse import MAX_TEXT_BYTES

# ValueError covers InputError, and text that is not JSON or holds a lone surrogate.
_DOUBTS = (ValueError, TypeError, RecursionError)
_MOST_SETTINGS = 50


def from_value(value: object) -> Utf8 | None:
    try:
        return as_is.write(_with_whole_settings(value)) or stand_ins.write(value)[0]
    except _DOUBTS:
        return None


def _with_whole_settings(value: object) -> object:
    """A request's whole floats are mostly at the top, where a copy is cheaper than a search."""
    if type(value) is not dict or len(value) > _MOST_SETTINGS:
        return value
    copy = value.copy()
    for name, item in value.items():
        if type(item) is float and type(name) is str:
            copy[name] = codec.as_int_if_whole(item)
    return copy


def from_text(text: Utf8 | str) -> tuple[Utf8, Any] | None:
    """The canonical form, and the value if that was written with no stand-in."""
    if type(text) not in (bytes, str, bytearray) or len(text) > MAX_TEXT_BYTES:
        return None
    try:
        data = text.encode() if isinstance(text, str) else bytes(text)
        if len(data) > MAX_TEXT_BYTES:
            return None
        value, length = codec.read(data)
        written = as_is.write_parsed(value, length) if length else None
        if not written:
            written, value = stand_ins.write(value)
    except _DOUBTS:
        return None
    # msgspec drops a repeated name unseen. But it writes nothing longer than it read it, floats
    # aside, so without stand-ins nothing can make up for the length of a lost member.
    if (value is not None and len(written) == length) or codec.kept_every_member(data, written):
        return written, value
    return None
