"""Pairs made from the user's own requests, for `--from`.

Each is a logged request, and the same request with one small edit: a word or a number in one line
of a text, or the value of a member that the built-in pairs do not reach. So a key that masks a
date, or drops a tag that only this service sends, gives the two one key.
"""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from samebytes.keys.places import Shape, leaves, shape_of
from samebytes.logs.call import Call
from samebytes.logs.sample import Body
from samebytes.providers import api_of
from samebytes.reference.errors import InputError, Place, pointer_to
from samebytes.reference.outline import BILLING
from samebytes.suite.pairs import Pair, Request
from samebytes.system.problem import Problem
from samebytes.values.exact_json import decode, dump
from samebytes.values.pointers import is_ignored, steps_of
from samebytes.values.user_data import without_user_names

MOST_PAIRS = 2000
MOST_BYTES = 48 * 2**20
_MOST_IN_A_LINE = 8
# A number, or a word that is long enough not to be `true`, `false`, `null` or a JSON escape,
# or letters outside ASCII.
_EDITABLE = re.compile(r"[0-9]+|(?<![\\\w])[^\W\d_]{6,}|[^\W\d\x00-\x7f]+")
_DIGITS = re.compile("[0-9]+")
_WORD = re.compile("[!-~]{0,32}")  # as a setting or an id is; any other string is text


class _Edit(NamedTuple):
    body: Body
    value: Any  # the whole body, parsed
    place: Place
    at: int | None  # the character to change, or None for a number or a flag
    rank: int  # 0 for the first choice in its line


def calls_to(api: str, calls: Iterable[Call]) -> Iterator[Call]:
    """Those whose body is whole, valid, and of that API."""
    found: Counter[str] = Counter()
    for call in calls:
        if call.has_true_body and (its := api_of(_valid_body(call), call.url)):
            found[its.name] += 1
            if its.name == api:
                yield call
    if found and api not in found:
        raise Problem(f"the log has no {api} requests, only {', '.join(found)}; name its --api")


def _valid_body(call: Call) -> Any:
    try:
        dump(value := call.body_value(), sort=True)
    except InputError:
        return None
    return value


def pairs_from(
    bodies: Sequence[Body], built_in: Sequence[Pair], distinct: Sequence[str], ignore: Sequence[str]
) -> tuple[list[Pair], bool]:
    """The pairs, and whether they are a sample."""
    reached = {shape_of(steps_of(pair.pointer)) for pair in built_in}
    is_free = _free_places(built_in)
    by_place: dict[Shape, dict[int, list[_Edit]]] = defaultdict(dict)
    for body in random.Random(0).sample(bodies, len(bodies)):
        value = decode(body.text)
        for place, leaf in leaves(value):
            pointer = pointer_to(place)
            if not place or is_ignored(pointer, ignore):
                continue
            if is_free(place) and not is_ignored(pointer, distinct):
                continue
            shape = shape_of(place)
            lines = by_place[shape]
            for line, spots in _spots(leaf, shape in reached or shape[-1] in ("role", "type")):
                if line not in lines and len(lines) < MOST_PAIRS:
                    lines[line] = [_Edit(body, value, place, at, n) for n, at in enumerate(spots)]

    edits = _fairly_ordered([list(chain(*lines.values())) for lines in by_place.values()])
    pairs: list[Pair] = []
    size = 0
    for edit in edits[:MOST_PAIRS]:
        if (size := size + len(edit.body.text)) > MOST_BYTES and pairs:
            break
        pairs.append(_pair(edit, len(pairs) + 1, built_in[0].a.url))
    return pairs, len(pairs) < len(edits)


def _free_places(built_in: Sequence[Pair]) -> Callable[[Place], bool]:
    free = [steps_of(p.pointer) for p in built_in if (p.expect, p.change) == ("free", "value")]
    at_root = {steps[0] for steps in free if len(steps) == 1}
    inside = {steps[-1] for steps in free if len(steps) > 1}
    return lambda place: place[0] in at_root or not inside.isdisjoint(place)


def _spots(leaf: Any, is_reached: bool) -> Iterator[tuple[int, Iterable[int | None]]]:
    """Each line and where to edit it. Lines that differ only in their numbers count as one."""
    is_text = isinstance(leaf, str) and not _WORD.fullmatch(leaf)
    if is_text and not leaf.startswith(BILLING):
        for line in re.finditer(".+", leaf):
            yield hash(_DIGITS.sub("0", line[0])), _spots_in(line)
    # For a word, another value might be invalid or the default. The built-in pairs know better.
    elif not is_text and not is_reached and isinstance(leaf, str | int | float) and leaf != "":
        yield 0, [len(leaf) - 1 if isinstance(leaf, str) else None]


def _spots_in(line: re.Match[str]) -> Iterator[int]:
    found = [each.start() for each in _EDITABLE.finditer(line.string, *line.span())]
    yield from random.Random(0).sample(found, min(len(found), _MOST_IN_A_LINE))


def _fairly_ordered(places: list[list[_Edit]]) -> list[_Edit]:
    """An edit from each place, and from each line, before a second from any."""
    turns = zip_longest(*(sorted(edits, key=lambda edit: edit.rank) for edits in places))
    return [edit for turn in turns for edit in turn if edit]


def _pair(edit: _Edit, number: int, usual_url: str | None) -> Pair:
    url = usual_url and (urlsplit(edit.body.url or "").path or usual_url)
    a, b = (
        Request(json.dumps(value, ensure_ascii=False, separators=(",", ":")), url)
        for value in (edit.value, _edited(edit.value, edit.place, edit.at))
    )
    name, pointer = f"{edit.body.place}#{number}", without_user_names(pointer_to(edit.place))
    return Pair(name, "different", "value", pointer, a, b, is_private=True)


def _edited(value: Any, place: Place, at: int | None) -> Any:
    if place:
        copy = value.copy()
        copy[place[0]] = _edited(value[place[0]], place[1:], at)
        return copy
    if at is None:
        if isinstance(value, bool):
            return not value
        return value + 1 if isinstance(value, int) and abs(value) < 2**52 else value / 2
    old = value[at]
    new = str(int(old) % 9 + 1) if old in "0123456789" else "y" if old in "xX" else "x"
    return value[:at] + new + value[at + 1 :]
