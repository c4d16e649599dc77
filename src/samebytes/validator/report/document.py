"""The parts of a JSON report. Every string in one is safe to show, but for a witness's texts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.suite.schemas import schema_violation
from samebytes.system.printable import visible
from samebytes.system.problem import Problem
from samebytes.system.reading import label, read_json
from samebytes.targets.secrets import for_display
from samebytes.validator.report.excerpts import shown_input, shown_outputs
from samebytes.validator.trials import Judge, Trial

Report = dict[str, Any]
Result = dict[str, Any]


class Judged(NamedTuple):
    trial: Trial
    result: Result


def target_of(judge: Judge) -> dict[str, Any]:
    target, conditions = judge.target, judge.conditions
    named = {"name": target.hello.name, "version": target.hello.version}
    shown = {k: for_display(v, target.secrets, 120) for k, v in named.items() if v is not None}
    return {
        "implementation": shown,
        "language": target.language,
        "conditions": list(map(visible, conditions.qualifications())),
        "refusals_by_exit_status": target.kind == "filter",
        "by_lines": conditions.by_lines,
    }


def result_of(vector: Mapping[str, Any], trial: Trial, secrets: Sequence[str]) -> Result:
    result: Result = {"id": vector["id"], "op": trial.op, "level": vector["level"]}
    result |= {"verdict": trial.verdict, "faults": []}
    if not trial.failed:
        return result
    result |= {
        "note": visible(vector["note"]),
        "clauses": vector["clauses"],
        "input": shown_input(trial.input),
        **shown_outputs(trial.expected, trial.reply, secrets),
    }
    if trial.op == "fingerprint" and trial.expected is not REFUSED and "expect" in vector:
        result["canonical"] = shown_input(right_outcome("canonicalize", trial.subject))
    if trial.reply.detail:
        result["detail"] = for_display(trial.reply.detail, secrets)
    return result


def read_report(path: str) -> Report:
    report = read_json(path)
    if violation := schema_violation(report, "report"):
        raise Problem(f"{label(path)} is not a JSON report of `samebytes check`: {violation}")
    return dict(_made_visible(report))


def is_report(path: Path) -> bool:
    try:
        return path.is_file() and bool(read_report(str(path.absolute())))
    except Problem:
        return False


def _made_visible(value: Any) -> Any:
    if isinstance(value, dict):
        return {visible(name): _made_visible(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_made_visible(item) for item in value]
    return visible(value) if isinstance(value, str) else value
