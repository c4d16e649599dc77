"""`check --from`: holding a target to the reference on the user's own request bodies."""

import hashlib
from collections.abc import Collection, Sequence

from samebytes.logs.sample import Body
from samebytes.reference.operations import OPS_OF_KIND
from samebytes.reference.outcome import REFUSED
from samebytes.system.problem import Problem
from samebytes.validator.findings import Findings
from samebytes.validator.report.document import Judged, result_of
from samebytes.validator.trials import Judge, Question

GROUP = "log"
_TAKE_A_BODY = (*OPS_OF_KIND["json"], "outline")
_OUTLINE_KEY = "a key for the check"
_WITH_TEXT = ("input", "expected", "got", "first_difference", "detail")
_EXPLAINED = 30  # of the failures, and of the right answers that rule faults out
_LARGEST_DIAGNOSED = 100_000


def ops_for_bodies(ops: Collection[str]) -> list[str]:
    if found := [op for op in _TAKE_A_BODY if op in ops]:
        return found
    raise Problem(f"--from needs one of {', '.join(_TAKE_A_BODY)}")


def ask_bodies(
    judge: Judge, ops: Sequence[str], bodies: Sequence[Body], show_text: bool
) -> list[Judged]:
    asked = [(body, op) for body in bodies if judge.conditions.can_ask(body.text) for op in ops]
    questions = [
        Question(f"{op}:{_id(body)}", op, {"json": body.text, "key": _OUTLINE_KEY})
        if op == "outline"
        else Question(f"{op}:{_id(body)}", op, body.text)
        for body, op in asked
    ]
    judged = []
    for (body, _), trial in zip(asked, judge.ask_all(questions), strict=False):
        if trial.expected is not REFUSED:  # the vectors test refusals, each at its own level
            note = f"The body at {body.place}."
            vector = {"id": _id(body), "level": "must", "note": note, "clauses": []}
            result = result_of(vector, trial, judge.target.secrets) | {"bytes": len(body.text)}
            shown = {name: result[name] for name in result if show_text or name not in _WITH_TEXT}
            judged.append(Judged(trial, shown))
    if not (judged or judge.problems):
        raise Problem("no body in the log has a fingerprint, so --from would check nothing")
    return judged


def explain_bodies(
    findings: Findings, judge: Judge, judged: list[Judged], failures: list[Judged], show_text: bool
) -> None:
    """The smallest failures, since a log can hold far more than the diagnosis can read."""
    failures = sorted(failures, key=lambda each: (each.result["known"], each.trial.size))
    wrong = [trial for trial, _ in failures[:_EXPLAINED]]
    right = sorted((trial for trial, _ in judged if not trial.failed), key=lambda t: t.size)
    small = [trial for trial in wrong + right[:_EXPLAINED] if trial.size <= _LARGEST_DIAGNOSED]
    large = [trial for trial in wrong if trial.size > _LARGEST_DIAGNOSED]
    # Even a shrunk body may hold the user's text, or names from their data.
    findings.explain(judge, failures, small, large, seeks_witnesses=show_text)


def _id(body: Body) -> str:
    return f"{GROUP}/{hashlib.sha256(body.text).hexdigest()[:16]}"
