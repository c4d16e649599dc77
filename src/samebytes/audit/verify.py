"""Whether each logged fingerprint is that of its body, and what was hashed if not."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from samebytes._fast import fingerprint, fingerprint_json
from samebytes.diagnosis.explaining.causes import OUR_LIMITS, Causes, is_safe_to_show
from samebytes.diagnosis.explaining.excuses import Excuses
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.reference.errors import InputError

if TYPE_CHECKING:
    from samebytes.diagnosis.explaining.explainer import Explainer
    from samebytes.diagnosis.explaining.proof import Explanation

VERDICTS = ("match", "mismatch", "unchecked")

# A diagnosis costs a hundred times what a hash does, and one that finds nothing far more.
MAX_DIAGNOSED_BYTES = 8 * 2**20
MAX_UNEXPLAINED = 8
_LEAST_BYTES = 2**10

# What loggers leave where they mask or shorten text.
_MARKS_OF_ALTERING = (
    b"redacted",
    b"[filtered]",
    b"[masked]",
    b"truncated",
    b"****",
    b'..."',
    b'\xe2\x80\xa6"',
)


def fingerprint_or_refusal(body: Any) -> tuple[str | None, str | None]:
    try:
        return (fingerprint_json if isinstance(body, str) else fingerprint)(body), None
    except InputError as error:
        return None, error.code


class Verifier:
    def __init__(
        self, reader: Reader, excuses: Excuses, diagnose_all: bool, show_text: bool
    ) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
        self.causes = Causes()
        self._reader = reader
        self._excuses = excuses
        self._diagnose_all = diagnose_all
        self._show_text = show_text
        self._diagnoses: dict[int, Explanation | None] = {}
        self._bytes_left = MAX_DIAGNOSED_BYTES
        self._unexplained_left = MAX_UNEXPLAINED

    def rows(self, calls: Iterable[Call]) -> Iterator[dict[str, Any]]:
        for call in calls:
            row = {"call": call.number, "verdict": "unchecked", "faults": [], "differences": []}
            row |= self._judge(call)
            self.verdicts[str(row["verdict"])] += 1
            yield row | call.place()

    @property
    def checked(self) -> int:
        return self.verdicts.total() - self.verdicts["unchecked"]

    def _judge(self, call: Call) -> dict[str, Any]:
        logged = call.request_fp
        if logged is None or call.body is None:
            return {
                "reason": call.altered or ("no-body" if logged is not None else "no-fingerprint")
            }
        right, refusal = fingerprint_or_refusal(call.body)
        if logged == right:
            return {"verdict": "match"}
        if call.altered:
            return {"reason": call.altered}
        if refusal in OUR_LIMITS:
            self._reader.reject_body(call, str(refusal))
            return {"reason": "bad-body"}
        text, due = self._excuses.due(call.body_bytes(), right)
        accepted = (faults for value, faults in self._excuses.accepted(text) if value == logged)
        if (faults := () if logged == due else next(accepted, None)) is not None:
            return self.causes.excused(faults)
        found, diagnosed = self._diagnosis(text, call.url, due is not None, logged)
        return {
            **self.causes.mismatch(found, diagnosed),
            "logged": logged if self._show_text or found or is_safe_to_show(logged) else None,
            "expected": due,
            "refused": refusal,
            "looks_altered": diagnosed and not found and _looks_altered(text, refusal),
        }

    @cached_property
    def _explainer(self) -> "Explainer":
        from samebytes.diagnosis.explaining.explainer import Explainer  # slow to load

        return Explainer()

    def _diagnosis(
        self, text: bytes, url: str | None, has_fingerprint: bool, logged: str
    ) -> tuple["Explanation | None", bool]:
        """What was found, and whether there was still effort to look for it."""
        from samebytes.diagnosis.explaining.explainer import (
            EFFORT,
            FULL_EFFORT,
            Sent,
            is_within_reach,
        )

        key = hash((text, logged))
        if key in self._diagnoses:
            return self._diagnoses[key], True
        sent = Sent(text, url, has_fingerprint)
        affordable = len(text) <= self._bytes_left and self._unexplained_left > 0
        if not (self._diagnose_all or (affordable and is_within_reach(sent))):
            return None, False
        found = self._explainer.by_edits(
            sent, {logged}, FULL_EFFORT if self._diagnose_all else EFFORT
        ) or self._explainer.by_catalogue(sent, logged, self._diagnose_all)
        if affordable:
            self._diagnoses[key] = found
            self._bytes_left -= max(len(text), _LEAST_BYTES)
            self._unexplained_left -= not found
        return found, True


def _looks_altered(text: bytes, refusal: str | None) -> bool:
    lower = text.lower()
    return refusal == "invalid-json" or any(mark in lower for mark in _MARKS_OF_ALTERING)
