"""The entries that the calls of a log should have left in their providers' caches.

Without `usage`, they tell whether a call may have read what some third call left.
"""

import math

from samebytes.cache.sent_prompt import SentPrompt
from samebytes.cache.stores import Recent

MAX_ENTRY_BYTES = 4 * 2**20


class Entries:
    """`keys` are a call's leading keys: the one at n stands for its first n blocks."""

    def __init__(self) -> None:
        self._entries: Recent[int, tuple[int, float]] = Recent(MAX_ENTRY_BYTES)

    def leave(self, call: SentPrompt, keys: list[int]) -> None:
        if call.needs_markers:
            left = [
                (m.blocks, m.position, call.cache.longest_lifetime or call.lifetime(m))
                for m in call.marks()
                if not m.is_inner
            ]
        else:  # any start may be read, but these two are the ones that other calls share
            ends = (call.end_of("model", "tools", "system"), call.blocks)
            left = [(blocks, 0, call.cache.longest_lifetime or math.inf) for blocks in ends]
        entries = {}
        for blocks, position, lifetime in left:
            until = call.time + lifetime if call.time else math.inf
            entries[hash((keys[blocks], call.host, call.headers))] = position, until
        self._entries.update(entries)

    def longest_for(self, call: SentPrompt, keys: list[int]) -> int:
        """The blocks of the longest living entry that the call can reach."""
        marks, look_back = call.marks(), call.cache.look_back or math.inf
        last = call.last_marked if call.needs_markers else call.blocks
        host, headers = call.host, call.headers
        for blocks in range(last, 0, -1):
            if entry := self._entries.get(hash((keys[blocks], host, headers))):
                position, until = entry
                reaching = (m.blocks >= blocks and m.position - position < look_back for m in marks)
                if (call.time or 0) <= until and (not call.needs_markers or any(reaching)):
                    return blocks
        return 0
