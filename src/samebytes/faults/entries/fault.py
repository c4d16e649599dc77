"""What an entry of the catalogue is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

HYPOTHETICAL = "hypothetical"

_SHOULD = ("NUM-5", "REF-3", "REF-4", "REF-5", "CHAIN-7")
_SCOPES = {
    "REF-3": "parser",
    "REF-4": "parser",
    "REF-5": "parser",
    "RULE": "ruling",
    "FP": "hash",
    "CHAIN": "chain",
    "INV": "chain",
    "DIV": "chain",
}


class Change(NamedTuple):
    step: str  # a field of Model
    function: Callable[..., Any]
    wraps: bool


def replace(step: str, function: Callable[[Any], Any]) -> Change:
    """Take a step another way. No implementation has two faults that replace one step."""
    return Change(step, function, wraps=False)


def wrap(step: str, function: Callable[[Any, Any], Any]) -> Change:
    """Alter a step's result. `function` gets the step's argument and its result so far."""
    return Change(step, function, wraps=True)


@dataclass(frozen=True)
class Fault:
    name: str  # public, and for ever
    clause: str
    cause: str
    change: Change
    fixes: Mapping[str, str]  # by language, or "Any"
    in_parser: bool = False  # the host's parser is to blame, though the clause is not about parsing
    sign: str | None = None  # a pattern that is in a fingerprint only if it may have this fault
    searched: bool = True  # else the diagnosis names it only when it is already suspected
    origin: str = HYPOTHETICAL  # a library that we ran, or the address of a public report

    @property
    def is_hypothetical(self) -> bool:
        return self.origin == HYPOTHETICAL

    @property
    def level(self) -> str:
        return "should" if self.clause in _SHOULD else "must"

    @property
    def scope(self) -> str:
        if self.in_parser:
            return "parser"
        return _SCOPES.get(self.clause) or _SCOPES.get(self.clause.split("-")[0], "rfc8785")
