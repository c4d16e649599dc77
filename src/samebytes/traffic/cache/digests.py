"""Blocks as the model sees them, and their digests."""

import json
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any

from msgspec import Raw
from msgspec.json import Encoder

from samebytes._fast.codec import dumps
from samebytes.traffic.cache.outlines import Block, new_block
from samebytes.traffic.exact_json import decode, dump
from samebytes.traffic.providers import APIS
from samebytes.traffic.providers.common.api import Api
from samebytes.traffic.providers.common.cutters import ITEM, TURN, Piece

_MAX_KNOWN_BLOCKS = 16_384
_USUAL_POINTER = 100  # characters
_ENVELOPE_DEPTH = 8
# JSON within these bounds is neither too deep nor slow to sort, and needs none of `dump`'s checks.
_PLAIN_BYTES, _PLAIN_CONTAINERS = 6000, 64

Size = int | None  # bytes; None if they say nothing of the tokens
Writer = Callable[[Any, bool], bytes]

Measured = tuple[tuple[Block, ...], tuple[Size, ...]]


class _Known:
    """A conversation sends most of its pieces again in each call.

    The key is a piece's pointer and the hash of it as it was sent, so no prompt text is kept.
    """

    def __init__(self) -> None:
        self.pieces: dict[tuple[str, bytes], Measured] = {}
        self._blocks = 0

    def add(self, key: tuple[str, bytes], measured: Measured) -> None:
        weight = max(len(measured[0]), 1) + len(key[0]) // _USUAL_POINTER
        if self._blocks + weight > _MAX_KNOWN_BLOCKS:
            self.pieces.clear()
            self._blocks = 0
        self.pieces[key] = measured
        self._blocks += weight


_known = _Known()
_write_into = Encoder().encode_into


def add_blocks(
    api: Api,
    level: str,
    pieces: Iterable[Piece],
    blocks: list[Block],
    sizes: list[Size],
    texts: dict[str, bytes],
) -> None:
    """A block's text, which is for `seen_value`, is that of the whole piece."""
    buffer, start, last_tag, known = bytearray(), 0, None, _known.pieces.get
    for pointer, tag, piece in pieces:
        if tag is not last_tag:
            buffer[:] = f"{api.name} {level} {tag} ".encode()
            start, last_tag = len(buffer), tag
        try:
            _write_into(piece, buffer, start)
        except (ValueError, TypeError, RecursionError):
            buffer[start:] = dump(piece)  # which raises the refusal
        text = bytes(buffer)
        if (found := known(key := (pointer, sha256(text).digest()))) is None:
            is_plain = len(text) < _PLAIN_BYTES and _containers(text) < _PLAIN_CONTAINERS
            found = _measured(api, level, (pointer, tag, piece), dumps if is_plain else dump)
            _known.add(key, found)
        blocks += found[0]
        sizes += found[1]
        for block in found[0]:
            texts[block[2]] = text


def _containers(text: bytes) -> int:
    return len(text) - len(text.replace(b"{", b"").replace(b"[", b""))  # sooner than count()


def _measured(api: Api, level: str, piece: Piece, write: Writer) -> Measured:
    blocks, sizes = [], []
    for pointer, tag, value in _parts(api, piece):
        view = _View(api, value)
        digest, size = view.digest(level, tag, write)
        blocks.append(new_block((level, tag, digest, pointer)))
        # A tool with no schema is built in, and its provider writes what the model reads of it.
        is_unsized = view.is_opaque or (level == "tools" and tag == ITEM and not view.in_order)
        sizes.append(0 if level == "model" else None if is_unsized else size)
    return tuple(blocks), tuple(sizes)


def _parts(api: Api, piece: Piece) -> Iterable[Piece]:
    pointer, tag, value = piece
    return api.parts(pointer, value) if tag == TURN else (piece,)


def digest_of(api: Api, level: str, tag: str, value: Any) -> str:
    return _View(api, value).digest(level, tag, dump)[0]


def seen_value(block: Block, text: bytes) -> Any:
    """A block as the model sees it: keys sorted, except where their order counts."""
    *label, sent = text.split(b" ", 3)
    api_name, level, tag = map(bytes.decode, label)
    api = APIS[api_name]
    views = ((_View(api, value), tag) for _, tag, value in _parts(api, ("", tag, json.loads(sent))))
    view = next(view for view, tag in views if view.digest(level, tag, dump)[0] == block.digest)
    return decode(dump(view.value, True))


class _View:
    """A copy without markers and nulls, in which text is always a list of parts."""

    __slots__ = ("_api", "in_order", "is_opaque", "value")

    def __init__(self, api: Api, piece: Any) -> None:
        self._api = api
        self.in_order: list[tuple[dict[str, Any], str]] = []
        self.is_opaque = False
        self.value = self._seen(api.respelled(piece), _ENVELOPE_DEPTH)

    def digest(self, level: str, tag: str, write: Writer) -> tuple[str, int]:
        """With the bytes hashed. Afterwards, `value` keeps its order wherever that counts."""
        text = write(self.value, True)
        digest = sha256(f"{level} {tag} ".encode() + text).hexdigest()[:16]
        if self.in_order:
            for holder, name in self.in_order:
                holder[name] = Raw(write(holder[name], False))
            digest += sha256(write(self.value, True)).hexdigest()[:8]
        return digest, len(text)

    def _seen(self, node: Any, depth: int) -> Any:
        if type(node) is list and depth:
            return [self._seen(item, depth - 1) for item in node]
        if type(node) is not dict or not depth:
            return node
        api, seen = self._api, node.copy()
        for name, value in node.items():
            if value is None or name in api.markers:
                del seen[name]
                continue
            if name in api.opaque or (
                name == "type" and type(value) is str and value in api.opaque
            ):
                self.is_opaque = True
            if name in api.in_order:
                self.in_order.append((seen, name))
            elif name not in api.envelope:
                continue
            elif type(value) is str and name in api.text_members:
                seen[name] = api.as_parts(node, value)
            else:
                seen[name] = self._seen(value, depth - 1)
        return seen
