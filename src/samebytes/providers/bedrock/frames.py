"""AWS's binary event stream.

A frame is its length, its headers' length, a checksum of those, the headers, the payload, and a
checksum of it all.
"""

import json
import struct
from base64 import b64decode
from collections.abc import Iterable, Iterator
from zlib import crc32

from samebytes.providers.common.replies import json_bytes
from samebytes.providers.common.splitting import Body

_STRING_HEADER = 7
_PRELUDE_BYTES, _CHECKSUM_BYTES = 12, 4


class Frames:
    """The payloads of a stream. A damaged frame ends it."""

    def __init__(self) -> None:
        self._held = bytearray()
        self._is_damaged = False

    def feed(self, piece: bytes) -> Iterator[bytes]:
        if not self._is_damaged:
            self._held += piece
        while len(self._held) >= _PRELUDE_BYTES:
            length, headers_length = struct.unpack_from(">II", self._held)
            if _is_sound(self._held[:_PRELUDE_BYTES]) and len(self._held) < length:
                return
            whole = bytes(self._held[:length])
            if length < _PRELUDE_BYTES + _CHECKSUM_BYTES or not _is_sound(whole):
                self._is_damaged = True
                self._held.clear()
                return
            del self._held[:length]
            yield _unwrapped(whole[_PRELUDE_BYTES + headers_length : -_CHECKSUM_BYTES])

    def end(self) -> Iterable[bytes]:
        return ()


def _is_sound(data: bytes | bytearray) -> bool:
    return data == _with_checksum(bytes(data[:-_CHECKSUM_BYTES]))


def _unwrapped(payload: bytes) -> bytes:
    """InvokeModel wraps each of its provider's events in base64."""
    try:
        return b64decode(json.loads(payload)["bytes"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return payload


def frame(event: str, payload: Body) -> bytes:
    fields = {":event-type": event, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        struct.pack(">B", len(name))
        + name.encode()
        + struct.pack(">BH", _STRING_HEADER, len(value))
        + value.encode()
        for name, value in fields.items()
    )
    content = headers + json_bytes(payload)
    return _with_checksum(
        _with_checksum(struct.pack(">II", len(content) + 16, len(headers))) + content
    )


def _with_checksum(data: bytes) -> bytes:
    return data + struct.pack(">I", crc32(data))
