"""The calls that a service sent. Their bodies are held in memory, and written nowhere."""

import hashlib
from collections.abc import Container
from typing import Any

from samebytes.audit.matching import Request
from samebytes.audit.verify import fingerprint_or_refusal
from samebytes.diagnosis.explaining.causes import is_safe_to_show
from samebytes.diagnosis.explaining.excuses import Excuses
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.providers import is_model_call

MAX_KEPT_BYTES = 256 * 2**20


class SentCalls:
    """`logged` holds the values seen so far. A body that was logged rightly is not needed."""

    def __init__(self, excuses: Excuses, logged: Container[str | None]) -> None:
        self.by_number: dict[int, Request] = {}
        self.kept: list[Request] = []
        self._excuses, self._logged = excuses, logged
        self._requests: dict[object, Request] = {}
        self._auxiliary: list[int] = []
        self._room, self._since_clearing = MAX_KEPT_BYTES, 0

    def add_record(self, record: dict[str, Any]) -> None:
        """From the gateway, which has hashed the body."""
        right, body = record["request_fp"], record.get("body")
        request = Request(
            right, record.get("refused"), record.get("case"), record.get("url"), right
        )
        text = None if body is None else body.encode(errors="surrogatepass")
        self._add(len(self.by_number) + 1, request, text)

    def add_call(self, call: Call, reader: Reader) -> None:
        """From a capture. Without the body, its own fingerprint is taken on trust."""
        right, refused, text = call.fingerprint, call.refused, None
        if call.has_true_body:
            (right, refused), text = fingerprint_or_refusal(call.body), call.body_bytes()
        if refused or (right and is_safe_to_show(right)):
            request = Request(right, refused, call.case, call.url, right)
            self._add(call.number, request, text)
        else:
            reader.reject(call, "the call has neither the body as sent nor its fingerprint")

    def forget_unlogged_auxiliary_calls(self) -> None:
        """A service need not log a token count or an embedding."""
        for number in self._auxiliary:
            if not any(value in self._logged for value in self.by_number[number].answers):
                del self.by_number[number]

    def _add(self, number: int, request: Request, text: bytes | None) -> None:
        if not is_model_call(request.url):
            self._auxiliary.append(number)
        body = (request.right or number) if text is None else hashlib.sha256(text).digest()
        known = self._requests.setdefault((request.case, request.url, body), request)
        self.by_number[number] = known
        if known is request and text is not None:
            request.has_body = True
            text, request.due = self._excuses.due(text, request.right)
            if request.due and request.due != request.right:
                request.excused[request.due] = ()
            for value, faults in self._excuses.accepted(text):
                request.excused.setdefault(value, faults)
            self._keep(request, text)

    def _keep(self, request: Request, text: bytes) -> None:
        self._since_clearing += len(text)
        if len(text) > self._room and self._since_clearing > MAX_KEPT_BYTES // 16:
            self._clear()
        if len(text) <= self._room:
            self._room -= len(text)
            request.text = text
            self.kept.append(request)

    def _clear(self) -> None:
        self._since_clearing = 0
        for old in self.kept:
            if old.text and any(value in self._logged for value in old.answers):
                self._room += len(old.text)
                old.text = None
        self.kept = [old for old in self.kept if old.text]
