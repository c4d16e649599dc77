"""The search for the text behind a hash, when no known fault gives it.

An input that has been shrunk has few plausible outputs, so this lists them: the right text with one
part written in another way. A hash that matches is proof of what was written, whatever the cause.

Say that `[0.125]` gets a wrong hash. Among the other ways to write 0.125 is rounding it, and the
hash of `[0.12]` matches. The report can then say that the target wrote `[0.12]`.
"""

import base64
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, permutations
from typing import NamedTuple

from samebytes._fast import canonicalize_json
from samebytes.diagnosis import miswritings
from samebytes.diagnosis.candidates import MB, Budget, Hashes, equal_to, matches
from samebytes.diagnosis.miswritings import OTHER_VALUES, Guess, written
from samebytes.diagnosis.spelled_json import Tree, tree_of
from samebytes.faults.model.steps import utf8, utf16
from samebytes.reference.errors import InputError

_BYTES = 160 * MB
_MOST_ITEMS = 6  # of a container with more, only the last ones are guessed at
_SEPARATORS = [(", ", ": "), (", ", ":"), (",", ": "), (",", "="), (",", "=>"), ("", ":"), ("", "")]
_ENDS = [("", "\n"), ("", "\r\n"), ("", "\0"), ("\ufeff", ""), ("sha256:", ""), ("[", "]")]
_ENCODINGS = ("utf-16-le", "utf-16-be", "utf-16", "latin-1", "cp1252", "ascii")
_PRINTABLE = [chr(code) for code in range(32, 127)]


class Reading(NamedTuple):
    text: bytes
    label: str  # the sort of guess that it was


def read_back(given: bytes, answer: str | bytes, effort: float = 1) -> Reading | None:
    """The text that a hash is of. For an answer in bytes, it finds only the label."""
    candidates = ((Reading(text, label), text) for label, text in _guesses(given))
    match = Hashes([answer]).match if isinstance(answer, str) else equal_to(answer)
    budget = Budget(effort * _BYTES)
    with suppress(ValueError, RecursionError):  # a malformed token ends the guesses
        for reading, _ in matches(candidates, match, budget):
            return reading
    return None


def _guesses(given: bytes) -> Iterator[tuple[str, bytes]]:
    tree = tree_of(given)
    right = "" if tree is None else _right(tree)
    yield from (("right", utf8(right)), ("as spelled", given), ("nothing", b""))
    if tree is None:
        return
    # Shrinking leaves a text just past the size of a buffer.
    yield from (("cut", utf8(right)[:-lost]) for lost in range(1, 5))
    yield from (("ends", utf8(start + right + end)) for start, end in _ENDS)
    yield from (("encoded", right.encode(encoding, "replace")) for encoding in _ENCODINGS)
    yield from (("encoded", utf8(written(right))), ("encoded", base64.b64encode(utf8(right))))
    guesses = chain(_with_one_mistake(tree), _retyped(right), _with_two_mistakes(tree))
    yield from ((label, utf8(text)) for label, text in guesses)


def _right(tree: Tree) -> str:
    if not isinstance(tree, str):
        return _joined(tree, _items(tree))
    try:
        return canonicalize_json(tree).decode()
    except InputError:
        return written(json.loads(tree, strict=False)) if tree.startswith('"') else tree


def _sorted(members: Tree) -> list[tuple[str, Tree]]:
    return sorted(members, key=lambda member: utf16(json.loads(member[0], strict=False)))


def _items(tree: Tree, colon: str = ":") -> list[str]:
    if isinstance(tree, list):
        return list(map(_right, tree))
    return [_right(name) + colon + _right(value) for name, value in _sorted(tree)]


def _joined(tree: Tree, items: list[str], comma: str = ",") -> str:
    return f"[{comma.join(items)}]" if isinstance(tree, list) else f"{{{comma.join(items)}}}"


def _with_one_mistake(tree: Tree) -> Iterator[Guess]:
    yield from (("converted", text) for text in OTHER_VALUES)
    if not isinstance(tree, str):
        yield from _of_container(tree)
        items = _items(tree)
        for at in reversed(range(len(items))[-_MOST_ITEMS:]):
            is_repeated = items.count(items[at]) > 1
            for label, wrong in _of_item(tree, at):
                yield label, _joined(tree, [*items[:at], wrong, *items[at + 1 :]])
                if is_repeated:
                    yield label, _joined(tree, [wrong if x == items[at] else x for x in items])
    elif tree.startswith('"'):
        yield from miswritings.strings(tree)
    elif tree in ("null", "true", "false"):
        yield from (("converted", text) for text in (tree.title(), tree.upper(), written(tree)))
    else:
        yield from miswritings.numbers(tree)


def _of_item(tree: Tree, at: int) -> Iterator[Guess]:
    if isinstance(tree, list):
        yield from _with_one_mistake(tree[at])
        return
    name, value = _sorted(tree)[at]
    before, after = _right(name) + ":", ":" + _right(value)
    yield from ((f"name {label}", text + after) for label, text in miswritings.strings(name))
    yield from (("masked", before + written(mask)) for mask in miswritings.MASKS)
    yield from ((label, before + text) for label, text in _with_one_mistake(value))


def _of_container(tree: Tree) -> Iterator[Guess]:
    items = _items(tree)
    values = [_right(value) for value in (tree if isinstance(tree, list) else dict(tree).values())]
    as_given = items if isinstance(tree, list) else [f"{_right(n)}:{_right(v)}" for n, v in tree]
    orders = chain([as_given, sorted(items), items[::-1]], islice(permutations(items), 24))
    yield from (("order", _joined(tree, list(order))) for order in orders)
    for at in range(len(items))[-_MOST_ITEMS:]:
        yield "dropped", _joined(tree, items[:at] + items[at + 1 :])
        yield "dropped", _joined(tree, items[:at])
        yield "unwrapped", values[min(at, len(values) - 1)]
    yield "dropped", _joined(tree, items[1:])
    yield "unwrapped", _joined(tree, [item.strip("[]") for item in items])
    yield "converted", _joined([], values)
    yield "converted", _joined((), [f'"{at}":{value}' for at, value in enumerate(values)])
    yield "converted", written(_joined(tree, items))
    for comma, colon in _SEPARATORS:
        yield "separators", _joined(tree, _items(tree, colon), comma)


def _retyped(text: str) -> Iterator[Guess]:
    """Whatever the cause: a stretch lost, or one character added or changed."""
    places = range(len(text) + 1) if len(text) <= 80 else range(0)
    for start in places:
        yield from (("text lost", text[:start] + text[end:]) for end in places[start + 1 :])
    for start in places:
        for character in _PRINTABLE:
            yield "text added", text[:start] + character + text[start:]
            yield "text changed", text[:start] + character + text[start + 1 :]


def _with_two_mistakes(tree: Tree) -> Iterator[Guess]:
    """A mistake that shows in every text, such as spaces, and one more."""
    for label, text in _with_one_mistake(tree):
        yield label, text + "\n"
        yield label, text.replace(",", ", ").replace('":', '": ')
        yield label, text.replace('":', '": ')
