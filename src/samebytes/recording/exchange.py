"""One call as the Recorder or the gateway sees it, and the record that it becomes."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from samebytes._fast import fingerprint
from samebytes.logs.call import bare_url
from samebytes.prompts.blocks import stored_blocks
from samebytes.providers import requested_model
from samebytes.providers.response_reader import ResponseReader
from samebytes.reference.errors import InputError
from samebytes.reference.outline import outline
from samebytes.system.outline_key import outline_key
from samebytes.values.exact_json import decode

Sink = Callable[[dict[str, Any]], object]

logger = logging.getLogger("samebytes")
_OPENS_AN_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")


@contextmanager
def warning_on_error(consequence: str = "a call was not recorded") -> Iterator[None]:
    """A failure in the block never reaches the call that is watched."""
    try:
        yield
    except Exception as error:
        logger.warning("samebytes: %s: %s", consequence, cause_of(error))


def cause_of(error: Exception) -> str:
    """Most errors' messages may quote the body, so only their kind is told."""
    return str(error) if isinstance(error, OSError) else type(error).__name__


def is_call(content_type: str, body: bytes | None = None) -> bool:
    """False for a listing or an upload. `body` is None if it has not been read."""
    is_json = "json" in content_type.partition(";")[0].lower()
    return is_json if body is None else bool(body and (is_json or _OPENS_AN_OBJECT.match(body)))


class ReadBody(NamedTuple):
    value: Any  # None if the body cannot be parsed
    request_fp: str | None
    refused: str | None = None


def _read(body: object) -> ReadBody:
    value = None
    try:
        value = decode(body) if isinstance(body, bytes | str) else body
        return ReadBody(value, fingerprint(value))
    except InputError as error:
        return ReadBody(value, None, error.code)


@dataclass(eq=False)
class Exchange:
    """Made as a request is sent. The hashing waits for `record`, when the response has ended."""

    body: object  # the text that was sent; or a value, if it has no JSON text
    url: str | None
    attempt: int | None
    labels: Mapping[str, str]
    headers: Sequence[tuple[str, str]] = field(repr=False)  # empty if they are not known
    status: int | None = None
    response: ResponseReader = field(default_factory=ResponseReader)
    sent: datetime = field(default_factory=lambda: datetime.now(UTC))
    process: int = field(default_factory=os.getpid)
    _reading: ReadBody | None = None

    def reading(self) -> ReadBody:
        """Worked out once."""
        self._reading = self._reading or _read(self.body)
        return self._reading

    def record(self, keep_body: bool) -> dict[str, Any]:
        self.response.end()
        url = self.url and bare_url(self.url)
        value, request_fp, refused = self.reading()
        blocks = keyed_outline = None
        if request_fp:
            with warning_on_error("a record has no blocks"):
                blocks = stored_blocks(value, url, self.headers)
            if key := outline_key():
                with warning_on_error("a record has no outline"):
                    keyed_outline = outline(value, key)
        record = {
            "request_fp": request_fp,
            "template_version": self.labels.get("template_version"),
            "requested_model": requested_model(value, url),
            "response_model": self.response.model,
        }
        optional = {
            "refused": refused,
            "time": self.sent.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "url": url,
            "case": self.labels.get("case"),
            "session": self.labels.get("session"),
            "attempt": self.attempt,
            "status": self.status,
            "response_id": self.response.id,
            "usage": self.response.usage or None,
            "blocks": blocks,
            "outline": keyed_outline,
            "body": self._text() if keep_body else None,
        }
        return record | {name: value for name, value in optional.items() if value is not None}

    def _text(self) -> str | None:
        if isinstance(self.body, bytes):
            with suppress(UnicodeDecodeError):
                return self.body.decode()
        return self.body if isinstance(self.body, str) else None
