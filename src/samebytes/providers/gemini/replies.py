"""Stand-ins for the replies of generateContent."""

from samebytes.providers.common.replies import (
    REPLY_TEXT,
    Asked,
    Replier,
    StandIn,
    json_bytes,
    server_sent,
    whole,
)
from samebytes.providers.common.splitting import Body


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


REPLIES: dict[str, Replier] = {
    ":generateContent": lambda asked: whole(_answer(asked)),
    ":streamGenerateContent": _streamed,
    ":countTokens": lambda _: whole({"totalTokens": 0}),
}
