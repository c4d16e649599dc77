"""Stand-ins for the replies of generateContent."""

from typing import Any

from samebytes.providers.common.replies import (
    ANY_OBJECT,
    Conversation,
    Replier,
    Request,
    Response,
    by_name,
    digest,
    json_bytes,
    server_sent,
    whole,
)
from samebytes.providers.common.splitting import Body
from samebytes.providers.common.turns import objects_in
from samebytes.providers.gemini.prompt import PROMPT
from samebytes.values.pointers import resolve

_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")


def _conversation(body: Body) -> Conversation:
    """Of a body whose names are in camel case."""
    mode = str(resolve(body, "/toolConfig/functionCallingConfig/mode") or "").upper()
    allowed = resolve(body, "/toolConfig/functionCallingConfig/allowedFunctionNames")
    only = allowed if allowed and isinstance(allowed, list) else None
    functions = (
        function | {"schema": _schema_in(function, "parameters", "parametersJsonSchema")}
        for tool in objects_in(body.get("tools"))
        for function in objects_in(tool.get("functionDeclarations"))
    )
    replies = [each for each in objects_in(body.get("contents")) if each.get("role") == "model"]
    parts = (part for reply in replies for part in objects_in(reply.get("parts")))
    options = body.get("generationConfig")
    schema = _schema_in(options, "responseSchema", "responseJsonSchema")
    if schema is None and resolve(options, "/responseMimeType") == "application/json":
        schema = ANY_OBJECT
    return Conversation(
        tools=by_name(functions, "schema", [] if mode == "NONE" else only),
        demands_call=mode == "ANY",
        output_schema=schema,
        turn=len(replies),
        called=frozenset(digest(resolve(part, "/functionCall/name")) for part in parts),
    )


def _schema_in(holder: Any, googles_member: str, standard_member: str) -> Any:
    standard = resolve(holder, f"/{standard_member}")
    return standard or _as_json_schema(resolve(holder, f"/{googles_member}"))


def _as_json_schema(googles: Any) -> Any:
    """Google's own form has its types in capitals, and may have its counts in strings."""
    if not isinstance(googles, dict):
        return googles
    counts = {name: int(googles[name]) for name in _COUNTS if str(googles.get(name)).isdecimal()}
    schema = googles | counts
    kind = str(schema.pop("type", "")).lower()
    if kind not in ("", "type_unspecified"):
        schema["type"] = [kind, "null"] if schema.get("nullable") else kind
    if "items" in schema:
        schema["items"] = _as_json_schema(schema["items"])
    if "anyOf" in schema:
        schema["anyOf"] = list(map(_as_json_schema, objects_in(schema["anyOf"])))
    if isinstance(properties := schema.get("properties"), dict):
        schema["properties"] = {name: _as_json_schema(each) for name, each in properties.items()}
    return schema


def _answer(request: Request) -> Body:
    assert PROMPT.respelled
    body = PROMPT.respelled(request.body)
    conversation = _conversation(body)
    reply = request.choose(conversation)
    reply_id = conversation.id_for(reply)
    part: Body = {"text": reply.text}
    if reply.tool:  # without an id, frameworks make one up at random
        part = {"functionCall": {"id": reply_id, "name": reply.tool, "args": reply.arguments}}
    elif resolve(body, "/generationConfig/responseMimeType") == "text/x.enum":
        part = {"text": reply.text.strip('"')}
    content = {"role": "model", "parts": [part]}
    return {
        "candidates": [{"index": 0, "content": content, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 0, "candidatesTokenCount": 0, "totalTokenCount": 0},
        "modelVersion": request.model,
        "responseId": reply_id,
    }


def _streamed(request: Request) -> Response:
    if "alt=sse" in request.query.split("&"):
        return server_sent([_answer(request)])
    return Response("application/json", [b"[" + json_bytes(_answer(request)), b"]"])


REPLIES: dict[str, Replier] = {
    ":generateContent": lambda request: whole(_answer(request)),
    ":streamGenerateContent": _streamed,
    ":countTokens": lambda _: whole({"totalTokens": 0}),
}
