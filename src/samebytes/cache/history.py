"""What `cache` remembers of earlier calls, within fixed bounds, and which of them a call follows.

A set of remembered calls is an int with one bit for each, so a search costs the same however
many of them share a block.
"""

import marshal
from array import array
from collections import OrderedDict, deque
from collections.abc import Hashable, Iterable, Mapping
from itertools import accumulate, chain
from operator import xor
from typing import Any, NamedTuple

from samebytes.cache.amounts import SentPrompt
from samebytes.prompts.digested_prompt import Caching, Mark, Outline, new_block
from samebytes.prompts.versions import family_of
from samebytes.providers.common.splitting import ITEM, REPLY
from samebytes.providers.token_counts import Tokens

MAX_CALLS = 2000
MAX_BLOCKS = 100_000
MAX_SESSION_BYTES = 24 * 2**20
MAX_TEXT_BYTES = 24 * 2**20
# Key n is held by the calls whose count of message blocks has binary digit n set.
_SIZE_KEYS = range(32)
_LONG_BLOCK_BYTES = 200  # a block with a very long pointer counts as several
_ENTRY_BYTES = 300  # roughly what Python spends on one entry of a Recent


class Recent:
    """A mapping to bytes that forgets what was least recently updated."""

    def __init__(self, capacity: int) -> None:
        self._entries: OrderedDict[Hashable, bytes] = OrderedDict()
        self._room = capacity

    def get(self, key: Hashable) -> bytes | None:
        return self._entries.get(key)

    def update(self, entries: Mapping[Any, bytes]) -> None:
        for key in entries:
            if (old := self._entries.pop(key, None)) is not None:
                self._room += len(old) + _ENTRY_BYTES
        self.keep(entries)

    def keep(self, entries: Mapping[Any, bytes]) -> None:
        """Like `update`, but a key that is known keeps its value."""
        known, renew = self._entries, self._entries.move_to_end
        for key in entries:
            if key in known:
                renew(key)
            else:
                known[key] = entries[key]
                self._room -= len(entries[key]) + _ENTRY_BYTES
        while self._room < 0:
            self._room += len(known.popitem(last=False)[1]) + _ENTRY_BYTES


class Earlier(NamedTuple):
    number: int
    call: SentPrompt
    by: str  # "session", "history" or "prefix": how it was chosen


class Keys:
    """What a call is looked up by."""

    def __init__(self, outline: Outline) -> None:
        self.family = hash(family_of(outline))
        digests = [block[2] for block in outline.prefix]
        # One for the rules alone, then one for each longer run of leading blocks.
        self.leading = list(accumulate(map(hash, enumerate(digests)), xor, initial=self.family))
        self._messages = [b for b in outline.prefix if b[0] == "messages" and b[1] in (ITEM, REPLY)]
        self.message_count = len(self._messages)

    def of_messages(self, count: int) -> set[int]:
        return {hash(block[2]) ^ self.family for block in self._messages[:count]}

    def of_history(self) -> set[int]:
        """The message blocks before the last assistant turn."""
        count = self.message_count
        while count and self._messages[count - 1].tag != REPLY:
            count -= 1
        while count and self._messages[count - 1].tag == REPLY:
            count -= 1
        return self.of_messages(count)


class _Remembered(NamedTuple):
    number: int
    call: SentPrompt
    keys: "array[int]"
    blocks: int
    session: int | None


