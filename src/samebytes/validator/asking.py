"""Asking the vectors and the size probes."""

from collections.abc import Callable, Collection, Iterator, Sequence

from samebytes.suite.probes import probes
from samebytes.suite.select import Case
from samebytes.targets.protocol import request_id
from samebytes.validator.report.document import Judged, result_of
from samebytes.validator.spelling import is_misspelt
from samebytes.validator.trials import GAVE_UP, NOT_ASKED, Judge, Question, question_of


def ask_vectors(
    judge: Judge, cases: Sequence[Case], stops_if_misspelt: bool, done: Callable[[float], None]
) -> list[Judged]:
    if judge.conditions.by_lines:
        cases = sorted(cases, key=_upsets_line_readers)
    questions = list(map(question_of, cases))
    trials = judge.ask_all(questions)
    judged = []
    for case, question in zip(cases, questions, strict=True):
        trial = next(trials, None) or judge.judged(question, NOT_ASKED)
        judged.append(Judged(trial, result_of(case.vector, trial, judge.target.secrets)))
        done(len(judged) / len(cases))
        if stops_if_misspelt and case.vector["level"] == "must" and is_misspelt(trial):
            judge.problems.append(f"{GAVE_UP}: with that spelling, every answer would fail")
            break
    return judged


def ask_probes(judge: Judge, ops: Collection[str], wanted: Collection[str]) -> Iterator[Judged]:
    too_slow: set[str] = set()
    for probe in probes(ops) if wanted else ():
        if probe.id not in wanted or probe.op in too_slow:
            continue
        question = Question(request_id(probe.id, probe.op), probe.op, probe.input, probe.expected)
        for trial in judge.ask_all([question]):
            if trial.verdict == "timeout":  # a larger one would only take longer
                too_slow.add(probe.op)
            note = f"Input of {probe.size:,} bytes, as spec/probes.md builds it."
            vector = {"id": probe.id, "level": "must", "note": note, "clauses": []}
            result = result_of(vector, trial, judge.target.secrets)
            yield Judged(trial, result | {"bytes": probe.size})


def _upsets_line_readers(case: Case) -> bool:
    text = case.input
    assert isinstance(text, bytes)
    return not text.strip() or text.decode(errors="ignore").encode() != text
