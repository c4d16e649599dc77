"""Fuzzing with generated documents and chains."""

from collections.abc import Sequence
from itertools import cycle
from random import Random

from samebytes.validator.fuzz.budget import Budget
from samebytes.validator.fuzz.findings import Findings
from samebytes.validator.fuzz.inputs import inputs_for


def fuzz_documents(
    findings: Findings, ops: Sequence[str], strict: bool, seed: int, budget: Budget
) -> None:
    sources = {op: inputs_for(op, strict, Random(f"{seed} {op}")) for op in ops}
    for op in cycle(ops):
        if budget.used() >= 1:
            break
        findings.try_out(op, next(sources[op]), inputs=1)
