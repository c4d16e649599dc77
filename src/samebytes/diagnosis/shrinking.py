"""The smallest input that still fails, in as few questions as may be."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import Any, TypeVar

from samebytes.diagnosis.spelled_json import Tree, characters_of, text_of, tree_of
from samebytes.faults.model.steps import utf8, utf16
from samebytes.reference.chain import PREFIX, TOOL_SCHEMAS, Link, category, prefix_link
from samebytes.reference.operations import Input
from samebytes.system.printable import first_difference

_Item = TypeVar("_Item")
_Test = Callable[[Any], bool]

_ONE_BY_ONE = 24  # a longer sequence fails by its size, and is not worth picking at
_FEW = 8
_PASSES = 3
_NUMBER = re.compile(r"(-?)(\d+)(?:\.(\d+))?([eE].*)?")


class Enough(Exception):
    """`fails` raises this to end the search with what it has."""


def shrunk(given: Input, fails: Callable[[Input], bool]) -> Input:
    """`fails` holds for `given` and for the result. It may be asked the same thing twice."""
    best = given

    def attempt(candidate: Input) -> bool:
        nonlocal best
        if candidate != best and not fails(candidate):
            return False
        best = candidate
        return True

    with suppress(Enough, RecursionError):
        for _ in range(_PASSES):
            before = best
            if isinstance(best, bytes):
                _text(best, attempt)
            else:
                (_prompt if "fragments" in best else _chains)(best, attempt)
            if best == before:
                break
    return best


def _fewer(items: Sequence[_Item], fails: _Test) -> list[_Item]:
    """The shortest start that fails, then its shortest end, then less what lies between."""
    kept = list(items)
    if not kept or fails([]):
        return []
    kept = _shortest_start(kept, fails)
    kept = _shortest_start(kept[::-1], lambda some: fails(some[::-1]))[::-1]
    step = len(kept) - 2
    while step > 0 and len(kept) <= _ONE_BY_ONE * step:
        start = 1
        while start < len(kept) - 1:
            candidate = kept[:start] + kept[min(start + step, len(kept) - 1) :]
            kept, start = (candidate, start) if fails(candidate) else (kept, start + step)
        step = min(step // 2, len(kept) - 2)
    return kept


def _shortest_start(items: list[_Item], fails: _Test) -> list[_Item]:
    passing, failing = 0, len(items)
    while failing - passing > 1:
        middle = (passing + failing) // 2
        passing, failing = (passing, middle) if fails(items[:middle]) else (middle, failing)
    return items[:failing]


def _each(
    items: list[_Item], fails: _Test, simpler: Callable[[_Item, _Test], _Item]
) -> list[_Item]:
    for at in range(len(items) if len(items) <= _ONE_BY_ONE else 0):
        head, tail = items[:at], items[at + 1 :]
        items[at] = simpler(items[at], lambda item: fails([*head, item, *tail]))  # noqa: B023
    return items


def _characters(characters: Sequence[str], fails: _Test) -> str:
    kept = _fewer(characters, lambda some: fails("".join(some)))
    # A name such as `model` resists this at once, and is best left as it is.
    plainer = ["a" * len(kept), *(_filled(kept) if len(kept) > _ONE_BY_ONE else ())]
    return next(filter(fails, plainer), "".join(kept))


def _filled(characters: list[str]) -> Iterator[str]:
    """As long as the string by each usual measure, and plain but for its two ends."""
    for start in (0, 1, _ONE_BY_ONE):
        middle = "".join(characters[start:-1])
        forms = [middle]
        with suppress(ValueError):  # as read, and as written again
            forms += [read := json.loads(f'"{middle}"'), json.dumps(read, ensure_ascii=False)[1:-1]]
        sizes = (size for f in forms for size in (len(f), len(utf16(f)) // 2, len(utf8(f))))
        for size in dict.fromkeys(sizes):
            yield "".join([*characters[:start], "a" * size, characters[-1]])
    yield characters[-1] * len(characters)


# JSON text


def _text(text: bytes, fails: _Test) -> None:
    tree = tree_of(text)
    if tree is not None and fails(text_of(tree)):
        _tree(tree, lambda smaller: fails(text_of(smaller)))
    else:  # it is malformed, or fails by its white space
        _fewer(text, lambda some: fails(bytes(some)))


def _tree(tree: Tree, fails: _Test) -> Tree:
    if isinstance(tree, str):
        return _scalar(tree, fails)

    def fails_with(items: list[Any]) -> bool:
        return fails(type(tree)(items))

    is_array = isinstance(tree, list)
    items = _fewer(tree, fails_with)
    values = items if is_array else [value for _, value in items]
    for value in values if len(values) <= 2 else ():
        if fails(value):
            return _tree(value, fails)
    if len(items) > _FEW:  # it fails by its count, so let its items be alike
        plain = _alike(items, fails_with) if is_array else _numbered(items, fails_with)
        if plain is not items:
            return type(tree)(plain)
    elif not is_array:
        items = _with_plain_stem(items, fails_with)
    return type(tree)(_each(items, fails_with, _inner if is_array else _member))


def _alike(items: list[Tree], fails: _Test) -> list[Tree]:
    size, telling = len(items), ["0", items[-1], items[0], max(items, key=lambda i: len(repr(i)))]
    for item in telling:
        if fails([item] * size):
            return [_inner(item, lambda simpler: fails([simpler] * size))] * size
    padded = (["0"] * (size - 1) + items[-1:], items[:1] + ["0"] * (size - 1))
    return next(filter(fails, padded), items)


def _numbered(members: list[tuple[str, Tree]], fails: _Test) -> list[tuple[str, Tree]]:
    def named(names: list[str]) -> list[tuple[str, Tree]]:
        return [(f'"{name}"', "0") for name in names]

    names = _plain_names([name[1:-1] for name, _ in members], lambda some: fails(named(some)))
    return members if names is None else named(names)


def _plain_names(own: list[str], fails: _Test) -> list[str] | None:
    """As many names, with no more of its own among them than the failure needs."""
    plain = [f"k{number:0{len(str(len(own)))}}" for number in range(len(own))]

    def padded(kept: list[str]) -> list[str]:
        return plain[len(kept) :] + kept

    if usual := next(filter(fails, (plain, plain[::-1], own[:1] * len(own))), None):
        return usual
    return padded(_fewer(own, lambda kept: fails(padded(kept)))) if fails(own) else None


def _with_plain_stem(members: list[tuple[str, Tree]], fails: _Test) -> list[tuple[str, Tree]]:
    """Names that fail by a long shared start cannot be made plain one at a time."""
    names = [characters_of(name) for name, _ in members]
    stem = first_difference(min(names), max(names)) if len(names) > 1 else 0
    if stem < _FEW:
        return members
    renamed = (f'"{"a" * stem}{"".join(name[stem:])}"' for name in names)
    plain = [(name, value) for name, (_, value) in zip(renamed, members, strict=True)]
    return plain if fails(plain) else members


def _inner(tree: Tree, fails: _Test) -> Tree:
    return "0" if fails("0") else _tree(tree, fails)


def _member(member: tuple[str, Tree], fails: _Test) -> tuple[str, Tree]:
    value = _inner(member[1], lambda value: fails((member[0], value)))
    for plain in ('"a"', '"b"'):
        if fails((plain, value)):
            return plain, value
    return _scalar(member[0], lambda name: fails((name, value))), value


def _scalar(token: str, fails: _Test) -> str:
    if token.startswith('"'):
        inner = _characters(characters_of(token), lambda inner: fails(f'"{inner}"'))
        token = f'"{inner}"'
        with suppress(ValueError):
            unescaped = json.dumps(json.loads(token), ensure_ascii=False)
            if unescaped.isprintable() and fails(unescaped):
                return unescaped
    elif parts := _NUMBER.fullmatch(token):
        token = next(filter(fails, _shorter_numbers(*parts.groups(""))), token)
    return token


def _shorter_numbers(sign: str, whole: str, fraction: str, exponent: str) -> list[str]:
    sizes = (0, 1, 2, 4, 7, 10, 17, len(fraction))
    tokens = {
        f"{minus}{start}{f'.{fraction[:size]}'.rstrip('.')}{power}"
        for minus in ("", sign)
        for start in (whole[:1], whole)
        for size in sizes
        for power in ("", exponent)
    }
    if len(whole + fraction) > _ONE_BY_ONE:  # it may fail by its length alone
        tokens |= {first + "0" * (len(whole) - 1) for first in "19"}
        tokens |= {f"0.{digit * (len(fraction) - 1)}1" for digit in "01"}
    return sorted(tokens, key=lambda token: (len(token), len(set(token)), token))


# Chains


def _prompt(given: Mapping[str, Any], fails: _Test) -> None:
    def fragment(found: dict[str, str], still_fails: _Test) -> dict[str, str]:
        for part in ("content", "source"):
            text = _characters(found[part], lambda text: still_fails(found | {part: text}))  # noqa: B023
            found = found | {part: text}
        return found

    tools = given["tool_serial"]
    if tools is not None and fails({**given, "tool_serial": None}):
        tools = None

    def with_these(fragments: list[dict[str, str]]) -> bool:
        return fails({"fragments": fragments, "tool_serial": tools})

    fragments, is_plain = _fewer(given["fragments"], with_these), False
    if len(fragments) > _FEW:  # it fails by their count, of one category or of many

        def blank(sources: list[str]) -> list[dict[str, str]]:
            return [{"source": source, "content": ""} for source in sources]

        own = [each["source"] for each in fragments]
        if sources := _plain_names(own, lambda some: with_these(blank(some))):
            fragments, is_plain = blank(sources), True
    fragments = fragments if is_plain else _each(fragments, with_these, fragment)
    if tools:
        _characters(tools, lambda text: fails({"fragments": fragments, "tool_serial": text}))


def _chains(given: Mapping[str, Any], fails: _Test) -> None:
    """Every candidate is a pair that `chain` could have made: others have no defined answer."""
    sides = {side: given[side] for side in ("current", "previous")}

    def attempt(change: Callable[[str, Link], Link | None]) -> bool:
        changed = {
            side: chain and _closed([change(side, x) for x in chain if x["name"] != PREFIX])
            for side, chain in sides.items()
        }
        if failed := all(map(_is_sound, changed.values())) and fails(changed):
            sides.update(changed)
        return failed

    def links() -> list[tuple[str, Link]]:
        return [(side, x) for side in sides for x in sides[side] or () if x["name"] != PREFIX]

    names = list(dict.fromkeys(link["name"] for _, link in links()))
    _fewer(names, lambda some: attempt(lambda _, link: link if link["name"] in some else None))
    if len(links()) > _ONE_BY_ONE:
        return
    for unwanted in links():
        attempt(lambda side, link: None if (side, link) == unwanted else link)  # noqa: B023
    names = list(dict.fromkeys(x["name"] for _, x in links() if x["name"] != TOOL_SCHEMAS))
    for order in (sorted(names), names):  # a mistake may hang on the order of the names
        letters = dict(zip(order, ascii_lowercase, strict=False))
        if attempt(lambda _, x: x | {"name": letters.get(x["name"], x["name"])}):  # noqa: B023
            break
    else:
        for name in names:
            _rename(name, attempt)
    digests = dict.fromkeys(link["digest"] for _, link in links())
    plain = {old: hashlib.sha256(b"%d" % at).hexdigest() for at, old in enumerate(digests)}
    attempt(lambda _, link: {"name": link["name"], "digest": plain[link["digest"]]})


def _rename(name: str, attempt: Callable[[Callable[[str, Link], Link | None]], bool]) -> None:
    def fails(new: str) -> bool:
        nonlocal name
        if failed := attempt(
            lambda _, x: {"name": new, "digest": x["digest"]} if x["name"] == name else x
        ):
            name = new
        return failed

    _characters(name, fails)


def _closed(links: list[Link | None]) -> list[Link]:
    kept = [link for link in links if link]
    return [*kept, prefix_link(kept)] if kept else []


def _is_sound(chain: list[Link] | None) -> bool:
    names = [link["name"] for link in chain or ()]
    is_lower = all(category(name) == name for name in names)
    return is_lower and len(set(names)) == len(names) and TOOL_SCHEMAS not in names[:-2]
