"""Anthropic Messages."""

import re

from samebytes.providers.anthropic import caching, prompt, replies, responses
from samebytes.providers.common import turns
from samebytes.providers.common.api import Api, Recognition, SdkHints
from samebytes.providers.common.splitting import Body


def _resemblance(body: Body) -> int:
    is_ours = (
        "system" in body
        or "anthropic_version" in body
        or turns.model_named(body).startswith("claude")
        or any("input_schema" in tool for tool in turns.objects_in(body.get("tools")))
    )
    return 2 if is_ours and turns.has_typed_turns(body) else 0


_RECOGNITION = Recognition(
    path=re.compile("/messages$|/anthropic/models/[^/]+:(streamR|r)awPredict$"),
    other_paths=re.compile("/(count_tokens|count-tokens:rawPredict)$"),
    resemblance=_resemblance,
    body_members={"model", "messages", "system", "tools"},
    is_response=lambda value: {"role", "stop_reason"} <= value.keys(),
    retry_header=turns.RETRY_HEADER,
    model_member="model",
    model_in_path=re.compile("/models/([^/]+):(?:streamR|r)awPredict$"),
)


_SDK_HINTS = SdkHints(
    added_by_sdks={"stream", "anthropic_version", "anthropic_beta"},
    other_names={"max_tokens": ("max_output_tokens",), "stop_sequences": ("stop",)},
    model_argument="model",
    usual_options={
        "/system": "", "/temperature": 0, "/tools": [], "/top_p": 0, "/stream": False,
        "/stop_sequences": [], "/top_k": 0, "/metadata": {}, "/tool_choice": {}, "/thinking": {},
        "/service_tier": "", "/tools/*/description": "", "/tools/*/cache_control": {},
        "/system/*/cache_control": {}, "/messages/*/content/*/cache_control": {},
    },
)  # fmt: skip


MESSAGES = Api(
    _RECOGNITION, prompt.PROMPT, caching.CACHING, responses.SHAPE, _SDK_HINTS, replies.REPLIES
)
