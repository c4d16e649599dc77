"""The size probes (spec/probes.md): inputs too large to store, built the same on every run.

A request and its canonical form are each filled in from a template, which is many times quicker
than reading the one to write the other. The tests hold both to the reference.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from samebytes.reference.canonical import fingerprint_of
from samebytes.reference.chain import Link, prefix_chain, prefix_link
from samebytes.reference.operations import OPERATIONS, OPS_OF_KIND, Input


class Probe(NamedTuple):
    """One probe under one operation."""

    id: str
    op: str
    input: Input
    expected: Any  # as `Case.expected` gives it
    size: int  # bytes of the JSON text, or of the request's members as compact ASCII JSON


class _Piece(NamedTuple):
    times: int  # at scale 1
    given: str
    canonical: str


# Both spellings have a length with no factor of 2 or 5, so that the ends of a buffer fall on each
# of their bytes in turn.
_TEXT = _Piece(
    700,
    r"東京は\"晴れ\"ですか🦊\r\nCafé, né, n\u00e9e: 1.0 e\u0301 "
    r"<b>\ud83d\ude00<\/b>\\\u001B\u2028天気。",
    '東京は\\"晴れ\\"ですか🦊\\r\\nCafé, né, née: 1.0 e\u0301 <b>😀</b>\\\\\\u001b\u2028天気。',
)
_TURNS = _Piece(
    70,
    '{"role": "user", "content": "質問 #?"}, {"role": "assistant", "content": "", "audio": null},',
    '{"content":"質問 #?","role":"user"},{"audio":null,"content":"","role":"assistant"},',
)
_IMAGE = _Piece(9900, "iVBORw0KGgo+A/9z", "iVBORw0KGgo+A/9z")
_BIASES = _Piece(320, '"#": #.0,', '"#":#,')
_NUMBERS = _Piece(
    210,
    "0.7,-0.0,1e-7,1e-6,1E21,1e20,100.0,-0.012345678901234567,3,0.10000000000000001,",
    "0.7,0,1e-7,0.000001,1e+21,100000000000000000000,100,-0.012345678901234567,3,0.1,",
)
_REQUEST = (
    '{"model": "Probe-1", "stream": false, "messages": [{"role": "system", "content": "%s"}, %s '
    '{"role": "user", "content": [{"type": "image_url", "image_url": '
    '{"url": "data:image/png;base64,%s"}}]}], '
    '"logit_bias": {%s "\uff5e": 1, "🦊": 2, "a": 3, "B": 4}, '
    '"embedding": [%s 1.0], "tools": [], "metadata": {}}'
)
_CANONICAL = (
    '{"embedding":[%s1],"logit_bias":{%s"B":4,"a":3,"🦊":2,"\uff5e":1},'
    '"messages":[{"content":"%s","role":"system"},%s'
    '{"content":[{"image_url":{"url":"data:image/png;base64,%s"},"type":"image_url"}],'
    '"role":"user"}],"metadata":{},"model":"Probe-1","stream":false,"tools":[]}'
)
_CATEGORIES = 1100
_LATE = 1090

# A probe's input, and its expectation under an operation.
_Built = tuple[Input, Callable[[str], Any]]


def _copies(text: str, times: int) -> list[bytes]:
    """Each with its own number in place of `#`."""
    if "#" not in text:
        return [text.encode() * times]
    between = text.encode().split(b"#")
    return [(b"%d" % number).join(between) for number in range(times)]


def _given(scale: int) -> bytes:
    pieces = (_TEXT, _TURNS, _IMAGE, _BIASES, _NUMBERS)
    return _REQUEST.encode() % tuple(b"".join(_copies(p.given, p.times * scale)) for p in pieces)


def _canonical(scale: int) -> bytes:
    copies = {
        piece: _copies(piece.canonical, piece.times * scale)
        for piece in (_NUMBERS, _BIASES, _TEXT, _TURNS, _IMAGE)
    }
    copies[_BIASES].sort()  # KEY-1: a quote is below every digit, so members sort as names do
    return _CANONICAL.encode() % tuple(map(b"".join, copies.values()))


def _request(scale: int, edited: bool = False) -> _Built:
    given, canonical = _given(scale), _canonical(scale)
    if edited:
        given, canonical = given.replace(b" 0?", b" 0!"), canonical.replace(b" 0?", b" 0!")
    return given, lambda op: canonical if op == "canonicalize" else fingerprint_of(canonical)


def _by_reference(given: Mapping[str, Any]) -> _Built:
    return given, lambda op: OPERATIONS[op](given)


def _prompt() -> _Built:
    text = json.loads(f'"{_TEXT.given}"')
    fragments = [
        {"source": f"App::Part{number % _CATEGORIES}", "content": f"{text}{number}"}
        for number in range(3 * _CATEGORIES)
    ]
    document = {"source": "App::Document", "content": text * 14_000}
    return _by_reference({"fragments": [*fragments, document], "tool_serial": _given(1).decode()})


def _links(parts: Iterable[tuple[int, int]]) -> list[Link]:
    return prefix_chain((f"App::Part{source}", str(content)) for source, content in parts)[:-1]


@cache
def _previous_links() -> list[Link]:
    return _links((number, number) for number in range(_CATEGORIES))


def _chains(*late: tuple[int, int]) -> _Built:
    """Two chains, the current one with these sources and contents in place of two late ones."""
    previous = _previous_links()
    current = [*previous[:_LATE], *_links(late), *previous[_LATE + 2 :]]
    sides = {"current": current, "previous": previous}
    return _by_reference({side: [*links, prefix_link(links)] for side, links in sides.items()})


_JSON, _COMPARING = OPS_OF_KIND["json"], ("invalidation", "divergence")
_PROBES: dict[str, tuple[tuple[str, ...], Callable[[], _Built]]] = {
    "probes/link-removed": (_COMPARING, partial(_chains, (1091, 1091))),
    "probes/link-changed": (_COMPARING, partial(_chains, (1090, 1090), (1091, 0))),
    "probes/links-swapped": (_COMPARING, partial(_chains, (1091, 1091), (1090, 1090))),
    "probes/request-256-kib": (_JSON, partial(_request, 1)),
    "probes/request-256-kib-edited": (_JSON, partial(_request, 1, edited=True)),
    "probes/request-2-mib": (_JSON, partial(_request, 8)),
    "probes/large-prompt": (("chain",), _prompt),
    "probes/request-8-mib": (_JSON, partial(_request, 32)),
}
PROBE_IDS: tuple[str, ...] = tuple(_PROBES)


def probes(ops: Collection[str]) -> Iterator[Probe]:
    """The probes of these operations, smallest first. Each is built when its turn comes."""
    for name, (its_ops, build) in _PROBES.items():
        if wanted := [op for op in its_ops if op in ops]:
            given, expected = build()
            sent = given if isinstance(given, bytes) else json.dumps(given, separators=(",", ":"))
            yield from (Probe(name, op, given, expected(op), len(sent)) for op in wanted)
