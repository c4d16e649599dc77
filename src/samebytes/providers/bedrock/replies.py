"""Stand-ins for the replies of Converse and InvokeModel."""

import json
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress

from samebytes.providers.anthropic.replies import message, message_events
from samebytes.providers.bedrock.frames import frame
from samebytes.providers.common.replies import (
    Conversation,
    Replier,
    Request,
    Response,
    by_name,
    digest,
    json_bytes,
    whole,
)
from samebytes.providers.common.splitting import Body
from samebytes.providers.common.turns import objects_in
from samebytes.values.pointers import resolve

_TOTALS = {
    "usage": {"inputTokens": 0, "outputTokens": 0, "totalTokens": 0},
    "metrics": {"latencyMs": 0},
}


def _conversation(body: Body) -> Conversation:
    named = resolve(body, "/toolConfig/toolChoice/tool/name")
    specs = (tool.get("toolSpec") for tool in objects_in(resolve(body, "/toolConfig/tools")))
    tools = by_name(specs, "inputSchema", [named] if named else None)
    replies = [each for each in objects_in(body.get("messages")) if each.get("role") == "assistant"]
    blocks = (block for reply in replies for block in objects_in(reply.get("content")))
    schema = resolve(body, "/outputConfig/textFormat/structure/jsonSchema/schema")
    with suppress(TypeError, ValueError):
        schema = json.loads(schema)  # it comes as text
    return Conversation(
        tools={name: resolve(schema, "/json") for name, schema in tools.items()},
        demands_call=bool(named) or resolve(body, "/toolConfig/toolChoice/any") is not None,
        output_schema=schema,
        turn=len(replies),
        called=frozenset(digest(resolve(block, "/toolUse/name")) for block in blocks),
    )


def _block_and_stop_reason(request: Request) -> tuple[Body, str]:
    conversation = _conversation(request.body)
    reply = request.choose(conversation)
    if not reply.tool:
        return {"text": reply.text}, "end_turn"
    call = {"toolUseId": f"tooluse_{conversation.id_for(reply)}", "name": reply.tool}
    return {"toolUse": call | {"input": reply.arguments}}, "tool_use"


def _converse(request: Request) -> Response:
    block, stop_reason = _block_and_stop_reason(request)
    said = {"role": "assistant", "content": [block]}
    return whole({"output": {"message": said}, "stopReason": stop_reason, **_TOTALS})


def _converse_stream(request: Request) -> Response:
    delta, stop_reason = _block_and_stop_reason(request)
    events: dict[str, Body] = {"messageStart": {"role": "assistant"}}
    if call := delta.get("toolUse"):
        delta = {"toolUse": {"input": json.dumps(call.pop("input"))}}
        events["contentBlockStart"] = {"contentBlockIndex": 0, "start": {"toolUse": call}}
    events |= {
        "contentBlockDelta": {"contentBlockIndex": 0, "delta": delta},
        "contentBlockStop": {"contentBlockIndex": 0},
        "messageStop": {"stopReason": stop_reason},
        "metadata": _TOTALS,
    }
    return _event_stream(events.items())


def _invoke_stream(request: Request) -> Response:
    texts = map(json_bytes, message_events(request))
    return _event_stream(("chunk", {"bytes": b64encode(text).decode()}) for text in texts)


def _event_stream(events: Iterable[tuple[str, Body]]) -> Response:
    return Response("application/vnd.amazon.eventstream", [frame(*event) for event in events])


REPLIES: dict[str, Replier] = {
    "/model/.+/converse": _converse,
    "/model/.+/converse-stream": _converse_stream,
    "/model/.+/invoke": lambda request: whole(message(request)),
    "/model/.+/invoke-with-response-stream": _invoke_stream,
    "/model/.+/count-tokens": lambda _: whole({"inputTokens": 0}),
}
