"""OpenAI's prompt cache, for both APIs. docs/reference/cache.md has the sources."""

from itertools import chain, dropwhile

from samebytes.providers.common import turns
from samebytes.providers.common.caching import (
    EARLIER_REASONING,
    HOUR,
    LATE_SYSTEM_TURN,
    MINUTE,
    UNCOUNTED_STREAM,
    CacheMarkers,
    CacheRules,
    Marker,
    ModelCache,
    seconds_in,
)
from samebytes.providers.common.splitting import Body
from samebytes.values.pointers import resolve

_OPENROUTER = "openrouter.ai"
_MARKERS = ("prompt_cache_breakpoint", "cache_control")
# Azure spells 3.5 as 35. A day is the usual retention from 4.1 on, and is typically 30 minutes.
_GPT = ModelCache(
    r"\bgpt-(?!35)(\d{1,2})(?:\.(\d{1,2}))?(?!\d)",
    minimum=1024,
    lifetime=30 * MINUTE,
    longest_lifetime=24 * HOUR,
)
_CACHES = (
    _GPT._replace(since=(5, 6), needs_markers=True, marks_last_message=True),
    _GPT._replace(since=(5, 5), step=2048),
    _GPT._replace(since=(4, 1)),
    _GPT._replace(pattern=r"\b(?:gpt-4o|o[134]\b)", lifetime=10 * MINUTE),
)
_INSTRUCTING = ("system", "developer")


def _markers(body: Body, host: str | None) -> CacheMarkers:
    """With the `cache_control` that gateways accept for other providers' models."""
    markers: list[Marker] = []
    member = "messages" if "messages" in body else "input"
    holders = chain(*(turns.objects_at(f"/{name}", body.get(name)) for name in ("tools", member)))
    position, run, place = 0, None, f"/{member}"
    for place, holder in holders:
        parts = turns.objects_in(holder.get("content") or holder.get("output"))
        # As Anthropic counts: a run of tool calls, or of their results, is one position.
        kind = holder.get("role") or holder.get("type")
        if kind != run or kind not in ("tool", "function_call", "function_call_output"):
            position += bool(parts or holder.get("content")) and "tool_calls" in holder
            position += len(parts) or 1
        run = kind
        for number, part in enumerate(parts, 1):
            if "cache_control" in part or "prompt_cache_breakpoint" in part:
                after = len(parts) - number
                markers += _marked(part, Marker(place, position - after, is_inner=after > 0))
        if "cache_control" in holder or "prompt_cache_breakpoint" in holder:
            # LiteLLM moves a message's own `cache_control` onto its last part. OpenRouter does not.
            is_moved = "cache_control" in holder and host != _OPENROUTER
            counts = is_moved or place.startswith("/tools")
            markers += _marked(holder, Marker(place, position, counts=counts))
    markers += _marked(body, Marker(place, position))
    asked = resolve(body, "/prompt_cache_options/ttl") or body.get("prompt_cache_retention")
    is_explicit = resolve(body, "/prompt_cache_options/mode") == "explicit"
    return CacheMarkers(markers, is_explicit, seconds_in(asked))


def _marked(holder: Body, marker: Marker) -> list[Marker]:
    controls = (holder[name] for name in _MARKERS if type(holder.get(name)) is dict)
    return [marker._replace(lifetime=seconds_in(control.get("ttl"))) for control in controls]


def _clues(body: Body) -> set[str]:
    messages = turns.objects_in(body.get("messages") or body.get("input"))
    later = list(dropwhile(lambda message: message.get("role") in _INSTRUCTING, messages))
    last_asked = max((n for n, each in enumerate(later) if each.get("role") == "user"), default=0)
    options = body.get("stream_options")  # in an outline a stub, which may ask for the usage
    asks_for_usage = isinstance(options, str) or resolve(options, "/include_usage")
    found = {
        LATE_SYSTEM_TURN: any(message.get("role") in _INSTRUCTING for message in later),
        EARLIER_REASONING: any(message.get("reasoning_content") for message in later[:last_asked]),
        UNCOUNTED_STREAM: "messages" in body and body.get("stream") and not asks_for_usage,
    }
    return {clue for clue, holds in found.items() if holds}


CACHING = CacheRules(
    models=_CACHES,
    markers=_markers,
    adds_no_markers=lambda host: host in (_OPENROUTER, "api.openai.com"),
    unmarkable={"/instructions": "`instructions` cannot bear one: send a developer message."},
    clues=_clues,
)
