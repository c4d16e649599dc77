"""The table of edits that lead from a body sent to a service's own object.

A cost is about how many bits of surprise an edit holds. The search tries the least total first.
"""

import re
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from samebytes.diagnosis.explaining.sampling import DATE
from samebytes.diagnosis.explaining.writing import UNDEFINED
from samebytes.faults.entries.catalogue import FAULTS, Names
from samebytes.faults.entries.recipes import RECIPES
from samebytes.providers.common.splitting import Body
from samebytes.values.pointers import steps_of

Member = tuple[str, Any]
ABSENT: Any = object()
NULLS, ZEROS = "null-for-absent", "zero-for-absent"


class Mode(NamedTuple):
    """How a service's own object differs at the top, in general. It sets each choice's cost."""

    cost: int
    slip: str  # what stands for a member that was not sent
    is_full: bool = False  # the object has most of the usual options, not just a few


_FEW_MEMBERS = "only the prompt"
_MODES = {
    "some nulls": Mode(2, NULLS),
    "some zeros": Mode(3, ZEROS),
    "some undefined": Mode(4, "undefined-for-absent"),
    "many nulls": Mode(4, NULLS, is_full=True),
    "many zeros": Mode(4, ZEROS, is_full=True),
}
_FILLERS: dict[str, Callable[[Any], Any]] = {
    NULLS: lambda _: None,
    # A slice or a map that was never set is written as null.
    ZEROS: lambda zero: None if isinstance(zero, list | dict) else zero,
    "undefined-for-absent": lambda _: UNDEFINED,
}
_IN_A_FULL_OBJECT = 13

_LIKELY_FAULTS = {
    "keys-unsorted": 2,
    "widens-32-bit-floats": 3,
    "rounds-to-32-bit-floats": 3,
    "drops-null-members": 3,
    "drops-empty-members": 3,
    "drops-cache-control": 4,
    "drops-empty-containers": 4,
    "sorts-top-level-only": 4,
    "final-newline": 4,
    "escapes-html": 5,
    "integer-keys-first": 5,
}
# Each leaves out members at the top, which a `Choice` does for less.
DROPPING_AT_TOP = ("drops-stream", "drops-user", "drops-metadata")
_NOT_BY_MEMBER = {*DROPPING_AT_TOP, "drops-nested-names", "hashes-raw-input"}
_SINGLE_FAULTS = [
    fault.name
    for fault in FAULTS.values()
    if fault.searched
    and fault.scope != "chain"
    and not (fault.sign or fault.clause.startswith("REF") or fault.name in _NOT_BY_MEMBER)
]
_INITIALISMS = {"id", "url", "json", "api"}
_MOST_NAMES = 40
_ONLY_ALONE = 1000


class Hints(NamedTuple):
    """What the API, and the run's other calls, suggest that a service's own object holds."""

    added_by_sdks: frozenset[str]
    model_members: tuple[str, ...]
    prompt_members: frozenset[str]
    options: dict[str, Any]  # pointers with their zero values, the likeliest first
    sent_elsewhere: dict[str, Any]  # likewise, for the members of other calls
    other_names: dict[str, tuple[str, ...]]
    model_in_path: Member | None


class Edit(NamedTuple):
    """A habit of the whole service: it rewrites every member, or writes them with faults."""

    key: str  # the same from call to call
    cost: int
    slip: str | None = None  # or a fault that cannot be written one member at a time
    rewrite: Callable[[str, Any], Member] | None = None
    faults: Names = frozenset()
    group: str | None = None  # a service has at most one edit of a group
    needs: frozenset[str] = frozenset()  # the keys of modes, of which the service must have one
    first: tuple[str, ...] = ()  # names that lead the object, in this order


class Choice(NamedTuple):
    """What stands for one member at the top."""

    key: str
    cost: int
    slip: str | None
    value: Any


