"""One call of a log, whatever form the log has."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from samebytes.logs.hashes import is_hash
from samebytes.values.exact_json import DECODER, decode, dump_even_if_refused

_BEFORE_NAME = re.compile(r'\s*[{,]\s*(?=")')
_AFTER_NAME = re.compile(r"\s*:\s*")


@dataclass(slots=True)
class Call:
    body: Any = None  # as logged: JSON text, a value, or None
    request_fp: str | None = None  # as logged, which may be any text; see `fingerprint`
    template_version: str | None = None
    requested_model: str | None = None
    response_model: str | None = None
    url: str | None = None
    case: str | None = None
    session: str | None = None
    attempt: int = 1
    status: int | None = None
    usage: Any = None
    blocks: Any = None
    outline: Any = None
    run: str | None = None  # the id of one run of `record`
    baseline: Any = None  # the options that a baseline was written with
    time: datetime | None = None  # with its offset
    response_id: str | None = None
    refused: str | None = None  # the spec's code, when the body sent had no fingerprint
    # The request's, as the log spells them. They may hold keys, and are never to be printed.
    headers: list[tuple[str, str]] | None = field(default=None, repr=False)
    altered: str | None = None  # "redacted" or "cut"
    is_bare: bool = False
    order_is_known: bool = True  # False if whoever kept the body may have sorted its names
    failed: bool = False  # its response is an error, whatever the status says
    warning: str | None = None  # what could not be read of it
    # Where it stands. A call in a list, as in a HAR file, has an entry, counted from 1.
    number: int = 0
    bad_lines_before: int = 0
    file: str = ""
    line: int = 0
    entry: int | None = None
    source: str = ""  # the record's own text, if known, when its body is a value

    @property
    def fingerprint(self) -> str | None:
        """The logged `request_fp`, if it is a hash at all."""
        return self.request_fp if self.request_fp and is_hash(self.request_fp) else None

    @property
    def has_true_body(self) -> bool:
        return self.body is not None and self.altered is None

    def body_value(self) -> Any:
        return decode(self.body) if isinstance(self.body, str) else self.body

    def body_bytes(self) -> bytes:
        """The body as the log spells it: with its key order, numbers and escapes."""
        text = self.body if isinstance(self.body, str) else _member_text(self.source, "body")
        if text is None:
            return dump_even_if_refused(self.body)
        return text.encode(errors="surrogatepass")

    def place(self) -> dict[str, Any]:
        place = {"file": self.file, "line": self.line}
        return place if self.entry is None else place | {"entry": self.entry}


@dataclass(slots=True)
class BadCall:
    """What stands where a call should. `what` says so, and quotes none of it."""

    what: str
    line: int = 0
    entry: int | None = None


def whole_number(value: Any) -> int | None:
    """Some loggers write every field as a string."""
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    return value if isinstance(value, int) else None


@lru_cache(maxsize=16)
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
        start = next(_AFTER_NAME.finditer(source, end)).end()
        _, end = DECODER.raw_decode(source, start)
        if name == wanted:
            return source[start:end]
    return None
