"""What a service may hash that is no edit of its body: one part, nothing, or a text of its own."""

from collections.abc import Iterator
from itertools import chain, islice, product
from typing import Any, NamedTuple

from samebytes.diagnosis.writers import WRITERS, Writer, as_json
from samebytes.reference.errors import Place, pointer_to

CAUSES = {
    "part-only": "One value inside the body was hashed, and nothing else.",
    "body-as-string": "The body's text was hashed as one JSON string, without being parsed.",
    "not-json": "Names and values were joined as plain text, and that was hashed.",
    "nothing-hashed": "An empty value was hashed, so every request gets this fingerprint.",
}

_EMPTY_VALUES: list[Any] = [{}, None, [], ""]
_EMPTY_TEXTS = (b"", b"undefined", b"[object Object]")
_MOST_PARTS = 60
_LONGEST_LABEL = 100
_COLONS = (b": ", b":", b"=")
_JOINERS = (b"", b",", b"|", b":", b"&", b"\n", b", ")


class Substitute(NamedTuple):
    kind: str
    part: str | None = None  # its pointer
    value: Any = None
    writer: Writer | None = None  # None if the text is not JSON, and there is no value


def substitutes(sent: bytes, body: Any) -> Iterator[tuple[Substitute, bytes]]:
    """Each with its text, the likeliest first."""
    canonical, *other_writers = WRITERS
    parts = {pointer_to(place): value for place, value in islice(_parts(body), _MOST_PARTS)}
    strings = {at: value.encode() for at, value in parts.items() if type(value) is str}

    def written(kind: str, at: str | None, value: Any, writer: Writer) -> tuple[Substitute, bytes]:
        return Substitute(kind, at, value, writer), writer.write(value)

    yield from (written("nothing-hashed", None, value, canonical) for value in _EMPTY_VALUES)
    yield from ((Substitute("nothing-hashed"), text) for text in _EMPTY_TEXTS)
    yield written("body-as-string", None, sent.decode(), canonical)
    yield from (written("part-only", *part, canonical) for part in parts.items())
    yield from ((Substitute("part-only", at), text) for at, text in strings.items())
    yield from (written("part-only", *part, w) for w in other_writers for part in parts.items())
    if type(body) is dict:
        yield from ((Substitute("not-json"), text) for text in _joined(body, strings))


def _parts(body: Any) -> Iterator[tuple[Place, Any]]:
    """The texts and containers in it, shallowest first. Of an array, only its first and last."""
    level: list[tuple[Place, Any]] = [((), body)]
    while level:
        level = [((*place, step), item) for place, value in level for step, item in _inside(value)]
        yield from ((place, value) for place, value in level if type(value) in (str, list, dict))


def _inside(value: Any) -> list[tuple[Any, Any]]:
    if type(value) is list and value:
        return [(index, value[index]) for index in sorted({0, len(value) - 1})]
    return list(value.items()) if type(value) is dict else []


def _joined(body: dict[str, Any], strings: dict[str, bytes]) -> Iterator[bytes]:
    yield str(body).encode()
    for spell in (str, _as_javascript):
        spelled = [(name.encode(), spell(value).encode()) for name, value in body.items()]
        for colon, comma, pairs in product(_COLONS, _JOINERS, (spelled, sorted(spelled))):
            yield comma.join(map(colon.join, pairs))
    # A cache's key: a name at the top, such as the model's, and one text or array.
    labels = [v.encode() for v in body.values() if type(v) is str and len(v) < _LONGEST_LABEL]
    arrays = (as_json(value) for value in body.values() if type(value) is list)
    for label, joiner, text in product(labels, _JOINERS, chain(strings.values(), arrays)):
        yield label + joiner + text


def _as_javascript(value: Any) -> str:
    return value if type(value) is str else as_json(value).decode()
