"""The usual ways to write JSON for hashing, each with the known faults that it amounts to.

The model in faults/ can imitate any writer, but is too slow to write every guess of a search.
"""

import json
from typing import Any, NamedTuple

from samebytes._fast import canonicalize
from samebytes.faults.entries.catalogue import Names
from samebytes.faults.entries.recipes import PYTHON_DUMPS

UNDEFINED = "undefined 5f3c0b7e91d24a68"  # a string that stands for JavaScript's bare word

_UNSORTED, _SPACES, _ASCII = "keys-unsorted", "spaces-after-separators", "escapes-non-ascii"
_GO = ("escapes-html", "escapes-line-separators")
_ESCAPES = {
    "escapes-html": {"<": "\\u003c", ">": "\\u003e", "&": "\\u0026"},
    "escapes-line-separators": {"\u2028": "\\u2028", "\u2029": "\\u2029"},
    "escapes-slash": {"/": "\\/"},
}


class Writer(NamedTuple):
    cost: int  # as for an edit
    faults: Names

    @property
    def keeps_order(self) -> bool:
        return _UNSORTED in self.faults or "sorts-top-level-only" in self.faults

    def write(self, value: Any) -> bytes:
        faults = self.faults
        if not faults:
            return canonicalize(value)
        if "sorts-top-level-only" in faults and type(value) is dict:
            value = {name: value[name] for name in sorted(value)}
        is_indented = "indents-by-2" in faults
        text = json.dumps(
            value,
            sort_keys=not self.keeps_order,
            ensure_ascii=_ASCII in faults,
            indent=2 if is_indented else None,
            separators=None if is_indented or _SPACES in faults else (",", ":"),
        )
        for name in faults & _ESCAPES.keys():
            for character, escape in _ESCAPES[name].items():
                text = text.replace(character, escape)
        return text.encode() + b"\n" * ("final-newline" in faults)


def _dumps(cost: int, *faults: str) -> Writer:
    escapes_delete = ["escapes-delete"] * (_ASCII in faults)
    return Writer(cost, PYTHON_DUMPS.union(faults, escapes_delete))


WRITERS = [
    Writer(0, frozenset()),
    _dumps(2, _UNSORTED),  # JSON.stringify
    _dumps(3, *_GO),  # a Go map
    _dumps(3, *_GO, _UNSORTED),  # a Go struct
    _dumps(3, _ASCII, _SPACES),  # json.dumps, sorted
    _dumps(3, _ASCII),
    _dumps(4),
    _dumps(4, _SPACES),
    _dumps(4, _ASCII, _SPACES, _UNSORTED),
    _dumps(4, "sorts-top-level-only"),
    _dumps(5, _ASCII, _UNSORTED),
    _dumps(5, "final-newline"),
    _dumps(5, *_GO, "final-newline"),  # Go's Encoder
    _dumps(5, *_GO, "final-newline", _UNSORTED),
    _dumps(5, _ASCII, "escapes-slash"),  # PHP
    _dumps(5, _ASCII, "escapes-slash", _UNSORTED),
    _dumps(6, "indents-by-2"),
    _dumps(6, "indents-by-2", _UNSORTED),
]


def writers_for(value: Any) -> list[Writer]:
    """Of those that write this value alike, only the likeliest."""
    distinct: dict[tuple[int, bool], Writer] = {}
    for writer in WRITERS:
        distinct.setdefault((hash(writer.write(value)), writer.keeps_order), writer)
    return list(distinct.values())


def with_bare_undefined(text: bytes) -> bytes:
    return text.replace(f'"{UNDEFINED}"'.encode(), b"undefined")


def as_json(value: Any) -> bytes:
    """Compact, and in the order given."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
