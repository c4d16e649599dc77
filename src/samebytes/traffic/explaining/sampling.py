"""A small value that an edit or a fault touches if, and nearly only if, it touches a large one."""

import re
from typing import Any

DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)")

_SHORT = 48  # characters of a string, and members of an object
_MOST_OF_A_KIND = 60  # names, numbers and characters that count as news


class Sampler:
    """Keeps what it has not met before. `nodes` and `size` measure all that it was given."""

    def __init__(self) -> None:
        self.nodes = self.size = 0
        self._news = 0
        self._met: set[object] = set()
        self._names: set[object] = set()
        self._numbers: set[object] = set()
        self._characters: set[str] = set()
        self._unmet = self._pattern()

    def sample(self, value: Any, name: str = "") -> Any:
        self.nodes += 1
        if type(value) is str:
            return self._string(value, name)
        if type(value) is dict:
            self._meet(tuple(value)[:_SHORT], self._names)
            members: dict[str, Any] = {}
            for key, item in value.items():
                news, small = self._news, self.sample(item, key)
                if len(members) < _SHORT or news != self._news:
                    members[key] = small
            if not value:
                self._meet("{}", self._met)
            return members
        if type(value) is list:
            elements: list[Any] = []
            for item in value:
                news, small = self._news, self.sample(item, name)
                if len(elements) < 2 or news != self._news:
                    elements.append(small)
            if not value:
                self._meet("[]", self._met)
            return elements
        is_rare = not value or type(value) is bool
        self._meet(repr(value), self._met if is_rare else self._numbers)
        self._meet(type(value), self._met)
        return value

    def _string(self, text: str, name: str) -> str:
        self.size += len(text)
        if not text:
            self._meet("", self._met)
        elif len(text) <= _SHORT and DATE.fullmatch(text):
            self._meet(("date", name), self._met)
        unmet, position = "", 0
        while found := self._unmet.search(text, position):
            unmet += found[0]
            position = found.end()
            self._characters.add(found[0])
            self._news += 1
            self._unmet = self._pattern()
        return text if len(text) <= _SHORT else text[:16] + unmet + text[-16:]

    def _pattern(self) -> re.Pattern[str]:
        """Finds a character that a writer may spell its own way. One stands for its whole range."""
        met = "".join(
            next((span for span in _RANGES if span[0] <= c <= span[-1]), re.escape(c))
            for c in sorted(self._characters)
        )
        return re.compile(rf"[^ !#-%(-*,-.0-;?-\[\]-_a-~{met}]")

    def _meet(self, trait: object, met: set[object]) -> None:
        if trait not in met and len(met) < _MOST_OF_A_KIND:
            met.add(trait)
            self._news += 1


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
