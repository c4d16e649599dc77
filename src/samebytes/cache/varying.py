"""A short stretch that varies between two prompts, ahead of a long one that they share.

    Now: 09:00:01. You are the help desk of ... (3,000 tokens) ... Where is my order?
    Now: 09:00:07. You are the help desk of ... (3,000 tokens) ... Can I get a refund?

Each prompt is laid out as one text. Where the two part, we look a short way ahead for where they
meet again, follow them until they part once more, and so on. If one of the runs that they share is
long, all up to the last meeting could have been read but for the stretches between.
"""

import re
from bisect import bisect
from hashlib import shake_128
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from samebytes.cache.sent_prompt import SentPrompt
from samebytes.prompts.block_differences import TextOf
from samebytes.prompts.breaks import Break
from samebytes.prompts.digested_prompt import Block
from samebytes.prompts.stubs import STUB_IN_TEXT
from samebytes.prompts.versions import API_BY_RULES
from samebytes.providers.common.splitting import ITEM, REPLY
from samebytes.system.printable import first_difference

# In bytes: a stretch is at most this long, and a long run is at least this long.
SHORT = 1000
_MAX_STRETCHES = 8
_MAX_VARYING_SHARE = 0.2
_MEETING = 100  # so many equal bytes show that the texts have met
_MAX_PROMPT_BYTES = 32 * 2**20
_SENTENCE_END = re.compile(rb"\\n|\. ")
_MONTH = rb"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_LOOKS = {
    "time": re.compile(
        rb"\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?|\d\d?:\d\d[\d:.]*|\d\d?[/.]\d\d?[/.]\d{2,4}"
        rb"|\b1\d{9}(?:\d{3})?\b[\d.]*|\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b"
        rb"|(?:\d\d? )?\b%b,? \d[\d, ]*" % _MONTH
    ),
    "id": re.compile(rb"(?=[\w-]*\d)[\w-]{8,}"),
    "number": re.compile(rb"\d[\d.,]*"),
}


class Varying(NamedTuple):
    tokens: float  # that the call could read, were the stretches the same
    looks_like: str | None  # a name in _LOOKS, "text", "order", or None without the text


def varying_between(
    old: SentPrompt, new: SentPrompt, broken: Break, text_of: TextOf
) -> Varying | None:
    """`broken` is where they part."""
    if any(sum(filter(None, call.sizes)) > _MAX_PROMPT_BYTES for call in (old, new)):
        return None
    was, now = _texts(old, text_of), _texts(new, text_of)
    start = sum(map(len, now[: broken.shared]))
    old_tools, new_tools = _tools(old), _tools(new)
    is_reordered = broken.level == "tools" and old_tools.keys() == new_tools.keys()
    if is_reordered:
        for place, new_place in zip(old_tools.values(), new_tools.values(), strict=True):
            was[place] = now[new_place]
    elif not _can_be_moved(broken, new, was, now):
        return None
    old_text, new_text = b"".join(was), b"".join(now)
    if not is_reordered:
        start = first_difference(old_text, new_text)
    if (end := _end_of_shared_runs(old_text, new_text, start)) is None:
        return None
    ends = [0, *accumulate(map(len, now))]
    blocks = bisect(ends, end) - 1
    tokens = new.about(blocks, end - ends[blocks])
    if is_reordered:
        return Varying(tokens, "order")
    has_text = new.prompt.has_text and text_of(broken.old.digest)
    return Varying(tokens, _looks_like(new_text, start) if has_text else None)


def landmarks(call: SentPrompt, first_block: int) -> list[int]:
    """Keys that two calls are likely to share if they share a long run after that block.

    They are the digests of its largest blocks and, of their sentences, those with the lowest hash.
    """
    sized = zip(call.prompt.prefix[first_block:], call.sizes[first_block:], strict=True)
    largest = sorted(((size or 0, block.digest) for block, size in sized), reverse=True)[:3]
    keys = [hash(digest) for _, digest in largest]
    for size, digest in largest:
        text = call.prompt.texts.get(digest, b"")
        if size >= SHORT and call.prompt.key_id:
            keys += [
                hash(s["digest"]) for s in STUB_IN_TEXT.finditer(text) if int(s["size"]) > SHORT
            ]
        elif size >= SHORT and text:
            sentences = {crc32(each) for each in _SENTENCE_END.split(text) if len(each) > 20}
            keys += [*sorted(sentences)[:2], crc32(text[-_MEETING:])]
    model = call.prompt.prefix[0].digest if call.blocks else ""
    return [hash((model, key)) for key in keys[:12]]


def _can_be_moved(broken: Break, new: SentPrompt, was: list[bytes], now: list[bytes]) -> bool:
    """Another model, another setting or another tool is meant, and has its fixed place."""
    if broken.level == "tools":
        growth = len(was[broken.shared]) - len(now[broken.shared])
        return broken.kind == "changed" and broken.block.tag == ITEM and abs(growth) <= 32
    api = API_BY_RULES.get(new.prompt.rules)
    return broken.block.tag in (ITEM, REPLY, *(api.prompt.text_settings if api else ()))


def _tools(call: SentPrompt) -> dict[str, int]:
    """The place of each, by a digest that is blind to the order of names."""
    blocks = enumerate(call.prompt.prefix)
    return {block.sorted_digest: place for place, block in blocks if block.level == "tools"}


def _texts(call: SentPrompt, text_of: TextOf) -> list[bytes]:
    """Text that the log lacks is made up from its digest, so it is equal only to itself."""

    def text(block: Block, size: int | None) -> bytes:
        known = text_of(block.digest)
        if known is None or not size:  # an image, say, is never a short stretch
            return _filler(block.digest.encode(), 2 * SHORT if size is None else size)
        if call.prompt.key_id:
            return STUB_IN_TEXT.sub(lambda stub: _filler(stub[0], int(stub["size"]) - 1), known)
        return known

    return list(map(text, call.prompt.prefix, call.sizes))


def _filler(digest: bytes, size: int) -> bytes:
    return shake_128(digest).digest(max(size, 0))


def _end_of_shared_runs(old: bytes, new: bytes, start: int) -> int | None:
    """Where the last run ends in `new`. None unless one is long, and the stretches are short."""
    at_old = at_new = start
    end, longest, shared = None, 0, 0
    for _ in range(_MAX_STRETCHES + 1):
        run = first_difference(old[at_old:], new[at_new:])
        at_old, at_new, shared = at_old + run, at_new + run, shared + run
        longest = max(longest, run)
        if longest >= SHORT and shared >= (1 - _MAX_VARYING_SHARE) * (at_new - start):
            end = at_new
        if (meeting := _next_meeting(old, new, at_old, at_new)) is None:
            break
        at_old, at_new = meeting
    return end


def _next_meeting(old: bytes, new: bytes, at_old: int, at_new: int) -> tuple[int, int] | None:
    for place in range(at_new, min(at_new + SHORT, len(new) - _MEETING), 10):
        found = old.find(new[place : place + _MEETING], at_old, at_old + SHORT + _MEETING)
        if found >= 0:
            return found, place
    return None


def _looks_like(text: bytes, place: int) -> str:
    start = max(place - 40, 0)
    around = text[start : place + 40]
    for name, pattern in _LOOKS.items():
        if any(each.start() <= place - start < each.end() for each in pattern.finditer(around)):
            return name
    return "text"
