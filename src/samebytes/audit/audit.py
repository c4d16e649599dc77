"""Whether each fingerprint that a service logged is that of a body that it sent."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from samebytes.audit.allowances import Allowances
from samebytes.audit.causes import OUR_LIMITS, Causes, is_safe_to_show
from samebytes.audit.matching import Pairs
from samebytes.audit.outlines import Body, Outlines, is_outline
from samebytes.audit.sent_calls import Request, SentCalls
from samebytes.logs.named_values import NO_DIGEST, Logged
from samebytes.logs.reader import Reader

if TYPE_CHECKING:
    from samebytes.audit.explaining import Explanations

VERDICTS = ("match", "mismatch", "unlogged", "unsent")
Row = dict[str, Any]


class Auditor:
    """Give it the logged values and the calls, in any order, and then ask for the rows."""

    def __init__(
        self, reader: Reader, allowances: Allowances, thorough: bool, show_text: bool
    ) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
        self.causes, self.outlines = Causes(show_text), Outlines(show_text)
        self.without_body = 0  # mismatches
        self.logged: list[Logged] = []
        self._logged_outlines: defaultdict[str | None, list[Any]] = defaultdict(list)
        self._settled: set[str | None] = set()
        self.sent = SentCalls(allowances, self._settled)
        self._reader, self._ignore = reader, allowances.ignore
        self._thorough, self._show_text = thorough, show_text
        self._explanations: Explanations = {}

    def note_logged(self, values: Sequence[Logged]) -> None:
        self.logged += values
        for value, _, outline in values:
            if is_outline(outline) and outline not in self._logged_outlines[value]:
                self._logged_outlines[value].append(outline)
            if value and not self.outlines.key:  # with a key, an outline may yet need the body
                self._settled.add(value)

    def rows(self) -> Iterator[Row]:
        calls = self.sent.to_be_judged({entry.value for entry in self.logged})
        pairs = Pairs(calls, self.logged)
        if self.logged and pairs.unpaired():
            from samebytes.audit.explaining import pair_and_explain  # slow to load

            self._explanations = pair_and_explain(calls, pairs, self._ignore, self._thorough)
        unsent = (_row(None, "unsent") | self._shown(e.value) for e in pairs.unclaimed() if e.value)
        for row in (*self._rows_of_calls(calls, pairs), *unsent):
            self.verdicts[row["verdict"]] += 1
            yield row

    def _rows_of_calls(self, calls: dict[int, Request], pairs: Pairs) -> Iterator[Row]:
        first_with: dict[str | None, int] = {}  # by fingerprint
        # By logged value: the first call of each fingerprint, and each body.
        logged_as: defaultdict[str | None, dict[str | None, int]] = defaultdict(dict)
        bodies: defaultdict[str | None, dict[Request, Body]] = defaultdict(dict)
        for call, request in calls.items():
            if request.right:
                first_with.setdefault(request.right, call)
            if (value := pairs.values.get(call)) not in (None, NO_DIGEST):
                logged_as[value].setdefault(request.expected, call)
                if request.right and value in request.passing_values:
                    bodies[value][request] = request.body

        for call, request in calls.items():
            value = pairs.values.get(call)
            if request.refused in OUR_LIMITS and value is not None:
                self._reader.complain(f"call {call}: the body cannot be read ({request.refused})")
                continue
            others = (c for expected, c in logged_as[value].items() if expected != request.expected)
            row = _row(call, "unlogged")
            row |= {"expected": request.expected, "collides_with": next(others, None)}
            if call in pairs.values:
                row |= self._judge(request, value, first_with.get(value))
            if request in bodies[value] and self._logged_outlines[value]:
                row |= self.outlines.judge(self._logged_outlines[value], [*bodies[value].values()])
            labels = {"case": request.case, "refused": request.refused}
            yield row | {name: label for name, label in labels.items() if label is not None}

    def _judge(self, request: Request, value: str | None, owner: int | None) -> Row:
        """`owner` is the call whose fingerprint this value is, if any."""
        if value == request.right:
            return {"verdict": "match", "logged": value}
        if value is not None and value in request.excused:
            return {"logged": value, **self.causes.excused(request.excused[value])}
        if found := self._explanations.get((request, value)):
            return {"logged": value, **self.causes.mismatch(found, diagnosed=True)}
        if owner:
            known = {"slips": [], "diagnosed": True, "belongs_to": owner}
            return {"verdict": "mismatch", "logged": value, **known}
        diagnosed = (request, value) in self._explanations or value in (None, NO_DIGEST)
        members = self.causes.mismatch(None, diagnosed) | self._shown(value)
        if not (diagnosed or request.has_body):
            self.without_body += 1
            members["no_body"] = True
        return members

    def _shown(self, value: str | None) -> Row:
        if value is None or is_safe_to_show(value) or (self._show_text and value != NO_DIGEST):
            return {"logged": value}
        return {"logged": None, "no_digest": True}


def _row(call: int | None, verdict: str) -> Row:
    row = {"call": call, "verdict": verdict, "logged": None, "expected": None}
    return {**row, "differences": [], "faults": [], "collides_with": None}
