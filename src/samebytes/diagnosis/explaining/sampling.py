"""A small value that an edit or a fault touches if, and nearly only if, it touches a large one."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any

DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)")

_SHORT = 48  # characters of a string, and members of an object
_MOST_SHAPES = 6  # of objects, at each depth
_MOST_NUMBERS = 12
_MOST_TRAITS = 40
_RANGES = (
    "\x80-\x9f",
    "\xa0-\xff",
    "\u0100-\u02ff",
    "\u0300-\u036f",
    "\u0370-\u2027",
    "\u2028-\u2029",
    "\u202a-\uffff",
    "\U00010000-\U0010ffff",
)


class Sampler:
    """Keeps what it has not met before. `nodes` and `size` measure all that it was given."""

    def __init__(self) -> None:
        self.nodes = self.size = self._news = 0
        self._shapes: defaultdict[int, set[object]] = defaultdict(set)
        self._numbers: defaultdict[type, set[object]] = defaultdict(set)
        self._traits: set[object] = set()
        self._unmet = _finder_of_all_but(frozenset())
        self._characters: frozenset[str] = frozenset()

    def sample(self, value: Any, name: str = "", depth: int = 0) -> Any:
        self.nodes += 1
        if not value or value is True:
            self._meet(repr(value), self._traits, _MOST_TRAITS)
        elif type(value) is str:
            return self._string(value, name)
        elif type(value) is dict:
            self._meet(tuple(value), self._shapes[depth], _MOST_SHAPES)
            members: dict[str, Any] = {}
            for key, item in value.items():
                news, small = self._news, self.sample(item, key, depth + 1)
                if len(members) < _SHORT or news != self._news:
                    members[key] = small
            return members
        elif type(value) is list:
            elements: list[Any] = []
            for item in value:
                news, small = self._news, self.sample(item, name, depth)
                if len(elements) < 2 or news != self._news:
                    elements.append(small)
            return elements
        else:
            self._meet(value, self._numbers[type(value)], _MOST_NUMBERS)
        return value

    def _string(self, text: str, name: str) -> str:
        self.size += len(text)
        if text[10:11] == "T" and DATE.fullmatch(text):
            self._meet(("date", name), self._traits, _MOST_TRAITS)
        unmet, position = "", 0
        while found := self._unmet.search(text, position):
            unmet += found[0]
            position = found.end()
            self._news += 1
            self._characters |= {found[0]}
            self._unmet = _finder_of_all_but(self._characters)
        return text if len(text) <= _SHORT else text[:16] + unmet + text[-16:]

    def _meet(self, trait: object, met: set[object], most: int) -> None:
        if len(met) < most and trait not in met:
            met.add(trait)
            self._news += 1


@lru_cache(maxsize=512)
def _finder_of_all_but(characters: frozenset[str]) -> re.Pattern[str]:
    """Finds a character that a writer may spell its own way. One stands for its whole range."""
    met = {next((s for s in _RANGES if s[0] <= c <= s[-1]), re.escape(c)) for c in characters}
    return re.compile(rf"[^ !#-%(-*,-.0-;?-\[\]-_a-~{''.join(sorted(met))}]")
