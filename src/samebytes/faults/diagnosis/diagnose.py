"""Which known faults reproduce an implementation's wrong answers."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from samebytes.faults.diagnosis.evidence import Evidence, Work
from samebytes.faults.diagnosis.search import Search, Theory
from samebytes.faults.entries.catalogue import FAULTS, Names, in_order, model_with
from samebytes.reference.operations import OPERATIONS, Input
from samebytes.reference.outcome import REFUSED

_FEW_ANSWERS = ("invalidation", "divergence")  # a wrong answer is one of a handful
_OF_SCALARS = frozenset({"refuses-top-level-scalars", "refuses-top-level-null"})
_COINCIDENCE = 0.001  # the greatest chance of a lucky match at which a fault is still named


class Observation(NamedTuple):
    op: str
    input: Input
    outcome: Any  # bytes for canonicalize, str for fingerprint, else any JSON value; or REFUSED


def diagnose(
    observations: Sequence[Observation], suspects: Collection[str] = ()
) -> list[tuple[str, ...]]:
    """For each answer, the fewest faults that reproduce it; none if it is right or unexplained.

    Give all of one implementation's answers: the right ones rule faults out. `suspects` are
    faults already seen in it, which are tried first.
    """
    known = frozenset(name for name in suspects if name in FAULTS)
    verdicts: list[tuple[str, ...]] = [()] * len(observations)
    # One operation at a time, since a service need not hash the bytes that it shows.
    for op in OPERATIONS:
        work = Work()
        cases = {i: Evidence(*seen, work) for i, seen in enumerate(observations) if seen.op == op}
        explained = _explain(list(cases.values()), known, work)
        for index, case in cases.items():
            verdicts[index] = in_order(explained.get(case, ()))
        known = known.union(*explained.values())
    return verdicts


def _explain(cases: list[Evidence], suspects: Names, work: Work) -> dict[Evidence, Names]:
    wrong = [case for case in cases if case.is_wrong]
    if not wrong or (len(wrong) > 9 and all(case.outcome == cases[0].outcome for case in cases)):
        return {}
    # With no sign that anything is accepted, a refused `null` says nothing about scalars.
    accepts = any(case.outcome is not REFUSED for case in cases)
    barred = frozenset() if accepts else _OF_SCALARS - suspects
    theory = Search(cases, suspects, barred, work).run()
    explained = {case: case.fewest(theory.names) for case in wrong if theory.fits(case)}
    doubtful = {name for name in theory.names if _often_misses(name, theory)}
    explained = {case: names for case, names in explained.items() if not names & doubtful}
    while lucky := {n for n in theory.names if _may_be_luck(n, theory, explained)}:
        explained = {case: names for case, names in explained.items() if not names & lucky}
    return explained


def _often_misses(name: str, theory: Theory) -> bool:
    """Whether many answers that this fault bears on go unexplained, as when the cause is a fault
    that is not known but now and then agrees with it."""
    if FAULTS[name].sign or all(map(theory.fits, theory.traces)):
        return False
    without = theory.names - {name}
    borne_on = [
        case
        for case in theory.touched(without)
        if case.perform(model_with(without)) != theory.traces[case].outcome
    ]
    misses = sum(not theory.fits(case) for case in borne_on)
    return misses > len(borne_on) / (5 if misses > 3 else 2)


def _may_be_luck(name: str, theory: Theory, explained: dict[Evidence, Names]) -> bool:
    """Whether answers like those that this fault explains are also given for no known reason."""
    support = [case for case, names in explained.items() if name in names]
    strays = [case for case in theory.traces if case.is_wrong and case not in explained]
    if not support or not strays:
        return False
    chance = 1.0
    for case in support:
        alike = (
            strays if case.op in _FEW_ANSWERS else [s for s in strays if s.outcome == case.outcome]
        )
        others = sum(trace.outcome != case.outcome for trace in theory.traces.values())
        chance *= min(1, len(alike) / max(1, others))
        if chance <= _COINCIDENCE:
            return False
    return True
