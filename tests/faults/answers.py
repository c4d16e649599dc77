"""The suite's questions, and an implementation's answers to them."""

from functools import cache

from samebytes.diagnosis.diagnose import Observation, diagnose
from samebytes.faults.entries.catalogue import FAULTS, model_with
from samebytes.faults.model.perform import perform
from samebytes.reference.operations import OPS_OF_KIND
from samebytes.reference.outcome import right_outcome
from samebytes.suite.load import input_of, load_suite

CHAIN_OPS = ("chain", "invalidation", "divergence")


@cache
def questions(op):
    """Each vector's level, input and right outcome."""
    (vectors,) = (some for kind, some in load_suite().vectors.items() if op in OPS_OF_KIND[kind])
    inputs = [(vector["level"], input_of(vector["input"])) for vector in vectors]
    return [(level, given, right_outcome(op, given)) for level, given in inputs]


@cache
def small_questions(op):
    """All but the few large inputs, which take most of the time."""
    return [asked for asked in questions(op) if len(repr(asked[1])) < 3_000]


def observe(answer, *ops, asking=small_questions):
    return [Observation(op, q, answer(op, q)) for op in ops for _, q, _ in asking(op)]


def having(*names):
    model = model_with(frozenset(names))
    return lambda op, given: perform(model, op, given)


def ops_of(name):
    return CHAIN_OPS if FAULTS[name].scope == "chain" else ("fingerprint",)


def findings(observations):
    """The faults that are named, and the wrong answers that are left unexplained."""
    verdicts = diagnose(observations)
    unexplained = []
    for seen, names in zip(observations, verdicts, strict=True):
        if names:
            assert having(*names)(seen.op, seen.input) == seen.outcome
        elif seen.outcome != right_outcome(seen.op, seen.input):
            unexplained.append(seen)
    return set().union(*verdicts), unexplained
