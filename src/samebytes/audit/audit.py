"""Whether each fingerprint that a service logged is that of a body that it sent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from samebytes.audit.matching import Pairs, Request
from samebytes.audit.sent_calls import SentCalls
from samebytes.diagnosis.explaining.causes import OUR_LIMITS, Causes, is_safe_to_show
from samebytes.diagnosis.explaining.excuses import Excuses
from samebytes.logs.named_values import NO_DIGEST, Logged
from samebytes.logs.reader import Reader

if TYPE_CHECKING:
    from samebytes.audit.proofs import Proofs

VERDICTS = ("match", "mismatch", "unlogged", "unsent")


class Auditor:
    def __init__(self, reader: Reader, excuses: Excuses, diagnose_all: bool) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
        self.causes = Causes()
        self.without_body = 0  # mismatches
        self.logged: list[Logged] = []
        self._seen: set[str | None] = set()
        self.sent = SentCalls(excuses, self._seen)
        self._reader, self._diagnose_all = reader, diagnose_all
        self._proofs: Proofs = {}

    def note_logged(self, values: Sequence[Logged]) -> None:
        self.logged += values
        self._seen.update(entry.value for entry in values)

    def rows(self) -> Iterator[dict[str, Any]]:
        self.sent.forget_unlogged_auxiliary_calls()
        pairs = Pairs(self.sent.by_number, self.logged)
        if self.logged and len(pairs.values) < len(self.sent.by_number):
            from samebytes.audit.proofs import pair_and_explain  # slow to load

            self._proofs = pair_and_explain(self.sent, pairs, self._diagnose_all)
        for row in self._rows(pairs):
            self.verdicts[row["verdict"]] += 1
            yield row

    def _rows(self, pairs: Pairs) -> Iterator[dict[str, Any]]:
        calls = self.sent.by_number
        # Under each value, the first call of each fingerprint.
        under: dict[str | None, dict[str | None, int]] = {}
        for call, request in calls.items():
            if (value := pairs.values.get(call)) not in (None, NO_DIGEST):
                under.setdefault(value, {}).setdefault(request.due, call)
        for call, request in calls.items():
            value = pairs.values.get(call)
            if request.refused in OUR_LIMITS and value is not None:
                self._reader.complain(f"call {call}: the body cannot be read ({request.refused})")
                continue
            members: dict[str, Any] = {"verdict": "unlogged"}
            if call in pairs.values:
                members = self._judge(request, value, pairs.owners.get(value or ""))
            twins = (other for due, other in under.get(value, {}).items() if due != request.due)
            labels = {"case": request.case, "refused": request.refused}
            members |= {name: label for name, label in labels.items() if label is not None}
            yield _row(call, expected=request.due, collides_with=next(twins, None), **members)
        for entry in pairs.unclaimed():
            if entry.value is not None:
                yield _row(None, verdict="unsent", **_shown(entry.value))

    def _judge(self, request: Request, value: str | None, owner: int | None) -> dict[str, Any]:
        if value == request.right:
            return {"verdict": "match", "logged": value}
        if value is not None and value in request.excused:
            return {"logged": value, **self.causes.excused(request.excused[value])}
        proof = self._proofs.get((request, value))
        if owner and not proof:
            known = {"slips": [], "diagnosed": True, "belongs_to": owner}
            return {"verdict": "mismatch", "logged": value, **known}
        diagnosed = (request, value) in self._proofs or value in (None, NO_DIGEST)
        members = self.causes.mismatch(proof, diagnosed)
        if not (diagnosed or request.has_body):
            self.without_body += 1
            members["no_body"] = True
        return {**members, **({"logged": value} if proof else _shown(value))}


def _shown(value: str | None) -> dict[str, Any]:
    if value is None or is_safe_to_show(value):
        return {"logged": value}
    return {"logged": None, "no_digest": True}


def _row(call: int | None, **members: Any) -> dict[str, Any]:
    row = {"call": call, "verdict": None, "logged": None, "expected": None}
    return {**row, "differences": [], "faults": [], "collides_with": None, **members}
