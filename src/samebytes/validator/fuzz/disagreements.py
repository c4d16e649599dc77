"""The distinct disagreements of one run, each with its causes and as a ready vector."""

import hashlib
import time
from collections import deque
from collections.abc import Iterable
from typing import Any

from samebytes import __version__
from samebytes.faults.entries.catalogue import FAULTS, Names
from samebytes.reference.canonical import canonicalize, fingerprint_of
from samebytes.reference.errors import InputError
from samebytes.reference.operations import ALL_OPERATIONS
from samebytes.suite.clauses import clauses
from samebytes.suite.load import Vector, stored_input
from samebytes.validator.causes import Causes, accepted_among, diagnosed, faults_in, reproduces
from samebytes.validator.findings import Findings
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.report.document import Judged, Result, result_of
from samebytes.validator.trials import Judge, Trial
from samebytes.validator.witnesses import shape_of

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
    "invalid-key": "OUT-6",
    # or, where no fault says better, the clause that the whole result rests on.
    "canonicalize": "FP-1",
    "fingerprint": "FP-1",
    "chain": "CHAIN-6",
    "invalidation": "INV-2",
    "divergence": "DIV-2",
    "outline": "OUT-1",
}


class Disagreements:
    def __init__(self, judge: Judge, deadline: float) -> None:
        self.accepted = 0  # wrong answers that `--accept` covers
        self._judge, self._deadline = judge, deadline
        self._right: deque[Trial] = deque(maxlen=_RIGHT_ANSWERS_KEPT)
        self._wrong: list[Trial] = []
        self._causes: Causes = {}
        self._faults: Names = frozenset()

    def consider(self, trial: Trial) -> None:
        """Keep it, shrunk, if the findings so far do not account for it."""
        if not trial.failed:
            self._keep_right([trial])
        elif self._is_accepted(trial):
            self.accepted += 1
        elif self._is_new(trial) and (trial.reply.failure or not self._is_full()):
            self._add(trial if trial.verdict == "timeout" else self._shrunk(trial))

    def report(self) -> dict[str, Any]:
        """With `findings` as a report's results: the smallest for each set of causes or witness."""
        secrets = self._judge.target.secrets
        wrong = sorted(self._wrong, key=lambda trial: trial.size)
        failures = [Judged(trial, result_of(_vector(trial, ()), trial, secrets)) for trial in wrong]
        findings = Findings()
        findings.explain(self._judge, failures, [*wrong, *self._right], suspects=self._faults)
        distinct: dict[object, Result] = {}
        for trial, result in failures:
            vector = _vector(trial, faults := tuple(result["faults"]))
            result |= {"level": vector["level"], "clauses": vector["clauses"]}
            result |= {"note": vector["note"], "vector": vector}
            distinct.setdefault(faults or result.get("witness", _shape(trial)), result)
        return findings.as_members(self._judge.target.language) | {
            "findings": list(distinct.values())
        }

    def _keep_right(self, trials: Iterable[Trial]) -> None:
        """They rule faults out."""
        self._right += [trial for trial in trials if not trial.failed and trial.size < 1000]

    def _is_accepted(self, trial: Trial) -> bool:
        return bool(accepted_among(self._judge.conditions.accept, trial))

    def _is_new(self, trial: Trial) -> bool:
        if trial.reply.failure:
            return all((seen.op, seen.verdict) != (trial.op, trial.verdict) for seen in self._wrong)
        return trial.failed and not reproduces(self._faults, trial)

    def _is_full(self) -> bool:
        return len(self._unexplained()) >= _MOST_UNEXPLAINED

    def _shrunk(self, found: Trial) -> Trial:
        seconds = self._deadline + _OVERTIME_SECONDS - time.monotonic()
        follow_ups = FollowUps(self._judge, [found], 0, _SHRINK_STEPS, seconds)
        small = follow_ups.shrunk(
            found, lambda trial: not self._is_new(trial) or self._is_accepted(trial)
        )
        self._keep_right(follow_ups.trials.values())
        return small

    def _add(self, trial: Trial) -> None:
        if all(_shape(seen) != _shape(trial) for seen in self._unexplained()):
            # All are diagnosed again, since a new one can show that an older had another cause.
            self._wrong.append(trial)
            self._causes = diagnosed([*self._wrong, *self._right], self._faults)
            self._faults = faults_in(self._causes)

    def _unexplained(self) -> list[Trial]:
        return [trial for trial in self._wrong if trial.key not in self._causes]


def _shape(trial: Trial) -> tuple[str, str]:
    """Unexplained inputs of one shape are taken for one finding."""
    return trial.verdict, shape_of(trial)


def _vector(trial: Trial, faults: tuple[str, ...]) -> Vector:
    expect: dict[str, Any]
    try:
        result = ALL_OPERATIONS["canonicalize" if trial.op == "fingerprint" else trial.op](
            trial.input
        )
    except InputError as error:
        expect, cited = {"refused": error.code}, [_CLAUSE_OF[error.code]]
    else:
        expect = {"result": result}
        if isinstance(result, bytes):
            expect = {"canonical": result.decode(), "fingerprint": fingerprint_of(result)}
        elif trial.op == "outline":
            expect = {"outline": canonicalize(result).decode()}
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
