"""OpenAI Chat Completions and Responses. docs/reference/cache.md has the sources."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, takewhile
from typing import Any

from samebytes.providers.common import turns
from samebytes.providers.common.api import HARMLESS, Api, Body, names, zeros
from samebytes.providers.common.caching import (
    HOUR,
    MINUTE,
    Marker,
    ModelCache,
    Wishes,
    seconds_in,
)
from samebytes.providers.common.cutters import (
    ITEM,
    REPLY,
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
from samebytes.values.pointers import resolve

_RESPONSE_OBJECTS = ("chat.completion", "chat.completion.chunk", "response")
_OPENROUTER = "openrouter.ai"
_MARKERS = ("prompt_cache_breakpoint", "cache_control")
# All that the model sees of a deferred function or MCP server.
_EXPOSED = names("type name description server_label server_description defer_loading")
_GPT = ModelCache(
    r"\b(gpt-(4o|4\.1|5)|o[134]\b)", 1024, lifetime=10 * MINUTE, longest_lifetime=24 * HOUR
)
_CACHES = (
    _GPT._replace(pattern=r"\bgpt-5\.[6-9]", lifetime=30 * MINUTE),
    _GPT._replace(pattern=r"\bgpt-5\.5", step=2048),
    _GPT,
)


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


def _wishes(body: Body, host: str | None) -> Wishes:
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
    return Wishes(markers, is_explicit, seconds_in(asked))


def _marked(holder: Body, marker: Marker) -> list[Marker]:
    controls = (holder[name] for name in _MARKERS if type(holder.get(name)) is dict)
    return [marker._replace(lifetime=seconds_in(control.get("ttl"))) for control in controls]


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


def _is_like_responses(body: Body) -> bool:
    return "input" in body and "messages" not in body and "embed" not in turns.model_named(body)


def _input_or_output_parts(holder: Body, text: str) -> list[Body]:
    kind = "output_text" if holder.get("role") == "assistant" else "input_text"
    return [{"type": kind, "text": text}]


def _completion(asked: Asked) -> StandIn:
    head = {"id": asked.id("chatcmpl-"), "created": 0, "model": asked.model}
    said = {"role": "assistant", "content": REPLY_TEXT}
    usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    if not asked.body.get("stream"):
        choice = {"index": 0, "message": said, "finish_reason": "stop"}
        return whole(head | {"object": "chat.completion", "choices": [choice], "usage": usage})
    head["object"] = "chat.completion.chunk"
    nothing: Body = {"index": 0, "delta": {}, "finish_reason": None}
    # A chunk with no choices fails a program that did not ask for the usage.
    has_asked = resolve(asked.body, "/stream_options/include_usage")
    chunks = [
        head | {"choices": [nothing | {"delta": said}]},
        head | {"choices": [nothing | {"finish_reason": "stop"}]},
        head | {"choices": [] if has_asked else [nothing], "usage": usage},
    ]
    return server_sent(chunks, b"data: [DONE]\n\n")


def _response(asked: Asked) -> StandIn:
    part = {"type": "output_text", "text": REPLY_TEXT, "annotations": [], "logprobs": []}
    item = {"id": asked.id("msg_"), "type": "message", "role": "assistant"}
    finished = item | {"status": "completed", "content": [part]}
    response = {
        "id": asked.id("resp_"),
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": asked.model,
        "output": [finished],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": 0,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": 0,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 0,
        },
    }
    if not asked.body.get("stream"):
        return whole(response)
    begun = {"status": "in_progress"}
    place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
    events: dict[str, Body] = {
        "created": {"response": response | begun | {"output": [], "usage": None}},
        "output_item.added": {"output_index": 0, "item": item | begun | {"content": []}},
        "content_part.added": place | {"part": part | {"text": ""}},
        "output_text.delta": place | {"delta": REPLY_TEXT, "logprobs": []},
        "output_text.done": place | {"text": REPLY_TEXT, "logprobs": []},
        "content_part.done": place | {"part": part},
        "output_item.done": {"output_index": 0, "item": finished},
        "completed": {"response": response},
    }
    return server_sent(
        {"type": f"response.{name}", "sequence_number": number, **event}
        for number, (name, event) in enumerate(events.items())
    )


_START = (
    ("model", "/model", setting),
    ("model", "/prompt_cache_key", setting),
    ("model", "/service_tier", setting),
    ("tools", "/tools", _tools),
    ("tools", "/functions", each()),
    ("tools", "/parallel_tool_calls", setting),
    (HARMLESS, "/tools", each(_defers)),
)

CHAT = Api(
    name="chat",
    version=2,
    kindred_versions=(1,),
    path=re.compile("/chat/completions$"),
    other_paths=re.compile("/(embeddings|moderations|speech|rerank|input_tokens|threads/.*)$"),
    resemblance=turns.has_typed_turns,
    body_members=names("model messages tools prompt"),
    is_response=lambda value: value.get("object") in _RESPONSE_OBJECTS,
    retry_header=turns.RETRY_HEADER,
    model_member="model",
    model_in_path=re.compile("/deployments/([^/]+)/"),
    layout=(
        *_START,
        ("system", "/response_format", setting),
        ("system", "/reasoning_effort", setting),
        ("system", "/verbosity", setting),
        ("system", "/context_management", setting),
        ("system", "/messages", _leading_instructions),
        ("messages", "/messages", _later_messages),
    ),
    harmless=names(
        "tool_choice function_call temperature top_p seed frequency_penalty presence_penalty"
        " logit_bias n stop max_tokens max_completion_tokens max_output_tokens stream"
        " stream_options"
    ),
    markers=names(
        "prompt_cache_breakpoint prompt_cache_options prompt_cache_retention cache_control"
    ),
    in_order=names("parameters schema"),
    envelope=turns.ENVELOPE,
    text_members=turns.TEXT_MEMBERS,
    as_parts=turns.text_parts,
    opaque=names(
        "image_url file file_id file_url file_data input_audio audio video_url reasoning"
        " item_reference encrypted_content web_search_options plugins"
    ),
    defaults=lambda _model: [
        ("/service_tier", "auto"),
        ("/text/format", {"type": "text"}),
        ("/response_format", {"type": "text"}),
    ],
    caches=_CACHES,
    wishes=_wishes,
    adds_no_markers=lambda host: host in (_OPENROUTER, "api.openai.com"),
    response_model=("/model",),
    response_id=("/id",),
    usage=("/usage",),
    cached_tokens="/prompt_tokens_details/cached_tokens",
    input_tokens=("prompt_tokens",),
    written_tokens="/prompt_tokens_details/cache_write_tokens",
    added_by_sdks=names("stream stream_options"),
    other_names={
        "max_completion_tokens": ("max_tokens", "max_output_tokens"),
        "max_tokens": ("max_completion_tokens", "max_output_tokens"),
        "stop": ("stop_sequences",),
    },
    usual_options=zeros(
        '/temperature=0 /max_tokens=0 /top_p=0 /tools=[] /stream=false /seed=0 /stop=[] /user=""'
        ' /tool_choice="" /response_format={} /max_completion_tokens=0 /frequency_penalty=0'
        ' /presence_penalty=0 /n=0 /metadata={} /reasoning_effort="" /stream_options={}'
        ' /parallel_tool_calls=false /logprobs=false /logit_bias={} /store=false /service_tier=""'
        ' /messages/*/name="" /messages/*/tool_calls=[] /messages/*/tool_call_id=""'
        ' /messages/*/content="" /tools/*/function/description="" /tools/*/function/strict=false'
    ),
    stand_ins={"/chat/completions": _completion},
)

RESPONSES = replace(
    CHAT,
    name="responses",
    version=2,
    path=re.compile("/responses$"),
    resemblance=_is_like_responses,
    body_members=names("model input tools prompt"),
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
    harmless=CHAT.harmless | {"previous_response_id"},
    as_parts=_input_or_output_parts,
    held_on_server={"previous_response_id": "input", "conversation": "input", "prompt": ""},
    response_model=("/model", "/response/model"),
    response_id=("/id", "/response/id"),
    usage=("/usage", "/response/usage"),
    cached_tokens="/input_tokens_details/cached_tokens",
    input_tokens=("input_tokens",),
    written_tokens="/input_tokens_details/cache_write_tokens",
    other_names={
        "max_output_tokens": ("max_tokens",),
        "input": ("messages", "prompt"),
        "instructions": ("system",),
    },
    usual_options=zeros(
        '/temperature=0 /max_output_tokens=0 /instructions="" /tools=[] /top_p=0 /stream=false'
        ' /previous_response_id="" /metadata={} /tool_choice="" /reasoning={} /text={} /user=""'
        ' /store=false /include=[] /parallel_tool_calls=false /truncation=""'
        ' /tools/*/description="" /tools/*/strict=false'
    ),
    stand_ins={
        "/responses": _response,
        "/responses/input_tokens": lambda _: whole(
            {"object": "response.input_tokens", "input_tokens": 0}
        ),
    },
)

APIS = (CHAT, RESPONSES)
