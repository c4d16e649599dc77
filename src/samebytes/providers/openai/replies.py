"""Stand-ins for the replies of Chat Completions and Responses."""

from samebytes.providers.common.replies import (
    REPLY_TEXT,
    Asked,
    Replier,
    StandIn,
    server_sent,
    whole,
)
from samebytes.providers.common.splitting import Body
from samebytes.values.pointers import resolve


def _completion(asked: Asked) -> StandIn:
    head = {"id": asked.id("chatcmpl-"), "created": 0, "model": asked.model}
    said = {"role": "assistant", "content": REPLY_TEXT}
    usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    if not asked.body.get("stream"):
        choice = {"index": 0, "message": said, "finish_reason": "stop"}
        return whole(head | {"object": "chat.completion", "choices": [choice], "usage": usage})
    head["object"] = "chat.completion.chunk"
    nothing: Body = {"index": 0, "delta": {}, "finish_reason": None}
    # A chunk with no choices fails a program that did not ask for the usage.
    has_asked = resolve(asked.body, "/stream_options/include_usage")
    chunks = [
        head | {"choices": [nothing | {"delta": said}]},
        head | {"choices": [nothing | {"finish_reason": "stop"}]},
        head | {"choices": [] if has_asked else [nothing], "usage": usage},
    ]
    return server_sent(chunks, b"data: [DONE]\n\n")


def _response(asked: Asked) -> StandIn:
    part = {"type": "output_text", "text": REPLY_TEXT, "annotations": [], "logprobs": []}
    item = {"id": asked.id("msg_"), "type": "message", "role": "assistant"}
    finished = item | {"status": "completed", "content": [part]}
    response = {
        "id": asked.id("resp_"),
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": asked.model,
        "output": [finished],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": 0,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": 0,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 0,
        },
    }
    if not asked.body.get("stream"):
        return whole(response)
    begun = {"status": "in_progress"}
    place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
    events: dict[str, Body] = {
        "created": {"response": response | begun | {"output": [], "usage": None}},
        "output_item.added": {"output_index": 0, "item": item | begun | {"content": []}},
        "content_part.added": place | {"part": part | {"text": ""}},
        "output_text.delta": place | {"delta": REPLY_TEXT, "logprobs": []},
        "output_text.done": place | {"text": REPLY_TEXT, "logprobs": []},
        "content_part.done": place | {"part": part},
        "output_item.done": {"output_index": 0, "item": finished},
        "completed": {"response": response},
    }
    return server_sent(
        {"type": f"response.{name}", "sequence_number": number, **event}
        for number, (name, event) in enumerate(events.items())
    )


CHAT_REPLIES: dict[str, Replier] = {"/chat/completions": _completion}


RESPONSES_REPLIES: dict[str, Replier] = {
    "/responses": _response,
    "/responses/input_tokens": lambda _: whole(
        {"object": "response.input_tokens", "input_tokens": 0}
    ),
}
