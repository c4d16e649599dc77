"""Stand-ins for the replies of Chat Completions and Responses."""

import json
from typing import Any

from samebytes.providers.common.replies import (
    ANY_OBJECT,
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

_RESPONSE_USAGE = {
    "input_tokens": 0,
    "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
    "output_tokens": 0,
    "output_tokens_details": {"reasoning_tokens": 0},
    "total_tokens": 0,
}


def _inner(holder: Any) -> Body:
    """Chat Completions nests details under the name of their type, and Responses does not."""
    if not isinstance(holder, dict):
        return {}
    details = holder.get(str(holder.get("type", "function")))
    return details if isinstance(details, dict) else holder


def _conversation(body: Body, output: Any, turn: int, called: set[str]) -> Conversation:
    choice = body.get("tool_choice")
    only: list[Any] | None = [] if choice == "none" else None
    if resolve(choice, "/type") == "allowed_tools":
        only = [_inner(tool).get("name") for tool in objects_in(_inner(choice).get("tools"))]
        choice = _inner(choice).get("mode")
    elif isinstance(choice, dict):
        only, choice = [_inner(choice).get("name")], "required"
    tools = (tool for tool in objects_in(body.get("tools")) if tool.get("type") == "function")
    is_json = resolve(output, "/type") in ("json_object", "json_schema")
    return Conversation(
        tools=by_name(map(_inner, tools), "parameters", only),
        demands_call=choice == "required",
        output_schema=_inner(output).get("schema", ANY_OBJECT) if is_json else None,
        turn=turn,
        called=frozenset(called),
    )


def _completion(request: Request) -> Response:
    body = request.body
    replies = [each for each in objects_in(body.get("messages")) if each.get("role") == "assistant"]
    calls = (call for reply in replies for call in objects_in(reply.get("tool_calls")))
    called = {digest(_inner(call).get("name")) for call in calls}
    conversation = _conversation(body, body.get("response_format"), len(replies), called)
    reply = request.choose(conversation)
    reply_id = conversation.id_for(reply)

    said: Body = {"role": "assistant", "content": reply.text}
    delta, finish_reason = said, "stop"
    if reply.tool:
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        call = {"id": f"call_{reply_id}", "type": "function", "function": function}
        said |= {"content": None, "tool_calls": [call]}
        delta, finish_reason = said | {"tool_calls": [{"index": 0, **call}]}, "tool_calls"
    head = {"id": f"chatcmpl-{reply_id}", "created": 0, "model": request.model}
    usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    if not body.get("stream"):
        choice = {"index": 0, "message": said, "finish_reason": finish_reason}
        return whole(head | {"object": "chat.completion", "choices": [choice], "usage": usage})

    head["object"] = "chat.completion.chunk"
    nothing: Body = {"index": 0, "delta": {}, "finish_reason": None}
    # A chunk with no choices fails a program that did not ask for the usage.
    has_asked = resolve(body, "/stream_options/include_usage")
    chunks = [
        head | {"choices": [nothing | {"delta": delta}]},
        head | {"choices": [nothing | {"finish_reason": finish_reason}]},
        head | {"choices": [] if has_asked else [nothing], "usage": usage},
    ]
    return server_sent(chunks, b"data: [DONE]\n\n")


def _responses_conversation(body: Body) -> Conversation:
    items = objects_in(body.get("input"))
    calls = [item for item in items if item.get("type") == "function_call"]
    turn = len(calls) + sum(item.get("role") == "assistant" for item in items)
    called = {digest(call.get("name")) for call in calls}
    conversation = _conversation(body, resolve(body, "/text/format"), turn, called)
    for item in items:
        conversation = conversation.after(item.get("call_id") or item.get("id"))
    return conversation.after(body.get("previous_response_id"))


def _response(request: Request) -> Response:
    conversation = _responses_conversation(request.body)
    reply = request.choose(conversation)
    reply_id = conversation.chained_id_for(reply)

    item: Body
    if reply.tool:
        arguments = json.dumps(reply.arguments)
        item = {"id": f"fc_{reply_id}", "type": "function_call", "call_id": f"call_{reply_id}"}
        item |= {"name": reply.tool, "arguments": arguments, "status": "completed"}
    else:
        part = {"type": "output_text", "text": reply.text, "annotations": [], "logprobs": []}
        item = {"id": f"msg_{reply_id}", "type": "message", "role": "assistant"}
        item |= {"status": "completed", "content": [part]}
    response = {
        "id": f"resp_{reply_id}",
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": request.model,
        "output": [item],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": _RESPONSE_USAGE,
    }
    if not request.body.get("stream"):
        return whole(response)
    events = {
        "created": {"response": response | {"status": "in_progress", "output": [], "usage": None}},
        **_item_events(item),
        "output_item.done": {"output_index": 0, "item": item},
        "completed": {"response": response},
    }
    return server_sent(
        {"type": f"response.{name}", "sequence_number": number, **event}
        for number, (name, event) in enumerate(events.items())
    )


def _item_events(item: Body) -> dict[str, Body]:
    begun = item | {"status": "in_progress"}
    place = {"item_id": item["id"], "output_index": 0}
    if arguments := item.get("arguments"):
        return {
            "output_item.added": {"output_index": 0, "item": begun | {"arguments": ""}},
            "function_call_arguments.delta": place | {"delta": arguments},
            "function_call_arguments.done": place | {"name": item["name"], "arguments": arguments},
        }
    [part] = item["content"]
    place["content_index"] = 0
    return {
        "output_item.added": {"output_index": 0, "item": begun | {"content": []}},
        "content_part.added": place | {"part": part | {"text": ""}},
        "output_text.delta": place | {"delta": part["text"], "logprobs": []},
        "output_text.done": place | {"text": part["text"], "logprobs": []},
        "content_part.done": place | {"part": part},
    }


CHAT_REPLIES: dict[str, Replier] = {"/chat/completions": _completion}
RESPONSES_REPLIES: dict[str, Replier] = {
    "/responses": _response,
    "/responses/input_tokens": lambda _: whole(
        {"object": "response.input_tokens", "input_tokens": 0}
    ),
}
