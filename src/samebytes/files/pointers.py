"""Following a JSON Pointer (RFC 6901). The reference's `pointer_to` writes them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from samebytes.reference.errors import pointer_to

_INDEX = re.compile("0|[1-9][0-9]{0,17}")


def steps_of(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def resolve(value: Any, pointer: str) -> Any:
    """What stands at the pointer, or None."""
    steps = steps_of(pointer)
    taken, found = _follow(value, steps)
    return found if taken == len(steps) else None


def existing_part(value: Any, pointer: str) -> str:
    """The longest start of the pointer that leads somewhere."""
    steps = steps_of(pointer)
    return pointer_to(steps[: _follow(value, steps)[0]])


def _follow(value: Any, steps: Iterable[str]) -> tuple[int, Any]:
    taken = 0
    for step in steps:
        if isinstance(value, dict | Mapping) and step in value:
            value = value[step]
        elif isinstance(value, list) and _INDEX.fullmatch(step) and int(step) < len(value):
            value = value[int(step)]
        else:
            break
        taken += 1
    return taken, value
