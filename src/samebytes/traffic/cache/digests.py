"""Blocks as the model sees them, and their digests."""

import json
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from msgspec import Raw
from msgspec.json import Encoder

from samebytes.reference.parse import MAX_DEPTH
from samebytes.traffic.cache.outlines import Block, new_block
from samebytes.traffic.exact_json import decode, dump
from samebytes.traffic.providers import APIS
from samebytes.traffic.providers.common.api import Api
from samebytes.traffic.providers.common.cutters import ITEM, TURN, Piece

_MAX_KNOWN_BLOCKS = 16_384
_USUAL_POINTER = 100  # characters
_ENVELOPE_DEPTH = 8
_PLAIN_BYTES = 6000  # too few for so many names that sorting them would be slow
_write = Encoder().encode_into
_write_sorted = Encoder(order="sorted").encode_into
# The only names that a view has to look at.
_TELLING = {
    api.name: api.markers | api.in_order | api.envelope | api.opaque for api in APIS.values()
}

Size = int | None  # bytes; None if they say nothing of the tokens
Measured = tuple[list[Block], list[Size]]


class _Known:
    """A conversation sends most of its pieces again in each call.

    The key is a piece's pointer and the hash of it as it was sent, so no prompt text is kept.
    """

    def __init__(self) -> None:
        self.pieces: dict[tuple[str, bytes], Measured] = {}
        self._blocks = 0

    def add(self, key: tuple[str, bytes], measured: Measured) -> None:
        weight = (len(measured[0]) or 1) + len(key[0]) // _USUAL_POINTER
        if self._blocks + weight > _MAX_KNOWN_BLOCKS:
            self.pieces.clear()
            self._blocks = 0
        self.pieces[key] = measured
        self._blocks += weight


_known = _Known()


def add_blocks(
    api: Api,
    level: str,
    pieces: Iterable[Piece],
    blocks: list[Block],
    sizes: list[Size],
    texts: dict[str, bytes],
) -> None:
    """A block's text, which is for `seen_value`, is that of the whole piece."""
    buffer, start, last_tag, known, view = bytearray(), 0, None, _known.pieces.get, None
    for pointer, tag, piece in pieces:
        if tag is not last_tag:
            buffer[:] = f"{api.name} {level} {tag} ".encode()
            start, last_tag = len(buffer), tag
        try:
            _write(piece, buffer, start)
        except (ValueError, TypeError, RecursionError):
            buffer[start:] = dump(piece)  # which raises the refusal
        text = bytes(buffer)
        if (found := known(key := (pointer, sha256(text).digest()))) is None:
            view = view or _View(api, level)
            found = view.measured(pointer, tag, piece, _is_plain(text))
            _known.add(key, found)
        blocks += found[0]
        sizes += found[1]
        for block in found[0]:
            texts[block[2]] = text


def _is_plain(text: bytes) -> bool:
    """Whether JSON needs none of `dump`'s precautions. `replace` counts sooner than `count`."""
    containers = len(text) - len(text.replace(b"{", b"").replace(b"[", b""))
    return len(text) < _PLAIN_BYTES and containers < MAX_DEPTH // 2


def digest_of(api: Api, level: str, tag: str, value: Any) -> str:
    return _View(api, level).digest(tag, value, False)


def seen_value(block: Block, text: bytes) -> Any:
    """A block as the model sees it: keys sorted, except where their order counts."""
    *label, sent = text.split(b" ", 3)
    api_name, level, tag = map(bytes.decode, label)
    api, piece, is_plain = APIS[api_name], json.loads(sent), _is_plain(text)
    view = _View(api, level)
    for _, part_tag, part in api.parts("", piece) if tag == TURN else [("", tag, piece)]:
        if view.digest(part_tag, part, is_plain) == block.digest:
            break
    return decode(bytes(view.text))


class _View:
    """Takes one block after another, without markers and nulls, and with text as a list of parts.

    The attributes tell of the last one.
    """

    __slots__ = ("_api", "_in_order", "_is_opaque", "_level", "_telling", "text")

    def __init__(self, api: Api, level: str) -> None:
        self._api, self._level, self._telling = api, level, _TELLING[api.name]
        self._in_order: list[tuple[dict[str, Any], str]] = []
        self._is_opaque = False
        self.text = bytearray()

    def measured(self, pointer: str, tag: str, piece: Any, is_plain: bool) -> Measured:
        blocks, sizes, level = [], list[Size](), self._level
        parts = self._api.parts(pointer, piece) if tag == TURN else [(pointer, tag, piece)]
        for pointer, tag, part in parts:
            blocks.append(new_block((level, tag, self.digest(tag, part, is_plain), pointer)))
            # A tool with no schema is built in, and its provider writes what the model reads of it.
            if self._is_opaque or (level == "tools" and tag == ITEM and not self._in_order):
                sizes.append(None)
            else:
                sizes.append(0 if level == "model" else len(self.text))
        return blocks, sizes

    def digest(self, tag: str, block: Any, is_plain: bool) -> str:
        """16 digits blind to key order, then 8 that see it if the model does."""
        self._in_order.clear()
        self._is_opaque = False
        write, text = _write_sorted if is_plain else _write_with_care, self.text
        respelled = self._api.respelled
        seen = self._seen(respelled(block) if respelled else block, _ENVELOPE_DEPTH)
        write(seen, text)
        digest = sha256(f"{self._level} {tag} ".encode() + text).hexdigest()[:16]
        if not self._in_order:
            return digest
        for holder, name in self._in_order:
            _write(holder[name], as_sent := bytearray(256))
            holder[name] = Raw(as_sent)
        write(seen, text)
        return digest + sha256(text).hexdigest()[:8]

    def _seen(self, node: Any, depth: int) -> Any:
        if type(node) is list and depth:
            return [self._seen(item, depth - 1) for item in node]
        if type(node) is not dict or not depth:
            return node
        api, seen = self._api, node
        if type(kind := node.get("type")) is str and kind in api.opaque:
            self._is_opaque = True
        if None in node.values():
            seen = node = {name: value for name, value in node.items() if value is not None}
        for name in self._telling.intersection(node):
            if seen is node:
                seen = node.copy()
            if name in api.opaque:
                self._is_opaque = True
            if name in api.markers:
                del seen[name]
            elif name in api.in_order:
                self._in_order.append((seen, name))
            elif name not in api.envelope:
                continue
            elif type(value := node[name]) is str and name in api.text_members:
                seen[name] = api.as_parts(node, value)
            else:
                seen[name] = self._seen(value, depth - 1)
        return seen


def _write_with_care(value: Any, buffer: bytearray) -> None:
    buffer[:] = dump(value, True)
