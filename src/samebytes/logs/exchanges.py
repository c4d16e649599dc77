"""What the forms that keep HTTP requests and responses have in common."""

import base64
import zlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from samebytes.logs.call import Call, NotACall, bare_url, whole_number
from samebytes.logs.unpacking import GZIP_START, MAX_SWELLING
from samebytes.providers import api_of, attempt_in
from samebytes.providers.response_reader import read_response
from samebytes.reference.parse import MAX_TEXT_BYTES

Headers = list[tuple[str, str]]
_PACKED_STARTS = (GZIP_START, b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda")  # and zlib's
_SMALL_BYTES = 2**16  # however well it packs


def call_of(
    *, url: Any, headers: Headers | None, sent: Any, status: Any, answer: Any, time: datetime | None
) -> Call | NotACall | None:
    """None for a request that is no call to a model, of which a capture has many."""
    url = bare_url(url) if isinstance(url, str) else None
    sent = _unpacked(sent)
    if isinstance(sent, bytes) and sent.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        try:
            sent = sent.decode()
        except UnicodeDecodeError:
            return NotACall("a request whose body is not UTF-8")
    if not isinstance(sent, str) or not sent.lstrip("\ufeff \t\r\n").startswith("{"):
        return _passed_over(url, headers or [], sent)
    response = read_response(_unpacked(answer))
    return Call(
        body=sent,
        url=url,
        headers=headers,
        attempt=attempt_in(headers or []),
        status=whole_number(status),
        time=time,
        response_model=response.model,
        response_id=response.id,
        usage=response.usage,
    )


def header(headers: Iterable[tuple[str, str]], wanted: str) -> str:
    return next((value for name, value in headers if name.lower() == wanted), "")


def from_base64(text: Any) -> bytes | None:
    try:
        return base64.b64decode(text) if isinstance(text, str) else None
    except ValueError:
        return None


def _passed_over(url: str | None, headers: Headers, sent: Any) -> NotACall | None:
    """To leave out a call to a model in silence would be to misread the log."""
    if url is None or api_of({}, url) is None:
        return None
    if isinstance(sent, dict):
        return NotACall("a request whose body was parsed and written again, not kept as sent")
    is_json = "json" in header(headers, "content-type").lower()
    has_body = sent or header(headers, "content-length") not in ("", "0")
    if is_json and has_body:
        return NotACall("a request whose JSON body is left out, or cannot be unpacked")
    return None


def _unpacked(body: Any) -> Any:
    """By its first bytes, since recorders unpack a body and leave its Content-Encoding."""
    if not isinstance(body, bytes) or not body.startswith(_PACKED_STARTS):
        return body
    unpacker = zlib.decompressobj(wbits=47)
    room = min(max(len(body) * MAX_SWELLING, _SMALL_BYTES), MAX_TEXT_BYTES)
    try:
        data = unpacker.decompress(body, room)
    except zlib.error:
        return body
    return data if unpacker.eof else body
