"""One call of a log, and the forms in which logs hold calls."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from samebytes._text import count
from samebytes.reference.parse import RepeatedName
from samebytes.traffic.responses import reply_to
from samebytes.traffic.values import DECODER, after_space, decode, dig, dump

EXPECTED = (
    "records with a request_fp or a body, or request bodies, as JSON Lines or a JSON array; "
    "a batch; or a HAR file"
)
_BODY_MEMBERS = ("messages", "input", "model", "prompt", "contents", "system", "tools")
_RESPONSE_OBJECTS = ("chat.completion", "chat.completion.chunk", "response")
_BEFORE_NAME = re.compile(r'\s*[{,]\s*(?=")')
_KINDS = {str: "a string", list: "an array", bool: "a boolean", type(None): "null"}


@dataclass(slots=True)
class Call:
    body: Any = None  # as logged: JSON text, a value, or None
    request_fp: str | None = None
    template_version: str | None = None
    response_model: str | None = None
    url: str | None = None
    case: str | None = None
    session: str | None = None
    attempt: int = 1
    status: int | None = None
    usage: Any = None
    blocks: Any = None
    altered: str | None = None  # "redacted" or "cut"
    is_bare: bool = False
    # Where it stands. A call in a batch or a HAR file has an entry, counted from 1.
    number: int = 0
    bad_lines_before: int = 0
    file: str = ""
    line: int = 0
    entry: int | None = None
    source: str = ""  # the record's own text, when its body is a value

    @property
    def has_true_body(self) -> bool:
        return self.body is not None and self.altered is None

    def body_value(self) -> Any:
        return decode(self.body) if isinstance(self.body, str) else self.body

    def body_bytes(self) -> bytes:
        """The body as the log spells it: with its key order, numbers and escapes."""
        text = self.body if isinstance(self.body, str) else _member_text(self.source, "body")
        return dump(self.body) if text is None else text.encode(errors="surrogatepass")

    def place(self) -> dict[str, Any]:
        place = {"file": self.file, "line": self.line}
        return place if self.entry is None else place | {"entry": self.entry}


class NotACall(Exception):
    """Says what was found instead, and quotes none of it."""

    entry: int | None = None


def calls_in(value: Any, source: str = "") -> Iterator[Call | NotACall]:
    """The calls in one JSON value, whose text is `source`."""
    har, batch = dig(value, ("log", "entries")), dig(value, ["requests"])
    entries: Iterator[Call | NotACall | None]
    if isinstance(har, list):
        entries = map(_from_har, har)
    elif isinstance(batch, list) and "request_fp" not in value and "body" not in value:
        entries = map(_from_line, batch)
    else:
        yield _from_line(value, source)
        return
    for number, entry in enumerate(entries, 1):
        if entry is not None:
            entry.entry = number
            yield entry


def _from_line(value: Any, source: str = "") -> Call | NotACall:
    if isinstance(value, RepeatedName):
        return NotACall("an object that repeats a name")
    if not isinstance(value, dict):
        return NotACall(f"{_KINDS.get(type(value), 'a number')}, not an object")
    body = value.get("params" if "custom_id" in value and "body" not in value else "body")
    if "request_fp" in value or isinstance(body, str | dict | RepeatedName):
        return _from_record(value, body, source)
    if value.get("object") in _RESPONSE_OBJECTS or {"role", "stop_reason"} <= value.keys():
        return NotACall("a response, not a request")
    if any(name in value for name in _BODY_MEMBERS):
        return Call(body=value, is_bare=True)
    members = count(len(value), "member")
    return NotACall(f"an object of {members}, with no request_fp, body, model, messages or input")


def _from_record(record: dict[str, Any], body: Any, source: str) -> Call | NotACall:
    texts: dict[str, Any] = {}
    for name in ("request_fp", "template_version", "response_model", "case", "session", "url"):
        value = record.get(name)
        if value is None and name == "case":
            value = record.get("custom_id")
        if isinstance(value, dict | list | RepeatedName):
            return NotACall(f"a record whose {name} is not a string")
        texts[name] = None if value is None else str(value)
    attempt, status, altered = map(record.get, ("attempt", "status", "body_altered"))
    url = texts.pop("url")
    return Call(
        **texts,
        body=body,
        url=url and bare_url(url),
        attempt=_whole_number(attempt) or 1,
        status=_whole_number(status),
        usage=record.get("usage"),
        blocks=record.get("blocks"),
        altered=None if not altered else "cut" if altered == "cut" else "redacted",
        source="" if body is None or isinstance(body, str) else source,
    )


def _whole_number(value: Any) -> int | None:
    """Some loggers write every field as a string."""
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    return value if isinstance(value, int) else None


def _from_har(entry: Any) -> Call | NotACall | None:
    """None for a request with no JSON body, of which a browser's capture has many."""
    request, response = dig(entry, ["request"]), dig(entry, ["response"])
    if not isinstance(request, dict):
        return NotACall("a HAR entry with no request")
    text, url = dig(request, ("postData", "text")), request.get("url")
    if not isinstance(text, str) or not text.lstrip("\ufeff \t\r\n").startswith("{"):
        return None
    content = dig(response, ("content", "text"))
    if isinstance(content, str) and dig(response, ("content", "encoding")) == "base64":
        with suppress(ValueError):
            content = base64.b64decode(content)
    reply = reply_to(content)
    headers = request.get("headers")
    retries = (
        _whole_number(dig(header, ["value"]))
        for header in (headers if isinstance(headers, list) else ())
        if dig(header, ["name"]) in ("x-stainless-retry-count", "X-Stainless-Retry-Count")
    )
    return Call(
        body=text,
        url=bare_url(url) if isinstance(url, str) else None,
        attempt=(next(retries, 0) or 0) + 1,
        status=_whole_number(dig(response, ["status"])),
        response_model=reply.model,
        usage=reply.usage,
    )


def bare_url(url: str) -> str | None:
    """Without the query, the fragment, a user's name and a password. None if malformed."""
    try:
        parts = urlsplit(url)
        if not parts.netloc and "@" in parts.path.partition("/")[0]:  # user:password@host/path
            parts = urlsplit(f"//{url}")
        host = parts.netloc.rpartition("@")[2]
        bare = parts._replace(netloc=host, query="", fragment="").geturl()
        _ = urlsplit(bare).port  # raises if a slash in a password made it look like the host
    except ValueError:
        return None
    return bare


def _member_text(source: str, wanted: str) -> str | None:
    """A member's value as it is spelled in the text of an object that has already been read."""
    end = 0
    while before_name := _BEFORE_NAME.match(source, end):
        name, end = DECODER.raw_decode(source, before_name.end())
        start = after_space(source, source.index(":", end) + 1)
        _, end = DECODER.raw_decode(source, start)
        if name == wanted:
            return source[start:end]
    return None
