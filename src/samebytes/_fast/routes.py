"""From a value or a text to its canonical form. None leaves it to the reference."""

from typing import Any

from samebytes._fast import as_is, codec, stand_ins
from samebytes._fast.codec import Utf8
from samebytes.reference.parse import MAX_TEXT_BYTES

# ValueError covers InputError, and text that is not JSON or holds a lone surrogate.
_DOUBTS = (ValueError, TypeError, RecursionError)


def from_value(value: object) -> Utf8 | None:
    try:
        return as_is.write(value) or stand_ins.write(value)[0]
    except _DOUBTS:
        return None


def from_text(text: Utf8 | str) -> tuple[Utf8, Any] | None:
    """The canonical form, and the value if that was written with no stand-in."""
    if type(text) not in (bytes, str, bytearray) or len(text) > MAX_TEXT_BYTES:
        return None
    try:
        data = text.encode() if isinstance(text, str) else bytes(text)
        if len(data) > MAX_TEXT_BYTES:
            return None
        value, length = codec.read(data)
        written = as_is.write(value, length) if length else None
        if not written:
            written, value = stand_ins.write(value)
    except _DOUBTS:
        return None
    # msgspec drops a repeated name unseen. But it writes nothing longer than it read it, floats
    # aside, so without stand-ins nothing can make up for the length of a lost member.
    if (value is not None and len(written) == length) or codec.kept_every_member(data, written):
        return written, value
    return None
