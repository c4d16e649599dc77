"""Bedrock's Converse, and InvokeModel, which carries another provider's body.

docs/reference/cache.md has the sources.
"""

import json
import re
import struct
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote
from zlib import crc32

from samebytes.providers import anthropic
from samebytes.providers.common import turns
from samebytes.providers.common.api import Api, Body, names, zeros
from samebytes.providers.common.caching import Marker, Wishes, seconds_in
from samebytes.providers.common.cutters import TURN, Cutter, Piece, each, setting
from samebytes.providers.common.wire import (
    REPLY_TEXT,
    Asked,
    StandIn,
    json_bytes,
    whole,
)
from samebytes.values.pointers import resolve

_HOST = "https://bedrock-runtime.{}.amazonaws.com"
_VERBS = {
    "Converse": "converse",
    "ConverseStream": "converse-stream",
    "InvokeModel": "invoke",
    "InvokeModelWithResponseStream": "invoke-with-response-stream",
}
_STRING_HEADER = 7
_TOTALS = {
    "usage": {"inputTokens": 0, "outputTokens": 0, "totalTokens": 0},
    "metrics": {"latencyMs": 0},
}


def _is_checkpoint(block: Any) -> bool:
    return type(block) is dict and "cachePoint" in block and block.keys() <= {"cachePoint", "role"}


def _but_checkpoints(cutter: Cutter) -> Cutter:
    def without_them(pointer: str, value: Any) -> Iterator[Piece]:
        return (piece for piece in cutter(pointer, value) if not _is_checkpoint(piece[2]))

    return without_them


def _wishes(body: Body, _host: str | None) -> Wishes:
    """A checkpoint is an element of its own, and closes the block before it."""
    messages = turns.objects_at("/messages", body.get("messages"))
    lists = [(pointer, resolve(body, pointer)) for pointer in ("/toolConfig/tools", "/system")]
    lists += [(f"{place}/content", message.get("content")) for place, message in messages]
    markers = []
    position, last, run = 0, "", None
    for pointer, blocks in lists:
        for place, block in turns.objects_at(pointer, blocks):
            if _is_checkpoint(block):
                markers.append(
                    Marker(last, position, seconds_in(resolve(block, "/cachePoint/ttl")))
                )
                continue
            kind = (
                "toolUse" if "toolUse" in block else "toolResult" if "toolResult" in block else None
            )
            position += kind is None or kind != run
            last, run = place, kind
            if "cachePoint" in block or "cache_control" in block:
                markers.append(Marker(place, position, counts=False))
    return Wishes(markers)


def _resemblance(body: Body) -> int:
    has_own_member = not body.keys().isdisjoint(("modelId", "inferenceConfig", "toolConfig"))
    is_untyped = "model" not in body and not turns.has_typed_turns(body)
    return 3 if "messages" in body and (has_own_member or is_untyped) else 0


class _Frames:
    """The payloads of a binary event stream. A damaged frame ends it."""

    def __init__(self) -> None:
        from botocore import eventstream  # only those who call Bedrock wait for this

        self._buffer = eventstream.EventStreamBuffer()
        self._damage = (
            eventstream.ParserError,
            struct.error,
            ValueError,
            KeyError,
            TypeError,
            RecursionError,
        )
        self._is_damaged = False

    def feed(self, piece: bytes) -> Iterator[bytes]:
        if self._is_damaged:
            return
        self._buffer.add_data(piece)
        try:
            for frame in self._buffer:
                headers: Any = frame.headers  # which botocore's stubs mistype
                if headers.get(":event-type") == "chunk":  # InvokeModel wraps its events
                    yield b64decode(json.loads(frame.payload)["bytes"])
                else:
                    yield frame.payload
        except self._damage:
            self._is_damaged = True

    def end(self) -> Iterable[bytes]:
        return ()


