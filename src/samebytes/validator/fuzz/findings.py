"""The distinct disagreements of one run, each with its causes and as a ready vector."""

import hashlib
import re
from collections import deque
from typing import Any, NamedTuple

from samebytes import __version__
from samebytes.faults.diagnosis.evidence import Evidence, Work
from samebytes.faults.entries.catalogue import FAULTS, adding
from samebytes.reference.canonical import fingerprint_of
from samebytes.reference.errors import InputError
from samebytes.reference.operations import OPERATIONS, Input
from samebytes.reference.outcome import right_outcome
from samebytes.suite.clauses import clauses
from samebytes.suite.load import Vector, stored_input
from samebytes.suite.select import Case
from samebytes.validator.protocol import Reply
from samebytes.validator.reports.document import Result, result_of
from samebytes.validator.targets.target import Ask
from samebytes.validator.verdicts import PASS, causes_of, verdict_of

_MOST_UNEXPLAINED = 8
_RIGHT_ANSWERS_KEPT = 80
_CLAUSE_OF = {
    # By the reference's refusal,
    "lone-surrogate": "REF-1",
    "non-finite-number": "REF-2",
    "duplicate-name": "REF-3",
    "invalid-json": "REF-4",
    "too-deep": "REF-4",
    "reserved-category": "CHAIN-7",
    # or, where no fault says better, the clause that the whole result rests on.
    "canonicalize": "FP-1",
    "fingerprint": "FP-1",
    "chain": "CHAIN-6",
    "invalidation": "INV-2",
    "divergence": "DIV-2",
}


class Trial(NamedTuple):
    op: str
    input: Input
    reply: Reply
    verdict: str


class Findings:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._asked = 0
        self._right: deque[Trial] = deque(maxlen=_RIGHT_ANSWERS_KEPT)
        self._wrong: list[Trial] = []
        self._causes: list[tuple[str, ...]] = []
        self._believed: frozenset[str] = frozenset()

    def attempt(self, op: str, given: Input) -> Trial:
        self._asked += 1
        reply = self._ask(f"fuzz-{self._asked}", op, given)
        trial = Trial(op, given, reply, verdict_of(reply, right_outcome(op, given)))
        if trial.verdict == PASS and len(repr(given)) < 1000:
            self._right.append(trial)
        return trial

    def is_news(self, trial: Trial) -> bool:
        """Whether this is a disagreement that the findings so far do not account for."""
        if trial.verdict == PASS:
            return False
        if trial.reply.failure:
            return all((seen.op, seen.verdict) != (trial.op, trial.verdict) for seen in self._wrong)
        return not self._believed or not Evidence(
            trial.op, trial.input, trial.reply.outcome, Work()
        ).is_reproduced_by(self._believed)

    def add(self, trial: Trial) -> None:
        if any(_shape(seen) == _shape(trial) for seen in self._unexplained()):
            return
        # All are diagnosed again, since a new one can show that an older one had another cause.
        wrong = [*self._wrong, trial]
        exchanges = [(one.op, one.input, one.reply) for one in (*wrong, *self._right)]
        causes = causes_of(exchanges, self._believed)[: len(wrong)]
        if causes[-1] or trial.reply.failure or len(self._unexplained()) < _MOST_UNEXPLAINED:
            self._wrong, self._causes = wrong, causes
            self._believed = adding(frozenset(), [name for names in causes for name in names])

    def results(self, secrets: tuple[str, ...]) -> list[Result]:
        """As a report's results, each with its `vector`: the smallest for each set of causes."""
        distinct: dict[object, Result] = {}
        found = sorted(zip(self._wrong, self._causes, strict=True), key=lambda f: size(f[0]))
        for trial, faults in found:
            vector = _vector(trial, faults)
            result = result_of(Case(vector, trial.op), trial.reply, faults, secrets)
            distinct.setdefault(faults or _shape(trial), result | {"vector": vector})
        return list(distinct.values())

    def _unexplained(self) -> list[Trial]:
        return [
            trial for trial, faults in zip(self._wrong, self._causes, strict=True) if not faults
        ]


def size(trial: Trial) -> int:
    return len(trial.input if isinstance(trial.input, bytes) else repr(trial.input))


def _shape(trial: Trial) -> tuple[str, str]:
    """Unexplained inputs that differ only in their digits are taken for one finding."""
    return trial.verdict, re.sub(r"[0-9a-f]{64}|\d+", "0", repr(trial.input))


def _vector(trial: Trial, faults: tuple[str, ...]) -> Vector:
    expect: dict[str, Any]
    try:
        result = OPERATIONS["canonicalize" if trial.op == "fingerprint" else trial.op](trial.input)
    except InputError as error:
        expect, cited = {"refused": error.code}, [_CLAUSE_OF[error.code]]
    else:
        expect = {"result": result}
        if isinstance(result, bytes):
            expect = {"canonical": result.decode(), "fingerprint": fingerprint_of(result)}
        binding = [FAULTS[name].clause for name in faults if FAULTS[name].level == "must"]
        cited = list(dict.fromkeys(binding)) or [_CLAUSE_OF[trial.op]]
    return {
        "id": "fuzz/" + hashlib.sha256(repr(trial.input).encode()).hexdigest()[:12],
        "level": clauses()[cited[0]].level,
        "clauses": cited,
        "since": __version__,
        "note": " ".join(FAULTS[name].cause for name in faults) or "Found by fuzzing; unexplained.",
        "input": stored_input(trial.input),
        "expect": expect,
    }
