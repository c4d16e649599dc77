"""The loop that every search shares: hash each candidate, until the budget is spent."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import TypeVar

from samebytes.faults.entries.catalogue import FAULTS, Names, model_with
from samebytes.faults.model.perform import spelled_hash

MB = 2**20
_SMALLEST_CHARGE = 4096  # making a candidate takes time, however short it is
_MOST_VALUES_LOOKED_AT = 16
_LONGEST_HASH = 200
_LOST_ZEROS = 12  # digits by which two hashes in one spelling may differ in length
_SIGNS = {fault.name: re.compile(fault.sign) for fault in FAULTS.values() if fault.sign}
_SHA3 = "hash-is-sha3"  # the one way to take or spell a hash that does not show in it
SPELLING_FAULTS = frozenset({*_SIGNS, _SHA3})

_Guess = TypeVar("_Guess")
_Match = TypeVar("_Match")


@dataclass
class Budget:
    """Bytes that may still be hashed. Unlike a time limit, it gives one result on any machine."""

    left: float
    within: "Budget | None" = None  # a larger one, which is charged too

    def spend(self, text: bytes) -> None:
        self.left -= max(len(text), _SMALLEST_CHARGE)
        if self.within:
            self.within.spend(text)

    @property
    def is_spent(self) -> bool:
        return self.left <= 0


def matches(
    candidates: Iterable[tuple[_Guess, bytes]],
    match: Callable[[bytes], Iterable[_Match]],
    budget: Budget,
) -> Iterator[tuple[_Guess, _Match]]:
    """A candidate is a guess, and the text that it leads to. `match` is usually `Hashes.match`."""
    for guess, text in () if budget.is_spent else candidates:
        budget.spend(text)
        for found in match(text):
            yield guess, found
        if budget.is_spent:
            return


def equal_to(answer: bytes) -> Callable[[bytes], list[object]]:
    """The `match` for an answer that is no hash."""
    return lambda text: [text] if text == answer else []


class Hashes:
    """Wrong hashes to be explained, however they are spelled: in base64, cut short, as MD5."""

    def __init__(self, values: Collection[str], *, try_sha3: bool = False) -> None:
        self._values = values
        some = islice(values, _MOST_VALUES_LOOKED_AT)
        spellings = list(dict.fromkeys(faults for value in some for faults in _spellings(value)))
        if try_sha3:
            spellings += [faults | {_SHA3} for faults in spellings if not _has_algorithm(faults)]
        self._models = [(faults, model_with(faults)) for faults in spellings]

    def __bool__(self) -> bool:
        """Whether any of the values could be a hash."""
        return bool(self._models)

    def match(self, text: bytes) -> Iterator[tuple[str, Names]]:
        """Each value that is the hash of this text, with the faults of its spelling."""
        for faults, model in self._models:
            if (value := spelled_hash(model, text)) in self._values:
                yield value, faults


def _spellings(value: str) -> Iterator[Names]:
    """Each set of faults that would make a hash look like this value."""
    if len(value) > _LONGEST_HASH:
        return
    alternatives: dict[str, list[str]] = {}  # of the faults that replace one step, only one holds
    for name, sign in _SIGNS.items():
        if sign.search(value):
            change = FAULTS[name].change
            alternatives.setdefault(name if change.wraps else change.step, []).append(name)
    for faults in map(frozenset, product(*alternatives.values())):
        if abs(len(spelled_hash(model_with(faults), b"")) - len(value)) <= _LOST_ZEROS:
            yield faults


def _has_algorithm(faults: Names) -> bool:
    return any(FAULTS[name].change.step == "algorithm" for name in faults)
