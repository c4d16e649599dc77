"""Gemini's generateContent, at Google AI and on Vertex. docs/prompt-cache.md has the sources."""

import re
from collections.abc import Iterator
from typing import Any

from samebytes.traffic.providers.common.api import Api, Body, names, zeros
from samebytes.traffic.providers.common.cutters import ITEM, Piece, items_of, setting
from samebytes.traffic.providers.common.wire import (
    DUMMY_KEY,
    REPLY_TEXT,
    Asked,
    Endpoint,
    StandIn,
    json_bytes,
    server_sent,
    whole,
)


def _parts(pointer: str, contents: Any) -> Iterator[Piece]:
    for place, content in items_of(pointer, contents):
        yield place, ITEM, content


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
    resemblance=lambda body: "contents" in body,
    body_members=names("contents"),
    is_response=lambda value: "candidates" in value or "usageMetadata" in value,
    model_member="model",
    model_in_path=re.compile("/models/([^/]+):(?:(?:streamG|g)enerateContent|countTokens)$"),
    layout=(("model", "/model", setting), ("messages", "/contents", _parts)),
    harmless=names(""),
    markers=names(""),
    in_order=names(""),
    envelope=names(""),
    text_members=names(""),
    as_parts=lambda _, text: [{"text": text}],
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
    endpoint=Endpoint(
        "gemini",
        {"GOOGLE_GEMINI_BASE_URL": "", "GEMINI_API_BASE": "/v1beta"},
        "https://generativelanguage.googleapis.com",
        {"GEMINI_API_KEY": DUMMY_KEY},
    ),
    stand_ins={
        ":generateContent": lambda asked: whole(_answer(asked)),
        ":streamGenerateContent": _streamed,
        ":countTokens": lambda _: whole({"totalTokens": 0}),
    },
)

APIS = (GEMINI,)
