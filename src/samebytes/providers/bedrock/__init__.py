"""Bedrock's Converse, and InvokeModel, which carries another provider's body."""

import re
from urllib.parse import quote

from samebytes.providers.bedrock import caching, prompt, replies, responses
from samebytes.providers.common import turns
from samebytes.providers.common.api import Api, Recognition, SdkHints
from samebytes.providers.common.splitting import Body

_HOST = "https://bedrock-runtime.{}.amazonaws.com"
_VERBS = {
    "Converse": "converse",
    "ConverseStream": "converse-stream",
    "InvokeModel": "invoke",
    "InvokeModelWithResponseStream": "invoke-with-response-stream",
}


def invocation_url(region: str, model: str, operation: str) -> str:
    """Where a call went, from the parts that Bedrock's own log has."""
    region, model, verb = (
        quote(step, safe="", errors="replace")
        for step in (region, model, _VERBS.get(operation, operation))
    )
    return f"{_HOST.format(region)}/model/{model}/{verb}"


def _resemblance(body: Body) -> int:
    has_own_member = not body.keys().isdisjoint(("modelId", "inferenceConfig", "toolConfig"))
    is_untyped = "model" not in body and not turns.has_typed_turns(body)
    return 3 if "messages" in body and (has_own_member or is_untyped) else 0


_RECOGNITION = Recognition(
    path=re.compile("/converse(-stream)?$"),
    other_paths=re.compile("/count-tokens$"),
    resemblance=_resemblance,
    body_members={"messages", "system", "toolConfig"},
    is_response=lambda value: {"output", "stopReason"} <= value.keys(),
    model_member="modelId",
    model_in_path=re.compile(
        "/model/(.+)/(?:converse(?:-stream)?|invoke(?:-with-response-stream)?|count-tokens)$"
    ),
)


_SDK_HINTS = SdkHints(
    model_argument="modelId",
    usual_options={
        "/system": [], "/inferenceConfig": {}, "/toolConfig": {},
        "/additionalModelRequestFields": {}, "/guardrailConfig": {}, "/requestMetadata": {},
        "/inferenceConfig/temperature": 0, "/inferenceConfig/maxTokens": 0,
        "/inferenceConfig/topP": 0, "/inferenceConfig/stopSequences": [],
    },
)  # fmt: skip


CONVERSE = Api(
    _RECOGNITION, prompt.PROMPT, caching.CACHING, responses.SHAPE, _SDK_HINTS, replies.REPLIES
)
