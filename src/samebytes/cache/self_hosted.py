"""Which difference a server of the user's own stopped at.

There a chat template decides the order of the blocks, and leaves some out. So we try each order,
pass over up to a few differences, and take the first reading that the count of tokens bears out.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest

from samebytes.cache.call_pair import ESTIMATED_SLACK, CallPair
from samebytes.cache.sent_prompt import SentPrompt
from samebytes.prompts.digested_prompt import Block
from samebytes.providers.common.prompt import LEVELS

_ORDERS = (("model", "system", "tools", "messages"), LEVELS)  # the more usual first
_MAX_DIFFERENCES = 4
_TEMPLATE_TOKENS = 100  # that a template may add or leave out
_Sized = list[tuple[Block, int | None]]


def as_counted(pair: CallPair) -> tuple[CallPair, list[str]]:
    """The pair as the server saw it, and the pointers of its other differences."""
    calls, broken = (pair.call, pair.earlier), pair.broken
    is_shown = all(call.prompt.caching and call.prompt.held is None for call in calls)
    if not (pair.call.cache.is_self_hosted and is_shown and broken) or broken.level == "model":
        return pair, []
    by_order = [islice(_readings(pair, order), _MAX_DIFFERENCES) for order in _ORDERS]
    readings = list(filter(None, chain.from_iterable(zip_longest(*by_order))))
    chosen = next(filter(_is_borne_out, readings), readings[0] if readings else pair)
    pointers = [each.broken.block.pointer for each in (chosen, *readings) if each.broken]
    return chosen, list(dict.fromkeys(pointers))[1:] if pair.follows else []


def _is_borne_out(pair: CallPair) -> bool:
    least, most = (pair.call.about(pair.shared, more) for more in pair.shared_bytes)
    low = least * (1 - ESTIMATED_SLACK) - _TEMPLATE_TOKENS
    high = most * (1 + ESTIMATED_SLACK) + _TEMPLATE_TOKENS
    return pair.call.tokens.cached is None or low <= pair.call.tokens.cached <= high


def _readings(pair: CallPair, order: tuple[str, ...]) -> Iterator[CallPair]:
    """Each has one more of the differences taken out of the earlier call."""
    was, now = _in_order(pair.earlier, order), _in_order(pair.call, order)
    while True:
        reading = replace(pair, call=_with(pair.call, now), earlier=_with(pair.earlier, was))
        if (broken := reading.broken) is None:
            return
        yield reading
        if not pair.follows:
            return
        taken = broken.shared + (broken.kind != "removed")
        dropped = broken.shared + (broken.kind != "added")
        was = now[:taken] + was[dropped:]


def _in_order(call: SentPrompt, order: tuple[str, ...]) -> _Sized:
    sized = zip(call.prompt.prefix, call.sizes, strict=True)
    return sorted(sized, key=lambda each: order.index(each[0].level))


def _with(call: SentPrompt, sized: _Sized) -> SentPrompt:
    caching = call.prompt.caching and call.prompt.caching._replace(sizes=[s for _, s in sized])
    prompt = replace(call.prompt, prefix=[block for block, _ in sized], caching=caching)
    return replace(call, prompt=prompt)
