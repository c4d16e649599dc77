"""Explains one wrong fingerprint after another, by running the searches in turn on one budget.

A service makes the same mistakes in every call, so what explained one is tried first on the next.
"""

import json
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from samebytes.diagnosis.candidates import MB, Budget, Hashes, matches
from samebytes.diagnosis.clues import Clues, OtherCalls
from samebytes.diagnosis.diagnose import diagnose
from samebytes.diagnosis.edit_search import Choices, Guess, choices_for, guesses
from samebytes.diagnosis.edits import KINDS
from samebytes.diagnosis.explanation import Explanation, of_faults, of_guess, of_substitute
from samebytes.diagnosis.observation import Observation, Trace
from samebytes.diagnosis.substitutes import substitutes
from samebytes.faults.entries.catalogue import FAULTS, Names, adding, in_order
from samebytes.faults.entries.recipes import RECIPES

_BYTES_FOR_A_RUN = 750 * MB  # hashed; one long search may take a third of what is left
_BYTES_FOR_A_SHORT_SEARCH = 16 * MB
_BYTES_FOR_A_THOROUGH_SEARCH = 2500 * MB
_BYTES_OF_BODIES = 16 * MB  # in a run, since even the first guess takes time to bear out
_LARGEST_BODY = 8 * MB
_LARGEST_FOR_SEVERAL_FAULTS = 8000
_TRIES_OF_SEVERAL_FAULTS = 2
_MOST_REMEMBERED = 6
# Faults that are not tried alone: the edits cover the first, and a rare sort often fits by luck.
_NOT_ALONE = {
    *(kind.name for kind in KINDS),
    *(f.name for f in FAULTS.values() if f.change.step == "sort" and f.is_hypothetical),
    "sorts-by-length",
}

_Guess = TypeVar("_Guess")


class Sent(NamedTuple):
    text: bytes
    url: str | None = None
    has_fingerprint: bool = True  # else the spec refuses it, and it has no value to edit
    order_is_known: bool = True  # else a logger or a database may have reordered its names


class Explainer:
    def __init__(self, thorough: bool) -> None:
        """A `thorough` one searches every body, and longer."""
        self._thorough = thorough
        self._hashing, self._bodies = Budget(_BYTES_FOR_A_RUN), Budget(_BYTES_OF_BODIES)
        self._tries_left = _TRIES_OF_SEVERAL_FAULTS
        self._other_calls = OtherCalls()
        self._earlier_guesses: deque[Guess] = deque(maxlen=_MOST_REMEMBERED)
        self._earlier_faults: Names = frozenset()

    def notice(self, sent: Sent) -> None:
        """Takes note of the members of a call, whether or not it was logged rightly."""
        if sent.has_fingerprint:
            self._other_calls.add(json.loads(sent.text), sent.url)

    def can_search(self, sent: Sent) -> bool:
        is_spent = self._hashing.is_spent or self._bodies.is_spent
        return self._thorough or (len(sent.text) <= _LARGEST_BODY and not is_spent)

    def explain(
        self, sent: Sent, logged: Collection[str], briefly: bool = False
    ) -> Explanation | None:
        """The likeliest way from this body to any of these values."""
        if found := self.explain_as_before(sent, logged):
            return found
        if not (hashes := Hashes(logged)) or not self.can_search(sent):
            return None
        if not sent.has_fingerprint:
            return self._by_faults(sent, _single_faults(sent), logged)
        body = json.loads(sent.text)
        if found := self._by_substitute(sent, body, hashes):
            return found
        choices = choices_for(Clues(body, sent.url, self._other_calls), sent.order_is_known)
        searches = [guesses(body, choices)]
        if self._earlier_guesses:
            searches.insert(0, guesses(body, choices, self._earlier_guesses[0]))
        found = self._by_edits(body, searches, hashes, _BYTES_FOR_A_SHORT_SEARCH)
        found = found or self._by_faults(sent, _single_faults(sent), logged)
        if found or briefly:
            return found
        longer = _BYTES_FOR_A_THOROUGH_SEARCH if self._thorough else self._hashing.left / 3
        return self._by_edits(body, searches, hashes, longer / len(searches))  # they go on

    def explain_as_before(self, sent: Sent, logged: Collection[str]) -> Explanation | None:
        """Only by what explained earlier calls, which is quick."""
        if not self._thorough and (self._bodies.is_spent or len(sent.text) > _LARGEST_BODY):
            return None
        self._bodies.spend(sent.text)
        if sent.has_fingerprint and self._earlier_guesses:
            body = json.loads(sent.text)
            again = [islice(guesses(body, Choices(), each), 1) for each in self._earlier_guesses]
            if found := self._by_edits(body, again, Hashes(logged), _BYTES_FOR_A_SHORT_SEARCH):
                return found
        return self._by_faults(sent, filter(None, [self._earlier_faults]), logged)

    def explain_by_several_faults(self, sent: Sent, logged: str) -> Explanation | None:
        """The last resort, which is slow, and takes one value."""
        is_worth_it = self._tries_left and len(sent.text) <= _LARGEST_FOR_SEVERAL_FAULTS
        if not (self._thorough or is_worth_it):
            return None
        [faults] = diagnose([Observation("fingerprint", sent.text, logged)], self._earlier_faults)
        self._tries_left -= 1
        self._earlier_faults = adding(self._earlier_faults, faults)
        return of_faults(sent.text, faults, logged) if faults else None

    def _by_substitute(self, sent: Sent, body: Any, hashes: Hashes) -> Explanation | None:
        for substitute, match in self._matches(substitutes(sent.text, body), hashes):
            if found := of_substitute(body, substitute, *match):
                return found
        return None

    def _by_edits(
        self,
        body: Any,
        searches: Sequence[Iterator[tuple[Guess, bytes]]],
        hashes: Hashes,
        each: float,
    ) -> Explanation | None:
        """Each search may hash so many bytes."""
        for search in searches:
            for guess, match in self._matches(search, hashes, each):
                if found := of_guess(body, guess, *match):
                    if guess not in self._earlier_guesses:
                        self._earlier_guesses.appendleft(guess)
                    return found
        return None

    def _by_faults(
        self, sent: Sent, sets: Iterable[Names], logged: Collection[str]
    ) -> Explanation | None:
        unanswered = Observation("fingerprint", sent.text, None)
        candidates = ((faults, unanswered.text_with(faults)) for faults in sets)
        for faults, (value, spelling) in self._matches(candidates, Hashes(logged, try_sha3=True)):
            seen = Observation("fingerprint", sent.text, value)
            if seen.is_reproduced_by(faults := adding(faults, spelling)):
                needed = seen.fewest(faults)
                self._earlier_faults = adding(self._earlier_faults, needed)
                return of_faults(sent.text, needed, value)
        return None

    def _matches(
        self,
        candidates: Iterable[tuple[_Guess, bytes]],
        hashes: Hashes,
        allowed: float = _BYTES_FOR_A_SHORT_SEARCH,
    ) -> Iterator[tuple[_Guess, tuple[str, Names]]]:
        return matches(candidates, hashes.match, Budget(allowed, within=self._hashing))


def _single_faults(sent: Sent) -> Iterator[Names]:
    """None; each fault that affects this body, the commonest first; and each recipe."""
    yield frozenset()
    affecting = Trace(Observation("fingerprint", sent.text, None), frozenset()).neighbours()
    for name in in_order(frozenset().union(*affecting) - _NOT_ALONE):
        yield frozenset({name})
    yield from (recipe.faults for recipe in RECIPES)
