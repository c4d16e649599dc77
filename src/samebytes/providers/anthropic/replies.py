"""Stand-ins for the replies of Messages."""

import json

from samebytes.providers.common.replies import (
    Conversation,
    Replier,
    Request,
    Response,
    by_name,
    digest,
    server_sent,
    whole,
)
from samebytes.providers.common.splitting import Body
from samebytes.providers.common.turns import objects_in
from samebytes.values.pointers import resolve


def _conversation(body: Body) -> Conversation:
    choice = resolve(body, "/tool_choice/type")
    only = [resolve(body, "/tool_choice/name")] if choice in ("tool", "none") else None
    # Those with no schema are Anthropic's own, such as its web search.
    tools = (tool for tool in objects_in(body.get("tools")) if "input_schema" in tool)
    replies = [each for each in objects_in(body.get("messages")) if each.get("role") == "assistant"]
    blocks = (block for reply in replies for block in objects_in(reply.get("content")))
    output = resolve(body, "/output_config/format") or body.get("output_format")
    return Conversation(
        tools=by_name(tools, "input_schema", only),
        demands_call=choice in ("any", "tool"),
        output_schema=resolve(output, "/schema"),
        turn=len(replies),
        called=frozenset(digest(block["name"]) for block in blocks if "name" in block),
    )


def message(request: Request) -> Body:
    # A request that continues a thread names our last reply, and leaves out history and tools.
    earlier = str(resolve(request.body, "/thread/previous_message_id"))
    earlier_id, _, tools_id = earlier.partition("-")
    body = {"tools": request.held.get(tools_id), **request.body}
    conversation = _conversation(body).after(earlier_id)
    reply = request.choose(conversation)
    message_id = reply_id = conversation.id_for(reply)
    if body.get("thread"):
        tools_id = digest(by_name(objects_in(body["tools"]), "input_schema", None))
        request.held[tools_id] = body["tools"]
        message_id = f"{conversation.chained_id_for(reply)}-{tools_id}"
    call = {"id": f"toolu_{reply_id}", "name": reply.tool, "input": reply.arguments}
    block = {"type": "tool_use", **call} if reply.tool else {"type": "text", "text": reply.text}
    return {
        "id": f"msg_{message_id}",
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": [block],
        "stop_reason": "tool_use" if reply.tool else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": 0, "output_tokens": 0},
    }


def message_events(request: Request) -> list[Body]:
    finished = message(request)
    [block] = finished["content"]
    if block["type"] == "text":
        empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        empty = block | {"input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    ending = {"stop_reason": finished["stop_reason"], "stop_sequence": None}
    return [
        {"type": "message_start", "message": finished | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 0}},
        {"type": "message_stop"},
    ]


def _respond(request: Request) -> Response:
    is_streamed = request.body.get("stream")
    return server_sent(message_events(request)) if is_streamed else whole(message(request))


REPLIES: dict[str, Replier] = {
    "/messages/count_tokens|/count-tokens:rawPredict": lambda _: whole({"input_tokens": 0}),
    "^(?!.*/threads/).*/messages|:(streamR|r)awPredict": _respond,
}
