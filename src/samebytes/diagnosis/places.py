"""Places in a JSON value, where one place stands for every element of an array."""

from collections import deque
from collections.abc import Callable
from typing import Any

from samebytes.values.pointers import steps_of

EVERY = None  # the step into every element of an array
Place = tuple[str | None, ...]
Change = Callable[[Any], Any]  # it makes a new value, and leaves the given one alone

_MOST_PLACES = 80


def place_of(pointer: str) -> Place:
    return tuple(EVERY if step == "*" else step for step in steps_of(pointer))


def depth(place: Place) -> int:
    """How many names lead to it."""
    return sum(step is not EVERY for step in place)


def values_by_place(root: Any) -> dict[Place, list[Any]]:
    """What stands at each place. Of very many places, the shallowest."""
    found: dict[Place, list[Any]] = {}
    waiting: deque[tuple[Place, Any]] = deque([((), root)])
    while waiting:
        place, value = waiting.popleft()
        if place in found or len(found) < _MOST_PLACES:
            found.setdefault(place, []).append(value)
            if type(value) is dict:
                waiting += (((*place, name), item) for name, item in value.items())
            elif type(value) is list:
                waiting += (((*place, EVERY), item) for item in value)
    return found


def at(place: Place, kind: type, change: Change) -> Change:
    """Changes each value of this type that stands at the place."""
    if not place:
        return lambda value: change(value) if type(value) is kind else value
    step, below = place[0], at(place[1:], kind, change)

    def follow(value: Any) -> Any:
        if step is EVERY:
            return list(map(below, value)) if type(value) is list else value
        if type(value) is dict and step in value:
            return value | {step: below(value[step])}
        return value

    return follow


def everywhere(kind: type, change: Change, deepest: float = float("inf")) -> Change:
    """Changes each value of this type, down to so many levels of objects."""

    def walk(value: Any, level: int = 1) -> Any:
        if type(value) is list:
            value = [walk(item, level) for item in value]
        elif type(value) is dict and level < deepest:
            value = {name: walk(item, level + 1) for name, item in value.items()}
        return change(value) if type(value) is kind else value

    return walk
