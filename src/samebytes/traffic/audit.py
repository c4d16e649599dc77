"""Whether each fingerprint that a service logged is that of a body that it sent."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from samebytes.traffic.auditing.logged_values import NO_DIGEST, Logged
from samebytes.traffic.auditing.pairing import Pairs, Request
from samebytes.traffic.explaining.causes import OUR_LIMITS, Causes
from samebytes.traffic.explaining.excuses import Excuses
from samebytes.traffic.logs.call import Call
from samebytes.traffic.logs.reader import Reader
from samebytes.traffic.verify import fingerprint_or_refusal

if TYPE_CHECKING:
    from samebytes.traffic.explaining.explainer import Sent
    from samebytes.traffic.explaining.proof import Explanation

VERDICTS = ("match", "mismatch", "unlogged", "unsent")

MAX_KEPT_BYTES = 256 * 2**20
# The effort for a call, by how many searches have already found nothing.
EFFORTS = [2_000_000] * 2 + [400_000] * 6 + [30_000] * 100
FULL_EFFORT = 4_000_000
_MOST_FOR_THE_CATALOGUE = 8  # searches of it that find nothing
_MOST_NOTICED = 200


class Auditor:
    def __init__(self, reader: Reader, excuses: Excuses, diagnose_all: bool) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
        self.causes = Causes()
        self.excused = 0
        self.logged: list[Logged] = []
        self.calls: list[Request | None] = []  # None for one that cannot be judged
        self._reader, self._excuses, self._diagnose_all = reader, excuses, diagnose_all
        self._requests: dict[object, Request] = {}
        self._seen: set[str | None] = set()
        self._kept: list[Request] = []
        self._room = MAX_KEPT_BYTES
        self._found: dict[Request, Explanation | None] = {}  # of those that were searched

    def note_logged(self, values: Sequence[Logged]) -> None:
        self.logged += values
        self._seen.update(entry.value for entry in values)

    def note_record(self, record: dict[str, Any]) -> None:
        """From the gateway, which has hashed the body."""
        body = record.get("body")
        text = None if body is None else body.encode(errors="surrogatepass")
        right, refused = record["request_fp"], record.get("refused")
        self._note(text, right, refused, record.get("case"), record.get("url"))

    def note_call(self, call: Call) -> None:
        """From a capture. Without the body, its own fingerprint is taken on trust."""
        if call.has_true_body:
            self._note(call.body_bytes(), *fingerprint_or_refusal(call.body), call.case, call.url)
        elif call.request_fp or call.refused:
            self._note(None, call.request_fp, call.refused, call.case, call.url)
        else:
            self._reader.reject(call, "the call has neither the body as sent nor its fingerprint")
            self.calls.append(None)

    def _note(
        self,
        text: bytes | None,
        right: str | None,
        refused: str | None,
        case: str | None,
        url: str | None,
    ) -> None:
        key = (
            case,
            url,
            right or len(self.calls) if text is None else hashlib.sha256(text).digest(),
        )
        if key not in self._requests:
            request = self._requests[key] = Request(right, refused, case, url, None, right)
            if text is not None:
                text, request.due = self._excuses.due(text, right)
                if request.due not in (right, None):
                    request.excused[str(request.due)] = ()
                for value, faults in self._excuses.accepted(text):
                    request.excused.setdefault(value, faults)
                self._keep(request, text)
        self._requests[key].times += 1
        self.calls.append(self._requests[key])

    def _keep(self, request: Request, text: bytes) -> None:
        """Bodies stay in memory. When it is full, those that were logged rightly make room."""
        if len(text) > self._room:
            for old in self._kept:
                if old.text and not self._seen.isdisjoint(old.answers):
                    self._room += len(old.text)
                    old.text = None
            self._kept = [old for old in self._kept if old.text]
        if len(text) <= self._room:
            self._room -= len(text)
            request.text = text
            self._kept.append(request)

    def rows(self) -> Iterator[dict[str, Any]]:
        pairs = Pairs(list(self._requests.values()), self.logged)
        pairs.by_case()
        wrong = [r for r in self._requests.values() if pairs.values.get(r, "") not in r.answers]
        if wrong and self.logged:
            self._explain(pairs, wrong)
        for row in self._rows(pairs):
            self.verdicts[row["verdict"]] += 1
            yield row

    def _explain(self, pairs: Pairs, wrong: list[Request]) -> None:
        from samebytes.traffic.explaining.explainer import Explainer  # slow to load

        explainer = Explainer()
        for request in self._kept[:_MOST_NOTICED]:
            explainer.notice(_sent(request))
        # A small body is the quickest to explain, and teaches what to try on the large ones.
        wrong = sorted((r for r in wrong if r.text), key=lambda request: len(request.text or b""))
        efforts = [FULL_EFFORT] * 2 * len(wrong) if self._diagnose_all else EFFORTS
        failures, tried_with = 0, dict.fromkeys(wrong, frozenset({""}))
        for request in wrong * 2:  # again, with what later calls have taught
            if self._found.get(request) or tried_with[request] == explainer.lessons:
                continue
            if failures < len(efforts) and (values := _candidates(pairs, request)):
                effort = (
                    min(efforts[failures], EFFORTS[2])
                    if request in self._found
                    else efforts[failures]
                )
                tried_with[request] = explainer.lessons
                found = self._found[request] = explainer.by_edits(_sent(request), values, effort)
                failures += not found
                if found and request not in pairs.values:
                    pairs.take(request, found.logged)
        pairs.in_order()
        failures = 0
        for request in wrong:
            value, may_try = pairs.values.get(request), failures < _MOST_FOR_THE_CATALOGUE
            is_open = value not in (None, NO_DIGEST) and not self._found.get(request)
            if is_open and (may_try or self._diagnose_all):
                found = explainer.by_catalogue(_sent(request), str(value), self._diagnose_all)
                self._found[request] = found
                failures += not found

    def _rows(self, pairs: Pairs) -> Iterator[dict[str, Any]]:
        pairs.in_order()
        # Under each value, the first call of each fingerprint.
        under: dict[str | None, dict[str | None, int]] = {}
        for number, request in enumerate(self.calls, 1):
            if request and (value := pairs.values.get(request)) not in (None, NO_DIGEST):
                under.setdefault(value, {}).setdefault(request.due, number)
        for number, request in enumerate(self.calls, 1):
            if request and (members := self._judge(request, pairs, number)):
                others = under.get(pairs.values.get(request), {}).items()
                twin = next((call for due, call in others if due != request.due), None)
                yield _row(number, expected=request.due, collides_with=twin, **members) | {
                    name: value
                    for name, value in (("case", request.case), ("refused", request.refused))
                    if value is not None
                }
        for entry in pairs.unclaimed():
            if entry.value is not None:
                yield _row(None, verdict="unsent", **_shown(entry.value))

    def _judge(self, request: Request, pairs: Pairs, number: int) -> dict[str, Any] | None:
        if request not in pairs.values:
            return {"verdict": "unlogged"}
        value = pairs.values[request]
        if value == request.right:
            return {"verdict": "match", "logged": value}
        if value in request.excused:
            self.excused += 1
            faults = list(request.excused[value])
            return {"verdict": "match", "logged": value, "faults": faults, "excused": True}
        if request.refused in OUR_LIMITS:
            self._reader.complain(f"call {number}: the body cannot be read ({request.refused})")
            return None
        diagnosed = request in self._found or value in (None, NO_DIGEST)
        members = self.causes.members(self._found.get(request), diagnosed)
        return {"verdict": "mismatch", **_shown(value), **members}


def _sent(request: Request) -> "Sent":
    from samebytes.traffic.explaining.explainer import Sent

    return Sent(request.text or b"", request.url, request.due is not None)


def _candidates(pairs: Pairs, request: Request) -> Collection[str]:
    values = {pairs.values[request]} if request in pairs.values else pairs.on_offer(request)
    return {value for value in values if value not in (None, NO_DIGEST)}


def _shown(value: str | None) -> dict[str, Any]:
    return {"logged": None, "no_digest": True} if value == NO_DIGEST else {"logged": value}


def _row(call: int | None, **members: Any) -> dict[str, Any]:
    row = {"call": call, "verdict": None, "logged": None, "expected": None}
    return {**row, "differences": [], "faults": [], "collides_with": None, **members}
