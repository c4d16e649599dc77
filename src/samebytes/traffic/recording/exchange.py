"""One call as the Recorder sees it, and the record that it becomes."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from types import TracebackType
from typing import Any

from samebytes._fast import fingerprint
from samebytes.reference.errors import InputError
from samebytes.traffic.cache.blocks import cut
from samebytes.traffic.exact_json import decode
from samebytes.traffic.logs.call import bare_url
from samebytes.traffic.providers import api_of, requested_model
from samebytes.traffic.response_reader import ResponseReader

Sink = Callable[[dict[str, Any]], object]

logger = logging.getLogger("samebytes")


class Harmless:
    """A `with` block whose failure is a warning, and never reaches the call that is watched."""

    def __init__(self, consequence: str = "a call was not recorded") -> None:
        self._consequence = consequence

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        if not isinstance(error, Exception):
            return False
        logger.warning("samebytes: %s: %s", self._consequence, _cause(error))
        return True


def _cause(error: Exception) -> str:
    """Most errors' messages may quote the body, so only their kind is told."""
    if isinstance(error, InputError):
        return f"its body has no fingerprint ({error.code})"
    return str(error) if isinstance(error, OSError) else type(error).__name__


@dataclass(eq=False)
class Exchange:
    """Made as a request is sent. The hashing waits for `finish`, when the response has ended."""

    sink: Sink
    keep_body: bool
    labels: Mapping[str, str]
    body: bytes | str
    url: str | None
    attempt: int | None
    status: int | None = None
    response: ResponseReader = field(default_factory=ResponseReader)
    sent: datetime = field(default_factory=lambda: datetime.now(UTC))

    def finish(self) -> None:
        with Harmless():
            self.response.end()
            self.sink(self._record())

    def _record(self) -> dict[str, Any]:
        body = decode(self.body)
        record = {
            "request_fp": fingerprint(body),
            "template_version": self.labels.get("template_version"),
            "requested_model": requested_model(body),
            "response_model": self.response.model,
        }
        url = self.url and bare_url(self.url)
        api = api_of(body, url)
        optional = {
            "time": self.sent.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "url": url,
            "case": self.labels.get("case"),
            "session": self.labels.get("session"),
            "attempt": self.attempt,
            "status": self.status,
            "usage": self.response.usage or None,
            "blocks": api and cut(api, body, url).stored(),
        }
        if self.keep_body:
            optional["body"] = self.body if isinstance(self.body, str) else self.body.decode()
        return record | {name: value for name, value in optional.items() if value is not None}
