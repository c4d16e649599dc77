"""A body cut into blocks, in the order that its provider renders them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from samebytes.prompts.digested_prompt import (
    UNSEEN,
    Block,
    Caching,
    Mark,
    Prompt,
)
from samebytes.prompts.digests import digested
from samebytes.providers import api_of, model_in_url, requested_model
from samebytes.providers.common.api import Api
from samebytes.providers.common.caching import Marker
from samebytes.providers.common.prompt import HARMLESS, LEVELS, UNKNOWN, PromptRules
from samebytes.providers.common.splitting import ITEM, TURN, Body, Piece
from samebytes.reference.errors import pointer_to
from samebytes.values.exact_json import dump
from samebytes.values.pointers import resolve, without

Headers = Iterable[tuple[str, str]]
MAX_MODEL_NAME = 300


def stored_blocks(body: Any, url: str | None, headers: Headers | None = ()) -> Body | None:
    """A record's `blocks`, or None for an API with no rules. No headers at all means not known."""
    api = api_of(body, url)
    return cut(api, body, url, headers).stored() if api else None


@lru_cache(maxsize=16)
def host_of(url: str | None) -> str | None:
    return urlsplit(url).hostname if url else None


def cut(
    api: Api, body: Body, url: str | None, headers: Headers | None = (), key_id: str | None = None
) -> Prompt:
    """The body must be one that the spec accepts. With a `key_id`, it is an outline's shape."""
    rules, host, model = api.prompt, host_of(url), requested_model(body, url)
    if body.get(api.recognition.model_member) is None and url:
        body = {**body, api.recognition.model_member: model_in_url(url) or urlsplit(url).path}
    unseen = [at for at, value in rules.defaults(model or "") if resolve(body, at) == value]
    unseen += rules.discarded(body, host)
    held = (
        part
        for name, part in rules.held_on_server.items()
        if body.get(name) is not None and f"/{name}" not in unseen
    )
    prompt, sizes = Prompt(rules.label, [], [], next(held, None), key_id, body), []
    for level, (pointer, tag, value) in _laid_out(rules, body, unseen):
        digest, prompt.texts[digest], size = digested(rules, level, tag, value, key_id is not None)
        if level in LEVELS:
            prompt.prefix.append(Block(level, tag, digest, pointer))
            sizes.append(size)
        else:
            prompt.rest.append(Block(level, tag, digest, pointer))
    for pointer, value in _other_members(rules, body):
        if pointer not in unseen:
            is_known = pointer[1:] in rules.harmless or pointer[1:] in rules.markers
            prompt.rest.append(_outside(HARMLESS if is_known else UNKNOWN, ITEM, pointer, value))
    prompt.rest += [_outside(HARMLESS, UNSEEN, at, resolve(body, at)) for at in unseen]
    # Text that the body does not show gives one block an unknown size.
    if sizes and (prompt.held is not None or not rules.opaque.isdisjoint(body)):
        sizes[-1 if prompt.held else 0] = None
    asked = api.caching.markers(body, host)
    prompt.caching = Caching(
        model and model[:MAX_MODEL_NAME],
        sizes,
        _placed(asked.markers, prompt.prefix),
        asked.needs_markers,
        asked.lifetime,
        _headers_digest(api, list(headers or ())),
    )
    return prompt


def _laid_out(rules: PromptRules, body: Body, unseen: list[str]) -> Iterator[tuple[str, Piece]]:
    """Each block's level, and the piece of the body that it is made from."""
    for level, member, split in rules.layout:
        if (whole := resolve(body, member)) is None:
            continue
        for pointer, tag, value in _but_for(unseen, split(member, whole)):
            for piece in rules.parts(pointer, value) if tag == TURN else [(pointer, tag, value)]:
                yield level, piece


def _but_for(unseen: list[str], pieces: Iterator[Piece]) -> Iterator[Piece]:
    parents = {pointer.rpartition("/")[0] for pointer in unseen}
    for pointer, tag, piece in pieces:
        if pointer in parents:
            inner = (at.removeprefix(pointer) for at in unseen if at.startswith(f"{pointer}/"))
            if not (piece := without(piece, inner)):
                continue
        if pointer not in unseen:
            yield pointer, tag, piece


def _outside(level: str, tag: str, pointer: str, value: Any) -> Block:
    return Block(level, tag, sha256(dump(value, sort=True)).hexdigest()[:16], pointer)


def _other_members(rules: PromptRules, body: Body) -> Iterator[tuple[str, Any]]:
    """What the layout does not name, in the body and in the members that it reaches into."""
    known = {pointer for _, pointer, _ in rules.layout}
    parents = {pointer.rpartition("/")[0] for pointer in known}
    for name, value in body.items():
        pointer = pointer_to([name])
        if pointer in parents and isinstance(value, dict):
            members = [(pointer_to([name, inner]), part) for inner, part in value.items()]
        else:
            members = [(pointer, value)]
        yield from ((at, part) for at, part in members if at not in known and part is not None)


def _placed(markers: list[Marker], prefix: list[Block]) -> list[Mark]:
    """In the order of the prefix. One on a block that is no part of it closes nothing."""
    # The last block at a pointer is the content: a setting may point at it too.
    ends = {block.pointer: end for end, block in enumerate(prefix, 1)}
    marks = (Mark(ends[each.pointer], *each[1:]) for each in markers if each.pointer in ends)
    return sorted(marks, key=lambda mark: (mark.blocks, mark.position))


def _headers_digest(api: Api, headers: list[tuple[str, str]]) -> str | None:
    if not headers:
        return None
    values = {
        f"{name.lower()}:{value.strip()}"
        for name, listed in headers
        if name.lower() in api.caching.prompt_headers
        for value in listed.split(",")
        if value.strip()
    }
    return sha256(ascii(sorted(values)).encode()).hexdigest()[:16] if values else ""
