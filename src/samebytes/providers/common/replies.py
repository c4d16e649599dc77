"""The replies that stand in for a provider's own."""

import json
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any, NamedTuple

REPLY_TEXT = "ok"


class StandIn(NamedTuple):
    """Its usage counts no tokens, by which `cache` knows that no provider was asked."""

    status: int
    content_type: str
    chunks: list[bytes]


class Asked(NamedTuple):
    """What a stand-in reply is made from."""

    path: str
    query: str
    body: dict[str, Any]
    model: str

    def id(self, prefix: str) -> str:
        """The same on every run, because a program may send it back in its next request."""
        return prefix + sha256(repr(self.body).encode()).hexdigest()[:24]


Replier = Callable[[Asked], StandIn]


def json_bytes(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def whole(value: object) -> StandIn:
    return StandIn(200, "application/json", [json_bytes(value)])


def server_sent(events: Iterable[dict[str, Any]], *last: bytes) -> StandIn:
    """An event with a `type` is named for it."""
    chunks = [
        (f"event: {event['type']}\n" if "type" in event else "").encode()
        + b"data: %b\n\n" % json_bytes(event)
        for event in events
    ]
    return StandIn(200, "text/event-stream", [*chunks, *last])
