"""Stand-ins for the replies of Messages."""

from samebytes.providers.common.replies import (
    REPLY_TEXT,
    Asked,
    Replier,
    StandIn,
    server_sent,
    whole,
)
from samebytes.providers.common.splitting import Body


def message(asked: Asked) -> Body:
    return {
        "id": asked.id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": asked.model,
        "content": [{"type": "text", "text": REPLY_TEXT}],
        "stop_reason": "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": 0, "output_tokens": 0},
    }


def message_events(asked: Asked) -> list[Body]:
    ending = {"stop_reason": "end_turn", "stop_sequence": None}
    text = {"type": "text_delta", "text": REPLY_TEXT}
    return [
        {"type": "message_start", "message": message(asked) | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": text},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 0}},
        {"type": "message_stop"},
    ]


def _reply(asked: Asked) -> StandIn:
    return server_sent(message_events(asked)) if asked.body.get("stream") else whole(message(asked))


REPLIES: dict[str, Replier] = {
    "/messages/count_tokens|/count-tokens:rawPredict": lambda _: whole({"input_tokens": 0}),
    "^(?!.*/threads/).*/messages|:(streamR|r)awPredict": _reply,
}
