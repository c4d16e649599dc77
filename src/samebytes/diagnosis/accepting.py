"""`--accept`: the wrong answers that some known faults excuse."""

from collections.abc import Collection, Iterator
from itertools import combinations

from samebytes.diagnosis.observation import Observation
from samebytes.faults.entries.catalogue import Names, adding, in_order

_EVERY_SUBSET_UP_TO = 5


def accepted_sets(accept: Collection[str]) -> Iterator[Names]:
    """An implementation need not have every accepted fault, so these are subsets, largest first.

    Of many faults, they are the whole, the whole less one, and each alone.
    """
    names = in_order(accept)
    sizes = range(len(names), 0, -1)
    for size in sizes if len(names) <= _EVERY_SUBSET_UP_TO else (*sizes[:2], 1):
        for some in combinations(names, size):
            yield adding(frozenset(), some)


def accepted_faults(accept: Collection[str], observation: Observation) -> tuple[str, ...]:
    """The fewest accepted faults that reproduce a wrong answer, or none."""
    fitting = next(filter(observation.is_reproduced_by, accepted_sets(accept)), None)
    return in_order(observation.fewest(fitting)) if fitting else ()
