"""Following a JSON Pointer (RFC 6901), and ignoring what it points at.

The reference's `pointer_to` writes them. In one that is ignored, the step `*` is any step.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from samebytes.reference.errors import InputError, pointer_to
from samebytes.system.problem import Problem
from samebytes.values.exact_json import decode, dump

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


def without(value: Any, pointers: Iterable[str]) -> Any:
    """A copy less what stands at these pointers."""
    return _without(value, [steps_of(pointer) for pointer in pointers])


def _without(value: Any, paths: list[list[str]]) -> Any:
    if not paths or not isinstance(value, dict | list):
        return value
    kept = {}
    for name, item in value.items() if isinstance(value, dict) else enumerate(value):
        below = [path[1:] for path in paths if path and path[0] in ("*", str(name))]
        if all(below):
            kept[name] = _without(item, below)
    return kept if isinstance(value, dict) else list(kept.values())


def text_without(text: bytes, pointers: Sequence[str]) -> bytes:
    """A JSON text less what is ignored, compact and in the order given.

    It stays as it is spelled if the spec refuses it, or if nothing or everything would go.
    """
    if not pointers:
        return text
    try:
        value = decode(text)
        whole, rest = dump(value), dump(without(value, pointers))
    except InputError:
        return text
    return text if rest == whole or leaves_nothing(value, pointers) else rest


def is_ignored(place: str, pointers: Iterable[str]) -> bool:
    return any(_overlap(place, each) and each.count("/") <= place.count("/") for each in pointers)


def ignored_inside(place: str, pointers: Iterable[str]) -> list[str]:
    """Those that lead to a part of what stands at the place."""
    return [each for each in pointers if _overlap(place, each) and not is_ignored(place, [each])]


def _overlap(place: str, pointer: str) -> bool:
    steps = zip(steps_of(place), steps_of(pointer), strict=False)
    return all(wanted in ("*", step) for step, wanted in steps)


def checked_pointer(text: str, option: str) -> str:
    if not text.startswith("/"):
        meant = text.removeprefix("$").lstrip(".").replace(".", "/") or "NAME"
        raise Problem(f"{option} is a JSON Pointer, with a slash before each name: /{meant}")
    return text


def checked_ignore(text: str) -> str:
    """A pointer given to --ignore."""
    if set(steps_of(checked_pointer(text, "--ignore"))) == {"*"}:
        raise Problem(f"--ignore {text} leaves nothing to check; name the members to leave out")
    return text


def leaves_nothing(value: Any, pointers: Iterable[str]) -> bool:
    """Whether these pointers cover all that the value says, so that comparing it proves nothing."""
    return _has_scalar(value) and not _has_scalar(without(value, pointers))


def _has_scalar(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_scalar, value.values() if isinstance(value, dict) else value))
    return True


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
