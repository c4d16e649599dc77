"""OpenAI's prompt cache, for both APIs. docs/reference/cache.md has the sources."""

from itertools import chain

from samebytes.providers.common import turns
from samebytes.providers.common.caching import (
    HOUR,
    MINUTE,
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
_GPT = ModelCache(
    r"\b(gpt-(4o|4\.1|5)|o[134]\b)", 1024, lifetime=10 * MINUTE, longest_lifetime=24 * HOUR
)


_CACHES = (
    _GPT._replace(pattern=r"\bgpt-5\.[6-9]", lifetime=30 * MINUTE),
    _GPT._replace(pattern=r"\bgpt-5\.5", step=2048),
    _GPT,
)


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


CACHING = CacheRules(
    models=_CACHES,
    markers=_markers,
    adds_no_markers=lambda host: host in (_OPENROUTER, "api.openai.com"),
)
