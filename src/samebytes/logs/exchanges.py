"""What the forms that keep HTTP requests and responses have in common."""

import base64
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from samebytes.logs.call import BadCall, Call, bare_url, whole_number
from samebytes.logs.opening import GZIP_START, MAX_SWELLING
from samebytes.providers import api_of, attempt_in, requested_model
from samebytes.providers.response_reader import read_response
from samebytes.reference.errors import InputError
from samebytes.reference.parse import MAX_TEXT_BYTES
from samebytes.values.exact_json import decode
from samebytes.values.pointers import resolve

Headers = list[tuple[str, str]]
_PACKED_STARTS = (GZIP_START, b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda")  # and zlib's
_SMALL_BYTES = 2**16  # however well it packs
_HEX = re.compile("(?:[0-9a-f]{2})++")


def call_of(url: Any, listed_headers: Any, sent: Any) -> Call | BadCall | None:
    """None for a request that is no call to a model, of which a capture has many."""
    url = bare_url(url) if isinstance(url, str) else None
    headers, sent = headers_of(listed_headers), _unpacked(sent)
    if isinstance(sent, bytes) and sent.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        try:
            sent = sent.decode()
        except UnicodeDecodeError:
            return BadCall("a request whose body is not UTF-8")
    call = Call(body=sent, url=url, headers=headers, attempt=attempt_in(headers or []))
    if isinstance(sent, str) and sent.lstrip("\ufeff \t\r\n").startswith("{"):
        return call
    is_known_path = api_of({}, url) is not None
    if isinstance(sent, dict) and (is_known_path or requested_model(sent, url)):
        call.order_is_known = False  # a cassette's writer may have sorted the names
        return call
    has_body = sent or header(headers, "content-length") not in ("", "0")
    if is_known_path and has_body and "json" in header(headers, "content-type").lower():
        return BadCall("a request whose JSON body is left out, or cannot be unpacked")
    return None


def add_response(call: Call, response: Any, answer: Any) -> None:
    """`response` holds the status. `answer` is its body, however the recorder kept that."""
    names = ("/status/code", "/code", "/status_code", "/statusCode", "/status")
    statuses = (whole_number(resolve(response, name)) for name in names)
    call.status = next((status for status in statuses if status is not None), call.status)
    answer = _unpacked(_joined(answer))
    read = read_response(answer)
    call.response_model = call.response_model or read.model
    call.response_id = call.response_id or read.id
    call.usage = call.usage or read.usage
    call.failed = read.failed
    if isinstance(answer, bytes) and not (read.model or read.usage or _is_utf8(answer)):
        call.warning = (
            "its response is packed with brotli or zstd, or damaged, so its usage could not be "
            "read; record with the header Accept-Encoding: gzip"
        )


def numbered(entries: Iterable[Call | BadCall | None]) -> list[Call | BadCall]:
    calls = []
    for number, call in enumerate(entries, 1):
        if call is not None:
            call.entry = number
            calls.append(call)
    return calls


def first(holder: Any, *pointers: str) -> Any:
    """Each recorder has its own name for most things."""
    return next(filter(None, (resolve(holder, pointer) for pointer in pointers)), None)


def headers_of(kept: Any) -> Headers | None:
    """From a list of names and values, or from a mapping to one value or several."""
    if isinstance(kept, list):
        pairs = [(resolve(each, "/name"), resolve(each, "/value")) for each in kept]
    elif isinstance(kept, dict):
        pairs = list(kept.items())
    else:
        return None
    return [
        (name, value.decode("latin-1") if isinstance(value, bytes) else str(value))
        for name, values in pairs
        for value in (values if isinstance(values, list) else [values])
        if isinstance(name, str) and value is not None
    ]


def header(headers: Headers | None, wanted: str) -> str:
    return next((value for name, value in headers or [] if name.lower() == wanted), "")


def from_base64(text: Any) -> bytes | None:
    try:
        return base64.b64decode(text) if isinstance(text, str) else None
    except ValueError:
        return None


def _joined(answer: Any) -> Any:
    """Node's recorders keep bytes as a list of chunks in hex or base64, or as that list's text."""
    if isinstance(answer, str) and answer.startswith('["'):
        with suppress(InputError):
            answer = decode(answer)
    elif isinstance(answer, str) and _HEX.fullmatch(answer):
        answer = [answer]
    if not isinstance(answer, list) or not all(isinstance(chunk, str) for chunk in answer):
        return answer
    if all(map(_HEX.fullmatch, answer)):
        return bytes.fromhex("".join(answer))
    return b"".join(from_base64(chunk) or b"" for chunk in answer)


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


def _is_utf8(data: bytes) -> bool:
    return "\ufffd" not in data.decode(errors="replace")