class Memory:
    def __init__(self) -> None:
        self.texts = Recent(MAX_TEXT_BYTES)
        # A session's last call is one of `_calls`, and is packed when it leaves them.
        self._sessions: dict[int, _Remembered] = {}
        self._idle_sessions = Recent(MAX_SESSION_BYTES)
        self._calls: deque[_Remembered] = deque()
        self._count = 0
        self._blocks = 0
        self._holders: dict[int, int] = {}  # for each key, the calls that have it

    def earlier(self, keys: Keys, session: str | None) -> Earlier | None:
        if session is not None:
            if last := self._sessions.get(key := hash((session, keys.family))):
                return Earlier(last.number, last.call, "session")
            if packed := self._idle_sessions.get(key):
                return Earlier(*_unpacked(packed), "session")
        leading = [self._holders.get(key, 0) for key in keys.leading]
        continued = _in_most(self._holders.get(key, 0) for key in keys.of_history())
        candidates = self._with_fewest_messages(continued) if continued else leading[0]
        if not candidates:
            return None
        for sharing in leading:
            candidates = candidates & sharing or candidates
        latest = self._latest(candidates)
        return Earlier(latest.number, latest.call, "history" if continued else "prefix")

    def calls_sharing(self, keys: Keys, blocks: int) -> int:
        """How many of the remembered calls start with that many of a call's blocks."""
        holders = self._holders.get(keys.leading[blocks], 0) if blocks < len(keys.leading) else 0
        return holders.bit_count()

    def remember(self, number: int, call: SentPrompt, call_keys: Keys, session: str | None) -> None:
        outline = call.outline
        self.texts.keep(outline.texts)
        outline.texts = {}
        all_blocks = outline.prefix + outline.rest
        size = len("".join(chain.from_iterable(all_blocks))) + len(call.model or "")
        blocks = max(len(all_blocks), size // _LONG_BLOCK_BYTES)
        while self._calls and (len(self._calls) >= MAX_CALLS or self._blocks + blocks > MAX_BLOCKS):
            self._forget_oldest()
        messages = call_keys.message_count
        keys = call_keys.of_messages(messages)
        keys.update(call_keys.leading)
        keys.update(bit for bit in range(messages.bit_length()) if messages >> bit & 1)
        bit = 1 << self._count % MAX_CALLS
        holders = self._holders
        for key in keys:
            holders[key] = holders.get(key, 0) | bit
        session_key = None if session is None else hash((session, call_keys.family))
        self._calls.append(_Remembered(number, call, array("q", keys), blocks, session_key))
        if session_key is not None:
            self._sessions[session_key] = self._calls[-1]
        self._count += 1
        self._blocks += blocks

    def _forget_oldest(self) -> None:
        bit = 1 << (self._count - len(self._calls)) % MAX_CALLS
        oldest = self._calls.popleft()
        self._blocks -= oldest.blocks
        if oldest.session is not None and self._sessions[oldest.session] is oldest:
            del self._sessions[oldest.session]
            self._idle_sessions.update({oldest.session: _packed(oldest.number, oldest.call)})
        for key in oldest.keys:
            if others := self._holders.pop(key) ^ bit:
                self._holders[key] = others

    def _with_fewest_messages(self, calls: int) -> int:
        for bit in reversed(_SIZE_KEYS):
            calls = calls & ~self._holders.get(bit, 0) or calls
        return calls

    def _latest(self, calls: int) -> _Remembered:
        """The bits go round, so those below the next one to be used are the newest."""
        next_bit = self._count % MAX_CALLS
        latest = (calls & ((1 << next_bit) - 1) or calls).bit_length() - 1
        return self._calls[-1 - (next_bit - 1 - latest) % MAX_CALLS]


def _in_most(sets: Iterable[int]) -> int:
    """The calls that are in the most sets. Counts are binary, with one int for each digit."""
    digits: list[int] = []
    for carry in sets:
        for place, digit in enumerate(digits):
            if not carry:
                break
            digits[place], carry = digit ^ carry, digit & carry
        if carry:
            digits.append(carry)
    most = digits[-1] if digits else 0
    for digit in reversed(digits):
        most = most & digit or most
    return most


def _packed(number: int, call: SentPrompt) -> bytes:
    """Small, and no work for the garbage collector. marshal takes only the built-in types."""
    outline, caching = call.outline, call.outline.caching
    columns = [list(zip(*blocks, strict=True)) for blocks in (outline.prefix, outline.rest)]
    marks = [mark[:] for mark in caching.marks] if caching else []
    facts = caching and (caching.model, caching.sizes, marks, *caching[3:])
    circumstances = call.host, call.time, tuple(call.tokens), call.model, call.failed
    return marshal.dumps((number, outline.rules, columns, outline.held, facts, circumstances))


def _unpacked(packed: bytes) -> tuple[int, SentPrompt]:
    number, rules, columns, held, facts, (host, time, tokens, *more) = marshal.loads(packed)
    prefix, rest = (list(map(new_block, zip(*each, strict=True))) for each in columns)
    caching = facts and Caching(facts[0], facts[1], list(map(Mark._make, facts[2])), *facts[3:])
    outline = Outline(rules, prefix, rest, held, caching=caching)
    return number, SentPrompt(outline, host, time, Tokens(*tokens), *more)
