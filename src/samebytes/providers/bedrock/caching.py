"""Converse's cache checkpoints. docs/reference/cache.md has the sources."""

from itertools import pairwise

from samebytes.providers.bedrock.prompt import is_checkpoint
from samebytes.providers.common import turns
from samebytes.providers.common.caching import CacheMarkers, CacheRules, Marker, seconds_in
from samebytes.providers.common.splitting import Body
from samebytes.values.pointers import resolve


def _markers(body: Body, _host: str | None) -> CacheMarkers:
    """A checkpoint is an element of its own, and closes the block before it."""
    messages = turns.objects_at("/messages", body.get("messages"))
    lists = [(pointer, resolve(body, pointer)) for pointer in ("/toolConfig/tools", "/system")]
    lists += [(f"{place}/content", message.get("content")) for place, message in messages]
    markers = []
    position, last, run = 0, "", None
    for pointer, blocks in lists:
        for place, block in turns.objects_at(pointer, blocks):
            if is_checkpoint(block):
                markers.append(
                    Marker(last, position, seconds_in(resolve(block, "/cachePoint/ttl")))
                )
                continue
            kind = (
                "toolUse" if "toolUse" in block else "toolResult" if "toolResult" in block else None
            )
            position += kind is None or kind != run
            last, run = place, kind
            if "cachePoint" in block or "cache_control" in block:
                markers.append(Marker(place, position, counts=False))
    return CacheMarkers(markers)


def _after_reasoning(body: Body) -> str | None:
    for place, message in turns.objects_at("/messages", body.get("messages")):
        blocks = turns.objects_at(f"{place}/content", message.get("content"))
        for (pointer, block), (_, following) in pairwise(blocks):
            if "reasoningContent" in block and is_checkpoint(following):
                return pointer
    return None


CACHING = CacheRules(markers=_markers, refused_marker=_after_reasoning)
