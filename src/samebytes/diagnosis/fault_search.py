"""The search for one set of known faults that reproduces the most of an implementation's answers.

It keeps a theory, which is a set of faults. It takes a small answer that the theory gets wrong,
and tries the sets that are one fault away. Of those that get it right, it adopts the one that does
best on all the small answers. When no answer gives way, it looks two faults away, and then three.

Say that an implementation hashes `[1.0]` as `[1.0]`, and `[1.0,2]` as `[1.0, 2]`. For the first,
`keeps-point-zero` and `adds-point-zero` both fit. The second of those would spoil the right answer
to `[2]`, so the first is adopted. From there, `spaces-after-separators` is only one fault away.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from samebytes.diagnosis.candidates import MB, SPELLING_FAULTS, Budget, Hashes, equal_to, matches
from samebytes.diagnosis.observation import Observation, Trace, as_text, steps_of
from samebytes.faults.entries.catalogue import FAULTS, RANK, Names, adding, in_order
from samebytes.faults.entries.recipes import RECIPES
from samebytes.reference.outcome import REFUSED
from samebytes.system.printable import first_difference

_BYTES_AT_DISTANCE = {1: 24 * MB, 2: 16 * MB, 3: 8 * MB}
_SAMPLE_BYTES = 60_000  # of the smallest inputs, on which every theory is judged
_MOST_WEIGHED = 12  # explanations of one answer
_MOST_STEPS_TOWARDS_BYTES = 40


class Theory:
    """A set of faults, and how an implementation with just those would answer the sample."""

    def __init__(self, sample: Sequence[Observation], faults: Names) -> None:
        self.faults = faults
        self.traces = {seen: Trace(seen, faults) for seen in sample}

    def fits(self, seen: Observation) -> bool:
        if trace := self.traces.get(seen):
            return bool(trace.outcome == seen.outcome)
        return seen.is_reproduced_by(self.faults)

    def affected_by(self, faults: Names) -> list[Observation]:
        steps = steps_of(faults ^ self.faults)
        return [seen for seen, trace in self.traces.items() if trace.would_differ(faults, steps)]

    def gains_and_losses(self, faults: Names) -> tuple[list[Observation], list[Observation]]:
        """The answers that would start to fit, and cease to, with these faults instead."""
        flipped = [
            s for s in self.affected_by(faults) if s.is_reproduced_by(faults) != self.fits(s)
        ]
        return [s for s in flipped if not self.fits(s)], [s for s in flipped if self.fits(s)]

    def adopt(self, faults: Names) -> list[Observation]:
        """Gives the answers that the change affects."""
        affected = self.affected_by(faults)
        self.faults = faults
        self.traces.update((seen, Trace(seen, faults)) for seen in affected)
        return affected

    def drop_harmful_faults(self) -> None:
        for name in reversed(in_order(self.faults)):
            gains, losses = self.gains_and_losses(self.faults - {name})
            if len(gains) > len(losses):
                self.adopt(self.faults - {name})


def search(observations: Sequence[Observation], suspects: Names) -> Theory:
    by_size = sorted(observations, key=lambda seen: seen.size)
    totals = accumulate(seen.size for seen in by_size)
    sample = [seen for seen, total in zip(by_size, totals, strict=True) if total <= _SAMPLE_BYTES]
    theory = Theory(sample, adding(frozenset(), reversed(in_order(suspects))))
    theory.drop_harmful_faults()

    wrong = _varied([seen for seen in by_size if seen.is_wrong], theory)
    budgets = {distance: Budget(size) for distance, size in _BYTES_AT_DISTANCE.items()}
    attempts = [(seen, d) for d in budgets for seen in wrong if d <= _furthest(seen)]
    in_vain: set[tuple[Observation, int]] = set()

    def improve() -> bool:
        for seen, distance in attempts:
            if (seen, distance) in in_vain or budgets[distance].is_spent or theory.fits(seen):
                continue
            nearby = _nearby(seen, theory.faults, suspects, distance)
            found = list(islice(_reproducing(seen, nearby, budgets[distance]), _MOST_WEIGHED))
            if (best := _best(theory, seen, found, suspects)) is not None:
                worth_another_try = {*theory.adopt(best), *(set(wrong) - set(sample))}
                in_vain.difference_update((s, d) for s in worth_another_try for d in budgets)
                return True
            if not found:
                in_vain.add((seen, distance))
        return False

    while improve():
        pass
    theory.drop_harmful_faults()
    return theory


def _varied(wrong: list[Observation], theory: Theory) -> list[Observation]:
    """The first of each kind of input, then the second of each, and so on.

    Otherwise an unknown fault in numbers, say, could use up the budget before any object is seen.
    """
    counts: Counter[object] = Counter()
    turns = {}
    for seen in wrong:
        kind = frozenset(theory.traces[seen].steps) if seen in theory.traces else None
        counts[kind] += 1
        turns[seen] = counts[kind]
    return sorted(wrong, key=lambda seen: (seen not in theory.traces, turns[seen]))


def _furthest(seen: Observation) -> int:
    if seen.outcome is REFUSED:
        return 1  # some pair of faults can be found to refuse almost anything
    return 2 if isinstance(seen.outcome, bytes) else 3


def _nearby(seen: Observation, held: Names, suspects: Names, distance: int) -> Iterator[Names]:
    """Sets of faults about so far from those held. A recipe, such as json.dumps, counts as two."""
    if distance == 1:
        yield from (held, adding(held, in_order(suspects)), frozenset())
    elif isinstance(seen.outcome, bytes):
        yield from _towards_the_bytes(seen, held)
        return
    elif distance == 2:
        recipes = [adding(held, in_order(recipe.faults)) for recipe in RECIPES]
        yield from recipes
        for recipe in {seen.text_with(each): each for each in reversed(recipes)}.values():
            yield from Trace(seen, recipe).neighbours()
    yield from _at_distance(seen, held, distance)


def _at_distance(seen: Observation, start: Names, distance: int) -> Iterator[Names]:
    met = {start}
    level = [start]
    for depth in range(1, distance + 1):
        further = (near for faults in level for near in Trace(seen, faults).neighbours())
        level = []
        for near in further:
            if near not in met:
                met.add(near)
                level.append(near)
                if depth == distance:
                    yield near


def _towards_the_bytes(seen: Observation, start: Names) -> Iterator[Names]:
    """Unlike a hash, bytes show progress: follow the faults that act on the first wrong byte."""

    def progress(faults: Names) -> tuple[int, bytes]:
        written = seen.text_with(faults)
        agreed = first_difference(written, seen.outcome)
        return agreed, written[agreed : agreed + 3]

    reached = {start: progress(start)}
    frontier = [(0, 0, _ranks(start), start)]
    for _ in range(_MOST_STEPS_TOWARDS_BYTES):
        if not frontier:
            return
        faults = heapq.heappop(frontier)[-1]
        for near in Trace(seen, faults).neighbours():
            if near not in reached:
                reached[near] = agreed, _ = progress(near)
                if agreed >= reached[faults][0] and reached[near] != reached[faults]:
                    heapq.heappush(frontier, (-agreed, len(near ^ start), _ranks(near), near))
                yield near


def _reproducing(seen: Observation, sets: Iterator[Names], budget: Budget) -> Iterator[Names]:
    candidates = ((faults, seen.text_with(faults)) for faults in sets)
    if seen.op != "fingerprint" or not isinstance(seen.outcome, str):
        found = matches(candidates, equal_to(as_text(seen.outcome)), budget)
        yield from (faults for faults, _ in found if seen.is_reproduced_by(faults))
    elif hashes := Hashes([seen.outcome], try_sha3=True):
        for faults, (_, spelling) in matches(candidates, hashes.match, budget):
            # A fault of spelling that is held may not show in this hash, or may be mistaken.
            either = (adding(faults, spelling), faults - SPELLING_FAULTS | spelling)
            yield from islice(filter(seen.is_reproduced_by, either), 1)


def _best(theory: Theory, seen: Observation, found: list[Names], suspects: Names) -> Names | None:
    """The explanation of `seen` that does most for all the answers, if any clearly does good."""
    ranked = []
    for faults in {seen.fewest(each, kept=theory.faults) for each in found}:
        gains, losses = theory.gains_and_losses(faults)
        gain = len({seen, *gains}) - len(losses)
        # A right answer that the faults would have spoiled counts twice against them.
        if gain > sum(not other.is_wrong for other in losses):
            new = faults - theory.faults
            never_seen = sum(FAULTS[name].is_hypothetical for name in new - suspects)
            merit = (-gain, len(new - suspects), never_seen, len(new))
            ranked.append((merit, _ranks(faults), faults))
    return min(ranked)[2] if ranked else None


def _ranks(faults: Names) -> list[int]:
    """Sorts commoner faults first."""
    return sorted(RANK[name] for name in faults)
