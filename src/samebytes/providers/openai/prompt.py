"""The blocks of Chat Completions and Responses. docs/reference/cache.md has the sources."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from samebytes.providers.common import turns
from samebytes.providers.common.prompt import HARMLESS, PromptRules
from samebytes.providers.common.splitting import ITEM, REPLY, Body, Piece, each, items_of, setting
from samebytes.providers.common.turns import is_deferred

# All that the model sees of a deferred function or MCP server.
_EXPOSED = {"type", "name", "description", "server_label", "server_description", "defer_loading"}


def _tools(pointer: str, tools: Any) -> Iterator[Piece]:
    for place, tool in items_of(pointer, tools):
        if type(tool) is dict and is_deferred(tool):
            function = tool["function"] if type(tool.get("function")) is dict else {}
            tool = {name: value for name, value in (tool | function).items() if name in _EXPOSED}
        elif type(tool) is dict and _defers(tool):
            tool = tool | {
                "tools": [t for t in turns.objects_in(tool["tools"]) if not is_deferred(t)]
            }
        yield place, ITEM, tool


def _defers(tool: Body) -> bool:
    """Itself, or a function in its namespace."""
    return is_deferred(tool) or any(map(is_deferred, turns.objects_in(tool.get("tools"))))


def _leading_instructions(pointer: str, messages: Any) -> Iterator[Piece]:
    return takewhile(_instructs, _messages(pointer, messages))


def _later_messages(pointer: str, messages: Any) -> Iterator[Piece]:
    leading = True
    for piece in _messages(pointer, messages):
        if not (leading := leading and _instructs(piece)):
            yield piece


def _instructs(piece: Piece) -> bool:
    return piece[2].get("role") in ("system", "developer")


def _messages(pointer: str, messages: Any) -> Iterator[Piece]:
    for place, message in items_of(pointer, messages):
        if not isinstance(message, dict):
            message = {"role": "user", "content": message}
        kind = message.get("type")
        if kind == "message":  # the default, where there is a role
            message = {name: value for name, value in message.items() if name != "type"}
        is_reply = message.get("role") == "assistant" or (
            isinstance(kind, str) and kind.endswith(("_call", "reasoning"))
        )
        yield place, REPLY if is_reply else ITEM, message


def _input_or_output_parts(holder: Body, text: str) -> list[Body]:
    kind = "output_text" if holder.get("role") == "assistant" else "input_text"
    return [{"type": kind, "text": text}]


def _defaults(_model: str) -> list[tuple[str, Any]]:
    return [
        ("/service_tier", "auto"),
        ("/text/format", {"type": "text"}),
        ("/response_format", {"type": "text"}),
    ]


# What the two APIs share.
_START = (
    ("model", "/model", setting),
    ("model", "/prompt_cache_key", setting),
    ("model", "/service_tier", setting),
    ("tools", "/tools", _tools),
    ("tools", "/functions", each()),
    ("tools", "/parallel_tool_calls", setting),
    (HARMLESS, "/tools", each(_defers)),
)
_HARMLESS = {
    "tool_choice", "function_call", "temperature", "top_p", "seed", "frequency_penalty",
    "presence_penalty", "logit_bias", "n", "stop", "max_tokens", "max_completion_tokens",
    "max_output_tokens", "stream", "stream_options",
}  # fmt: skip
_MARKERS = {
    "prompt_cache_breakpoint", "prompt_cache_options", "prompt_cache_retention",
    "cache_control",
}  # fmt: skip
_IN_ORDER = {"parameters", "schema"}
_OPAQUE = {
    "image_url", "file", "file_id", "file_url", "file_data", "input_audio", "audio",
    "video_url", "reasoning", "item_reference", "encrypted_content", "web_search_options",
    "plugins",
}  # fmt: skip


CHAT_PROMPT = PromptRules(
    name="chat",
    version=2,
    compatible_versions=(1,),
    layout=(
        *_START,
        ("system", "/response_format", setting),
        ("system", "/reasoning_effort", setting),
        ("system", "/verbosity", setting),
        ("system", "/context_management", setting),
        ("system", "/messages", _leading_instructions),
        ("messages", "/messages", _later_messages),
    ),
    harmless=_HARMLESS,
    markers=_MARKERS,
    in_order=_IN_ORDER,
    envelope=turns.ENVELOPE,
    text_members=turns.TEXT_MEMBERS,
    as_parts=turns.text_parts,
    opaque=_OPAQUE,
    defaults=_defaults,
)


RESPONSES_PROMPT = PromptRules(
    name="responses",
    version=2,
    compatible_versions=(1,),
    layout=(
        *_START,
        ("system", "/text/format", setting),
        ("system", "/reasoning/effort", setting),
        ("system", "/text/verbosity", setting),
        ("system", "/context_management", setting),
        ("system", "/instructions", setting),
        ("system", "/input", _leading_instructions),
        ("messages", "/input", _later_messages),
    ),
    harmless=_HARMLESS | {"previous_response_id"},
    markers=_MARKERS,
    in_order=_IN_ORDER,
    envelope=turns.ENVELOPE,
    text_members=turns.TEXT_MEMBERS,
    as_parts=_input_or_output_parts,
    opaque=_OPAQUE,
    defaults=_defaults,
    text_settings={"instructions"},
    held_on_server={"previous_response_id": "input", "conversation": "input", "prompt": ""},
)
