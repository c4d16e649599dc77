"""Gemini's generateContent, at Google AI and on Vertex."""

import re

from samebytes.providers.common.api import Api, Recognition, SdkHints
from samebytes.providers.gemini import caching, prompt, replies, responses

_RECOGNITION = Recognition(
    path=re.compile(":(streamG|g)enerateContent$"),
    other_paths=re.compile(
        "(/interactions|/cachedContents(/[^/]+)?|:(count|compute)Tokens|:embedContent)$"
    ),
    resemblance=lambda body: int("contents" in body),
    body_members={"contents"},
    is_response=lambda value: "candidates" in value or "usageMetadata" in value,
    model_member="model",
    model_in_path=re.compile("/models/([^/]+):(?:(?:streamG|g)enerateContent|countTokens)$"),
)


_SDK_HINTS = SdkHints(
    added_by_sdks={"generationConfig"},
    other_names={"generationConfig": ("config",)},
    model_argument="model",
    usual_options={
        "/systemInstruction": {}, "/tools": [], "/generationConfig": {}, "/safetySettings": [],
        "/toolConfig": {}, "/cachedContent": "", "/generationConfig/temperature": 0,
        "/generationConfig/maxOutputTokens": 0, "/generationConfig/topP": 0,
        "/generationConfig/topK": 0, "/generationConfig/stopSequences": [],
    },
)  # fmt: skip


GEMINI = Api(
    _RECOGNITION, prompt.PROMPT, caching.CACHING, responses.SHAPE, _SDK_HINTS, replies.REPLIES
)
