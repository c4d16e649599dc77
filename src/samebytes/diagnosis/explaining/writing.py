"""How an implementation with some faults writes a value, and spells its hash."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import Any, Protocol, Self

from samebytes._fast import canonicalize
from samebytes.faults.entries.catalogue import FAULTS, Names, adding, model_with
from samebytes.faults.model.implementation import Model
from samebytes.faults.model.perform import perform

_SIGNS = {fault.name: re.compile(fault.sign) for fault in FAULTS.values() if fault.sign}
_LONGEST_DIGEST = 200
UNDEFINED = "undefined 5f3c0b7e91d24a68"  # a value that is written as the bare word
_QUOTED_UNDEFINED = f'"{UNDEFINED}"'.encode()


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
        self.drops_members = any(FAULTS[name].change.step == "members" for name in faults)
        self.label, self.hash_text = model.label(None), model.hash_text
        self.is_incremental = _AtTheEnd(model, b"{}").digest() == hashlib.sha256(b"{}").digest()
        # What stands before, between and after the members of an object.
        around = re.split(rb'"[ab]"\W+"x"', self.write({"a": "x", "b": "x"}) or b"")
        self.layout = around if len(around) == 3 else None
        self.look = (self.fingerprint_of(b""), *around)  # all that does not depend on a member

    def write(self, value: Any) -> bytes | None:
        """None for a refusal."""
        if self.faults:
            text = perform(self._model, "canonicalize", as_json(value))
        else:
            text = canonicalize(value)
        return text.replace(_QUOTED_UNDEFINED, b"undefined") if isinstance(text, bytes) else None

    def in_order(self, names: list[str]) -> list[str]:
        try:
            written = list(json.loads(self.write(dict.fromkeys(names, "x")) or b"{}"))
        except ValueError:
            written = []
        return written if set(written) == set(names) else sorted(names)

    def filtered(self, value: Any) -> Any:
        """The value for a quick writer: without the members that this one drops."""
        if not self.drops_members:
            return value
        if type(value) is dict:
            return {n: self.filtered(v) for n, v in self._model.members(tuple(value.items()))}
        return list(map(self.filtered, value)) if type(value) is list else value

    def respelled(self, text: bytes) -> bytes:
        """A quick writer's text, with the characters that this one escapes besides."""
        for plain, escaped in self._escapes:
            text = text.replace(plain, escaped)
        return text

    @cached_property
    def _escapes(self) -> list[tuple[bytes, bytes]]:
        pairs = ((c.encode(), (self.write(c) or b"")[1:-1]) for c in "<>&'=/+`\u2028\u2029")
        return [pair for pair in pairs if pair[1].startswith(b"\\")]

    def hasher(self) -> Hasher:
        return hashlib.sha256() if self.is_incremental else _AtTheEnd(self._model)

    def fingerprint_of(self, text: bytes) -> str:
        return self.label + self.hash_text(_AtTheEnd(self._model, text).digest())


writer_with = lru_cache(maxsize=2048)(Writer)


def as_json(value: Any, **options: Any) -> bytes:
    return json.dumps(value, **{"ensure_ascii": False, **options}).encode()


# Far quicker than the model. One that agrees with it on a sample takes its place on the whole.
QUICK_WRITERS: list[Callable[[Any], bytes]] = [
    canonicalize,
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
