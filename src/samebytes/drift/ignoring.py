"""How a place stands to the pointers that are ignored, in which the step `*` is any step."""

from collections.abc import Iterable

from samebytes.values.pointers import steps_of


def is_ignored(place: str, ignore: Iterable[str]) -> bool:
    return any(_agree(place, pointer) and not _is_deeper(pointer, place) for pointer in ignore)


def ignored_inside(place: str, ignore: Iterable[str]) -> list[str]:
    return [pointer for pointer in ignore if _agree(place, pointer) and _is_deeper(pointer, place)]


def _agree(place: str, pointer: str) -> bool:
    steps = zip(steps_of(place), steps_of(pointer), strict=False)
    return all(wanted in ("*", step) for step, wanted in steps)


def _is_deeper(pointer: str, place: str) -> bool:
    return pointer.count("/") > place.count("/")
