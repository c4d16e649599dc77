"""Whether a call read what the call before it left in the cache, and if not, why."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from samebytes.cache.amounts import SentPrompt
from samebytes.prompts.digested_prompt import Block, Mark
from samebytes.prompts.versions import API_BY_RULES
from samebytes.providers.common.splitting import ITEM, REPLY
from samebytes.providers.model_caches import OWN_HOSTS


class MissCause(NamedTuple):
    meaning: str
    mend: str
    needs: str | None = None  # what the log must say of both calls


CAUSES = {
    "prefix-broke": MissCause(
        "the prompt changed before the end of what was cached",
        "Send that place unchanged in every call, and add whatever varies after it.",
    ),
    "no-breakpoint": MissCause(
        "this model caches only at markers, and one of the two calls has none that counts",
        "Put a cache marker after the fixed text, and one on the last message, in every call.",
    ),
    "misplaced-marker": MissCause(
        "a marker stands where the provider ignores it",
        "Move the marker to where this API reads it; docs/reference/cache.md says where that is.",
    ),
    "breakpoint-too-late": MissCause(
        "the earlier call's markers all lie past the end of what the two calls share",
        "Put a cache marker at that place, the last that the calls share.",
    ),
    "beyond-look-back": MissCause(
        "the earlier entry is further behind this call's markers than the provider looks",
        "Keep a marker at the place of the last call's, as well as at the end.",
    ),
    "too-short": MissCause(
        "the shared prefix is under the model's minimum",
        "Nothing this short is cached: leave it, or move more of the fixed text to the start.",
    ),
    "expired": MissCause(
        "more than the entry's lifetime passed",
        "Ask for a longer lifetime, or send the next call sooner.",
        needs="time",
    ),
    "header-changed": MissCause(
        "a header that shapes the prompt differs",
        "Send the same beta headers with every call of a conversation.",
        needs="headers",
    ),
    "other-host": MissCause(
        "the two calls went to different hosts",
        "Keep each conversation on one host.",
        needs="host",
    ),
}
_OF_AN_ENTRY = ("beyond-look-back", "expired", "header-changed", "other-host")
# A read is clearly short when it lacks this share of what was left, and two of the cache's steps.
_COUNTED_SLACK, _ESTIMATED_SLACK = 0.05, 0.25


class CacheUse(NamedTuple):
    outcome: str | None
    causes: dict[str, Block | None]  # each with its place, if it has one
    contradicted: bool = False
    lost: int = 0  # tokens
    after_failure: bool = False  # it read too little because the earlier call left no entry


def outcome_alone(cached: int | None) -> str | None:
    """For a call that there is nothing to compare with."""
    return None if cached is None else "hit" if cached else "miss"


@dataclass
class Sequel:
    """A call, and the earlier one that it was compared with."""

    call: SentPrompt
    earlier: SentPrompt
    verdict: str
    shared: int  # leading blocks
    # How many bytes of the first block that differs are shared too: at least, and at most.
    shared_within: Callable[[], tuple[int, int]]

    def explained(self, readable: Callable[[], int], others_share: bool) -> CacheUse:
        """`readable` gives the blocks that the call could read from any entry of the log.

        `others_share` is whether a third call may share more with it than the earlier one does.
        """
        cached = self.call.tokens.cached
        outcome = outcome_alone(cached)
        if self.verdict == "unknown":
            is_short = outcome == "miss" and self.call.at_most(self.call.blocks) < self.call.minimum
            return CacheUse(outcome, {"too-short": None} if is_short else {})
        contradicted = bool(cached) and not others_share and self._is_contradicted()
        if cached and not self._is_clearly_short(cached):
            return CacheUse("hit", {}, contradicted)
        causes = dict(self._causes())
        read: float = cached or 0
        if self.earlier.failed and read >= self.call.about(readable()) * (1 - _ESTIMATED_SLACK):
            # No other call left more either. What is amiss in the bodies stays so.
            causes = {name: at for name, at in causes.items() if name not in _OF_AN_ENTRY}
            outcome = "partial" if cached else outcome
            return CacheUse(outcome, causes, contradicted, after_failure=cached is not None)
        if cached is None and causes:
            read = max(self.call.about(readable()), self._readable_otherwise(causes))
            read = read if read >= self.call.minimum else 0
            if read and not self._is_clearly_short(read):
                causes = {}
        wanted = self._left if read else self._common
        is_lost = causes or (outcome and self._is_long_enough)
        lost = max(round(wanted - read), 0) if is_lost else 0
        return CacheUse("partial" if cached else outcome, causes, contradicted, lost)

    def checkable(self, use: CacheUse) -> Iterable[str]:
        """The causes that the log says enough of these two calls to find or to rule out."""
        if self.verdict == "unknown":
            return ()
        if use.outcome == "hit":
            return CAUSES
        calls = self.call, self.earlier
        return (
            name
            for name, cause in CAUSES.items()
            if not cause.needs or all(getattr(call, cause.needs) is not None for call in calls)
        )

    @cached_property
    def _common(self) -> float:
        """The tokens that this call could have read, were all well."""
        earlier = self.earlier
        if self.verdict == "broke":
            return min(earlier.about(earlier.blocks), self.call.about(self.call.blocks))
        return min(self._shared_tokens, self.call.tokens.total or self._shared_tokens)

    @cached_property
    def _shared_tokens(self) -> float:
        return self.earlier.about(self.shared, self._within[0])

    @cached_property
    def _is_long_enough(self) -> bool:
        return self._shared_tokens >= self.call.minimum

    @cached_property
    def _within(self) -> tuple[int, int]:
        """A cache that needs markers keeps part of a block only if one stands inside it."""
        if not self.earlier.needs_markers:
            return self.shared_within()
        return 0, self.shared_within()[1] if self._has_inner_mark else 0

    @cached_property
    def _has_inner_mark(self) -> bool:
        return any(m.is_inner and m.blocks == self.shared + 1 for m in self.earlier.marks())

    @cached_property
    def _entries(self) -> list[Mark]:
        """The earlier call's, within what the two share."""
        return [mark for mark in self.earlier.marks() if mark.blocks <= self.shared]

    @cached_property
    def _left(self) -> float:
        """The tokens that the earlier call left, or meant to, for this one."""
        earlier, tokens = self.earlier, self.earlier.tokens
        if not earlier.needs_markers:
            return self._common
        ends = [mark.blocks for mark in earlier.marks() + earlier.marks(counting=False)]
        if self.verdict != "broke":
            ends = [min(end, self.shared) for end in ends]
        elif self._is_counted:
            return min((tokens.cached or 0) + (tokens.written or 0), self._common)
        return min(earlier.about(max(ends, default=0)), self._common)

    @cached_property
    def _is_counted(self) -> bool:
        """Whether the provider itself counted what the earlier call left."""
        earlier, tokens = self.earlier, self.earlier.tokens
        if earlier.needs_markers:
            return tokens.written is not None and not earlier.marks(counting=False)
        return tokens.total is not None

    def _is_clearly_short(self, read: float) -> bool:
        left, earlier = self._left, self.earlier
        is_exact = self._is_counted and self.verdict != "new"
        if is_exact and earlier.needs_markers:
            left = min(left, (earlier.tokens.cached or 0) + (earlier.tokens.written or 0))
        slack = left * (_COUNTED_SLACK if is_exact else _ESTIMATED_SLACK)
        return left - read > max(slack, 2 * self.call.cache.step)

    def _is_contradicted(self) -> bool:
        allowed = self.call.at_most(self.shared, self._within[1]) + self.call.cache.step
        return self.verdict == "broke" and (self.call.tokens.cached or 0) > allowed

    def _readable_otherwise(self, causes: dict[str, Block | None]) -> float:
        """What no entry shows: any shared start if no marker is needed, or part of a block."""
        needs_entry = self.earlier.needs_markers and not self._has_inner_mark
        if needs_entry or causes.keys() - {"prefix-broke"}:
            return 0
        return self.call.about(self.shared, self._within[1])

    def _causes(self) -> Iterator[tuple[str, Block | None]]:
        call, earlier = self.call, self.earlier
        if self.verdict == "broke":
            yield "prefix-broke", None
        elif self.verdict == "new" and not self._is_long_enough:
            return  # calls that have little in common lose nothing
        is_short = self._is_too_short()
        yield from self._marker_causes(is_short)
        if is_short:
            yield "too-short", None
        elif self.verdict == "intact" or self._is_long_enough:
            if self._has_expired():
                yield "expired", None
            if None not in (call.headers, earlier.headers) and call.headers != earlier.headers:
                yield "header-changed", None
        if call.host and earlier.host and call.host != earlier.host:
            yield "other-host", None

    def _marker_causes(self, is_short: bool) -> Iterator[tuple[str, Block | None]]:
        call, earlier = self.call, self.earlier
        api = API_BY_RULES.get(call.outline.rules)
        if call.tokens.cached != 0 and not (api and api.caching.adds_no_markers(call.host)):
            return
        marking = [each for each in (call, earlier) if each.needs_markers]
        for each in marking:
            last = max((mark.blocks for mark in each.marks()), default=0)
            if ignored := [mark for mark in each.marks(counting=False) if mark.blocks > last]:
                yield "misplaced-marker", each.outline.prefix[ignored[0].blocks - 1]
                return
        if any(not each.marks() for each in marking):
            yield "no-breakpoint", None
        elif len(marking) < 2 or is_short or self._has_inner_mark:
            return
        elif not self._has_entry():
            # A built-in tool makes several rounds of one call, and each reads what the last wrote.
            may_read = call.tokens.cached != 0 and call.has_built_in_tool
            if self._is_long_enough and earlier.marks()[-1].blocks > self.shared and not may_read:
                yield "breakpoint-too-late", call.outline.prefix[self.shared - 1]
        elif self._entries[0].blocks > call.marks()[-1].blocks:
            yield "no-breakpoint", None  # none that is late enough to find the entry
        elif self._is_out_of_sight(self._entries[-1]):
            yield "beyond-look-back", None

    def _has_entry(self) -> bool:
        """A marker on a start that is too short is ignored."""
        entries = self._entries
        return bool(entries) and self.earlier.at_most(entries[-1].blocks) >= self.call.minimum

    def _is_out_of_sight(self, entry: Mark) -> bool:
        call, look_back = self.call, self.call.cache.look_back
        nearest = next((mark for mark in call.marks() if mark.blocks >= entry.blocks), None)
        if nearest is None or look_back is None:
            return False
        distance = nearest.position - entry.position
        # Only its own host promises that a run of blocks is one position. A miss lifts the doubt.
        if call.tokens.cached is not None and call.host not in (None, call.cache.own_host):
            between = call.outline.prefix[entry.blocks : nearest.blocks]
            distance = max(distance, sum(block.tag in (ITEM, REPLY) for block in between))
        return distance >= look_back

    def _is_too_short(self) -> bool:
        call, earlier = self.call, self.earlier
        if call.tokens.cached is None:
            if call.cache.minimum is None and call.host not in (None, *OWN_HOSTS):
                return False  # some of the models that other hosts serve cache a hundred tokens
            # A longer prompt might be read from an entry that was made before the log began.
            return call.at_most(self._cacheable(call)) < call.minimum
        if call.tokens.cached:
            return False
        blocks = self._cacheable(earlier)
        # The provider wrote nothing at markers that count, so an estimate is enough.
        wrote_nothing = earlier.marks() and earlier.tokens[:2] == (0, 0)
        size = earlier.about(blocks) if wrote_nothing else earlier.at_most(blocks)
        if earlier.needs_markers and (earlier.tokens.written or earlier.tokens.cached):
            size = call.minimum  # it was long enough for the provider
        return min(size, call.at_most(call.blocks)) < call.minimum

    @staticmethod
    def _cacheable(call: SentPrompt) -> int:
        return call.marks()[-1].blocks if call.needs_markers and call.marks() else call.blocks

    def _has_expired(self) -> bool:
        call, earlier = self.call, self.earlier
        if call.time is None or earlier.time is None:
            return False
        if earlier.needs_markers:
            if not self._entries:
                return False
            lifetime = earlier.lifetime(self._entries[-1])
        else:
            lifetime = earlier.lifetime()
        if call.tokens.cached is None:
            lifetime = earlier.cache.longest_lifetime or lifetime
        return lifetime is not None and call.time - earlier.time > lifetime
