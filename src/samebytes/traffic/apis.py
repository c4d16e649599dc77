"""What each provider's prompt cache depends on, as tables (docs/prompt-cache.md has the sources).

Raise an API's version with any change that moves a digest: records keep digests for good.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from samebytes.traffic.pieces import (
    Cutter,
    beside_content,
    content_blocks,
    each,
    later_messages,
    leading_instructions,
    setting,
    text_blocks,
    whether,
)
from samebytes.traffic.values import dig

LEVELS = ("model", "tools", "system", "messages")
# What is outside the prefix: known to leave it alone, or not known to the table at all.
HARMLESS, UNKNOWN = "harmless", "unknown"


@dataclass(frozen=True)
class Api:
    name: str
    version: int
    path: str  # how the URL's path ends
    layout: tuple[tuple[str, str, Cutter], ...]  # level, member and cutter, in rendering order
    harmless: frozenset[str]
    markers: frozenset[str]
    in_order: frozenset[str]  # members that the model reads in the order sent
    cached_tokens: str  # where in `usage`
    input_tokens: tuple[str, ...]  # these add up to the whole prompt
    text_part: dict[str, str] = field(default_factory=dict)  # a string's type by role, if not text
    # Members that bring in text which the body does not show, and the member that it continues.
    held_on_server: dict[str, str] = field(default_factory=dict)

    @property
    def rules(self) -> str:
        return f"{self.name}/{self.version}"


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _deferred(tool: dict[str, Any]) -> bool:
    return tool.get("defer_loading") is True


def _web_tool(tool: dict[str, Any]) -> bool:
    kind = tool.get("type")
    return isinstance(kind, str) and kind.startswith(("web_search", "web_fetch"))


ANTHROPIC = Api(
    name="anthropic",
    version=1,
    path="/messages",
    layout=(
        ("model", "model", setting),
        ("tools", "tools", each(lambda tool: not _deferred(tool) and not _web_tool(tool))),
        ("system", "tools", each(lambda tool: not _deferred(tool) and _web_tool(tool), "web")),
        ("system", "speed", setting),
        ("system", "messages", whether("citations", "citations", {"enabled": True})),
        ("system", "system", text_blocks),
        ("messages", "tool_choice", setting),
        ("messages", "thinking", setting),
        ("messages", "output_config", setting),
        ("messages", "messages", whether("images", "type", "image")),
        ("messages", "output_format", setting),
        ("messages", "context_management", setting),
        ("messages", "messages", content_blocks),
        (HARMLESS, "tools", each(_deferred)),
        (UNKNOWN, "messages", beside_content),
    ),
    harmless=_names(
        "max_tokens temperature top_p top_k stop_sequences stream metadata container diagnostics"
    ),
    markers=_names("cache_control"),
    in_order=_names("input_schema input schema"),
    cached_tokens="cache_read_input_tokens",
    input_tokens=("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
)

_OPENAI_START = (
    ("model", "model", setting),
    ("model", "prompt_cache_key", setting),
    ("model", "service_tier", setting),
    ("tools", "tools", each(lambda tool: not _deferred(tool))),
    ("tools", "functions", each()),
    ("tools", "parallel_tool_calls", setting),
    (HARMLESS, "tools", each(_deferred)),
)
_OPENAI_HARMLESS = _names(
    "tool_choice function_call temperature top_p seed frequency_penalty presence_penalty"
    " logit_bias n stop max_tokens max_completion_tokens max_output_tokens stream stream_options"
)
_OPENAI_MARKERS = _names(
    "prompt_cache_breakpoint prompt_cache_options prompt_cache_retention cache_control"
)

CHAT = Api(
    name="chat",
    version=1,
    path="/chat/completions",
    layout=(
        *_OPENAI_START,
        ("system", "response_format", setting),
        ("system", "reasoning_effort", setting),
        ("system", "verbosity", setting),
        ("system", "context_management", setting),
        ("system", "messages", leading_instructions),
        ("messages", "messages", later_messages),
    ),
    harmless=_OPENAI_HARMLESS,
    markers=_OPENAI_MARKERS,
    in_order=_names("parameters schema"),
    cached_tokens="prompt_tokens_details/cached_tokens",
    input_tokens=("prompt_tokens",),
)

RESPONSES = Api(
    name="responses",
    version=1,
    path="/responses",
    layout=(
        *_OPENAI_START,
        ("system", "text/format", setting),
        ("system", "reasoning/effort", setting),
        ("system", "text/verbosity", setting),
        ("system", "context_management", setting),
        ("system", "instructions", setting),
        ("system", "input", leading_instructions),
        ("messages", "input", later_messages),
    ),
    harmless=_OPENAI_HARMLESS | {"previous_response_id"},
    markers=_OPENAI_MARKERS,
    in_order=_names("parameters schema"),
    cached_tokens="input_tokens_details/cached_tokens",
    input_tokens=("input_tokens",),
    text_part={"assistant": "output_text", "": "input_text"},
    held_on_server={"previous_response_id": "input", "conversation": "input", "prompt": ""},
)

APIS = {api.name: api for api in (ANTHROPIC, CHAT, RESPONSES)}

# Their bodies look like those above, but they are other APIs, or never reach a prompt cache.
_OTHER_PATHS = re.compile(
    r"/(embeddings|moderations|speech|rerank|count_tokens|input_tokens|converse(-stream)?"
    r"|threads/.*)$"
)


def api_of(body: Any, url: str | None) -> Api | None:
    """The URL decides. A body without one, or behind a gateway's own path, is told by its looks."""
    path = (url or "").rstrip("/")
    if not isinstance(body, dict) or _OTHER_PATHS.search(path):
        return None
    return next((api for api in APIS.values() if path.endswith(api.path)), None) or _by_looks(body)


def _by_looks(body: dict[str, Any]) -> Api | None:
    model = body["model"] if isinstance(body.get("model"), str) else ""
    if "messages" not in body:
        return RESPONSES if "input" in body and "embed" not in model else None
    parts = (part for turn in _objects(body["messages"]) for part in _objects(turn.get("content")))
    if any("type" not in part for part in parts):
        return None
    is_anthropic = (
        "system" in body
        or "anthropic_version" in body
        or model.startswith("claude")
        or any("input_schema" in tool for tool in _objects(body.get("tools")))
    )
    return ANTHROPIC if is_anthropic else CHAT


def _objects(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def tokens_in(usage: Any) -> tuple[int | None, int | None]:
    """How many of the prompt's tokens were read from the cache, and how many it had in all."""
    for api in APIS.values():
        cached = dig(usage, api.cached_tokens.split("/"))
        if type(cached) is int:
            counts = [usage[name] for name in api.input_tokens if type(usage.get(name)) is int]
            return cached, sum(counts) if api.input_tokens[0] in usage else None
    return None, None
