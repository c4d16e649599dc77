"""The distinct disagreements of one run, each with its causes and as a ready vector."""

import hashlib
import re
from collections import deque
from typing import Any

from samebytes import __version__
from samebytes.diagnosis.shrinking import Enough, shrunk
from samebytes.faults.entries.catalogue import FAULTS, Names
from samebytes.reference.canonical import fingerprint_of
from samebytes.reference.errors import InputError
from samebytes.reference.operations import OPERATIONS, Input
from samebytes.suite.clauses import clauses
from samebytes.suite.load import Vector, stored_input
from samebytes.targets.target import GaveUp
from samebytes.validator.causes import Causes, diagnosed, reproduces, theory_of
from samebytes.validator.fuzz.budget import Budget
from samebytes.validator.reports.document import Result, findings_of, result_of
from samebytes.validator.trials import Examiner, Trial, failing_like, key_of

_MOST_UNEXPLAINED = 8
_RIGHT_ANSWERS_KEPT = 80
_SHRINK_STEPS = 250
_OVERTIME_SECONDS = 3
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


class Findings:
    def __init__(self, examiner: Examiner, budget: Budget) -> None:
        self.excused = 0
        self._examiner, self._budget = examiner, budget
        self._asked = 0
        self._right: deque[Trial] = deque(maxlen=_RIGHT_ANSWERS_KEPT)
        self._wrong: list[Trial] = []
        self._causes: Causes = {}
        self._believed: Names = frozenset()

    def try_out(self, op: str, given: Input, inputs: int) -> None:
        """Keep it, shrunk, if the findings so far do not account for what the target answers."""
        if not self._examiner.conditions.can_stand(given):
            return
        self._budget.spend(inputs)
        trial = self._attempt(op, given)
        if trial.failed and self._examiner.excuse(trial):
            self.excused += 1
        elif self._is_news(trial) and (trial.reply.failure or not self._is_full()):
            self._add(self._shrunk(trial))

    def report(self) -> dict[str, Any]:
        """With `findings` as a report's results: the smallest for each set of causes or witness."""
        secrets = self._examiner.target.secrets
        wrong = sorted(self._wrong, key=lambda trial: trial.size)
        failures = [(trial, result_of(_vector(trial, ()), trial, secrets)) for trial in wrong]
        notes = findings_of(self._examiner, [*wrong, *self._right], (), failures, self._believed)
        distinct: dict[object, Result] = {}
        for trial, result in failures:
            vector = _vector(trial, faults := tuple(result["faults"]))
            described = {
                "level": vector["level"],
                "clauses": vector["clauses"],
                "note": vector["note"],
            }
            sort = faults or result.get("witness", _shape(trial))
            distinct.setdefault(sort, result | described | {"vector": vector})
        return notes | {"findings": list(distinct.values())}

    def _attempt(self, op: str, given: Input) -> Trial:
        self._asked += 1
        trial = self._examiner.attempt(f"fuzz-{self._asked}", op, given)
        if not trial.failed and trial.size < 1000:
            self._right.append(trial)
        return trial

    def _is_news(self, trial: Trial) -> bool:
        if trial.reply.failure:
            return all((seen.op, seen.verdict) != (trial.op, trial.verdict) for seen in self._wrong)
        return trial.failed and not reproduces(self._believed, trial)

    def _is_full(self) -> bool:
        return len(self._unexplained()) >= _MOST_UNEXPLAINED

    def _shrunk(self, found: Trial) -> Trial:
        op, is_like = found.op, failing_like(found)
        tried = {found.key: found}

        def fails(given: Input) -> bool:
            if (key := key_of(op, given)) not in tried:
                if len(tried) > _SHRINK_STEPS or self._budget.overtime() > _OVERTIME_SECONDS:
                    raise Enough
                try:
                    tried[key] = self._attempt(op, given)
                except GaveUp:  # what was found stands, and the next question ends the run
                    raise Enough from None
            trial = tried[key]
            return is_like(trial) and self._is_news(trial) and not self._examiner.excuse(trial)

        return (
            found if found.verdict == "timeout" else tried[key_of(op, shrunk(found.input, fails))]
        )

    def _add(self, trial: Trial) -> None:
        if all(_shape(seen) != _shape(trial) for seen in self._unexplained()):
            # All are diagnosed again, since a new one can show that an older had another cause.
            self._wrong.append(trial)
            self._causes = diagnosed([*self._wrong, *self._right], self._believed)
            self._believed = theory_of(self._causes)

    def _unexplained(self) -> list[Trial]:
        return [trial for trial in self._wrong if trial.key not in self._causes]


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
        "note": " ".join(FAULTS[name].cause for name in faults) or "Found by fuzzing.",
        "input": stored_input(trial.input),
        "expect": expect,
    }
