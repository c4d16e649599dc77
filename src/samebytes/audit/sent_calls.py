"""The calls that a service sent. Their bodies are held in memory, and written nowhere."""

import hashlib
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from samebytes.audit.allowances import Allowances
from samebytes.audit.causes import is_safe_to_show
from samebytes.audit.outlines import Body
from samebytes.audit.verify import MOST_NOTICED, fingerprint_or_refusal
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.providers import is_model_call

MAX_KEPT_BYTES = 256 * 2**20


@dataclass(eq=False, slots=True)
class Request:
    """One body under one case, however often it was sent."""

    right: str | None  # its fingerprint
    refused: str | None
    case: str | None
    url: str | None
    body: Body  # with no text, if the capture has none or it was not kept
    has_body: bool = False  # in the capture
    expected: str | None = None  # the fingerprint, less what is ignored
    excused: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def passing_values(self) -> list[str | None]:
        return [self.right, *self.excused]


class SentCalls:
    def __init__(self, allowances: Allowances, settled: Container[str | None]) -> None:
        """A body whose fingerprint is among the `settled` values will not be looked at again."""
        self.by_number: dict[int, Request] = {}
        self._allowances, self._settled = allowances, settled
        self._requests: dict[object, Request] = {}
        self._room = MAX_KEPT_BYTES

    def add_record(self, record: dict[str, Any]) -> None:
        """From the gateway, which has hashed the body."""
        text = record["body"].encode(errors="surrogatepass") if "body" in record else None
        right, refused, case, url = map(record.get, ("request_fp", "refused", "case", "url"))
        self._add(len(self.by_number) + 1, Request(right, refused, case, url, Body(text)))

    def add_call(self, call: Call, reader: Reader) -> None:
        """From a capture. Without the body, its own fingerprint is taken on trust."""
        right, refused, text = call.fingerprint, call.refused, None
        if call.has_true_body:
            (right, refused), text = fingerprint_or_refusal(call.body), call.body_bytes()
        if refused or (right and is_safe_to_show(right)):
            body = Body(text, call.order_is_known, call.outline)
            self._add(call.number, Request(right, refused, call.case, call.url, body))
        else:
            reader.reject(call, "the call has neither the body as sent nor its fingerprint")

    def to_be_judged(self, logged: Container[str | None]) -> dict[int, Request]:
        """A service need not log a token count or an embedding."""
        return {
            number: request
            for number, request in self.by_number.items()
            if is_model_call(request.url) or any(v in logged for v in request.passing_values)
        }

    def _add(self, number: int, request: Request) -> None:
        text = request.body.text
        identity = (request.right or number) if text is None else hashlib.sha256(text).digest()
        known = self._requests.setdefault((request.case, request.url, identity), request)
        self.by_number[number] = known
        request.expected = request.right
        if known is request and text is not None:
            request.has_body = True
            _, request.expected, request.excused = self._allowances.expected(text, request.right)
            is_needed = request.right not in self._settled or number <= MOST_NOTICED
            if is_needed and len(text) <= self._room:
                self._room -= len(text)
            else:
                request.body = request.body._replace(text=None)
