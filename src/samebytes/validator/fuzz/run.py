"""One run of the fuzzer, and its report."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle, islice
from random import Random
from typing import Any, NamedTuple

from samebytes.reference.operations import OPS_OF_KIND, Input
from samebytes.system.problem import Problem
from samebytes.validator.fuzz.disagreements import Disagreements
from samebytes.validator.fuzz.inputs import inputs_for
from samebytes.validator.fuzz.inputs.numbers import any_number
from samebytes.validator.report.document import target_of
from samebytes.validator.trials import Judge, Question

_INPUTS_AT_ONCE = 200  # a target that is asked by lines may need a process for each batch
_NUMBERS_IN_AN_INPUT = 1000


class Plan(NamedTuple):
    """The run ends at whichever limit comes first. Steps of shrinking do not count as inputs."""

    ops: Sequence[str]
    strict: bool
    seed: int
    only_numbers: bool
    seconds: float
    inputs: float


def fuzz(judge: Judge, plan: Plan, done: Callable[[float], None]) -> dict[str, Any]:
    ops = judge.chosen_ops(plan.ops)
    if plan.only_numbers:
        ops = tuple(op for op in ops if op in OPS_OF_KIND["json"])[:1]
        if not ops:
            raise Problem("--numbers needs canonicalize or fingerprint")
    inputs = _numbers(ops[0], plan) if plan.only_numbers else _documents(ops, plan)
    questions = (
        Question(f"fuzz-{number}", op, given)
        for number, (op, given) in enumerate(inputs, 1)
        if judge.conditions.can_ask(given)
    )
    each = _NUMBERS_IN_AN_INPUT if plan.only_numbers else 1
    started = time.monotonic()
    deadline = started + plan.seconds
    disagreements, tried = Disagreements(judge, deadline), 0
    while tried < plan.inputs and time.monotonic() < deadline and not judge.problems:
        batch = list(islice(questions, int(min(_INPUTS_AT_ONCE // each or 1, plan.inputs - tried))))
        for trial in judge.ask_all(batch):
            tried = int(min(tried + each, plan.inputs))
            disagreements.consider(trial)
            done(max(tried / plan.inputs, (time.monotonic() - started) / plan.seconds))
            if time.monotonic() >= deadline:
                break
    if not tried:
        raise Problem("no input was tried, so the run shows nothing; give more --seconds")
    found = disagreements.report()
    return {
        "format": 1,
        **target_of(judge),
        "ops": list(ops),
        "seed": plan.seed,
        "tried": tried,
        "excused": disagreements.accepted,
        "ok": not found["findings"] and not judge.problems,
        "problems": judge.problems,
        **found,
    }


def _documents(ops: Sequence[str], plan: Plan) -> Iterator[tuple[str, Input]]:
    sources = {op: inputs_for(op, plan.strict, Random(f"{plan.seed} {op}")) for op in ops}
    return ((op, next(sources[op])) for op in cycle(ops))


def _numbers(op: str, plan: Plan) -> Iterator[tuple[str, Input]]:
    random = Random(plan.seed)
    for made in count(0, _NUMBERS_IN_AN_INPUT):
        size = int(min(_NUMBERS_IN_AN_INPUT, plan.inputs - made))
        yield op, f"[{','.join(any_number(random) for _ in range(size))}]".encode()
