"""Stand-ins for the replies of Converse and InvokeModel."""

from base64 import b64encode
from collections.abc import Iterable

from samebytes.providers.anthropic.replies import message, message_events
from samebytes.providers.bedrock.frames import frame
from samebytes.providers.common.replies import (
    REPLY_TEXT,
    Asked,
    Replier,
    StandIn,
    json_bytes,
    whole,
)
from samebytes.providers.common.splitting import Body

_TOTALS = {
    "usage": {"inputTokens": 0, "outputTokens": 0, "totalTokens": 0},
    "metrics": {"latencyMs": 0},
}


def _event_stream(events: Iterable[tuple[str, Body]]) -> StandIn:
    return StandIn(200, "application/vnd.amazon.eventstream", [frame(*event) for event in events])


def _conversed(_: Asked) -> StandIn:
    said = {"role": "assistant", "content": [{"text": REPLY_TEXT}]}
    return whole({"output": {"message": said}, "stopReason": "end_turn", **_TOTALS})


def _conversed_in_events(_: Asked) -> StandIn:
    events: dict[str, Body] = {
        "messageStart": {"role": "assistant"},
        "contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": REPLY_TEXT}},
        "contentBlockStop": {"contentBlockIndex": 0},
        "messageStop": {"stopReason": "end_turn"},
        "metadata": _TOTALS,
    }
    return _event_stream(events.items())


def _invoked_in_events(asked: Asked) -> StandIn:
    texts = map(json_bytes, message_events(asked))
    return _event_stream(("chunk", {"bytes": b64encode(text).decode()}) for text in texts)


REPLIES: dict[str, Replier] = {
    "/model/.+/converse": _conversed,
    "/model/.+/converse-stream": _conversed_in_events,
    "/model/.+/invoke": lambda asked: whole(message(asked)),
    "/model/.+/invoke-with-response-stream": _invoked_in_events,
    "/model/.+/count-tokens": lambda _: whole({"inputTokens": 0}),
}
