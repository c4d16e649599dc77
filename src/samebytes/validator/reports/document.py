"""The parts of a JSON report. Every string in one is already safe to show."""

from collections.abc import Iterable, Sequence
from typing import Any

from samebytes.files.printable import visible
from samebytes.files.problem import Problem
from samebytes.files.reading import label, read_json
from samebytes.suite.schemas import schema_violation
from samebytes.suite.select import Case
from samebytes.validator.protocol import Reply, for_display
from samebytes.validator.reports.excerpts import shown_input, shown_outputs
from samebytes.validator.targets.target import Target
from samebytes.validator.verdicts import PASS, verdict_of

Report = dict[str, Any]
Result = dict[str, Any]


def implementation_of(target: Target) -> dict[str, str]:
    named = {"name": target.hello.name, "version": target.hello.version}
    return {k: for_display(v, target.secrets, 120) for k, v in named.items() if v is not None}


def result_of(case: Case, reply: Reply, faults: Sequence[str], secrets: Sequence[str]) -> Result:
    vector = case.vector
    verdict = verdict_of(reply, case.expected)
    result: Result = {"id": vector["id"], "op": case.op, "level": vector["level"]}
    if verdict == PASS:
        return result | {"verdict": verdict, "faults": []}
    result |= {
        "verdict": verdict,
        "faults": list(faults),
        "note": visible(vector["note"]),
        "clauses": vector["clauses"],
        "input": shown_input(case.input),
        **shown_outputs(case.expected, reply, secrets),
    }
    if case.op == "fingerprint" and "canonical" in vector["expect"]:
        result["canonical"] = shown_input(vector["expect"]["canonical"].encode())
    if reply.detail:
        result["detail"] = for_display(reply.detail, secrets)
    return result


def fault_notes(names: Iterable[str]) -> dict[str, Any]:
    """What the catalogue says of these faults, so that a report can be read without it."""
    found = sorted(set(names))
    if not found:
        return {"faults": {}, "recipe": None}

    from samebytes.faults.entries.catalogue import FAULTS
    from samebytes.faults.entries.recipes import recipe_behind

    notes = {
        name: {
            "cause": fault.cause,
            "clause": fault.clause,
            "scope": fault.scope,
            "fixes": dict(fault.fixes),
        }
        for name in found
        for fault in [FAULTS[name]]
    }
    return {"faults": notes, "recipe": recipe_behind(found)}


def read_report(path: str) -> Report:
    report = read_json(path)
    if violation := schema_violation(report, "report"):
        raise Problem(f"{label(path)} is not a JSON report of `samebytes check`: {violation}")
    return dict(_made_visible(report))


def _made_visible(value: Any) -> Any:
    if isinstance(value, dict):
        return {visible(name): _made_visible(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_made_visible(item) for item in value]
    return visible(value) if isinstance(value, str) else value
