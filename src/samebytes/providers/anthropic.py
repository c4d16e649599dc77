"""Anthropic Messages. docs/reference/cache.md has the sources."""

import re
from collections.abc import Iterator
from typing import Any

from samebytes.providers.common import turns
from samebytes.providers.common.api import ALL, HARMLESS, UNKNOWN, Api, Body, names, zeros
from samebytes.providers.common.caching import (
    MINUTE,
    Marker,
    ModelCache,
    Wishes,
    seconds_in,
)
from samebytes.providers.common.cutters import (
    ITEM,
    REPLY,
    TURN,
    Cutter,
    Piece,
    each,
    items_of,
    setting,
)
from samebytes.providers.common.turns import is_deferred
from samebytes.providers.common.wire import (
    REPLY_TEXT,
    Asked,
    StandIn,
    server_sent,
    whole,
)
from samebytes.reference.errors import pointer_to
from samebytes.values.pointers import resolve

_HOST = "api.anthropic.com"
_ROLE_AND_CONTENT = {"role", "content"}
# What a system message may say beside its content, and the value that says nothing.
_TURN_SETTINGS = {"clear_at": "never", "output_config": {}}
_BILLING = "x-anthropic-billing-header:"
_MEDIUM_BY_DEFAULT = re.compile(r"(opus|haiku)-5[-.]5(?!\d)")
_LEADING = ("tools", "system")
_THOUGHTS = ("thinking", "redacted_thinking")
_RUNS = ("tool_use", "tool_result")  # adjacent blocks of one of these share a position

_CLAUDE = ModelCache(
    f"claude|^{_HOST} ",
    needs_markers=True,
    look_back=20,
    own_host=_HOST,
    lifetime=5 * MINUTE,
    tools_preamble=800,
)
# A version is followed by a date, or by nothing: 4 is not 4-5, and 4-20250514 is 4.
_MINIMUMS = {
    r"(opus|fable|mythos)-5([-.][15])?|(sonnet|haiku)-5[-.]5": 512,
    r"opus-4([-.][018])?|sonnet-(5|4([-.][056])?)": 1024,
    r"opus-4[-.]7|mythos-preview|3[-.]5-haiku": 2048,
    r"opus-4[-.][56]|haiku-4[-.]5": 4096,
}
_CACHES = (
    *(
        _CLAUDE._replace(pattern=rf"claude-({models})(?!\d|[-.]\d\b)", minimum=minimum)
        for models, minimum in _MINIMUMS.items()
    ),
    _CLAUDE,
)


def _text_blocks(pointer: str, value: Any) -> Iterator[Piece]:
    for place, block in items_of(pointer, value):
        yield place, ITEM, _as_block(block)


def _content_blocks(place: str, message: Any) -> Iterator[Piece]:
    """Each block carries its role and nothing else of its turn, so split turns equal one."""
    if type(message) is not dict:
        yield place, ITEM, message
        return
    role, content = message.get("role"), message.get("content")
    tag = REPLY if role == "assistant" else ITEM
    if role == "system":
        for name, default in _TURN_SETTINGS.items():
            if message.get(name) not in (None, default):
                yield f"{place}/{name}", name, message[name]
    if type(content) is list:
        for index, block in enumerate(content):
            yield f"{place}/content/{index}", tag, {**_as_block(block), "role": role}
    else:
        yield f"{place}/content", tag, {**_as_block(content), "role": role}


def _beside_content(pointer: str, messages: Any) -> Iterator[Piece]:
    """What `_content_blocks` leaves out."""
    for index, message in enumerate(messages if type(messages) is list else ()):
        if type(message) is dict and not message.keys() <= _ROLE_AND_CONTENT:
            settings = _TURN_SETTINGS if message.get("role") == "system" else ()
            for name, value in message.items():
                if name not in _ROLE_AND_CONTENT and name not in settings and value is not None:
                    yield pointer + pointer_to([index, name]), ITEM, value


def _whether(tag: str, member: str, value: object) -> Cutter:
    """A setting that is on when any content block has this member. It points at the first."""

    def search(blocks: list[Any], depth: int) -> str | None:
        for block in blocks:
            if type(block) is not dict:
                continue
            if member in block and block[member] == value:
                return f"/{blocks.index(block)}"
            inner = block.get("content")
            if type(inner) is list and depth and (path := search(inner, depth - 1)):
                return f"/{blocks.index(block)}/content{path}"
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


def _defaults(model: str) -> list[tuple[str, Any]]:
    return [
        ("/output_config/effort", "medium" if _MEDIUM_BY_DEFAULT.search(model) else "high"),
        ("/output_config", {}),
        ("/speed", "standard"),
        ("/service_tier", "auto"),
        ("/thread", {"type": "create"}),
    ]


def _billing_block(body: Body, host: str | None) -> list[str]:
    """Other hosts keep it. A body with no URL is taken to have gone to Anthropic."""
    text = resolve(body, "/system/0/text")
    is_billing = isinstance(text, str) and text.startswith(_BILLING)
    return ["/system/0"] if is_billing and host in (_HOST, None) else []


def _wishes(body: Body, _host: str | None) -> Wishes:
    markers = []
    position, run, last = 0, None, None
    messages = body["messages"] if type(body.get("messages")) is list else []
    # The tools and the system prompt are walked as two more messages, at -2 and -1.
    leading = [{"content": body.get(name) or []} for name in _LEADING]
    for number, turn in enumerate(leading + messages, -len(leading)):
        blocks = turn.get("content") if type(turn) is dict else []
        for index, block in enumerate(blocks) if type(blocks) is list else [(None, blocks)]:
            if type(block) is not dict:
                block = _as_block(block)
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
    return Wishes(markers)


def _place(message: int, index: int | None) -> str:
    holder = f"/{_LEADING[message]}" if message < 0 else f"/messages/{message}/content"
    return holder if index is None else f"{holder}/{index}"


def _marked(holder: Body, marker: Marker) -> list[Marker]:
    if type(control := holder.get("cache_control")) is not dict:
        return []
    return [marker._replace(lifetime=seconds_in(control.get("ttl")))]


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
    version=2,
    kindred_versions=(1,),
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
        ("messages", "/messages", each(tag=TURN)),
        (HARMLESS, "/tools", each(is_deferred)),
        (UNKNOWN, "/messages", _beside_content),
    ),
    parts=_content_blocks,
    harmless=names(
        "max_tokens temperature top_p top_k stop_sequences stream metadata container diagnostics"
    ),
    markers=names("cache_control"),
    in_order=names("input_schema input schema"),
    envelope=turns.ENVELOPE,
    text_members=turns.TEXT_MEMBERS,
    as_parts=turns.text_parts,
    opaque=names("source file_id encrypted_content tool_reference mcp_servers container"),
    defaults=_defaults,
    discarded=_billing_block,
    notes={
        "citations": "turning citations on or off changes the system prompt",
        "images": "the first image of a prompt, or the loss of its last, changes all its messages",
    },
    held_on_server={"thread": ALL},
    caches=_CACHES,
    wishes=_wishes,
    prompt_headers=names("anthropic-beta"),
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
    stand_ins={
        "/messages/count_tokens|/count-tokens:rawPredict": lambda _: whole({"input_tokens": 0}),
        "^(?!.*/threads/).*/messages|:(streamR|r)awPredict": _reply,
    },
)

APIS = (MESSAGES,)
