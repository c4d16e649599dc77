"""Fuzzing with generated documents and chains."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from hypothesis import Phase, Verbosity, find, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from samebytes.files.problem import Problem
from samebytes.reference.operations import Input
from samebytes.validator.fuzz.budget import Budget
from samebytes.validator.fuzz.findings import Findings, Trial, size
from samebytes.validator.fuzz.inputs import topics_for
from samebytes.validator.targets.target import GaveUp

_ROUND = 80  # inputs; few, so that each topic gets its turn within a small budget
_SHRINK_STEPS = 250
_SHRINK_OVERTIME_SECONDS = 3


class _RoundOver(BaseException):
    """Not an Exception, which Hypothesis would take for a failure and try to shrink."""


def fuzz_documents(
    findings: Findings, ops: Sequence[str], strict: bool, seed: int, budget: Budget
) -> None:
    seeds = Random(seed)
    topics = [(op, topic) for op in ops for topic in topics_for(op, strict)]
    share = math.ceil(min(_ROUND, budget.inputs / len(topics)))
    # Or Hypothesis would leave a folder of its own in the user's.
    with TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            for op, topic in cycle(topics):
                if budget.used() >= 1:
                    break
                _round(findings, op, topic, share, Random(seeds.getrandbits(64)), budget)
        finally:
            set_hypothesis_home_dir(None)


def _round(
    findings: Findings,
    op: str,
    topic: SearchStrategy[Any],
    inputs: int,
    random: Random,
    budget: Budget,
) -> None:
    """Generate inputs until one is news, and then shrink it."""
    news: list[Trial] = []
    # Hypothesis asks again about an input, and insists on the same answer.
    answered: dict[str, bool] = {}
    steps = 0

    def is_news(given: Input) -> bool:
        nonlocal steps
        key = repr(given)
        if key in answered:
            return answered[key]
        if news:
            steps += 1
            if steps > _SHRINK_STEPS or budget.overtime() > _SHRINK_OVERTIME_SECONDS:
                raise _RoundOver
        elif budget.used() >= 1:
            raise _RoundOver
        else:
            budget.spend(1)
        try:
            trial = findings.attempt(op, given)
        except (GaveUp, Problem) as error:
            raise _RoundOver from error
        answered[key] = findings.is_news(trial) and (not news or trial.verdict == news[0].verdict)
        if answered[key]:
            news.append(trial)
        return answered[key]

    options = settings(
        max_examples=inputs,
        phases=[Phase.generate, Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,  # Hypothesis turns this on when CI is set
        verbosity=Verbosity.quiet,
    )
    try:
        with suppress(NoSuchExample):
            find(topic, is_news, settings=options, random=random)
    except _RoundOver as over:
        if over.__cause__:
            raise over.__cause__ from None
    finally:  # what was found stands, even if the target has had to be given up on
        if news:
            findings.add(min(reversed(news), key=size))
