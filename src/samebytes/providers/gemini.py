"""Gemini's generateContent, at Google AI and on Vertex. docs/reference/cache.md has the sources."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from samebytes.providers.common import turns
from samebytes.providers.common.api import ALL, HARMLESS, UNKNOWN, Api, Body, names, zeros
from samebytes.providers.common.caching import ModelCache
from samebytes.providers.common.cutters import ITEM, TURN, Cutter, Piece, each, setting
from samebytes.providers.common.wire import (
    REPLY_TEXT,
    Asked,
    StandIn,
    json_bytes,
    server_sent,
    whole,
)

# What these hold is the user's own, and its names are not the API's.
_USERS_OWN = names("args response parametersJsonSchema responseJsonSchema default example")
_SAMPLING = names(
    "temperature topP topK seed presencePenalty frequencyPenalty candidateCount maxOutputTokens"
    " stopSequences"
)
_DEPTH = 64
_CACHES = (
    ModelCache(r"gemini-2\.5", 2048, step=2048),
    ModelCache(r"gemini-[34]", 4096, step=4096),
)


def _camel(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.capitalize() for word in others)


def _both(name: str) -> list[str]:
    return [name, re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)]


def _in_camel_case(value: Any, depth: int = _DEPTH) -> Any:
    if type(value) is list and depth:
        return [_in_camel_case(item, depth - 1) for item in value]
    if type(value) is not dict or not depth:
        return value
    respelled = {}
    for name, item in value.items():
        name = _camel(name)
        if name == "properties" and type(item) is dict:
            item = {own: _in_camel_case(schema, depth - 1) for own, schema in item.items()}
        elif name not in _USERS_OWN:
            item = _in_camel_case(item, depth - 1)
        respelled[name] = item
    return respelled


def _tools(pointer: str, tools: Any) -> Iterator[Piece]:
    """Each function, however they are grouped, and each built-in tool."""
    for place, tool in turns.objects_at(pointer, tools):
        for name, value in tool.items():
            if name in _both("functionDeclarations"):
                yield from each()(f"{place}/{name}", value)
            elif value is not None:
                yield place, ITEM, {name: value}


def _instruction(pointer: str, content: Any) -> Iterator[Piece]:
    """Its role is not read."""
    if type(content) is dict:
        yield from each()(f"{pointer}/parts", content.get("parts"))
    else:
        yield pointer, ITEM, {"text": content}


def _options(are_sampling: bool) -> Cutter:
    """One block for the options of sampling, or one for all the others."""

    def cutter(pointer: str, options: Any) -> Iterator[Piece]:
        members = options.items() if type(options) is dict else ()
        chosen = {
            name: item for name, item in members if (_camel(name) in _SAMPLING) == are_sampling
        }
        if chosen:
            yield pointer, ITEM, chosen

    return cutter


def _answer(asked: Asked) -> Body:
    content = {"role": "model", "parts": [{"text": REPLY_TEXT}]}
    return {
        "candidates": [{"index": 0, "content": content, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 0, "candidatesTokenCount": 0, "totalTokenCount": 0},
        "modelVersion": asked.model,
        "responseId": asked.id(""),
    }


def _streamed(asked: Asked) -> StandIn:
    if "alt=sse" in asked.query.split("&"):
        return server_sent([_answer(asked)])
    return StandIn(200, "application/json", [b"[" + json_bytes(_answer(asked)), b"]"])


GEMINI = Api(
    name="gemini",
    version=1,
    path=re.compile(":(streamG|g)enerateContent$"),
    other_paths=re.compile(
        "(/interactions|/cachedContents(/[^/]+)?|:(count|compute)Tokens|:embedContent)$"
    ),
    resemblance=lambda body: int("contents" in body),
    body_members=names("contents"),
    is_response=lambda value: "candidates" in value or "usageMetadata" in value,
    model_member="model",
    model_in_path=re.compile("/models/([^/]+):(?:(?:streamG|g)enerateContent|countTokens)$"),
    layout=(
        ("model", "/model", setting),
        ("tools", "/tools", _tools),
        *(("system", f"/{name}", _instruction) for name in _both("systemInstruction")),
        ("messages", "/contents", each(tag=TURN)),
        *((HARMLESS, f"/{name}", _options(True)) for name in _both("generationConfig")),
        *((UNKNOWN, f"/{name}", _options(False)) for name in _both("generationConfig")),
    ),
    parts=partial(turns.parts_with_roles, member="parts", replier="model"),
    harmless=names("safetySettings safety_settings labels"),
    markers=frozenset(),
    in_order=names("parameters parametersJsonSchema args responseSchema responseJsonSchema"),
    envelope=names("functionCall functionResponse parts"),
    text_members=frozenset(),
    as_parts=turns.text_parts,
    opaque=names("inlineData fileData thoughtSignature"),
    respelled=_in_camel_case,
    held_on_server=dict.fromkeys(_both("cachedContent"), ALL),
    caches=_CACHES,
    response_model=("/modelVersion",),
    response_id=("/responseId",),
    usage=("/usageMetadata",),
    cached_tokens="/cachedContentTokenCount",
    input_tokens=("promptTokenCount",),
    omits_zero=True,
    added_by_sdks=names("generationConfig"),
    other_names={"generationConfig": ("config",)},
    model_argument="model",
    usual_options=zeros(
        "/systemInstruction={} /tools=[] /generationConfig={} /safetySettings=[] /toolConfig={}"
        ' /cachedContent="" /generationConfig/temperature=0 /generationConfig/maxOutputTokens=0'
        " /generationConfig/topP=0 /generationConfig/topK=0 /generationConfig/stopSequences=[]"
    ),
    stand_ins={
        ":generateContent": lambda asked: whole(_answer(asked)),
        ":streamGenerateContent": _streamed,
        ":countTokens": lambda _: whole({"totalTokens": 0}),
    },
)

APIS = (GEMINI,)
