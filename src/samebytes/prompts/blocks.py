"""A body cut into blocks, in the order that its provider renders them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from operator import itemgetter
from typing import Any
from urllib.parse import urlsplit

from samebytes.prompts.digested_prompt import (
    UNSEEN,
    Block,
    Caching,
    Mark,
    Outline,
    new_block,
    restore,
)
from samebytes.prompts.digests import measured
from samebytes.providers import api_of, model_in_url, requested_model
from samebytes.providers.common.api import Api
from samebytes.providers.common.caching import Marker
from samebytes.providers.common.prompt import HARMLESS, LEVELS, UNKNOWN
from samebytes.providers.common.splitting import ITEM, Body, Piece
from samebytes.reference.errors import pointer_to
from samebytes.values.exact_json import dump
from samebytes.values.pointers import resolve, without

__all__ = ["MAX_MODEL_NAME", "Block", "Outline", "cut", "host_of", "restore", "stored_blocks"]

Headers = Iterable[tuple[str, str]]
MAX_MODEL_NAME = 300


def stored_blocks(body: Any, url: str | None, headers: Headers | None = ()) -> Body | None:
    """A record's `blocks`, or None for an API with no rules. No headers at all means not known."""
    api = api_of(body, url)
    return cut(api, body, url, headers, for_record=True).stored() if api else None


@lru_cache(maxsize=16)
def host_of(url: str | None) -> str | None:
    return urlsplit(url).hostname if url else None


def cut(
    api: Api, body: Body, url: str | None, headers: Headers | None = (), for_record: bool = False
) -> Outline:
    """A body that the spec refuses is an InputError. One `for_record` has a fingerprint already."""
    host, model = host_of(url), requested_model(body, url)
    if body.get(api.recognition.model_member) is None and url:
        body = {**body, api.recognition.model_member: model_in_url(url) or urlsplit(url).path}
    unseen = [at for at, value in api.prompt.defaults(model or "") if resolve(body, at) == value]
    unseen += api.prompt.discarded(body, host)
    held = (
        part
        for name, part in api.prompt.held_on_server.items()
        if body.get(name) is not None and f"/{name}" not in unseen
    )
    outline = Outline(api.prompt.label, [], [], next(held, None))
    sizes = _fill(outline, api, body, unseen, for_record)
    for pointer, value in _other_members(api, body):
        if pointer not in unseen:
            is_known = pointer[1:] in api.prompt.harmless or pointer[1:] in api.prompt.markers
            outline.rest.append(_outside(HARMLESS if is_known else UNKNOWN, ITEM, pointer, value))
    outline.rest += [_outside(HARMLESS, UNSEEN, at, resolve(body, at)) for at in unseen]
    if sizes and (outline.held is not None or not api.prompt.opaque.isdisjoint(body)):
        sizes[-1 if outline.held else 0] = None
    markers = api.caching.markers(body, host)
    outline.caching = Caching(
        model and model[:MAX_MODEL_NAME],
        sizes,
        _placed(markers.markers, outline.prefix),
        markers.needs_markers,
        markers.lifetime,
        _headers_digest(api, list(headers or ())),
    )
    return outline


def _fill(
    outline: Outline, api: Api, body: Body, unseen: list[str], for_record: bool
) -> list[int | None]:
    """Adds the layout's blocks, and gives the sizes of those in the prefix."""
    sizes: list[int | None] = []
    for level, member, split, name, below in api.prompt.rows:
        if (value := body.get(name)) is None or (
            below and (value := resolve(value, below)) is None
        ):
            continue
        pieces = _but_for(unseen, split(member, value)) if unseen else split(member, value)
        blocks, their_sizes = (outline.prefix, sizes) if level in LEVELS else (outline.rest, [])
        for run in measured(api, level, pieces, for_record):
            blocks += run.blocks
            their_sizes += run.sizes
            outline.texts |= run.texts
    return sizes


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
    digest = sha256(dump(value, type(value) in (dict, list))).hexdigest()[:16]
    return new_block((level, tag, digest, pointer))


def _other_members(api: Api, body: Body) -> Iterator[tuple[str, Any]]:
    known, parents = api.prompt.laid_out, api.prompt.partly_laid_out
    for name, value in body.items():
        pointer = pointer_to([name]) if "/" in name or "~" in name else f"/{name}"
        if value is None or pointer in known:
            continue
        if name in parents and isinstance(value, dict):
            members = ((pointer_to([name, inner]), part) for inner, part in value.items())
            yield from ((at, part) for at, part in members if at not in known and part is not None)
        else:
            yield pointer, value


def _placed(markers: list[Marker], prefix: list[Block]) -> list[Mark]:
    """In the order of the prefix. One on a block that is no part of it closes nothing."""
    if not markers:
        return []
    # The last block at a pointer is the content: a setting may point at it too.
    ends = dict(zip(map(itemgetter(3), prefix), range(1, len(prefix) + 1), strict=True))
    marks = (
        Mark(ends[marker.pointer], *marker[1:]) for marker in markers if marker.pointer in ends
    )
    return sorted(marks, key=itemgetter(0, 1))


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
