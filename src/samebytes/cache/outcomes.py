"""Whether a call read what it could have, and how many tokens it lost."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from samebytes.cache.call_pair import ESTIMATED_SLACK, CallPair
from samebytes.cache.causes import CAUSES, Causes, causes_of

_NEED_AN_ENTRY = ("beyond-look-back", "expired", "header-changed", "other-host")


class CacheUse(NamedTuple):
    outcome: str | None
    causes: Causes
    contradicted: bool = False
    lost: int = 0  # tokens
    after_failure: bool = False  # it read too little because the earlier call left no entry


def outcome_alone(cached: int | None) -> str | None:
    """For a call that there is nothing to compare with."""
    return None if cached is None else "hit" if cached else "miss"


def use_of(pair: CallPair, readable: Callable[[], int], others_share: bool) -> CacheUse:
    """`readable` gives the blocks that the call could read from any entry of the log.

    `others_share` is whether a third call may share more with it than the earlier one does.
    """
    call, cached = pair.call, pair.call.tokens.cached
    if pair.verdict == "unknown":
        is_short = cached == 0 and call.at_most(call.blocks) < call.minimum
        return CacheUse(outcome_alone(cached), {"too-short": None} if is_short else {})
    contradicted = not others_share and pair.read_past_the_break
    if cached and not pair.is_clearly_short(cached):
        return CacheUse("hit", {}, contradicted)
    outcome, causes = "partial" if cached else outcome_alone(cached), causes_of(pair)
    read: float = cached or 0
    if pair.earlier.failed and read >= call.about(readable()) * (1 - ESTIMATED_SLACK):
        # No other call left more either. What is amiss in the bodies stays so.
        causes = {name: at for name, at in causes.items() if name not in _NEED_AN_ENTRY}
        return CacheUse(outcome, causes, contradicted, after_failure=cached is not None)
    if cached is None and causes:
        read = _predicted_read(pair, causes, readable())
        if read and not pair.is_clearly_short(read):
            causes = {}
    if not causes and not (outcome and pair.shares_enough):
        return CacheUse(outcome, causes, contradicted)
    wanted = pair.left if read else pair.possible
    return CacheUse(outcome, causes, contradicted, max(round(wanted - read), 0))


def _predicted_read(pair: CallPair, causes: Causes, readable: int) -> float:
    read = pair.call.about(readable)
    # No entry shows these: any shared start where no marker is needed, and part of a block.
    needs_entry = pair.earlier.needs_markers and not pair.has_inner_mark
    if not needs_entry and causes.keys() == {"prefix-broke"}:
        read = max(read, pair.call.about(pair.shared, pair.readable_bytes[1]))
    return read if read >= pair.call.minimum else 0


def checkable(pair: CallPair, use: CacheUse) -> Iterable[str]:
    """The causes that the log says enough of the two calls to find or to rule out."""
    if pair.verdict == "unknown":
        return ()
    if use.outcome == "hit":
        return CAUSES
    calls = pair.call, pair.earlier
    return (
        name
        for name, cause in CAUSES.items()
        if not cause.needs or all(getattr(call, cause.needs) is not None for call in calls)
    )
