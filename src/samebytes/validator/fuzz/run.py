"""One run of the fuzzer, and its report."""

from collections.abc import Sequence
from typing import Any

from samebytes.reference.operations import OPS_OF_KIND
from samebytes.system.problem import Problem
from samebytes.targets.protocol import for_display
from samebytes.targets.target import GaveUp, Target, chosen_ops
from samebytes.validator.conditions import Conditions
from samebytes.validator.fuzz.budget import Budget
from samebytes.validator.fuzz.documents import fuzz_documents
from samebytes.validator.fuzz.findings import Findings
from samebytes.validator.fuzz.numbers import fuzz_numbers
from samebytes.validator.reports.document import target_of
from samebytes.validator.trials import Examiner


def fuzz(
    target: Target,
    conditions: Conditions,
    wanted: Sequence[str],
    strict: bool,
    seed: int,
    numbers: bool,
    budget: Budget,
) -> dict[str, Any]:
    ops = chosen_ops(target, wanted)
    if numbers:
        ops = tuple(op for op in ops if op in OPS_OF_KIND["json"])[:1]
        if not ops:
            raise Problem("--numbers needs canonicalize or fingerprint")
    findings = Findings(Examiner(target, conditions), budget)
    problems = []
    try:
        if numbers:
            fuzz_numbers(findings, ops[0], seed, budget)
        else:
            fuzz_documents(findings, ops, strict, seed, budget)
    except GaveUp as gave_up:
        problems.append(for_display(f"Gave up on the implementation: {gave_up}", target.secrets))
    if not budget.tried:
        raise Problem("no input was tried, so the run shows nothing; give more --seconds")
    found = findings.report()
    return {
        "format": 1,
        **target_of(target, conditions),
        "ops": list(ops),
        "seed": seed,
        "tried": budget.tried,
        "excused": findings.excused,
        "ok": not found["findings"] and not problems,
        "problems": problems,
        **found,
    }
