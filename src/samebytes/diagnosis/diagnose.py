"""Which known faults reproduce an implementation's wrong answers."""

from collections.abc import Collection, Sequence

from samebytes.diagnosis.doubts import Explained, beyond_doubt
from samebytes.diagnosis.fault_search import search
from samebytes.diagnosis.observation import Observation as Observation
from samebytes.faults.entries.catalogue import FAULTS, Names, in_order
from samebytes.reference.canonical import fingerprint_of
from samebytes.reference.operations import OPERATIONS

_OF_TEXT: tuple[str, ...] = ("canonicalize", "fingerprint")
_MANY = 10  # so many equal answers come from a target that does not read its input


def diagnose(
    observations: Sequence[Observation], suspects: Collection[str] = ()
) -> list[tuple[str, ...]]:
    """For each answer, the fewest faults that reproduce it; none if it is right or unexplained.

    Give all of one implementation's answers: the right ones rule faults out. `suspects` are
    faults already seen in it, which are tried first.
    """
    shown = _bytes_behind_hashes(observations)
    groups: list[tuple[str, ...]] = [(op,) for op in OPERATIONS]
    if all(_is_hash_of(written, hashed) for hashed, written in shown.items()):
        # One piece of code gives both, so bytes and hashes are evidence for the same faults.
        groups = [_OF_TEXT, *(group for group in groups if group[0] not in _OF_TEXT)]
    else:
        shown = {}
    known = frozenset(name for name in suspects if name in FAULTS)
    explained: Explained = {}
    for ops in groups:
        explained |= _explain([s for s in observations if s.op in ops and s not in shown], known)
        known = known.union(*explained.values())
    return [in_order(explained.get(shown.get(seen, seen), ())) for seen in observations]


def _bytes_behind_hashes(observations: Sequence[Observation]) -> dict[Observation, Observation]:
    """For a `fingerprint`, the `canonicalize` of the same input."""
    of_text = [seen for seen in observations if isinstance(seen.input, bytes)]
    written = {seen.input: seen for seen in of_text if seen.op == "canonicalize"}
    return {s: written[s.input] for s in of_text if s.op == "fingerprint" and s.input in written}


def _is_hash_of(written: Observation, hashed: Observation) -> bool:
    text = written.outcome
    return bool(hashed.outcome == (fingerprint_of(text) if isinstance(text, bytes) else text))


def _explain(observations: list[Observation], suspects: Names) -> Explained:
    wrong = sum(seen.is_wrong for seen in observations)
    is_constant = all(seen.outcome == observations[0].outcome for seen in observations)
    if not wrong or (wrong >= _MANY and is_constant):
        return {}
    return beyond_doubt(observations, search(observations, suspects), suspects)
