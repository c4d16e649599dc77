"""The search for one set of faults that reproduces the most answers to one operation.

It holds a theory, takes the cheapest answer that the theory gets wrong, and looks nearby for sets
of faults that get it right. Each of those is then judged on all the answers. So what small inputs
show one fault at a time is carried to large ones, which show many at once.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import chain

from samebytes.faults.diagnosis.evidence import Evidence, Trace, Work
from samebytes.faults.entries.catalogue import FAULTS, RANK, Names, adding, in_order, model_with
from samebytes.faults.entries.recipes import RECIPES
from samebytes.reference.outcome import REFUSED

_FURTHEST = 3  # moves from the theory; a whole recipe is one move
_BRANCHING = 20  # about how many faults touch one input
_LEAST_WORK = 300_000
_WORK_FOR_A_WRONG_ANSWER = 6_000
_MOST_WORK = 1_500_000


class Theory:
    """A set of faults, and how an implementation with just those would answer each case."""

    def __init__(self, cases: Sequence[Evidence], names: Names) -> None:
        self.names = names
        self.traces = {case: Trace(case, names) for case in cases}

    def fits(self, case: Evidence) -> bool:
        return bool(self.traces[case].outcome == case.outcome)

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


class Search:
    def __init__(
        self, cases: Sequence[Evidence], suspects: Names, barred: Names, work: Work
    ) -> None:
        self.cases, self.suspects, self.barred, self.work = cases, suspects, barred, work
        self.prior = adding(frozenset(), reversed(in_order(suspects)))
        self.theory = Theory(cases, self.prior)
        if self.prior:
            self._drop_useless(keeping_idle=True)
        wrong = [case for case in cases if case.is_wrong]
        # However large the input, there is enough to try each recipe and each fault alone.
        enough = 150 * max(case.cost for case in wrong)
        allowed = min(_MOST_WORK, _LEAST_WORK + _WORK_FOR_A_WRONG_ANSWER * len(wrong))
        self.limit = work.spent + max(allowed, min(enough, 3 * _MOST_WORK))

    def run(self) -> Theory:
        place = {case: index for index, case in enumerate(self.cases)}
        queue = sorted((case.cost, index, 1) for case, index in place.items())
        tried: dict[Evidence, int] = {}  # how far the search has gone since it was last touched
        outvoted: list[Evidence] = []
        while queue and self.work.spent < self.limit:
            _, index, distance = heapq.heappop(queue)
            case = self.cases[index]
            if self.theory.fits(case) or not case.is_wrong or distance != tried.get(case, 0) + 1:
                continue
            tried[case] = distance
            found = self._explanations(case, distance)
            if (best := self._best(case, found)) is not None:
                for again in [*self.theory.adopt(best), *outvoted]:
                    tried.pop(again, None)
                    heapq.heappush(queue, (again.cost, place[again], 1))
                outvoted = []
                continue
            if found:
                outvoted.append(case)
            if distance < _FURTHEST and not (found and case.outcome is REFUSED):
                heapq.heappush(queue, (case.cost * _BRANCHING**distance, index, distance + 1))
        self._drop_useless(keeping_idle=False)
        return self.theory

    def _explanations(self, case: Evidence, distance: int) -> list[Names]:
        """The sets of faults, so many moves from the theory, that reproduce this answer."""
        found: dict[Names, None] = {}
        held, is_telling = self.theory.names, case.outcome is not REFUSED
        for names in self._candidates(case, distance):
            if self.work.spent >= self.limit:
                break
            if case.is_reproduced_by(names):
                found[case.fewest(names, kept=held)] = None
                if len(found) >= 12 or (distance > 1 and len(self.cases) == 1 and is_telling):
                    break
        return [names for names in found if not names & self.barred]

    def _candidates(self, case: Evidence, distance: int) -> Iterator[Names]:
        held = self.theory.names
        starts = case.shaped(held)
        leaps = [adding(held, self.prior), frozenset(), *(adding(held, r.faults) for r in RECIPES)]
        seen = {held}

        def walk(names: Names, moves: int) -> Iterator[Names]:
            if moves == 0:
                if names not in seen:
                    seen.add(names)
                    yield names
            elif (names, moves) not in walked:
                walked.add((names, moves))
                for near in Trace(case, names).moves():
                    if not near & self.barred:
                        yield from walk(near, moves - 1)

        walked: set[tuple[Names, int]] = set()
        outcomes = []
        for start in starts if distance == 1 else []:
            yield from walk(start, 0)
        for leap in chain.from_iterable(map(case.shaped, leaps)):
            if distance > 1:  # recipes that agree on this input need only one walk between them
                outcomes.append(case.perform(model_with(leap)))
                if outcomes[-1] in outcomes[:-1] or distance == _FURTHEST:
                    continue
            yield from walk(leap, distance - 1)
        for start in starts:
            yield from walk(start, distance)

    def _best(self, case: Evidence, found: list[Names]) -> Names | None:
        """The explanation that does most for all the answers, if any clearly does good."""
        ranked = []
        for names in found:
            won, lost = self.theory.effect(names)
            # A right answer that the faults would have spoiled weighs double against them.
            if len(won) > len(lost) + sum(not case.is_wrong for case in lost):
                new = names - self.theory.names
                merit = (len(lost) - len(won), len(new - self.suspects), len(new))
                ranked.append((merit, sorted(RANK[name] for name in names), names))
        ranked.sort(key=lambda entry: entry[:2])
        if case.outcome is REFUSED and len(ranked) > 1 and ranked[0][0] == ranked[1][0]:
            return None  # all refusals look alike, so to pick one cause would be a guess
        return ranked[0][2] if ranked else None

    def _drop_useless(self, keeping_idle: bool) -> None:
        for name in reversed(in_order(self.theory.names)):
            won, lost = self.theory.effect(self.theory.names - {name})
            if len(won) > len(lost) or (len(won) == len(lost) and not keeping_idle):
                self.theory.adopt(self.theory.names - {name})
