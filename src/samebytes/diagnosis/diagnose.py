"""Which known faults reproduce an implementation's wrong answers."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from samebytes.diagnosis.doubts import Explained, borne_out
from samebytes.diagnosis.evidence import Evidence, Work
from samebytes.diagnosis.search import search
from samebytes.faults.entries.catalogue import FAULTS, Names, in_order
from samebytes.reference.canonical import fingerprint_of
from samebytes.reference.operations import OPERATIONS, Input

_OF_TEXT: tuple[str, ...] = ("canonicalize", "fingerprint")
_LEAST_WORK = 200_000
_WORK_FOR_A_WRONG_ANSWER = 2_000
_MOST_WORK = 800_000
_TRIES_FOR_A_LONE_ANSWER = 150  # each recipe and each fault alone, unless the input is huge
_MOST_WORK_FOR_A_LONE_ANSWER = 4_500_000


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
    verdicts: dict[int, tuple[str, ...]] = {}
    twins = _twins(observations)
    # Bytes and hashes bear on each other, unless they are seen to come from different code.
    groups = [(op,) for op in _OF_TEXT] if twins is None else [_OF_TEXT]
    most_work = _MOST_WORK // len(groups)
    twins = twins or {}
    for ops in [*groups, *((op,) for op in OPERATIONS if op not in _OF_TEXT)]:
        work = Work()
        cases = {
            Evidence(*seen, work): index
            for index, seen in enumerate(observations)
            if seen.op in ops and index not in twins
        }
        explained = _explain(list(cases), known, work, most_work)
        verdicts |= {cases[case]: in_order(names) for case, names in explained.items()}
        known = known.union(*explained.values())
    return [verdicts.get(twins.get(index, index), ()) for index in range(len(observations))]


def _twins(observations: Sequence[Observation]) -> dict[int, int] | None:
    """For each hash of bytes that were also shown, where they were. None if any hash is not of
    the bytes shown."""
    of_text = [(i, seen) for i, seen in enumerate(observations) if isinstance(seen.input, bytes)]
    shown = {seen.input: index for index, seen in of_text if seen.op == "canonicalize"}
    twins = {i: shown[s.input] for i, s in of_text if s.op == "fingerprint" and s.input in shown}
    for hashed, written in twins.items():
        outcome = observations[written].outcome
        expected = fingerprint_of(outcome) if isinstance(outcome, bytes) else outcome
        if observations[hashed].outcome != expected:
            return None
    return twins


def _explain(cases: list[Evidence], suspects: Names, work: Work, most_work: int) -> Explained:
    wrong = [case for case in cases if case.is_wrong]
    if not wrong or (len(wrong) > 9 and all(case.outcome == cases[0].outcome for case in cases)):
        return {}
    allowance = min(most_work, _LEAST_WORK + _WORK_FOR_A_WRONG_ANSWER * len(wrong))
    if len(cases) == 1:
        tries = _TRIES_FOR_A_LONE_ANSWER * wrong[0].cost
        allowance = max(2 * _LEAST_WORK, min(tries, _MOST_WORK_FOR_A_LONE_ANSWER))
    return borne_out(cases, search(cases, suspects, work, allowance), suspects)