def edits_for(body: Body, hints: Hints) -> list[Edit]:
    """In the order in which they apply. `body` may be a sample."""
    return [
        *(Edit(key, mode.cost, group="mode") for key, mode in _MODES.items()),
        Edit(_FEW_MEMBERS, 4, group="mode"),
        *_removals(body),
        *_fillings(hints),
        *_emptyings(body),
        *_renamings(body, hints),
        *_orderings(hints),
        *(Edit(r.name, 4, faults=r.faults, group="recipe") for r in RECIPES),
        *(Edit(n, _cost_of(n), faults=frozenset({n})) for n in _SINGLE_FAULTS),
    ]


def _cost_of(fault: str) -> int:
    # A few members have few orders, so beside other edits a rare way to sort would fit by luck.
    return _LIKELY_FAULTS.get(fault, _ONLY_ALONE if FAULTS[fault].clause.startswith("KEY") else 8)


def _orderings(hints: Hints) -> Iterator[Edit]:
    """The service's own object, unsorted, may have another order than the SDK sends."""
    unsorted = frozenset({"keys-unsorted"})
    options = (pointer[1:] for pointer in hints.options)
    usual = (*hints.model_members, *sorted(hints.prompt_members), *options)
    yield Edit("the model first", 3, faults=unsorted, group="order", first=hints.model_members)
    yield Edit("in the usual order", 3, faults=unsorted, group="order", first=usual)


def choices_for(body: Body, hints: Hints, mode_key: str | None) -> dict[str, list[Choice]]:
    """For each name at the top, of which just one choice costs nothing."""
    mode = _MODES.get(mode_key or "")
    if mode_key == _FEW_MEMBERS:
        found = {name: _kept_or_not(name, value, hints) for name, value in body.items()}
    else:
        found = {name: list(_for_sent(name, value, hints, mode)) for name, value in body.items()}
    if mode:
        zeros = hints.sent_elsewhere | hints.options
        ranks = {p: rank for rank, p in enumerate(p for p in hints.options if p.count("/") == 1)}
        for pointer, zero in zeros.items():
            name, *below = steps_of(pointer)
            if not below and name not in found:
                rank = 0 if pointer in hints.sent_elsewhere else ranks[pointer]
                found[name] = _for_absent(name, zero, rank, mode)
    if hints.model_in_path:
        name, model = hints.model_in_path
        added = Choice(f"{name} from the path", 1, "model-from-path", model)
        found.setdefault(name, [Choice(f"{name} absent", 0, None, ABSENT), added])
    return found


def _removed(name: str, cost: int, hints: Hints) -> Choice:
    slip = "added-by-sdk" if name in hints.added_by_sdks else "left-out"
    return Choice(f"{name} removed", cost, slip, ABSENT)


def _kept_or_not(name: str, value: Any, hints: Hints) -> list[Choice]:
    to_keep, to_remove = (0, 2) if name in hints.prompt_members else (2, 0)
    return [Choice(f"{name} as sent", to_keep, None, value), _removed(name, to_remove, hints)]


def _for_sent(name: str, value: Any, hints: Hints, mode: Mode | None) -> Iterator[Choice]:
    by_sdk = name in hints.added_by_sdks
    yield Choice(f"{name} as sent", 0, None, value)
    yield _removed(name, 1 if by_sdk else 5, hints)
    if by_sdk and mode:
        unset = _FILLERS[mode.slip](zero_of(value))
        yield Choice(f"{name} not yet set, {mode.slip}", 1, "added-by-sdk", unset)
    elif by_sdk and value is True:
        yield Choice(f"{name} false", 3, "added-by-sdk", False)
    if type(value) is float:
        with suppress(OverflowError):
            single = _single(value)
            shortest = next(x for n in range(9) if _single(x := float(f"{single:.{n}e}")) == single)
            yield Choice(f"{name} widened", 4, "32-bit-float", single)
            yield Choice(f"{name} narrowed", 4, "32-bit-float", shortest)


