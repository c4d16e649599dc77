"""From the pairs that failed to the few mistakes behind them.

A key that forgets `tools` fails fifty pairs, and that is one mistake. A *root* is a place, with
perhaps one condition: `/tools`, or `/messages` where `role` is "system". It holds if every pair
that was tested there failed. The roots that hold take the failed pairs, largest first. The pairs
that remain are grouped by how they differ, such as in white space.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from samebytes.keys.places import Shape, leaves, shape_of
from samebytes.reference.errors import pointer_to
from samebytes.suite.pairs import Pair
from samebytes.values.pointers import is_ignored, steps_of

NAMED = "any member named"


class _Root(NamedTuple):
    place: Shape
    condition: str = ""


class Group(NamedTuple):
    pairs: list[Pair]
    pointer: str  # the place that they share
    is_whole: bool  # whether every pair that was tested there failed
    condition: str = ""


def grouped(failed: Sequence[Pair], passed: Sequence[Pair]) -> list[Group]:
    left = {pair.id: pair for pair in failed}
    roots = _roots_that_hold(failed, passed) if failed else {}
    groups = []
    while roots := {root: ids & set(left) for root, ids in roots.items() if ids & set(left)}:
        root = max(roots, key=lambda root: _rank(root, len(roots[root])))
        pairs = [left.pop(pair.id) for pair in failed if pair.id in roots[root]]
        groups.append(Group(pairs, _shared_pointer(pairs), True, root.condition))

    rest = defaultdict(list)
    for pair in left.values():
        if group := _group_that_explains(pair, groups):
            group.pairs.append(pair)
        else:
            rest[pair.change, pointer_of(pair) if pair.change == "value" else ""].append(pair)
    return groups + [Group(pairs, _shared_pointer(pairs), False) for pairs in rest.values()]


def pointer_of(pair: Pair) -> str:
    return pointer_to(_place(pair))


def _rank(root: _Root, size: int) -> tuple[bool, int, bool, int]:
    """A whole member of the request comes first, and of equal roots the simplest."""
    return not root.condition and len(root.place) <= 1, size, not root.condition, -len(root.place)


def _roots_that_hold(failed: Sequence[Pair], passed: Sequence[Pair]) -> dict[_Root, set[str]]:
    disproved = {root for pair in passed for root in _roots_of(pair)}
    members = defaultdict(list)
    for pair in failed:
        for root in _roots_of(pair):
            if root not in disproved:
                members[root].append(pair)
    return {
        root: {pair.id for pair in pairs}
        for root, pairs in members.items()
        # Only a plain change of value shows that a member is not there at all. And a condition
        # that no built-in pair has could quote the user's data.
        if any(p.change == "value" and not (root.condition and p.is_private) for p in pairs)
    }


def _roots_of(pair: Pair) -> list[_Root]:
    place, conditions = _place(pair), ("", *_conditions(pair))
    return [_Root(place[:end], each) for each in conditions for end in range(len(place) + 1)]


def _place(pair: Pair) -> Shape:
    return shape_of(steps_of(pair.pointer))


def _conditions(pair: Pair) -> Iterator[str]:
    """What is true of the place where a pair differs."""
    steps = steps_of(pair.pointer)
    yield from (f"{NAMED} {step}" for step in steps if not step.isdigit())
    value = _parsed(pair.a.body)
    for depth, step in enumerate(steps):
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and step.isdigit() and int(step) < len(value):
            if depth == 1 and int(step) < len(value) - 1:
                yield "before the last item"
            value = value[int(step)]
            for name in ("role", "type"):
                if isinstance(value, dict) and name in value and steps[depth + 1 :] != [name]:
                    yield f"where {name} is {json.dumps(value[name])}"


@lru_cache(maxsize=1024)
def _parsed(text: str) -> Any:
    return json.loads(text)


def _shared_pointer(pairs: Sequence[Pair]) -> str:
    steps = zip(*map(_place, pairs), strict=False)
    return pointer_to(step[0] for step in takewhile(lambda step: len(set(step)) == 1, steps))


def _group_that_explains(pair: Pair, groups: Sequence[Group]) -> Group | None:
    """A pair that differs in several places, as when two images are swapped, fails if all do."""
    missing = [group for group in groups if not group.condition]
    a, b = (dict(leaves(_parsed(side.body))) for side in (pair.a, pair.b))
    changed = [pointer_to(place) for place in a | b if a.get(place) != b.get(place)]
    found = [next((g for g in missing if is_ignored(at, [g.pointer])), None) for at in changed]
    return found[0] if found and all(found) else None
