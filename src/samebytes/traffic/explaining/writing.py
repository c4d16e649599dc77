"""How an implementation with some faults writes a value, and spells its hash."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import product
from typing import Any, Protocol, Self

from samebytes._fast import canonicalize
from samebytes.faults.entries.catalogue import FAULTS, Names, adding, model_with
from samebytes.faults.model.implementation import Model
from samebytes.faults.model.perform import perform

_SIGNS = {fault.name: re.compile(fault.sign) for fault in FAULTS.values() if fault.sign}
_LONGEST_DIGEST = 200


class Hasher(Protocol):
    def update(self, data: bytes | memoryview, /) -> None: ...
    def copy(self) -> Self: ...
    def digest(self) -> bytes: ...


class _AtTheEnd:
    """A hash that can only be taken of the whole text."""

    def __init__(self, model: Model, data: bytes = b"") -> None:
        self._model, self._data = model, data

    def update(self, data: bytes | memoryview, /) -> None:
        self._data += data

    def copy(self) -> Self:
        return type(self)(self._model, self._data)

    def digest(self) -> bytes:
        return self._model.algorithm(self._model.hashed(self._data))


class Writer:
    def __init__(self, faults: Names) -> None:
        self.faults = faults
        self._model = model = model_with(faults)
        self.label, self.hash_text = model.label(None), model.hash_text
        self.is_incremental = _AtTheEnd(model, b"{}").digest() == hashlib.sha256(b"{}").digest()
        # What stands before, between and after the members of an object.
        around = re.split(rb'"[ab]"\W+"x"', self.write({"a": "x", "b": "x"}) or b"")
        self.layout = around if len(around) == 3 else None

    def write(self, value: Any) -> bytes | None:
        """None for a refusal."""
        if not self.faults:
            return canonicalize(value)
        text = perform(self._model, "canonicalize", as_json(value))
        return text if isinstance(text, bytes) else None

    def in_order(self, names: list[str]) -> list[str]:
        try:
            written = list(json.loads(self.write(dict.fromkeys(names, "x")) or b"{}"))
        except ValueError:
            written = []
        return written if set(written) == set(names) else sorted(names)

    def hasher(self) -> Hasher:
        return hashlib.sha256() if self.is_incremental else _AtTheEnd(self._model)

    def fingerprint_of(self, text: bytes) -> str:
        return self.label + self.hash_text(_AtTheEnd(self._model, text).digest())


writer_with = lru_cache(maxsize=2048)(Writer)


def as_json(value: Any, **options: Any) -> bytes:
    return json.dumps(value, **{"ensure_ascii": False, **options}).encode()


def _as_go(value: Any) -> bytes:
    text = canonicalize(value)
    for character in "<>&\u2028\u2029":
        text = text.replace(character.encode(), b"\\u%04x" % ord(character))
    return text


# Far quicker than the model. One that agrees with it on a sample takes its place on the whole.
QUICK_WRITERS: list[Callable[[Any], bytes]] = [
    canonicalize,
    _as_go,
    *(
        partial(as_json, sort_keys=sort, ensure_ascii=escape, separators=separators)
        for sort, escape, separators in product(
            (True, False), (False, True), ((",", ":"), (", ", ": "))
        )
    ),
]


def spellings(logged: Iterable[str]) -> list[Names]:
    """The sets of faults that the look of these values gives away, each way possible."""
    found: dict[Names, None] = {}
    for value in logged:
        if re.fullmatch("sha256:[0-9a-f]{64}", value):
            found[frozenset()] = None
        elif len(value) <= _LONGEST_DIGEST:
            rivals: dict[str, list[str]] = {}
            for name in (name for name, sign in _SIGNS.items() if sign.search(value)):
                change = FAULTS[name].change
                rivals.setdefault(name if change.wraps else change.step, []).append(name)
            for chosen in product(*rivals.values()):
                faults = adding(frozenset(), chosen)
                lengths = [len(writer_with(faults).fingerprint_of(b"%d" % n)) for n in range(4)]
                if min(lengths) - 12 <= len(value) <= max(lengths) + 12:
                    found[faults] = None
    return list(found)
