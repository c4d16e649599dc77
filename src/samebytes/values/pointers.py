"""Following a JSON Pointer (RFC 6901). The reference's `pointer_to` writes them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from samebytes.reference.errors import pointer_to
from samebytes.system.problem import Problem

_INDEX = re.compile("0|[1-9][0-9]{0,17}")


def steps_of(pointer: str) -> list[str]:
    steps = pointer.split("/")[1:]
    if "~" not in pointer:
        return steps
    return [step.replace("~1", "/").replace("~0", "~") for step in steps]


def resolve(value: Any, pointer: str) -> Any:
    """What stands at the pointer, or None."""
    for step in steps_of(pointer):
        if type(value) is dict:
            value = value.get(step)
        else:
            taken, found = _follow(value, [step])
            value = found if taken else None
        if value is None:
            break
    return value


def existing_part(value: Any, pointer: str) -> str:
    """The longest start of the pointer that leads somewhere."""
    steps = steps_of(pointer)
    return pointer_to(steps[: _follow(value, steps)[0]])


def without(value: Any, pointers: Iterable[str]) -> Any:
    """A copy less what stands at these pointers. The step `*` is every member or element."""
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
        if isinstance(value, (dict, Mapping)) and step in value:
            value = value[step]
        elif isinstance(value, list) and _INDEX.fullmatch(step) and int(step) < len(value):
            value = value[int(step)]
        else:
            break
        taken += 1
    return taken, value
