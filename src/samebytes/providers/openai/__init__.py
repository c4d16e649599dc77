"""OpenAI Chat Completions and Responses."""

import re

from samebytes.providers.common import turns
from samebytes.providers.common.api import Api, Recognition, SdkHints
from samebytes.providers.common.splitting import Body
from samebytes.providers.openai import caching, prompt, replies, responses

_OTHER_PATHS = re.compile("/(embeddings|moderations|speech|rerank|input_tokens|threads/.*)$")
_MODEL_IN_PATH = re.compile("/deployments/([^/]+)/")
_ADDED_BY_SDKS = {"stream", "stream_options"}


def _is_response(value: Body) -> bool:
    return value.get("object") in ("chat.completion", "chat.completion.chunk", "response")


def _is_like_responses(body: Body) -> bool:
    return "input" in body and "messages" not in body and "embed" not in turns.model_named(body)


_CHAT_RECOGNITION = Recognition(
    path=re.compile("/chat/completions$"),
    other_paths=_OTHER_PATHS,
    resemblance=turns.has_typed_turns,
    body_members={"model", "messages", "tools", "prompt"},
    is_response=_is_response,
    retry_header=turns.RETRY_HEADER,
    model_member="model",
    model_in_path=_MODEL_IN_PATH,
)


_RESPONSES_RECOGNITION = Recognition(
    path=re.compile("/responses$"),
    other_paths=_OTHER_PATHS,
    resemblance=_is_like_responses,
    body_members={"model", "input", "tools", "prompt"},
    is_response=_is_response,
    retry_header=turns.RETRY_HEADER,
    model_member="model",
    model_in_path=_MODEL_IN_PATH,
)


_CHAT_SDK_HINTS = SdkHints(
    added_by_sdks=_ADDED_BY_SDKS,
    other_names={
        "max_completion_tokens": ("max_tokens", "max_output_tokens"),
        "max_tokens": ("max_completion_tokens", "max_output_tokens"),
        "stop": ("stop_sequences",),
    },
    usual_options={
        "/temperature": 0, "/max_tokens": 0, "/top_p": 0, "/tools": [], "/stream": False,
        "/seed": 0, "/stop": [], "/user": "", "/tool_choice": "", "/response_format": {},
        "/max_completion_tokens": 0, "/frequency_penalty": 0, "/presence_penalty": 0, "/n": 0,
        "/metadata": {}, "/reasoning_effort": "", "/stream_options": {},
        "/parallel_tool_calls": False, "/logprobs": False, "/logit_bias": {}, "/store": False,
        "/service_tier": "", "/messages/*/name": "", "/messages/*/tool_calls": [],
        "/messages/*/tool_call_id": "", "/messages/*/content": "",
        "/tools/*/function/description": "", "/tools/*/function/strict": False,
    },
)  # fmt: skip


_RESPONSES_SDK_HINTS = SdkHints(
    added_by_sdks=_ADDED_BY_SDKS,
    other_names={
        "max_output_tokens": ("max_tokens",),
        "input": ("messages", "prompt"),
        "instructions": ("system",),
    },
    usual_options={
        "/temperature": 0, "/max_output_tokens": 0, "/instructions": "", "/tools": [], "/top_p": 0,
        "/stream": False, "/previous_response_id": "", "/metadata": {}, "/tool_choice": "",
        "/reasoning": {}, "/text": {}, "/user": "", "/store": False, "/include": [],
        "/parallel_tool_calls": False, "/truncation": "", "/tools/*/description": "",
        "/tools/*/strict": False,
    },
)  # fmt: skip


CHAT = Api(
    _CHAT_RECOGNITION,
    prompt.CHAT_PROMPT,
    caching.CACHING,
    responses.CHAT_SHAPE,
    _CHAT_SDK_HINTS,
    replies.CHAT_REPLIES,
)


RESPONSES = Api(
    _RESPONSES_RECOGNITION,
    prompt.RESPONSES_PROMPT,
    caching.CACHING,
    responses.RESPONSES_SHAPE,
    _RESPONSES_SDK_HINTS,
    replies.RESPONSES_REPLIES,
)
