"""Claude's prompt cache. docs/reference/cache.md has the sources."""

from samebytes.providers.anthropic.prompt import HOST, as_block
from samebytes.providers.common.caching import (
    MINUTE,
    CacheMarkers,
    CacheRules,
    Marker,
    ModelCache,
    seconds_in,
)
from samebytes.providers.common.splitting import Body

_LEADING = ("tools", "system")
_THOUGHTS = ("thinking", "redacted_thinking")
_RUNS = ("tool_use", "tool_result")  # adjacent blocks of one of these share a position
_CLAUDE = ModelCache(
    f"claude|^{HOST} ",
    needs_markers=True,
    look_back=20,
    own_host=HOST,
    lifetime=5 * MINUTE,
    tools_preamble=800,
)
# A date is no part of a version: 4-20250514 is 4.0.
_VERSION = r"-(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)"
_MINIMUMS = (
    ("opus", (5, 0), 512),
    ("opus", (4, 8), 1024),
    ("opus", (4, 7), 2048),
    ("opus", (4, 5), 4096),
    ("opus", (4, 0), 1024),
    ("sonnet", (5, 5), 512),
    ("sonnet", (4, 0), 1024),
    ("haiku", (5, 5), 512),
    ("haiku", (4, 5), 4096),
    ("fable", (5, 0), 512),
    ("mythos", (5, 0), 512),
)
_CACHES = (
    *(
        _CLAUDE._replace(pattern=f"claude-{family}{_VERSION}", since=since, minimum=minimum)
        for family, since, minimum in _MINIMUMS
    ),
    _CLAUDE._replace(pattern="claude-(?:mythos-preview|3[-.]5-haiku)", minimum=2048),
    _CLAUDE,
)


def _markers(body: Body, _host: str | None) -> CacheMarkers:
    markers = []
    position, run, last = 0, None, None
    messages = body["messages"] if type(body.get("messages")) is list else []
    # The tools and the system prompt are walked as two more messages, at -2 and -1.
    leading = [{"content": body.get(name) or []} for name in _LEADING]
    for number, turn in enumerate(leading + messages, -len(leading)):
        blocks = turn.get("content") if type(turn) is dict else []
        for index, block in enumerate(blocks) if type(blocks) is list else [(None, blocks)]:
            if type(block) is not dict:
                block = as_block(block)
            kind = block.get("type")
            if kind != run or kind not in _RUNS:
                position += 1
            run = kind
            if is_eligible := kind not in _THOUGHTS and block.get("text") != "":
                last = number, index, position
            if "cache_control" in block:
                markers += _marked(
                    block, Marker(_place(number, index), position, counts=is_eligible)
                )
            if "content" in block and type(parts := block["content"]) is list:
                for part in parts:
                    if type(part) is dict and "cache_control" in part:
                        marker = Marker(_place(number, index), position)
                        markers += _marked(part, marker._replace(is_inner=part is not parts[-1]))
        if blocks and "cache_control" in turn:
            markers += _marked(turn, Marker(_place(number, index), position, counts=False))
    if last:
        markers += _marked(body, Marker(_place(*last[:2]), last[2]))
    return CacheMarkers(markers)


def _place(message: int, index: int | None) -> str:
    holder = f"/{_LEADING[message]}" if message < 0 else f"/messages/{message}/content"
    return holder if index is None else f"{holder}/{index}"


def _marked(holder: Body, marker: Marker) -> list[Marker]:
    if type(control := holder.get("cache_control")) is not dict:
        return []
    return [marker._replace(lifetime=seconds_in(control.get("ttl")))]


CACHING = CacheRules(
    models=_CACHES,
    markers=_markers,
    prompt_headers={"anthropic-beta"},
    unmarkable={"/system": "A string cannot bear one: send it as a list of one text block."},
)
