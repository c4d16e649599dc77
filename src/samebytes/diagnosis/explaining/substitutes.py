"""What a service may hash that is no edit of the body's members: one part, or text of its own."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import product
from typing import Any

from samebytes._fast import canonicalize
from samebytes.diagnosis.explaining.proof import Explanation
from samebytes.diagnosis.explaining.search import Hit
from samebytes.diagnosis.explaining.writing import as_json, writer_with
from samebytes.diagnosis.explaining.written_members import Effort
from samebytes.faults.entries.catalogue import Names, adding, in_order
from samebytes.faults.entries.recipes import RECIPES
from samebytes.providers.common.splitting import Body
from samebytes.reference.errors import pointer_to


def _dumps(faults: Names) -> Callable[[Any], bytes]:
    dumps = partial(
        as_json,
        sort_keys="keys-unsorted" not in faults,
        ensure_ascii="escapes-non-ascii" in faults,
        separators=(", ", ": ") if "spaces-after-separators" in faults else (",", ":"),
    )
    return lambda value: writer_with(faults).respelled(dumps(value))


_UNSORTED = frozenset({"keys-unsorted"})
_GO_STRUCT = _UNSORTED | {"escapes-html", "escapes-line-separators"}
_PYTHON = [recipe.faults for recipe in RECIPES if recipe.language == "Python"]
# The likeliest first, each with the faults that it has.
_USUAL_WRITERS: list[tuple[Callable[[Any], bytes], Names]] = [
    (canonicalize, frozenset()),
    *(
        (_dumps(f), f)
        for f in [_UNSORTED, _GO_STRUCT, *_PYTHON, *(adding(f, _UNSORTED) for f in _PYTHON)]
    ),
]
_EMPTY_VALUES: list[Any] = [{}, None, [], ""]
_EMPTY_TEXTS = (b"", b"undefined", b"[object Object]")
_MOST_PARTS = 16
_COLONS = (b": ", b":", b"=")
_JOINERS = (b"", b",", b"|", b":", b"&", b"\n", b", ")


def as_raw_text(sent: bytes, ways: list[Names], logged: Collection[str]) -> Explanation | None:
    found = _spelled(sent, ways, logged)
    return found and Explanation(found[0], in_order(found[1] | {"hashes-raw-input"}))


def logged_substitute(
    sent: bytes, body: Body, ways: list[Names], logged: Collection[str], effort: Effort
) -> Hit | Explanation | None:
    """Values and plain texts may each take an eighth of the effort that is left."""
    share = effort.left / 8
    floor = effort.left - share
    for write, hit in _values(sent, body):
        effort.left -= 12 + len(text := write(hit.value)) / 60
        if found := _spelled(text, ways, logged):
            return hit._replace(logged=found[0], faults=adding(hit.faults, found[1]))
        if effort.left < floor:
            break
    floor = effort.left - share
    for text, slip, part in _plain_texts(body):
        effort.left -= 6 + len(text) / 700
        if found := _spelled(text, ways, logged):
            return Explanation(found[0], in_order(found[1]), (slip,), (), part)
        if effort.left < floor:
            break
    return None


def _spelled(text: bytes, ways: list[Names], logged: Collection[str]) -> tuple[str, Names] | None:
    values = ((writer_with(faults).fingerprint_of(text), faults) for faults in ways)
    return next((pair for pair in values if pair[0] in logged), None)


def _values(sent: bytes, body: Body) -> Iterator[tuple[Callable[[Any], bytes], Hit]]:
    for value in _EMPTY_VALUES:
        yield canonicalize, Hit("", value, frozenset(), ("nothing-hashed",))
    yield canonicalize, Hit("", sent.decode(), frozenset(), ("body-as-string",))
    for (write, faults), (at, value) in product(_USUAL_WRITERS, _parts(body)):
        yield write, Hit("", value, faults, ("part-only",), part=at)


def _parts(body: Body) -> Iterator[tuple[str, Any]]:
    """Each member; and of an array its first and last elements, and their members."""
    for name, value in list(body.items())[:_MOST_PARTS]:
        if isinstance(value, str | list | dict):
            yield pointer_to([name]), value
        for index in sorted({0, len(value) - 1}) if value and type(value) is list else ():
            yield pointer_to([name, index]), value[index]
            inner = value[index] if type(value[index]) is dict else {}
            for key, item in list(inner.items())[:_MOST_PARTS]:
                yield pointer_to([name, index, key]), item


def _plain_texts(body: Body) -> Iterator[tuple[bytes, str, str | None]]:
    """Texts that are not JSON. Each has its slip, and its pointer if it is one part."""
    yield from ((text, "nothing-hashed", None) for text in _EMPTY_TEXTS)
    strings = {at: value.encode() for at, value in _parts(body) if type(value) is str}
    yield from ((text, "part-only", at) for at, text in strings.items())
    yield str(body).encode(), "not-json", None
    for spell in (str, _as_javascript):
        spelled = [(name.encode(), spell(value).encode()) for name, value in body.items()]
        for colon, comma, pairs in product(_COLONS, _JOINERS, (spelled, sorted(spelled))):
            yield comma.join(map(colon.join, pairs)), "not-json", None
    # A cache's key: a name at the top, such as the model's, and one text.
    labels = [text for at, text in strings.items() if at.count("/") == 1 and len(text) < 100]
    arrays = (_as_javascript(value).encode() for value in body.values() if type(value) is list)
    for label, joiner, text in product(labels, _JOINERS, [*strings.values(), *arrays]):
        yield label + joiner + text, "not-json", None


def _as_javascript(value: Any) -> str:
    return value if type(value) is str else as_json(value, separators=(",", ":")).decode()
