"""From a guess to an explanation: by the plain route, with no sample or shared hash in it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from samebytes.diagnosis.explaining.edits import DROPPING_AT_TOP
from samebytes.diagnosis.explaining.sampling import Sampler
from samebytes.diagnosis.explaining.search import Hit
from samebytes.diagnosis.explaining.writing import writer_with
from samebytes.faults.entries.catalogue import FAULTS, Names, in_order
from samebytes.reference.errors import Place, pointer_to


class Explanation(NamedTuple):
    logged: str
    faults: tuple[str, ...] = ()
    slips: tuple[str, ...] = ()
    differences: tuple[tuple[str, str], ...] = ()  # pointer and kind
    part: str | None = None  # what was hashed all alone


def proved(body: Any, hit: Hit) -> Explanation | None:
    """None unless the value, written with the faults that are named, gives the logged hash."""
    faults = _fewest(hit.faults, Sampler().sample(hit.value)) if hit.faults else hit.faults
    text = writer_with(faults).write(hit.value)
    if text is None or writer_with(faults).fingerprint_of(text) != hit.logged:
        return None
    found = tuple(changes(body, _as_read(text, hit.value) if faults else hit.value))
    if hit.part is not None:
        found = (("", "changed"),)
    elif isinstance(body, dict):
        faults |= _named_drops(body, found)
    slips = tuple(name for name in hit.slips if name not in FAULTS)
    return Explanation(
        hit.logged, in_order(faults.union(hit.slips) - set(slips)), slips, found, hit.part
    )


def by_faults(sent: bytes, logged: str, faults: tuple[str, ...]) -> Explanation:
    """For faults that reproduce the hash of the body as it was sent."""
    found: tuple[tuple[str, str], ...] = ()
    if "hashes-raw-input" not in faults:
        with suppress(ValueError, RecursionError, OverflowError):  # the spec refuses such a body
            body = json.loads(sent)
            text = writer_with(frozenset(faults)).write(body) or b""
            found = tuple(changes(body, _as_read(text, body)))
    return Explanation(logged, faults, (), found)


def _as_read(text: bytes, otherwise: Any) -> Any:
    """Some faults change the value, and some write what is no JSON."""
    try:
        return json.loads(text)
    except ValueError:
        return otherwise


def _fewest(faults: Names, sample: Any) -> Names:
    def look(names: Names) -> object:
        writer = writer_with(names)
        return writer.fingerprint_of(writer.write(sample) or b"")

    wanted = look(faults)
    for _ in range(2):  # a fault may be needed only to undo another
        for name in reversed(in_order(faults)):
            if not FAULTS[name].sign and look(faults - {name}) == wanted:
                faults -= {name}
    return faults


def _named_drops(body: dict[str, Any], found: tuple[tuple[str, str], ...]) -> Names:
    """The catalogue's faults for the members left out at the top, if it has one for each."""
    left_out = {name for name in body if (pointer_to([name]), "removed") in found}
    names, covered = set(), set()
    for name in DROPPING_AT_TOP if left_out else ():
        kept = json.loads(writer_with(frozenset({name})).write(dict.fromkeys(body)) or b"{}")
        if (dropped := body.keys() - kept) and dropped <= left_out:
            names.add(name)
            covered |= dropped
    return frozenset(names if covered == left_out else ())


def changes(old: Any, new: Any, place: Place = ()) -> Iterator[tuple[str, str]]:
    """Only what moves a fingerprint: not key order, nor the spelling of a number."""
    if old is new:
        return
    if type(old) is type(new) is dict:
        for name in {**old, **new}:
            if name in old and name in new:
                yield from changes(old[name], new[name], (*place, name))
            else:
                yield pointer_to((*place, name)), "removed" if name in old else "added"
    elif type(old) is type(new) is list and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, (*place, index))
    elif type(old) is type(new) is list and len(old) == len(new) + 1:
        yield from _less_an_end(old, new, place)
    elif _as_double(old) != _as_double(new):
        yield pointer_to(place), "changed"


def _less_an_end(old: list[Any], new: list[Any], place: Place) -> list[tuple[str, str]]:
    ways = [
        [(pointer_to((*place, index)), "removed"), *changes(rest, new, place)]
        for index, rest in ((0, old[1:]), (len(new), old[:-1]))
    ]
    return min(ways, key=len)


def _as_double(value: Any) -> tuple[bool, Any]:
    return type(value) is bool, float(value) if type(value) is int else value
