"""Whether each logged fingerprint is that of its body, and what was hashed if not."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from samebytes._fast import fingerprint, fingerprint_json
from samebytes.audit.allowances import Allowances
from samebytes.audit.causes import OUR_LIMITS, Causes, is_safe_to_show
from samebytes.audit.outlines import Body, Outlines
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.reference.errors import InputError

if TYPE_CHECKING:
    from samebytes.diagnosis.explainer import Explainer
    from samebytes.diagnosis.explanation import Explanation

VERDICTS = ("match", "mismatch", "unchecked")
MOST_NOTICED = 50  # calls at the start of a log, whose members are tried in the others
_LARGEST_NOTICED = 100_000
# What loggers leave where they mask or shorten text.
_MARK_OF_ALTERING = re.compile(
    rb'(?i)redacted|\[filtered]|\[masked]|truncated|\*{4}|\.\.\."|\xe2\x80\xa6"'
)

Row = dict[str, Any]


def fingerprint_or_refusal(body: Any) -> tuple[str | None, str | None]:
    try:
        return (fingerprint_json if isinstance(body, str) else fingerprint)(body), None
    except InputError as error:
        return None, error.code


class Verifier:
    def __init__(
        self, reader: Reader, allowances: Allowances, thorough: bool, show_text: bool
    ) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
        self.causes, self.outlines = Causes(show_text), Outlines(show_text)
        self._reader, self._allowances = reader, allowances
        self._thorough, self._show_text = thorough, show_text
        self._to_notice: list[tuple[bytes, str | None]] = []

    def rows(self, calls: Iterable[Call]) -> Iterator[Row]:
        for call in calls:
            row: Row = {
                "call": call.number,
                "verdict": "unchecked",
                "faults": [],
                "differences": [],
            }
            row |= self._judge(call)
            self.verdicts[row["verdict"]] += 1
            yield row | call.place()

    @property
    def checked(self) -> int:
        return self.verdicts.total() - self.verdicts["unchecked"]

    def _judge(self, call: Call) -> Row:
        logged = call.request_fp
        if logged is None or call.body is None:
            return {"reason": call.altered or ("no-fingerprint" if logged is None else "no-body")}
        right, refusal = fingerprint_or_refusal(call.body)
        if logged == right:
            if call.number <= MOST_NOTICED and len(text := call.body_bytes()) <= _LARGEST_NOTICED:
                self._to_notice.append((text, call.url))
            return {"verdict": "match"} | self._outline(call)
        if call.altered:
            return {"reason": call.altered}
        if refusal in OUR_LIMITS:
            self._reader.reject_body(call, str(refusal))
            return {"reason": "bad-body"}
        text, expected, excused = self._allowances.expected(call.body_bytes(), right)
        if logged in excused:
            return self.causes.excused(excused[logged]) | (self._outline(call) if right else {})
        found, diagnosed = self._explanation(call, text, right is not None, logged)
        seems_altered = refusal == "invalid-json" or _MARK_OF_ALTERING.search(text) is not None
        return self.causes.mismatch(found, diagnosed) | {
            "logged": logged if self._show_text or found or is_safe_to_show(logged) else None,
            "expected": expected,
            "refused": refusal,
            "looks_altered": diagnosed and not found and seems_altered,
        }

    def _outline(self, call: Call) -> Row:
        if call.outline is None:
            return {}
        body = Body(call.body_bytes(), order_is_known=isinstance(call.body, str))
        return self.outlines.judge([call.outline], [body])

    @cached_property
    def _explainer(self) -> "Explainer":
        from samebytes.diagnosis.explainer import Explainer  # slow to load

        return Explainer(self._thorough)

    def _explanation(
        self, call: Call, text: bytes, has_fingerprint: bool, logged: str
    ) -> tuple["Explanation | None", bool]:
        """What was found, and whether there was still a budget to look for it."""
        from samebytes.diagnosis.explainer import Sent

        explainer = self._explainer
        sent = Sent(text, call.url, has_fingerprint, order_is_known=isinstance(call.body, str))
        while self._to_notice:
            explainer.notice(Sent(*self._to_notice.pop(0)))
        can_search = explainer.can_search(sent)
        found = explainer.explain(sent, [logged])
        if can_search and not found:
            found = explainer.explain_by_several_faults(sent, logged)
        return found, can_search or found is not None
