"""Whether a call read what it could have, and how many tokens it lost."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from samebytes.cache.call_pair import ESTIMATED_SLACK, CallPair
from samebytes.cache.causes import CAUSES, Causes, causes_of
from samebytes.cache.sent_prompt import SentPrompt

_NEED_AN_ENTRY = ("varying-prefix", "beyond-look-back", "expired", "header-changed", "other-host")
_CLOSING_TOKENS = 8  # a template may end a prompt with a few that the next call lacks


@dataclass
class CacheUse:
    outcome: str | None
    causes: Causes = field(default_factory=dict)
    lost: int = 0  # tokens
    blamed: str | None = None  # the cause that the loss is counted under, if not the first
    after_failure: bool = False  # it read too little because the earlier call left no entry


def use_alone(cached: int | None) -> CacheUse:
    """For a call that there is nothing to compare with."""
    return CacheUse(None if cached is None else "hit" if cached else "miss")


def use_of_unknown(call: SentPrompt) -> CacheUse:
    """For a call that could not be compared in full. Only its length can explain a miss."""
    use = use_alone(call.tokens.cached)
    is_short = call.at_most(call.blocks) < call.minimum and not call.cache.is_self_hosted
    return CacheUse("miss", {"too-short": None}) if use.outcome == "miss" and is_short else use


def use_of(pair: CallPair, readable: Callable[[], int]) -> CacheUse:
    """`readable` gives the blocks that the call could read from any entry of the log."""
    call, cached = pair.call, pair.call.tokens.cached
    if cached and not pair.is_clearly_short(cached):
        return CacheUse("hit")
    outcome, causes = "partial" if cached else use_alone(cached).outcome, causes_of(pair)
    read: float = cached or 0
    if pair.earlier.failed and read >= call.about(readable()) * (1 - ESTIMATED_SLACK):
        # No other call left more either. What is amiss in the bodies stays so.
        causes = {name: at for name, at in causes.items() if name not in _NEED_AN_ENTRY}
        return CacheUse(outcome, causes, after_failure=cached is not None)
    if cached is None and causes:
        read = _predicted_read(pair, causes, readable())
        if read and not pair.is_clearly_short(read):
            causes = {}
    if not causes and not (outcome and pair.shares_enough):
        return CacheUse(outcome)
    wanted = pair.left if read else pair.possible
    return CacheUse(outcome, causes, max(round(wanted - read), 0), _blamed(pair, causes))


def _blamed(pair: CallPair, causes: Causes) -> str | None:
    """No other fix helps a prompt that is too short. And a last turn is meant to change."""
    if "too-short" in causes:
        return "too-short"
    is_late = "breakpoint-too-late" in causes and pair.parts_in_last_turn
    return "breakpoint-too-late" if is_late else None


def _predicted_read(pair: CallPair, causes: Causes, readable: int) -> float:
    read = pair.call.about(readable)
    # No entry shows these: any shared start where no marker is needed, and part of a block.
    needs_entry = pair.earlier.needs_markers and not pair.has_inner_mark
    if not needs_entry and causes.keys() <= {"prefix-broke", "varying-prefix"}:
        shared_bytes = pair.readable_bytes[0 if pair.varying else 1]
        read = max(read, pair.call.about(pair.shared, shared_bytes))
    return read if read >= pair.call.minimum else 0


def is_harmless(pair: CallPair, use: CacheUse) -> bool:
    """For a call that is `broke`: whether the change cost nothing."""
    call, earlier = pair.call, pair.earlier
    if not pair.is_break:
        return "breakpoint-too-late" not in use.causes
    if call.cache.is_self_hosted and call.tokens.cached and earlier.tokens.total:
        return call.tokens.cached >= earlier.tokens.total - _CLOSING_TOKENS
    # Only the provider's own marker, or the rest of a marked block, lies past the change.
    asked = earlier.prompt.caching.marks if earlier.prompt.caching else []
    if not (earlier.needs_markers and asked and pair.parts_in_last_turn):
        return False
    if asked[-1].is_inner:
        return use.outcome == "hit" and pair.has_inner_mark
    return asked[-1].blocks == pair.shared and asked[-1].counts


def checkable(pair: CallPair, use: CacheUse) -> Iterable[str]:
    """The causes that the log says enough of the two calls to find or to rule out."""
    if use.outcome == "hit":
        return CAUSES
    calls = pair.call, pair.earlier
    return (
        name
        for name, cause in CAUSES.items()
        if not cause.needs or all(getattr(call, cause.needs) is not None for call in calls)
    )
