"""A call and the earlier one that it is compared with: what they share, in tokens."""

from dataclasses import dataclass
from functools import cached_property

from samebytes.cache.amounts import SentPrompt
from samebytes.prompts.digested_prompt import Mark

# A read is clearly short when it lacks this share of what was left, and two of the cache's steps.
COUNTED_SLACK, ESTIMATED_SLACK = 0.05, 0.25


@dataclass
class CallPair:
    call: SentPrompt
    earlier: SentPrompt
    verdict: str
    shared: int  # leading blocks
    # How many bytes of the first block that differs are shared too: at least, and at most.
    shared_bytes: tuple[int, int]

    @cached_property
    def entries(self) -> list[Mark]:
        """The earlier call's markers within what the two share."""
        return [mark for mark in self.earlier.marks() if mark.blocks <= self.shared]

    @cached_property
    def has_inner_mark(self) -> bool:
        """Whether a marker stands inside the block that differs."""
        return any(m.is_inner and m.blocks == self.shared + 1 for m in self.earlier.marks())

    @cached_property
    def readable_bytes(self) -> tuple[int, int]:
        """A cache that needs markers keeps part of a block only if one stands inside it."""
        if not self.earlier.needs_markers:
            return self.shared_bytes
        return 0, self.shared_bytes[1] if self.has_inner_mark else 0

    @cached_property
    def shared_tokens(self) -> float:
        return self.earlier.about(self.shared, self.readable_bytes[0])

    @property
    def shares_enough(self) -> bool:
        return self.shared_tokens >= self.call.minimum

    @cached_property
    def possible(self) -> float:
        """The tokens that the call could have read, were all well."""
        call, earlier = self.call, self.earlier
        if self.verdict == "broke":
            return min(earlier.about(earlier.blocks), call.about(call.blocks))
        return min(self.shared_tokens, call.tokens.total or self.shared_tokens)

    @cached_property
    def left(self) -> float:
        """The tokens that the earlier call left in the cache for this one, or meant to."""
        earlier = self.earlier
        if not earlier.needs_markers:
            return self.possible
        if self.verdict == "broke" and self._is_counted:
            return min(earlier.stored_tokens, self.possible)
        end = max((m.blocks for m in earlier.marks() + earlier.marks(counting=False)), default=0)
        if self.verdict != "broke":
            end = min(end, self.shared)
        return min(earlier.about(end), self.possible)

    @property
    def _is_counted(self) -> bool:
        """Whether the provider itself counted what the earlier call left."""
        earlier = self.earlier
        if earlier.needs_markers:
            return earlier.tokens.written is not None and not earlier.marks(counting=False)
        return earlier.tokens.total is not None

    def is_clearly_short(self, read: float) -> bool:
        left, is_exact = self.left, self._is_counted and self.verdict != "new"
        if is_exact and self.earlier.needs_markers:
            left = min(left, self.earlier.stored_tokens)
        slack = left * (COUNTED_SLACK if is_exact else ESTIMATED_SLACK)
        return left - read > max(slack, 2 * self.call.cache.step)

    @property
    def read_past_the_break(self) -> bool:
        allowed = self.call.at_most(self.shared, self.readable_bytes[1]) + self.call.cache.step
        return self.verdict == "broke" and (self.call.tokens.cached or 0) > allowed
