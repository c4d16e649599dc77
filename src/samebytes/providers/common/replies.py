"""What a stand-in reply is made from, in terms that all the APIs share."""

import json
import re
from collections.abc import Callable, Collection, Iterable
from hashlib import sha256
from typing import Any, NamedTuple

PLAIN_TEXT = "ok"
ANY_OBJECT = {"type": "object"}
_CHAINED_ID = re.compile(r"[a-z]+_(\d{1,6})((?:_[0-9a-f]{8})*)")


class Reply(NamedTuple):
    """Text, or else a call of one tool."""

    text: str = ""
    tool: str | None = None
    arguments: dict[str, Any] | None = None


class Conversation(NamedTuple):
    """What a request asks for, and what has been said so far."""

    tools: dict[str, Any]  # the schema of each that may be called, in the order offered
    demands_call: bool
    output_schema: Any  # None for free text
    turn: int  # how many replies came before
    called: frozenset[str]  # the `digest` of each tool that they called

    def has_called(self, tool: str) -> bool:
        return digest(tool) in self.called

    def id_for(self, reply: Reply) -> str:
        """It owes nothing to the prompt, because a program sends it back in its next request."""
        return f"{self.turn}_{digest(reply.tool)}"

    def chained_id_for(self, reply: Reply) -> str:
        """For an API whose next request may name this reply in place of the history."""
        called = self.called | ({digest(reply.tool)} if reply.tool else set())
        return "_".join([str(self.turn), *sorted(called)])

    def after(self, earlier_id: object) -> "Conversation":
        """With the history that one of our chained ids holds."""
        ours = _CHAINED_ID.fullmatch(str(earlier_id))
        if not ours:
            return self
        called = self.called.union(ours[2].split("_")[1:])
        return self._replace(turn=max(self.turn, int(ours[1]) + 1), called=called)


class Request(NamedTuple):
    query: str
    body: dict[str, Any]
    model: str
    choose: Callable[[Conversation], Reply]
    held: dict[str, Any]  # for the whole run: what a provider would keep between requests


class Response(NamedTuple):
    """Its usage counts no tokens, by which `cache` knows that no provider was asked."""

    content_type: str
    chunks: list[bytes]


Replier = Callable[[Request], Response]


def digest(value: object) -> str:
    return sha256(json_bytes(value)).hexdigest()[:8]


def by_name(
    tools: Iterable[Any], schema_member: str, only: Collection[Any] | None
) -> dict[str, Any]:
    """The schema of each tool. `only` has the names to which the request narrows them."""
    return {
        tool["name"]: tool.get(schema_member)
        for tool in tools
        if isinstance(tool, dict) and isinstance(tool.get("name"), str)
        if only is None or tool["name"] in only
    }


def json_bytes(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def whole(value: object) -> Response:
    return Response("application/json", [json_bytes(value)])


def server_sent(events: Iterable[dict[str, Any]], *last: bytes) -> Response:
    """An event with a `type` is named for it."""
    chunks = [
        (f"event: {event['type']}\n" if "type" in event else "").encode()
        + b"data: %b\n\n" % json_bytes(event)
        for event in events
    ]
    return Response("text/event-stream", [*chunks, *last])
