"""What a service may hash that is no edit of the body's members: one part, or text of its own."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from samebytes.faults.entries.catalogue import Names, adding
from samebytes.faults.entries.recipes import RECIPES
from samebytes.reference.errors import pointer_to
from samebytes.traffic.explaining.writing import as_json
from samebytes.traffic.providers.common.api import Body

_UNSORTED = frozenset({"keys-unsorted"})
_PYTHON = [recipe.faults for recipe in RECIPES if recipe.language == "Python"]
USUAL_FAULTS: list[Names] = [
    frozenset(),
    _UNSORTED,
    *_PYTHON,
    *(adding(faults, _UNSORTED) for faults in _PYTHON),
]
EMPTY_VALUES: list[Any] = [{}, None, [], ""]
_EMPTY_TEXTS = (b"", b"undefined", b"[object Object]")
_MOST_PARTS = 16


def parts(body: Body) -> Iterator[tuple[str, Any]]:
    """Each member; and of an array its first and last elements, and their members."""
    for name, value in list(body.items())[:_MOST_PARTS]:
        if isinstance(value, str | list | dict):
            yield pointer_to([name]), value
        for index in sorted({0, len(value) - 1}) if value and type(value) is list else ():
            yield pointer_to([name, index]), value[index]
            inner = value[index] if type(value[index]) is dict else {}
            for key, item in list(inner.items())[:_MOST_PARTS]:
                yield pointer_to([name, index, key]), item


def plain_texts(body: Body) -> Iterator[tuple[str, bytes]]:
    """Texts that are not JSON, each with its slip."""
    yield from (("nothing-hashed", text) for text in _EMPTY_TEXTS)
    for spell in (str, _as_javascript):
        spelled = [(name.encode(), spell(value).encode()) for name, value in body.items()]
        for pairs, colon, comma in product(
            (spelled, sorted(spelled)), (b": ", b":", b"="), (b"", b",", b", ", b"&", b"|", b"\n")
        ):
            yield "not-json", comma.join(map(colon.join, pairs))
    yield "not-json", str(body).encode()


def _as_javascript(value: Any) -> str:
    return value if type(value) is str else as_json(value, separators=(",", ":")).decode()
