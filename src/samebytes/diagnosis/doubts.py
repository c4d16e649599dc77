"""Reasons not to name a fault that reproduces some answers. A wrong cause is worse than none."""

from collections.abc import Sequence

from samebytes.diagnosis.fault_search import Theory
from samebytes.diagnosis.observation import Observation, Trace
from samebytes.faults.entries.catalogue import FAULTS, Names, model_with
from samebytes.reference.outcome import REFUSED

_FEW_ANSWERS = ("invalidation", "divergence")  # a wrong answer is one of a handful
_ORDERING = ("skips_sorting", "sort", "reorder")  # and so is a wrong order of a few members
_COINCIDENCE = 0.001  # the greatest chance of a lucky match at which a fault is still named

Explained = dict[Observation, Names]


def beyond_doubt(observations: Sequence[Observation], theory: Theory, suspects: Names) -> Explained:
    """The wrong answers that the theory explains beyond doubt, and the faults that each needs."""
    wrong = [seen for seen in observations if seen.is_wrong]
    explained = {seen: seen.fewest(theory.faults) for seen in wrong if theory.fits(seen)}
    accepts = any(seen.outcome is not REFUSED for seen in observations)

    def is_doubtful(name: str) -> bool:
        support = _support(name, explained)
        if FAULTS[name].sign or not support:
            return False
        if _often_misses(name, theory):
            return True
        if name in suspects:
            return False
        if all(seen.outcome is REFUSED for seen in support):
            # It must refuse by itself, in an implementation that does not refuse everything.
            alone = any(seen.is_reproduced_by(frozenset({name})) for seen in support)
            return not (accepts and alone) or _alternatives(name, support, theory) > 0
        if FAULTS[name].is_hypothetical:
            return _alternatives(name, support, theory) > 0
        return FAULTS[name].change.step in _ORDERING and _alternatives(name, support, theory) > 1

    doubtful = set(filter(is_doubtful, theory.faults))
    while True:
        explained = {seen: faults for seen, faults in explained.items() if not faults & doubtful}
        unexplained = [seen for seen in theory.traces if seen.is_wrong and seen not in explained]
        doubtful = {
            n for n in theory.faults if _may_be_luck(_support(n, explained), unexplained, theory)
        }
        if not doubtful:
            return explained


def _support(name: str, explained: Explained) -> list[Observation]:
    """The answers that need this fault, the smallest first."""
    return sorted((s for s, faults in explained.items() if name in faults), key=lambda s: s.size)


def _often_misses(name: str, theory: Theory) -> bool:
    """Whether many answers that this fault affects go unexplained, as when the cause is a fault
    that is not known but now and then agrees with it."""
    if all(map(theory.fits, theory.traces)):
        return False
    without = theory.faults - {name}
    affected = [
        seen
        for seen in theory.affected_by(without)
        if seen.outcome_of(model_with(without)) != theory.traces[seen].outcome
    ]
    misses = [seen for seen in affected if not theory.fits(seen)]
    if FAULTS[name].is_hypothetical:
        refuted = any(seen.is_reproduced_by(without) for seen in misses)
        return refuted or len(misses) > len(affected) / 10
    return len(misses) > len(affected) / (5 if len(misses) > 3 else 2)


def _alternatives(name: str, support: list[Observation], theory: Theory) -> int:
    """How many other faults would explain as much in this one's place."""
    others = {
        other
        for faults in Trace(support[0], theory.faults - {name}).neighbours()
        for other in faults - theory.faults
        if all(seen.is_reproduced_by(faults) for seen in support)
        and not theory.gains_and_losses(faults)[1]
    }
    return len(set(map(_claim, others)) - {_claim(name)})


def _claim(name: str) -> str:
    """Faults that leave members as they came all say the same of an answer that they share."""
    return "unsorted" if FAULTS[name].change.step in ("skips_sorting", "hashes_input") else name


def _may_be_luck(
    support: list[Observation], unexplained: list[Observation], theory: Theory
) -> bool:
    """Whether answers like those that a fault explains are also given for no known reason."""
    if not support or not unexplained:
        return False
    chance = 1.0
    for seen in support:
        alike = (
            unexplained
            if seen.op in _FEW_ANSWERS
            else [s for s in unexplained if s.outcome == seen.outcome]
        )
        others = sum(trace.outcome != seen.outcome for trace in theory.traces.values())
        chance *= min(1, len(alike) / max(1, others))
        if chance <= _COINCIDENCE:
            return False
    return True