def _for_absent(name: str, zero: Any, rank: int, mode: Mode) -> list[Choice]:
    """`rank` is its place among the usual options, or 0 if another call has it."""
    to_omit, to_add = (1, 0) if mode.is_full and rank < _IN_A_FULL_OBJECT else (0, 1 + rank // 7)
    values = [_FILLERS[mode.slip](zero)]
    if mode.slip == ZEROS and zero is not None:  # a pointer, or a slice that was made
        values.append(zero if values[0] is None else None)
    return [
        Choice(f"{name} absent", to_omit, None, ABSENT),
        *(
            Choice(f"{name} {value!r}", to_add + more, NULLS if value is None else mode.slip, value)
            for more, value in enumerate(values)
        ),
    ]


def zero_of(value: Any) -> Any:
    return type(value)()


def _single(number: float) -> float:
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


def _objects(rewrite: Callable[[Body], Body], levels: float = float("inf")) -> Callable[[Any], Any]:
    """Rewrites the objects in a value, so many levels of objects down."""

    def walk(value: Any, left: float) -> Any:
        if type(value) is list:
            return [walk(item, left) for item in value]
        if type(value) is dict and left > 0:
            return {name: walk(item, left - 1) for name, item in rewrite(value).items()}
        return value

    return partial(walk, left=levels)


def _in_values(walk: Callable[[Any], Any]) -> Callable[[str, Any], Member]:
    return lambda name, value: (name, walk(value))


def _only(wanted: str, rewrite: Callable[[Any], Any]) -> Callable[[str, Any], Member]:
    def of_member(name: str, value: Any) -> Member:
        is_meant = name == wanted and isinstance(value, list | dict)
        return name, rewrite(value) if is_meant else value

    return of_member


def _nested(value: Any, depth: int = 0) -> Iterator[tuple[int, str, Any]]:
    if type(value) is list:
        for item in value:
            yield from _nested(item, depth)
    elif type(value) is dict:
        for name, item in value.items():
            yield depth, name, item
            yield from _nested(item, depth + 1)


def _at(pointer: str, rewrite: Callable[[Body], Body]) -> Callable[[str, Any], Member]:
    """Rewrites the objects that hold what a pointer names. A step `*` is every element."""
    top, *steps, _ = steps_of(pointer)

    def walk(value: Any, steps: list[str]) -> Any:
        if not steps:
            return rewrite(value) if type(value) is dict else value
        if type(value) is list and steps[0] == "*":
            return [walk(item, steps[1:]) for item in value]
        if type(value) is dict and steps[0] in value:
            return value | {steps[0]: walk(value[steps[0]], steps[1:])}
        return value

    return _only(top, partial(walk, steps=steps))


def _less(unwanted: str, members: Body) -> Body:
    return {name: value for name, value in members.items() if name != unwanted}


def _removals(body: Body) -> Iterator[Edit]:
    inner = sorted((depth, name) for depth, name, _ in _nested(body) if depth)
    in_options = {name for value in body.values() if type(value) is dict for name in value}
    for name in list(dict.fromkeys(name for _, name in inner))[:_MOST_NAMES]:
        rewrite = _in_values(_objects(partial(_less, name)))
        yield Edit(f"every {name} removed", 6 if name in in_options else 8, "left-out", rewrite)
    for name, value in body.items():
        if type(value) is list and len(value) > 1:
            yield Edit(f"{name} less its first", 5, "left-out", _only(name, lambda v: v[1:]))
            yield Edit(f"{name} less its last", 7, "left-out", _only(name, lambda v: v[:-1]))
        if type(value) is dict:
            yield Edit(f"{name} emptied", 7, "value-as-object", _only(name, lambda _: {}))
    # JSON.stringify(body, Object.keys(body).sort())
    filtered = _objects(lambda members: {n: v for n, v in members.items() if n in body})
    yield Edit("drops-nested-names", 4, "drops-nested-names", _in_values(filtered))


def _fillings(hints: Hints) -> Iterator[Edit]:
    for slip, filler in _FILLERS.items():
        needs = frozenset(key for key, mode in _MODES.items() if mode.slip == slip)
        rewrite: Callable[[str, Any], Member] = partial(_like_siblings, filler)
        yield Edit(f"like its siblings, {slip}", 2, slip, rewrite, needs=needs)
        for pointer, zero in (hints.sent_elsewhere | hints.options).items():
            if pointer.count("/") > 1:
                default = {steps_of(pointer)[-1]: filler(zero)}
                rewrite = _at(pointer, partial(_with_defaults, default))
                yield Edit(f"{pointer} {slip}", 2, slip, rewrite, needs=needs)


def _with_defaults(defaults: Body, members: Body) -> Body:
    return members | {name: value for name, value in defaults.items() if name not in members}


def _like_siblings(filler: Callable[[Any], Any], name: str, value: Any) -> Member:
    """The elements of an array are of one type, so each has the members that any has."""
    if type(value) is not list or any(type(item) is not dict for item in value):
        return name, value
    defaults = {key: filler(zero_of(each)) for item in value for key, each in item.items()}
    if len(defaults) > _MOST_NAMES:
        return name, value
    return name, [_with_defaults(defaults, item) for item in value]


def _is_date(value: Any) -> bool:
    return type(value) is str and DATE.fullmatch(value) is not None


def _emptied(is_meant: Callable[[str, Any], bool], name: str, value: Any) -> Member:
    if is_meant(name, value):
        return name, {}
    if type(value) is list:
        return name, [_emptied(is_meant, name, item)[1] for item in value]
    if type(value) is dict:
        return name, dict(_emptied(is_meant, *member) for member in value.items())
    return name, value


def _emptyings(body: Body) -> Iterator[Edit]:
    def named(only: str, test: Callable[[Any], bool]) -> Callable[[str, Any], Member]:
        return partial(_emptied, lambda name, value: name == only and test(value))

    def is_url(value: Any) -> bool:
        return type(value) is str and value.startswith(("http://", "https://"))

    yield Edit("dates", 2, "date-as-object", partial(_emptied, lambda _, value: _is_date(value)))
    for test, slip, cost in ((_is_date, "date-as-object", 4), (is_url, "value-as-object", 6)):
        names = dict.fromkeys(name for _, name, value in _nested(body) if test(value))
        for name in list(names)[:_MOST_NAMES]:
            yield Edit(f"every {name}, {slip}", cost, slip, named(name, test))


def _camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda found: found[1].upper(), name)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])[A-Z]", lambda found: "_" + found[0].lower(), name)


