"""Why a call could not read what an earlier one left in the cache."""

from typing import NamedTuple

from samebytes.cache.call_pair import CallPair
from samebytes.prompts.digested_prompt import Block, Mark
from samebytes.prompts.versions import API_BY_RULES
from samebytes.providers.common.splitting import ITEM, REPLY
from samebytes.providers.model_caches import OWN_HOSTS

Causes = dict[str, Block | None]  # each with its place, if it has one


class MissCause(NamedTuple):
    meaning: str
    fix: str
    needs: str | None = None  # what the log must say of both calls


CAUSES = {
    "prefix-broke": MissCause(
        "the prompt changed before the end of what was cached",
        "Send that place unchanged in every call, and add whatever varies after it.",
    ),
    "varying-prefix": MissCause(
        "a short stretch that varies stands ahead of a long one that the calls share",
        "Move what varies there after the fixed text; if that bears a cache marker, to a block of"
        " its own after it.",
    ),
    "no-breakpoint": MissCause(
        "this model caches only at markers, and one of the two calls has none that counts",
        "Put a cache marker after the fixed text, and one on the last message, in every call.",
    ),
    "misplaced-marker": MissCause(
        "a marker stands where the provider ignores it, or rejects the call",
        "Move the marker to where this API reads it; docs/reference/cache.md says where.",
    ),
    "breakpoint-too-late": MissCause(
        "the earlier call's markers all lie past the end of what the two calls share",
        "Move the last cache marker to that place, the last that the calls share. If its end"
        " varies, make that a block of its own, after the marker.",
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


def causes_of(pair: CallPair) -> Causes:
    """Each condition of the cache that the two calls fail, for a call that read too little."""
    if pair.varying:
        return {"varying-prefix": None} | _marker_cause(pair, has_no_entry=True)
    if pair.broken and not pair.is_break and not pair.shares_enough:
        return {}  # calls that have little in common lose nothing
    call, earlier = pair.call, pair.earlier
    is_short = _is_too_short(pair)
    has_entry = not is_short and (not pair.broken or pair.shares_enough)
    others = {
        "too-short": is_short,
        "expired": has_entry and _has_expired(pair),
        "header-changed": has_entry and _differ(call.headers, earlier.headers),
        "other-host": _differ(call.host, earlier.host),
    }
    causes: Causes = {"prefix-broke": None} if pair.is_break else {}
    causes |= _marker_cause(pair, is_short)
    return causes | {name: None for name, holds in others.items() if holds}


def _differ(ours: str | None, theirs: str | None) -> bool:
    return None not in (ours, theirs) and ours != theirs


def _marker_cause(pair: CallPair, has_no_entry: bool) -> Causes:
    """At most one. Where there is no entry for another reason, only a missing marker counts."""
    call, earlier = pair.call, pair.earlier
    api = API_BY_RULES.get(call.prompt.rules)
    if call.tokens.cached != 0 and not (api and api.caching.adds_no_markers(call.host)):
        return {}  # a gateway may have set markers that the log does not show
    marking = [each for each in (call, earlier) if each.needs_markers]
    for each in marking:
        if ignored := [m for m in each.marks(counting=False) if m.blocks > each.last_marked]:
            return {"misplaced-marker": each.prompt.prefix[ignored[0].blocks - 1]}
    if any(not each.marks() for each in marking):
        return {"no-breakpoint": None}
    if len(marking) < 2 or has_no_entry or pair.has_inner_mark:
        return {}
    if _is_marked_too_late(pair):
        if ignored := [m for m in earlier.marks(counting=False) if m.blocks <= pair.shared]:
            return {"misplaced-marker": earlier.prompt.prefix[ignored[-1].blocks - 1]}
        last_shared = pair.shared if pair.lacks_inner_mark else pair.shared - 1
        return {"breakpoint-too-late": call.prompt.prefix[last_shared]}
    if not _has_entry(pair):
        return {}
    if pair.entries[0].blocks > call.last_marked:
        return {"no-breakpoint": None}  # none that is late enough to find the entry
    return {"beyond-look-back": None} if _is_out_of_sight(pair, pair.entries[-1]) else {}


def _has_entry(pair: CallPair) -> bool:
    """A marker on a start that is too short is ignored."""
    return bool(pair.entries) and pair.earlier.at_most(pair.entries[-1].blocks) >= pair.call.minimum


def _is_marked_too_late(pair: CallPair) -> bool:
    call, earlier = pair.call, pair.earlier
    # A built-in tool makes several rounds of one call, and each reads what the last wrote.
    may_read = call.tokens.cached != 0 and call.has_built_in_tool
    if may_read or not pair.shares_enough or earlier.last_marked <= pair.shared:
        return False
    if not _has_entry(pair):
        return True
    # An entry is there, and much of what the calls share comes after it.
    reached = earlier.about(pair.entries[-1].blocks)
    return bool(pair.broken) and not pair.is_break and pair.is_clearly_short(reached)


def _is_out_of_sight(pair: CallPair, entry: Mark) -> bool:
    call, look_back = pair.call, pair.call.cache.look_back
    nearest = next((mark for mark in call.marks() if mark.blocks >= entry.blocks), None)
    if nearest is None or look_back is None:
        return False
    distance = nearest.position - entry.position
    # Only its own host promises that a run of blocks is one position. A miss lifts the doubt.
    if call.tokens.cached is not None and call.host not in (None, call.cache.own_host):
        between = call.prompt.prefix[entry.blocks : nearest.blocks]
        distance = max(distance, sum(block.tag in (ITEM, REPLY) for block in between))
    return distance >= look_back


def _is_too_short(pair: CallPair) -> bool:
    call, earlier = pair.call, pair.earlier
    if call.cache.is_self_hosted:
        return False
    if call.tokens.cached is None:
        if call.cache.minimum is None and call.host not in (None, *OWN_HOSTS):
            return False  # some of the models that other hosts serve cache a hundred tokens
        # A longer prompt might be read from an entry that was made before the log began.
        return call.at_most(call.cacheable) < call.minimum
    if call.tokens.cached:
        return False
    if earlier.needs_markers and earlier.stored_tokens:
        size: float = call.minimum  # it was long enough for the provider
    elif earlier.marks() and earlier.tokens.cached == earlier.tokens.written == 0:
        size = earlier.about(earlier.cacheable)  # nothing was written, so an estimate is enough
    else:
        size = earlier.at_most(earlier.cacheable)
    return min(size, call.at_most(call.blocks)) < call.minimum


def _has_expired(pair: CallPair) -> bool:
    cached, earlier = pair.call.tokens.cached, pair.earlier
    if cached is None and earlier.cache.longest_lifetime:
        return pair.gap > earlier.cache.longest_lifetime
    if not earlier.needs_markers:
        return pair.gap > earlier.lifetime()
    # After a miss, every entry must be gone. A read in part needs only the longest to be.
    entries = pair.entries if cached == 0 else pair.entries[-1:]
    return bool(entries) and all(pair.gap > earlier.lifetime(mark) for mark in entries)
