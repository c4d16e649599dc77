"""The search for one set of faults that reproduces the most answers.

It holds a theory, takes the cheapest answer that the theory gets wrong, and looks nearby for sets
of faults that get it right. Each of those is then judged on the answers to all the small inputs.
So what small inputs show one fault at a time is carried to large ones, which show many at once.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from os.path import commonprefix

from samebytes.diagnosis.evidence import Evidence, Trace, Work
from samebytes.faults.entries.catalogue import FAULTS, RANK, Names, adding, in_order, model_with
from samebytes.faults.entries.recipes import RECIPES
from samebytes.reference.outcome import REFUSED

_FURTHEST = 3  # moves from the theory; a recipe, alone or with one more fault, counts as two
_BRANCHING = 20  # about how many faults touch one input
_MOST_RIVALS = 12  # explanations of one answer that are weighed
_JURY_COST = 25_000  # of the inputs that every theory is judged on


class Theory:
    """A set of faults, and how an implementation with just those would answer the jury."""

    def __init__(self, jury: Sequence[Evidence], names: Names) -> None:
        self.names = names
        self.traces = {case: Trace(case, names) for case in jury}

    def fits(self, case: Evidence) -> bool:
        if trace := self.traces.get(case):
            return bool(trace.outcome == case.outcome)
        return case.is_reproduced_by(self.names)

    def touched(self, names: Names) -> list[Evidence]:
        model = model_with(names)
        steps = sorted({FAULTS[name].change.step for name in names ^ self.names})
        return [case for case, trace in self.traces.items() if trace.is_altered(model, steps)]

    def effect(self, names: Names) -> tuple[list[Evidence], list[Evidence]]:
        """The cases that would be won, and lost, by believing in `names` instead."""
        flipped = [c for c in self.touched(names) if c.is_reproduced_by(names) != self.fits(c)]
        return [c for c in flipped if not self.fits(c)], [c for c in flipped if self.fits(c)]

    def adopt(self, names: Names) -> list[Evidence]:
        """Believe in `names`. Gives the cases that this touches."""
        touched = self.touched(names)
        self.names = names
        self.traces.update((case, Trace(case, names)) for case in touched)
        return touched

    def drop_harmful(self) -> None:
        for name in reversed(in_order(self.names)):
            won, lost = self.effect(self.names - {name})
            if len(won) > len(lost):
                self.adopt(self.names - {name})


def search(cases: Sequence[Evidence], suspects: Names, work: Work, allowance: int) -> Theory:
    cases = sorted(cases, key=lambda case: case.cost)
    totals = accumulate(case.cost for case in cases)
    jury = [case for case, total in zip(cases, totals, strict=True) if total <= _JURY_COST]
    prior = adding(frozenset(), reversed(in_order(suspects)))
    theory = Theory(jury, prior)
    theory.drop_harmful()

    wrong = [case for case in cases if case.is_wrong]
    prices = _prices(wrong, theory)
    queue = sorted((price, index, 1) for index, price in enumerate(prices))
    tried: dict[Evidence, int] = {}  # how far the search has gone since it was last touched
    outvoted: set[Evidence] = set()
    work.limit, final_limit = work.spent + allowance, work.spent + 2 * allowance
    while queue and not work.is_spent:
        _, index, distance = heapq.heappop(queue)
        case = wrong[index]
        if distance != tried.get(case, 0) + 1 or theory.fits(case):
            continue
        tried[case] = distance
        held = theory.names
        fitting = filter(case.is_reproduced_by, _candidates(case, held, prior, distance))
        # A match far away is rare, so with nothing to weigh it on, the first will do.
        enough = 1 if distance > 1 and len(cases) == 1 else _MOST_RIVALS
        before = work.spent
        found = list(islice(fitting, enough))
        if (best := _best(theory, case, found, suspects)) is not None:
            again = {*theory.adopt(best), *outvoted}
            work.limit = min(work.limit + work.spent - before, final_limit)  # progress is free
            outvoted.clear()
            for place, other in enumerate(wrong):
                if other in again or other not in theory.traces:
                    tried.pop(other, None)
                    heapq.heappush(queue, (prices[place], place, 1))
            continue
        if found:
            outvoted.add(case)
        if distance < _reach(case):
            heapq.heappush(queue, (prices[index] * _BRANCHING**distance, index, distance + 1))
    work.limit = Work.limit
    theory.drop_harmful()
    return theory


def _prices(wrong: list[Evidence], theory: Theory) -> list[int]:
    """Inputs that take the same steps grow dearer in turn, so that an unknown fault in numbers,
    say, cannot use up the search before it has seen one object."""
    alike: Counter[object] = Counter()
    prices = []
    for case in wrong:
        steps = frozenset(theory.traces[case].calls) if case in theory.traces else None
        alike[steps] += 1
        prices.append(case.cost * alike[steps])
    return prices


def _reach(case: Evidence) -> int:
    if case.outcome is REFUSED:
        return 1  # some pair of faults can be found to refuse almost anything
    return 2 if isinstance(case.outcome, bytes) else _FURTHEST


def _candidates(case: Evidence, held: Names, prior: Names, distance: int) -> Iterator[Names]:
    if distance > 1 and isinstance(case.outcome, bytes):
        nearby = _climb(case, held)
    else:
        nearby = _around(case, held, prior, distance)
    seen = {held}
    for names in nearby:
        if case.work.is_spent:
            return
        if names not in seen:
            seen.add(names)
            yield names


def _around(case: Evidence, held: Names, prior: Names, distance: int) -> Iterator[Names]:
    """Every set of faults so many moves away. A hash gives no sign of getting warmer."""

    def walk(names: Names, moves: int) -> Iterator[Names]:
        if moves == 0:
            yield names
        elif (names, moves) not in walked:
            walked.add((names, moves))
            for near in Trace(case, names).moves():
                yield from walk(near, moves - 1)

    walked: set[tuple[Names, int]] = set()
    starts = case.shaped(held)
    if distance == 1:
        yield from chain(starts, case.shaped(adding(held, prior)), case.shaped(frozenset()))
    elif distance == 2:
        leaps = [names for r in RECIPES for names in case.shaped(adding(held, r.faults))]
        yield from leaps
        outcomes = []
        for leap in leaps:  # recipes that agree on this input need only one walk between them
            if (outcome := case.perform(model_with(leap))) not in outcomes:
                outcomes.append(outcome)
                yield from walk(leap, 1)
    for start in starts:
        yield from walk(start, distance)


def _climb(case: Evidence, held: Names) -> Iterator[Names]:
    """Known bytes lead the way: follow only the moves that act on the first wrong byte."""

    def place(names: Names) -> tuple[int, bytes]:
        written = case.perform(model_with(names))
        if not isinstance(written, bytes):
            return -1, b""
        agreed = len(commonprefix([written, case.outcome]))  # noqa: RUF071 (bytes, not paths)
        return agreed, written[agreed : agreed + 3]

    places = {held: place(held)}
    frontier = [(0, 0, _ranks(held), held)]
    for _ in range(2 * _BRANCHING):
        if not frontier:
            return
        names = heapq.heappop(frontier)[-1]
        for near in Trace(case, names).moves():
            if near not in places:
                places[near] = place(near)
                agreed = places[near][0]
                if agreed >= places[names][0] and places[near] != places[names]:
                    heapq.heappush(frontier, (-agreed, len(near ^ held), _ranks(near), near))
                    yield near


def _best(theory: Theory, case: Evidence, found: list[Names], suspects: Names) -> Names | None:
    """The explanation of `case` that does most for all the answers, if any clearly does good."""
    ranked = []
    for names in {case.fewest(names, kept=theory.names) for names in found}:
        won, lost = theory.effect(names)
        gain = len({case, *won}) - len(lost)
        # A right answer that the faults would have spoiled weighs double against them.
        if gain > sum(not other.is_wrong for other in lost):
            new = names - theory.names
            guesses = sum(FAULTS[name].is_hypothetical for name in new - suspects)
            merit = (-gain, len(new - suspects), guesses, len(new))
            ranked.append((merit, _ranks(names), names))
    return min(ranked)[2] if ranked else None


def _ranks(names: Names) -> list[int]:
    """Sorts commoner faults first."""
    return sorted(RANK[name] for name in names)
