"""A call and the earlier one that it is compared with: what they share, in tokens."""

from dataclasses import dataclass
from functools import cached_property

from samebytes.cache.sent_prompt import SentPrompt
from samebytes.cache.varying import SHORT, Varying, varying_between
from samebytes.prompts.block_differences import TextOf
from samebytes.prompts.breaks import Break, break_between
from samebytes.prompts.digested_prompt import Mark
from samebytes.providers.common.splitting import ITEM, REPLY
from samebytes.system.printable import first_difference

# A read is clearly short when it lacks this share of what was left, and two of the cache's steps.
COUNTED_SLACK, ESTIMATED_SLACK = 0.05, 0.25
_WORTH_MOVING = 200  # tokens


@dataclass
class CallPair:
    call: SentPrompt
    earlier: SentPrompt
    follows: bool  # the two are of one conversation
    text_of: TextOf

    @cached_property
    def broken(self) -> Break | None:
        return break_between(self.earlier.prompt, self.call.prompt)

    @cached_property
    def shared(self) -> int:
        """Leading blocks."""
        return self.broken.shared if self.broken else min(self.call.blocks, self.earlier.blocks)

    @cached_property
    def shared_bytes(self) -> tuple[int, int]:
        """Of the first block that differs: at least, and at most."""
        broken = self.broken
        if broken is None:
            return 0, 0
        was, now = self.text_of(broken.old.digest), self.text_of(broken.new.digest)
        has_text = broken.kind == "changed" and self.call.prompt.key_id is None
        if was and now and has_text and broken.level != "tools":
            return (first_difference(was, now),) * 2
        return 0, sum(filter(None, self.call.sizes[self.shared : self.shared + 1]))

    @property
    def gap(self) -> float:
        """Seconds between the two, or 0 if that is not known."""
        call, earlier = self.call, self.earlier
        return 0 if call.time is None or earlier.time is None else call.time - earlier.time

    # Where the break is

    @property
    def parts_in_last_turn(self) -> bool:
        """Of the earlier call: what follows the last reply in it."""
        rest = self.earlier.prompt.prefix[self.shared :]
        return bool(self.broken) and all((b.level, b.tag) == ("messages", ITEM) for b in rest)

    @property
    def drops_trailing_text(self) -> bool:
        """Whether the earlier call ended in text that no history keeps, such as a reminder."""
        around = self.call.prompt.prefix[max(self.shared - 1, 0) : self.shared + 1]
        is_answered = [(b.level, b.tag) for b in around] == [
            ("messages", ITEM),
            ("messages", REPLY),
        ]
        return is_answered and self.parts_in_last_turn

    @cached_property
    def is_break(self) -> bool:
        """Whether the call changed what the earlier one of its conversation put in the cache."""
        if not self.follows or self.broken is None or self.drops_trailing_text:
            return False
        earlier = self.earlier
        return not (earlier.needs_markers and 0 < earlier.last_marked <= self.shared)

    @cached_property
    def varying(self) -> Varying | None:
        """If moving a short stretch would let the call read much more of a living entry."""
        call, earlier = self.call, self.earlier
        lifetime = max(map(earlier.lifetime, earlier.marks()), default=earlier.lifetime())
        if self.follows or self.broken is None or self.gap > lifetime:
            return None
        found = varying_between(earlier, call, self.broken, self.text_of)
        enough = max(call.minimum, call.about(self.shared, self.shared_bytes[0]) + _WORTH_MOVING)
        return found if found and found.tokens >= enough else None

    # Markers

    @cached_property
    def entries(self) -> list[Mark]:
        """The earlier call's markers within what the two share."""
        return [mark for mark in self.earlier.marks() if mark.blocks <= self.shared]

    @cached_property
    def has_inner_mark(self) -> bool:
        """Whether a marker stands inside the block that differs."""
        return any(m.is_inner and m.blocks == self.shared + 1 for m in self.earlier.marks())

    @property
    def lacks_inner_mark(self) -> bool:
        """Whether a marked start ends in a block that is mostly fixed, and could be split."""
        is_marked = self.earlier.needs_markers and self.earlier.last_marked > self.shared
        is_long = self.shared_bytes[0] >= SHORT
        return is_marked and is_long and not self.is_break and not self.has_inner_mark

    @property
    def readable_bytes(self) -> tuple[int, int]:
        """A cache that needs markers keeps part of a block only if one stands inside it."""
        if not self.earlier.needs_markers or self.lacks_inner_mark:
            return self.shared_bytes
        return 0, self.shared_bytes[1] if self.has_inner_mark else 0

    # Tokens

    @cached_property
    def shared_tokens(self) -> float:
        # Only this call still has its text, which gives the better estimate of a part.
        is_part = self.broken and self.call.prompt.has_text and self.call.tokens.total
        return (self.call if is_part else self.earlier).about(self.shared, self.readable_bytes[0])

    @property
    def shares_enough(self) -> bool:
        return self.shared_tokens >= self.call.minimum

    @cached_property
    def possible(self) -> float:
        """The tokens that the call could have read, were all well."""
        call, earlier = self.call, self.earlier
        if self.varying:
            return self.varying.tokens
        if self.is_break:
            return min(earlier.about(earlier.blocks), call.about(call.blocks))
        return min(self.shared_tokens, call.tokens.total or self.shared_tokens)

    @cached_property
    def left(self) -> float:
        """The tokens that the earlier call left in the cache for this one, or meant to."""
        earlier = self.earlier
        if self.varying or self.lacks_inner_mark or not earlier.needs_markers:
            return self.possible
        if self.is_break and self._is_counted:
            return min(earlier.stored_tokens, self.possible)
        end = max((m.blocks for m in earlier.marks() + earlier.marks(counting=False)), default=0)
        return min(earlier.about(end if self.is_break else min(end, self.shared)), self.possible)

    @property
    def _is_counted(self) -> bool:
        """Whether the provider itself counted what the earlier call left."""
        earlier = self.earlier
        if earlier.needs_markers:
            return earlier.tokens.written is not None and not earlier.marks(counting=False)
        return earlier.tokens.total is not None

    def is_clearly_short(self, read: float) -> bool:
        left = self.left
        if self.varying:  # nearer to where the prompts part than to the end of what they share
            slack = (left - self.call.about(self.shared, self.shared_bytes[0])) / 2
        elif self._is_counted and (self.is_break or self.broken is None):
            if self.earlier.needs_markers:
                left = min(left, self.earlier.stored_tokens)
            slack = left * COUNTED_SLACK
        else:
            if self.broken and not self.is_break:  # what follows may be far denser in tokens
                left = min(left, self.earlier.as_prose(self.shared, self.readable_bytes[0]))
            slack = left * ESTIMATED_SLACK
        return left - read > max(slack, 2 * self.call.cache.step)

    @property
    def read_past_the_break(self) -> bool:
        allowed = self.call.at_most(self.shared, self.readable_bytes[1]) + self.call.cache.step
        return self.follows and bool(self.broken) and (self.call.tokens.cached or 0) > allowed
