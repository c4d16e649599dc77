"""Whether each logged fingerprint is that of its body, and which known faults explain it if not."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from samebytes._fast import fingerprint, fingerprint_json
from samebytes.faults.diagnosis.diagnose import Observation, diagnose
from samebytes.faults.entries.catalogue import FAULTS
from samebytes.faults.entries.recipes import recipe_behind
from samebytes.reference.errors import InputError
from samebytes.traffic.logs.call import Call
from samebytes.traffic.logs.reader import Reader

VERDICTS = ("match", "mismatch", "unchecked")

# A diagnosis costs a hundred times what a hash does, and one that finds nothing far more.
MAX_DIAGNOSED_BYTES = 8 * 2**20
MAX_UNEXPLAINED = 8
_LEAST_BYTES = 2**10

_OUR_LIMITS = ("too-deep", "too-large")  # another implementation may accept these
# Hex or base64, perhaps with an algorithm's name before it and what sha256sum prints after it.
_DIGEST = re.compile(
    r"(?ai)((sha|md|blake)[\w-]{1,6}[:=-])?([0-9a-f]{8,128}|[\w+/-]{43}=?)( +-)?\s{0,2}"
)


class Verifier:
    def __init__(self, reader: Reader, diagnose_all: bool, show_text: bool) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
        self.undiagnosed = 0
        self._reader = reader
        self._diagnose_all = diagnose_all
        self._show_text = show_text
        self._faults: Counter[str] = Counter()
        self._diagnoses: dict[int, tuple[str, ...]] = {}
        self._bytes_left = MAX_DIAGNOSED_BYTES
        self._unexplained_left = MAX_UNEXPLAINED

    def rows(self, calls: Iterable[Call]) -> Iterator[dict[str, Any]]:
        for call in calls:
            row: dict[str, Any] = {"call": call.number, "verdict": "unchecked", "faults": []}
            row |= self._judge(call)
            self.verdicts[row["verdict"]] += 1
            yield row | call.place()

    @property
    def checked(self) -> int:
        return self.verdicts.total() - self.verdicts["unchecked"]

    def summary(self) -> dict[str, Any]:
        faults = {
            name: {"calls": calls, "cause": FAULTS[name].cause, "fixes": dict(FAULTS[name].fixes)}
            for name, calls in self._faults.most_common()
        }
        return {"faults": faults, "recipe": recipe_behind(faults), "undiagnosed": self.undiagnosed}

    def _judge(self, call: Call) -> dict[str, Any]:
        logged = call.request_fp
        if logged is None or call.body is None:
            return {
                "reason": call.altered or ("no-body" if logged is not None else "no-fingerprint")
            }
        right, refusal = None, None
        try:
            right = (fingerprint_json if isinstance(call.body, str) else fingerprint)(call.body)
        except InputError as error:
            refusal = error.code
        if logged == right:
            return {"verdict": "match"}
        if call.altered:
            return {"reason": call.altered}
        if refusal in _OUR_LIMITS:
            self._reader.reject_body(call, str(refusal))
            return {"reason": "bad-body"}
        faults = self._diagnosis(call.body_bytes(), logged)
        self._faults.update(faults or ())
        self.undiagnosed += faults is None
        return {
            "verdict": "mismatch",
            "faults": list(faults or ()),
            "diagnosed": faults is not None,
            # A service that logs the wrong variable here may have logged the prompt.
            "logged": logged if self._show_text or _DIGEST.fullmatch(logged) else None,
            "expected": right,
            "refused": refusal,
        }

    def _diagnosis(self, body: bytes, logged: str) -> tuple[str, ...] | None:
        """None once the effort is spent."""
        key = hash((body, logged))
        if key in self._diagnoses:
            return self._diagnoses[key]
        affordable = len(body) <= self._bytes_left and self._unexplained_left > 0
        if not (affordable or self._diagnose_all):
            return None
        [faults] = diagnose([Observation("fingerprint", body, logged)], suspects=set(self._faults))
        if affordable:
            self._diagnoses[key] = faults
            self._bytes_left -= max(len(body), _LEAST_BYTES)
            self._unexplained_left -= not faults
        return faults
