"""Blocks as the model sees them, and their digests."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.json import Encoder

from samebytes.prompts.digested_prompt import Block, new_block
from samebytes.providers.common.api import Api
from samebytes.providers.common.splitting import ITEM, TURN, Piece
from samebytes.values.exact_json import dump, is_narrow_and_shallow

_MAX_KNOWN_BYTES = 8 * 2**20
_ENTRY_BYTES = 400  # roughly what Python spends on a block, or on a run
_RUN = 8  # pieces: more are cheaper to look up, and dearer when one of them is new
_ENVELOPE_DEPTH = 8
_write = Encoder().encode_into
_write_sorted = Encoder(order="sorted").encode_into


class Measured(NamedTuple):
    blocks: list[Block]
    sizes: list[int | None]  # bytes; None if they say nothing of the tokens
    texts: dict[str, bytes]  # as in an Outline


class _Known:
    """A conversation sends most of its pieces again in each call."""

    def __init__(self) -> None:
        self.runs: dict[object, Measured] = {}
        self._bytes = 0

    def add(self, key: object, run: Measured) -> None:
        weight = _ENTRY_BYTES + sum(map(len, run.texts.values()))
        weight += sum([_ENTRY_BYTES + len(block[3]) for block in run.blocks])
        if self._bytes + weight > _MAX_KNOWN_BYTES:
            self.runs.clear()
            self._bytes = 0
        self.runs[key] = run
        self._bytes += weight


_known = _Known()


def measured(api: Api, level: str, pieces: Iterator[Piece], for_record: bool) -> Iterator[Measured]:
    """A run of pieces at a time. For a record, nothing of the prompt stays in memory."""
    sent, is_first, is_worth_a_key = bytearray(), True, True
    while run := list(islice(pieces, _RUN)):
        if not is_worth_a_key:
            yield _measure(api, level, run, with_texts=False)
            continue
        try:
            _write(run, sent)
        except (ValueError, TypeError, RecursionError):
            sent[:] = dump(run)  # which raises the refusal
        key = api.name, level, for_record, sha256(sent).digest()
        if (found := _known.runs.get(key)) is None:
            _known.add(key, found := _measure(api, level, run, with_texts=not for_record))
            # What follows a new start is new too, and may never be sent again. A logged body is
            # written all the same, since that finds what the spec refuses in it.
            is_worth_a_key = not (is_first and for_record)
        is_first = False
        yield found


def digest_of(api: Api, level: str, tag: str, value: Any) -> str:
    return _measure(api, level, [("", tag, value)], False).blocks[0].digest


def _measure(api: Api, level: str, run: list[Piece], with_texts: bool) -> Measured:
    blocks, sizes, texts = found = Measured([], [], {})
    write = _write_sorted if is_narrow_and_shallow(run) else _write_with_care
    text, as_sent, respelled = bytearray(), bytearray(), api.prompt.respelled
    salt, salted = b"", None
    for piece in run:
        for pointer, tag, part in (
            api.prompt.parts(piece[0], piece[2]) if piece[1] == TURN else (piece,)
        ):
            in_order: list[tuple[dict[str, Any], str]] = []
            opaque: list[str] = []
            part = respelled(part) if respelled else part
            write(seen := _seen(api, part, _ENVELOPE_DEPTH, in_order, opaque), text)
            if tag is not salted:
                salt, salted = f"{level} {tag} ".encode(), tag
            digest = sha256(salt + text).hexdigest()[:16]
            if in_order:
                for holder, name in in_order:
                    _write(holder[name], as_sent)
                    holder[name] = Raw(bytes(as_sent))
                write(seen, text)
                digest += sha256(text).hexdigest()[:8]
            blocks.append(new_block((level, tag, digest, pointer)))
            # A tool with no schema is built in, and its provider writes what the model reads of it.
            if opaque or (level == "tools" and tag == ITEM and not in_order):
                sizes.append(None)
            else:
                sizes.append(0 if level == "model" else len(text))
            if with_texts:
                texts[digest] = bytes(text)
    return found


def _seen(
    api: Api, node: Any, depth: int, in_order: list[tuple[dict[str, Any], str]], opaque: list[str]
) -> Any:
    """Without markers and nulls, and with text as a list of parts.

    It adds to `in_order` the members whose order the model sees, and to `opaque` what is so.
    """
    if type(node) is not dict or not depth:
        if type(node) is list and depth:
            return [_seen(api, item, depth - 1, in_order, opaque) for item in node]
        return node
    if type(kind := node.get("type")) is str and kind in api.prompt.opaque:
        opaque.append(kind)
    seen, telling = node, api.prompt.special_names
    for name in node:
        if (value := node[name]) is not None and name not in telling:
            continue
        if seen is node:
            seen = node.copy()
        if value is not None and name in api.prompt.opaque:
            opaque.append(name)
        if value is None or name in api.prompt.markers:
            del seen[name]
        elif name in api.prompt.in_order:
            in_order.append((seen, name))
        elif name not in api.prompt.envelope:
            continue
        elif type(value) is str and name in api.prompt.text_members:
            seen[name] = api.prompt.as_parts(node, value)
        else:
            seen[name] = _seen(api, value, depth - 1, in_order, opaque)
    return seen


def _write_with_care(value: Any, buffer: bytearray) -> None:
    buffer[:] = dump(value, True)