def _go_case(name: str) -> str:
    words = _snake_case(name).split("_")
    return "".join(word.upper() if word in _INITIALISMS else word.capitalize() for word in words)


def _renamed(rename: Callable[[str], str], levels: float) -> Callable[[str, Any], Member]:
    walk = _objects(lambda members: {rename(n): v for n, v in members.items()}, levels - 1)
    return lambda name, value: (rename(name), walk(value) if levels > 1 else value)


def _renamings(body: Body, hints: Hints) -> Iterator[Edit]:
    def one(old: str, new: str, cost: int) -> Edit:
        rewrite = _renamed(lambda name: new if name == old else name, 1)
        return Edit(f"{old} as {new}", cost, "renamed", rewrite, group=f"the name of {old}")

    for name in list(body)[:_MOST_NAMES]:
        yield from (one(name, other, 4) for other in hints.other_names.get(name, ()))
        yield from (one(name, new, 7) for new in (_camel_case(name), _snake_case(name)))
    for rename, cost in ((_camel_case, 3), (_snake_case, 3), (_go_case, 4)):
        for levels, more in ((1, 0), (2, 0), (3, 1), (float("inf"), 1)):
            rewrite = _renamed(rename, levels)
            yield Edit(f"{rename.__name__} {levels}", cost + more, "renamed", rewrite, group="case")