def _frame(event: str, payload: Body) -> bytes:
    """botocore reads frames, and writes none."""
    fields = {":event-type": event, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        struct.pack(">B", len(name))
        + name.encode()
        + struct.pack(">BH", _STRING_HEADER, len(value))
        + value.encode()
        for name, value in fields.items()
    )
    content = headers + json_bytes(payload)
    return _with_checksum(
        _with_checksum(struct.pack(">II", len(content) + 16, len(headers))) + content
    )


def _with_checksum(data: bytes) -> bytes:
    return data + struct.pack(">I", crc32(data))


def _event_stream(events: Iterable[tuple[str, Body]]) -> StandIn:
    return StandIn(200, "application/vnd.amazon.eventstream", [_frame(*event) for event in events])


def _conversed(_: Asked) -> StandIn:
    message = {"role": "assistant", "content": [{"text": REPLY_TEXT}]}
    return whole({"output": {"message": message}, "stopReason": "end_turn", **_TOTALS})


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
    texts = map(json_bytes, anthropic.message_events(asked))
    return _event_stream(("chunk", {"bytes": b64encode(text).decode()}) for text in texts)


def invocation_url(region: str, model: str, operation: str) -> str:
    """Where a call went, from the parts that Bedrock's own log has."""
    region, model, verb = (
        quote(step, safe="", errors="replace")
        for step in (region, model, _VERBS.get(operation, operation))
    )
    return f"{_HOST.format(region)}/model/{model}/{verb}"


CONVERSE = Api(
    name="converse",
    version=1,
    path=re.compile("/converse(-stream)?$"),
    other_paths=re.compile("/count-tokens$"),
    resemblance=_resemblance,
    body_members=names("messages system toolConfig"),
    is_response=lambda value: {"output", "stopReason"} <= value.keys(),
    model_member="modelId",
    model_in_path=re.compile(
        "/model/(.+)/(?:converse(?:-stream)?|invoke(?:-with-response-stream)?|count-tokens)$"
    ),
    layout=(
        ("model", "/modelId", setting),
        ("tools", "/toolConfig/tools", _but_checkpoints(each())),
        ("system", "/system", _but_checkpoints(each())),
        ("messages", "/toolConfig/toolChoice", setting),
        ("messages", "/additionalModelRequestFields/thinking", setting),
        ("messages", "/messages", each(tag=TURN)),
    ),
    parts=_but_checkpoints(turns.parts_with_roles),
    harmless=names("inferenceConfig requestMetadata additionalModelResponseFieldPaths"),
    markers=names("cachePoint cache_control"),
    in_order=names("json input"),
    envelope=names("toolSpec inputSchema toolUse toolResult content"),
    text_members=frozenset(),
    as_parts=turns.text_parts,
    opaque=names("image document video audio promptVariables"),
    defaults=lambda _model: [("/toolConfig/toolChoice", {"auto": {}})],
    wishes=_wishes,
    response_model=("/trace/promptRouter/invokedModelId",),
    response_id=(),
    usage=("/usage",),
    cached_tokens="/cacheReadInputTokens",
    input_tokens=("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"),
    written_tokens="/cacheWriteInputTokens",
    omits_zero=True,
    framings={b"\0": _Frames},  # a frame begins with its length, in four bytes
    model_argument="modelId",
    usual_options=zeros(
        "/system=[] /inferenceConfig={} /toolConfig={} /additionalModelRequestFields={}"
        " /guardrailConfig={} /requestMetadata={} /inferenceConfig/temperature=0"
        " /inferenceConfig/maxTokens=0 /inferenceConfig/topP=0 /inferenceConfig/stopSequences=[]"
    ),
    stand_ins={
        "/model/.+/converse": _conversed,
        "/model/.+/converse-stream": _conversed_in_events,
        "/model/.+/invoke": lambda asked: whole(anthropic.message(asked)),
        "/model/.+/invoke-with-response-stream": _invoked_in_events,
        "/model/.+/count-tokens": lambda _: whole({"inputTokens": 0}),
    },
)

APIS = (CONVERSE,)
