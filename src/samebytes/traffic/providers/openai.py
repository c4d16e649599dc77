"""OpenAI Chat Completions and Responses. docs/prompt-cache.md has the sources."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

from samebytes.traffic.providers.common import turns
from samebytes.traffic.providers.common.api import HARMLESS, Api, Body, names
from samebytes.traffic.providers.common.cutters import (
    ITEM,
    REPLY,
    Piece,
    each,
    items_of,
    setting,
)
from samebytes.traffic.providers.common.turns import is_deferred

_RESPONSE_OBJECTS = ("chat.completion", "chat.completion.chunk", "response")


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


_START = (
    ("model", "/model", setting),
    ("model", "/prompt_cache_key", setting),
    ("model", "/service_tier", setting),
    ("tools", "/tools", each(lambda tool: not is_deferred(tool))),
    ("tools", "/functions", each()),
    ("tools", "/parallel_tool_calls", setting),
    (HARMLESS, "/tools", each(is_deferred)),
)

CHAT = Api(
    name="chat",
    version=1,
    path=re.compile("/chat/completions$"),
    other_paths=re.compile("/(embeddings|moderations|speech|rerank|input_tokens|threads/.*)$"),
    resemblance=turns.has_typed_turns,
    body_members=names("model messages tools prompt contents"),
    is_response=lambda value: value.get("object") in _RESPONSE_OBJECTS,
    retry_header=turns.RETRY_HEADER,
    model_member="model",
    model_in_path=turns.path_without_verb,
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
    response_model=("/model",),
    usage=("/usage",),
    cached_tokens="/prompt_tokens_details/cached_tokens",
    input_tokens=("prompt_tokens",),
)

RESPONSES = replace(
    CHAT,
    name="responses",
    version=1,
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
    usage=("/usage", "/response/usage"),
    cached_tokens="/input_tokens_details/cached_tokens",
    input_tokens=("input_tokens",),
)

APIS = (CHAT, RESPONSES)
