"""What may lie behind a loss that no cause explains, or behind a missing count. None is proven."""

from samebytes.cache.call_pair import ESTIMATED_SLACK, CallPair
from samebytes.cache.outcomes import CacheUse
from samebytes.cache.sent_prompt import SentPrompt
from samebytes.cache.varying import SHORT
from samebytes.providers.common.caching import (
    EARLIER_REASONING,
    LATE_SYSTEM_TURN,
    UNCOUNTED_STREAM,
)
from samebytes.providers.model_caches import is_service

_PROOF = "To see, run `samebytes record` in front of it and behind it, and then `drift`."
HINTS = {
    "markers-stripped": "Marked calls wrote and read nothing: a proxy may strip the markers."
    f" {_PROOF}",
    "schemas-reordered": "Unchanged calls with tools read little: a proxy may reorder the members"
    f" of their schemas. {_PROOF}",
    "system-turns-moved": "The read stops after the system prompt, and the history has system"
    " turns: the server may move them to the front.",
    "reasoning-dropped": "The history has reasoning before a new user turn: the chat template may"
    " drop it, which changes the prefix.",
    "long-block-varies": "A long system block differs between conversations, and hardly in length:"
    " it may hold a time or an id. Digests cannot show where; a log with bodies can.",
    "stream-without-usage": "Streamed calls have no token counts. Send"
    ' `"stream_options": {"include_usage": true}`.',
    "no-cached-count": "The server does not say how many tokens were cached. Start vLLM with"
    " `--enable-prompt-tokens-details`, or SGLang with `--enable-cache-report`.",
}
_NEARLY_EQUAL = 32  # bytes


def hints_on_counts(call: SentPrompt) -> list[str]:
    if call.failed or call.tokens.cached is not None:
        return []
    if call.tokens.total is not None:
        return ["no-cached-count"] if call.cache.is_self_hosted else []
    return ["stream-without-usage"] if UNCOUNTED_STREAM in call.clues else []


def hints_for(pair: CallPair, use: CacheUse) -> list[str]:
    if use.lost and not use.causes:
        return _behind_the_client(pair)
    is_unseen = not pair.follows and "varying-prefix" not in use.causes and _hides_a_stretch(pair)
    return ["long-block-varies"] if is_unseen else []


def _behind_the_client(pair: CallPair) -> list[str]:
    call, earlier = pair.call, pair.earlier
    if is_service(call.host):
        return []
    start = call.about(call.end_of("model", "tools", "system"))
    stops_early = (call.tokens.cached or 0) <= start * (1 + ESTIMATED_SLACK)
    is_marked = call.prompt.caching is not None and bool(call.prompt.caching.marks)
    is_stripped = (
        is_marked and call.needs_markers and not call.stored_tokens + earlier.stored_tokens
    )
    has_tools = call.end_of("tools") > 0
    found = {
        "markers-stripped": is_stripped,
        "schemas-reordered": has_tools and stops_early and not pair.broken and not is_stripped,
        "system-turns-moved": LATE_SYSTEM_TURN in call.clues and stops_early,
        "reasoning-dropped": EARLIER_REASONING in call.clues,
    }
    return [hint for hint, holds in found.items() if holds]


def _hides_a_stretch(pair: CallPair) -> bool:
    """Whether the calls part at a long system block that the log has only a digest of."""
    broken, call = pair.broken, pair.call
    if not broken or (broken.level, broken.kind) != ("system", "changed") or call.prompt.has_text:
        return False
    was, now = (each.sizes[pair.shared] or 0 for each in (pair.earlier, call))
    is_cacheable = now > SHORT and call.about(pair.shared + 1) >= call.minimum
    is_unread = (call.tokens.cached or 0) < call.about(pair.shared, now // 2)
    return is_cacheable and is_unread and abs(was - now) <= _NEARLY_EQUAL
