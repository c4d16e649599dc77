"""A body cut into blocks, in the order that its provider renders them, and their digests."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from orjson import Fragment

from samebytes.files.pointers import resolve, steps_of
from samebytes.reference.errors import pointer_to
from samebytes.traffic.exact_json import dump
from samebytes.traffic.providers import api_of, model_in_url
from samebytes.traffic.providers.common.api import HARMLESS, LEVELS, UNKNOWN, Api
from samebytes.traffic.providers.common.cutters import ITEM, REPLY

_ENVELOPE_DEPTH = 8
_STORED_BLOCK = re.compile(
    rf"({'|'.join((*LEVELS, HARMLESS, UNKNOWN))}) (\S+) ([0-9a-f]{{16,64}}) (/.*)", re.DOTALL
)


class Block(NamedTuple):
    level: str
    tag: str
    digest: str  # 16 digits blind to key order, then 8 that see it if the model does
    pointer: str

    @property
    def sorted_digest(self) -> str:
        return self.digest[:16]

    @property
    def slot(self) -> tuple[str, str]:
        """Blocks of one slot stand in for each other: two tools, or two values of a setting."""
        return self.level, ITEM if self.tag == REPLY else self.tag


# Block(...) runs Python code, and there are hundreds to a call.
_block: Callable[[Iterable[str]], Block] = partial(tuple.__new__, Block)
_Members = list[tuple[dict[str, Any], str]]


@dataclass
class Outline:
    rules: str
    prefix: list[Block]
    rest: list[Block]
    # Present when text is held on the server: the member that carries on from that text, or "".
    held: str | None = None
    # By digest, each block as the model sees it. Only an outline cut from a body has these.
    texts: dict[str, bytes] = field(default_factory=dict)

    def stored(self) -> dict[str, Any]:
        """The `blocks` member of a record."""
        stored = {"rules": self.rules, "digests": list(map(" ".join, self.prefix + self.rest))}
        return stored if self.held is None else stored | {"held": self.held}


def is_stored_outline(stored: Any) -> bool:
    digests = resolve(stored, "/digests")
    return (
        isinstance(digests, list)
        and isinstance(stored.get("rules"), str)
        and isinstance(stored.get("held", ""), str)
        and all(isinstance(line, str) and _STORED_BLOCK.fullmatch(line) for line in digests)
    )


def restore(stored: dict[str, Any]) -> Outline:
    blocks = [_block(line.split(" ", 3)) for line in stored["digests"]]
    return Outline(
        stored["rules"],
        [block for block in blocks if block.level in LEVELS],
        [block for block in blocks if block.level not in LEVELS],
        stored.get("held"),
    )


def stored_blocks(
    body: Any, url: str | None, headers: Iterable[tuple[str, str]] = ()
) -> dict[str, Any] | None:
    """A record's `blocks`, or None for an API with no rules. No headers at all means not known."""
    api = api_of(body, url)
    return api and cut(api, body, url).stored()


def cut(api: Api, body: dict[str, Any], url: str | None) -> Outline:
    """A body that the spec refuses is an InputError."""
    if body.get(api.model_member) is None and url:
        body = {**body, api.model_member: model_in_url(url) or urlsplit(url).path}
    held = (part for name, part in api.held_on_server.items() if body.get(name) is not None)
    outline = Outline(api.rules, [], [], next(held, None))
    for level, member, cutter in api.layout:
        if (value := resolve(body, member)) is not None:
            blocks = outline.prefix if level in LEVELS else outline.rest
            for pointer, tag, piece in cutter(member, value):
                digest, text = _digest(api, f"{level} {tag} ".encode(), piece)
                outline.texts[digest] = text
                blocks.append(_block((level, tag, digest, pointer)))
    for pointer, value in _other_members(api, body):
        level = HARMLESS if pointer[1:] in api.harmless or pointer[1:] in api.markers else UNKNOWN
        digest = sha256(dump(value, sort=True)).hexdigest()[:16]
        outline.rest.append(Block(level, ITEM, digest, pointer))
    return outline


def _digest(api: Api, salt: bytes, piece: Any) -> tuple[str, bytes]:
    """With the block as the model sees it: keys sorted, except where their order counts."""
    in_order: _Members = []
    seen = _as_seen(api, piece, in_order, _ENVELOPE_DEPTH)
    text = dump(seen, True)
    digest = sha256(salt + text).hexdigest()[:16]
    if not in_order:
        return digest, text
    for holder, name in in_order:
        holder[name] = Fragment(dump(holder[name]))
    text = dump(seen, True)
    return digest + sha256(text).hexdigest()[:8], text


def _as_seen(api: Api, node: Any, in_order: _Members, depth: int) -> Any:
    """A copy without markers and nulls, in which text is always a list of parts."""
    if type(node) is list and depth:
        return [_as_seen(api, item, in_order, depth - 1) for item in node]
    if type(node) is not dict or not depth:
        return node
    seen = node.copy()
    for name, value in node.items():
        if value is None or name in api.markers:
            del seen[name]
        elif name in api.in_order:
            in_order.append((seen, name))
        elif name not in api.envelope:
            continue
        elif type(value) is str and name in api.text_members:
            seen[name] = api.as_parts(node, value)
        else:
            seen[name] = _as_seen(api, value, in_order, depth - 1)
    return seen


def _other_members(api: Api, body: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    known = {member for _, member, _ in api.layout}
    parents = {steps[0] for steps in map(steps_of, known) if len(steps) > 1}
    for name, value in body.items():
        members = {pointer_to([name]): value}
        if name in parents and isinstance(value, dict):
            members = {pointer_to([name, inner]): part for inner, part in value.items()}
        for pointer, member in members.items():
            if pointer not in known and member is not None:
                yield pointer, member
