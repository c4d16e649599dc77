"""Anthropic Messages. docs/prompt-cache.md has the sources."""

import re
from collections.abc import Iterator
from typing import Any

from samebytes.reference.errors import pointer_to
from samebytes.traffic.providers.common import turns
from samebytes.traffic.providers.common.api import HARMLESS, UNKNOWN, Api, Body, names, zeros
from samebytes.traffic.providers.common.cutters import (
    ITEM,
    REPLY,
    Cutter,
    Piece,
    each,
    items_of,
    setting,
)
from samebytes.traffic.providers.common.turns import is_deferred
from samebytes.traffic.providers.common.wire import (
    DUMMY_KEY,
    REPLY_TEXT,
    Asked,
    Endpoint,
    StandIn,
    server_sent,
    whole,
)

_HOST = "api.anthropic.com"
_ROLE_AND_CONTENT = {"role", "content"}


def _text_blocks(pointer: str, value: Any) -> Iterator[Piece]:
    for place, block in items_of(pointer, value):
        yield place, ITEM, _as_block(block)


def _content_blocks(pointer: str, messages: Any) -> Iterator[Piece]:
    """Each block carries its role and nothing else of its turn, so split turns equal one."""
    for place, message in items_of(pointer, messages):
        if type(message) is not dict:
            yield place, ITEM, message
            continue
        role, content = message.get("role"), message.get("content")
        tag = REPLY if role == "assistant" else ITEM
        if type(content) is list:
            for index, block in enumerate(content):
                yield f"{place}/content/{index}", tag, {**_as_block(block), "role": role}
        else:
            yield f"{place}/content", tag, {**_as_block(content), "role": role}


def _beside_content(pointer: str, messages: Any) -> Iterator[Piece]:
    """What `_content_blocks` leaves out."""
    for index, message in enumerate(messages if type(messages) is list else ()):
        if type(message) is dict and not message.keys() <= _ROLE_AND_CONTENT:
            for name, value in message.items():
                if name not in _ROLE_AND_CONTENT and value is not None:
                    yield pointer + pointer_to([index, name]), ITEM, value


def _whether(tag: str, member: str, value: object) -> Cutter:
    """A setting that is on when any content block has this member. It points at the first."""

    def search(blocks: list[Any], depth: int) -> str | None:
        for index, block in enumerate(blocks):
            if type(block) is not dict:
                continue
            if block.get(member) == value:
                return f"/{index}"
            inner = block.get("content")
            if type(inner) is list and depth and (path := search(inner, depth - 1)):
                return f"/{index}/content{path}"
        return None

    def cutter(pointer: str, messages: Any) -> Iterator[Piece]:
        if type(messages) is list and (path := search(messages, depth=3)):
            yield pointer + path, tag, True

    return cutter


def _as_block(block: Any) -> dict[str, Any]:
    return block if isinstance(block, dict) else {"type": "text", "text": block}


def _web_tool(tool: dict[str, Any]) -> bool:
    kind = tool.get("type")
    return isinstance(kind, str) and kind.startswith(("web_search", "web_fetch"))


def _resemblance(body: Body) -> int:
    is_ours = (
        "system" in body
        or "anthropic_version" in body
        or turns.model_named(body).startswith("claude")
        or any("input_schema" in tool for tool in turns.objects_in(body.get("tools")))
    )
    return 2 if is_ours and turns.has_typed_turns(body) else 0


def message(asked: Asked) -> Body:
    return {
        "id": asked.id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": asked.model,
        "content": [{"type": "text", "text": REPLY_TEXT}],
        "stop_reason": "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": 0, "output_tokens": 0},
    }


def message_events(asked: Asked) -> list[Body]:
    ending = {"stop_reason": "end_turn", "stop_sequence": None}
    text = {"type": "text_delta", "text": REPLY_TEXT}
    return [
        {"type": "message_start", "message": message(asked) | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": text},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 0}},
        {"type": "message_stop"},
    ]


def _reply(asked: Asked) -> StandIn:
    return server_sent(message_events(asked)) if asked.body.get("stream") else whole(message(asked))


MESSAGES = Api(
    name="anthropic",
    version=1,
    path=re.compile("/messages$|/anthropic/models/[^/]+:(streamR|r)awPredict$"),
    other_paths=re.compile("/(count_tokens|count-tokens:rawPredict)$"),
    resemblance=_resemblance,
    body_members=names("model messages system tools"),
    is_response=lambda value: {"role", "stop_reason"} <= value.keys(),
    retry_header=turns.RETRY_HEADER,
    model_member="model",
    model_in_path=re.compile("/models/([^/]+):(?:streamR|r)awPredict$"),
    layout=(
        ("model", "/model", setting),
        ("tools", "/tools", each(lambda tool: not is_deferred(tool) and not _web_tool(tool))),
        ("system", "/tools", each(lambda tool: not is_deferred(tool) and _web_tool(tool), "web")),
        ("system", "/speed", setting),
        ("system", "/messages", _whether("citations", "citations", {"enabled": True})),
        ("system", "/system", _text_blocks),
        ("messages", "/tool_choice", setting),
        ("messages", "/thinking", setting),
        ("messages", "/output_config", setting),
        ("messages", "/messages", _whether("images", "type", "image")),
        ("messages", "/output_format", setting),
        ("messages", "/context_management", setting),
        ("messages", "/messages", _content_blocks),
        (HARMLESS, "/tools", each(is_deferred)),
        (UNKNOWN, "/messages", _beside_content),
    ),
    harmless=names(
        "max_tokens temperature top_p top_k stop_sequences stream metadata container diagnostics"
    ),
    markers=names("cache_control"),
    in_order=names("input_schema input schema"),
    envelope=turns.ENVELOPE,
    text_members=turns.TEXT_MEMBERS,
    as_parts=turns.text_parts,
    response_model=("/model", "/message/model", "/content_block/to/model"),
    response_id=("/id", "/message/id"),
    usage=("/usage", "/message/usage"),
    cached_tokens="/cache_read_input_tokens",
    input_tokens=("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
    written_tokens="/cache_creation_input_tokens",
    added_by_sdks=names("stream anthropic_version anthropic_beta"),
    other_names={"max_tokens": ("max_output_tokens",), "stop_sequences": ("stop",)},
    model_argument="model",
    usual_options=zeros(
        '/system="" /temperature=0 /tools=[] /top_p=0 /stream=false /stop_sequences=[] /top_k=0'
        ' /metadata={} /tool_choice={} /thinking={} /service_tier="" /tools/*/description=""'
        " /tools/*/cache_control={} /system/*/cache_control={}"
        " /messages/*/content/*/cache_control={}"
    ),
    endpoint=Endpoint(
        "anthropic",
        dict.fromkeys(("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"), ""),
        f"https://{_HOST}",
        {"ANTHROPIC_API_KEY": DUMMY_KEY},
        # Vercel's AI SDK takes the version for part of the base URL.
        lambda path, _: f"https://{_HOST}/v1{path}" if path.startswith("/messages") else None,
    ),
    stand_ins={
        "/messages/count_tokens|/count-tokens:rawPredict": lambda _: whole({"input_tokens": 0}),
        "^(?!.*/threads/).*/messages|:(streamR|r)awPredict": _reply,
    },
)

APIS = (MESSAGES,)
