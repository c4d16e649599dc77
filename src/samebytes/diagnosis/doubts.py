"""Reasons not to name a fault that reproduces some answers. A wrong cause is worse than none."""

from collections.abc import Sequence

from samebytes.diagnosis.evidence import Evidence, Trace
from samebytes.diagnosis.search import Theory
from samebytes.faults.entries.catalogue import FAULTS, Names, model_with
from samebytes.reference.outcome import REFUSED

_FEW_ANSWERS = ("invalidation", "divergence")  # a wrong answer is one of a handful
_ORDERING = ("skips_sorting", "sort", "reorder")  # and so is a wrong order of a few members
_COINCIDENCE = 0.001  # the greatest chance of a lucky match at which a fault is still named

Explained = dict[Evidence, Names]


def borne_out(cases: Sequence[Evidence], theory: Theory, suspects: Names) -> Explained:
    """The wrong answers that the theory explains beyond doubt, and the faults that each needs."""
    wrong = [case for case in cases if case.is_wrong]
    explained = {case: case.fewest(theory.names) for case in wrong if theory.fits(case)}
    accepts = any(case.outcome is not REFUSED for case in cases)

    def is_doubtful(name: str) -> bool:
        support = _support(name, explained)
        if FAULTS[name].sign or not support:
            return False
        if _often_misses(name, theory):
            return True
        if name in suspects:
            return False
        if all(case.outcome is REFUSED for case in support):
            # It must refuse by itself, in an implementation that does not refuse everything.
            alone = any(case.is_reproduced_by(frozenset({name})) for case in support)
            return not (accepts and alone) or _stand_ins(name, support, theory) > 0
        if FAULTS[name].is_hypothetical:
            return _stand_ins(name, support, theory) > 0
        return FAULTS[name].change.step in _ORDERING and _stand_ins(name, support, theory) > 1

    doubtful = set(filter(is_doubtful, theory.names))
    while True:
        explained = {case: names for case, names in explained.items() if not names & doubtful}
        strays = [case for case in theory.traces if case.is_wrong and case not in explained]
        doubtful = {n for n in theory.names if _may_be_luck(_support(n, explained), strays, theory)}
        if not doubtful:
            return explained


def _support(name: str, explained: Explained) -> list[Evidence]:
    return sorted((c for c, names in explained.items() if name in names), key=lambda c: c.cost)


def _often_misses(name: str, theory: Theory) -> bool:
    """Whether many answers that this fault bears on go unexplained, as when the cause is a fault
    that is not known but now and then agrees with it."""
    if all(map(theory.fits, theory.traces)):
        return False
    without = theory.names - {name}
    borne_on = [
        case
        for case in theory.touched(without)
        if case.perform(model_with(without)) != theory.traces[case].outcome
    ]
    misses = [case for case in borne_on if not theory.fits(case)]
    if FAULTS[name].is_hypothetical:
        refuted = any(case.is_reproduced_by(without) for case in misses)
        return refuted or len(misses) > len(borne_on) / 10
    return len(misses) > len(borne_on) / (5 if len(misses) > 3 else 2)


def _stand_ins(name: str, support: list[Evidence], theory: Theory) -> int:
    """How many other faults would explain as much in this one's place."""
    others = {
        other
        for names in Trace(support[0], theory.names - {name}).moves()
        for other in names - theory.names
        if all(case.is_reproduced_by(names) for case in support) and not theory.effect(names)[1]
    }
    return len(set(map(_claim, others)) - {_claim(name)})


def _claim(name: str) -> str:
    """Faults that leave members as they came all say the same of an answer that they share."""
    return "unsorted" if FAULTS[name].change.step in ("skips_sorting", "hashes_input") else name


def _may_be_luck(support: list[Evidence], strays: list[Evidence], theory: Theory) -> bool:
    """Whether answers like those that a fault explains are also given for no known reason."""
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
