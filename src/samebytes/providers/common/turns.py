"""What the APIs that send turns of a role and its content have in common."""

from collections.abc import Iterator
from typing import Any

from samebytes.providers.common.splitting import ITEM, REPLY, Body, Piece, items_of

ENVELOPE = {
    "content",
    "output",
    "source",
    "tool_calls",
    "tools",
    "function",
    "format",
    "json_schema",
}
TEXT_MEMBERS = {"content", "output"}
# The official SDKs of both providers come from one generator.
RETRY_HEADER = "x-stainless-retry-count"


def text_parts(_holder: Body, text: str) -> list[Body]:
    return [{"type": "text", "text": text}]


def parts_with_roles(
    pointer: str, turn: Any, member: str = "content", replier: str = "assistant"
) -> Iterator[Piece]:
    """Each part carries its role and nothing else of its turn, so split turns equal one."""
    if type(turn) is not dict:
        yield pointer, ITEM, turn
        return
    role = turn.get("role") or "user"
    tag = REPLY if role == replier else ITEM
    for place, part in items_of(f"{pointer}/{member}", turn.get(member)):
        yield place, tag, {**(part if type(part) is dict else {"text": part}), "role": role}


def is_deferred(tool: Body) -> bool:
    return tool.get("defer_loading") is True


def has_typed_turns(body: Body) -> bool:
    turns = body.get("messages")
    for turn in turns if type(turns) is list else ():
        if type(turn) is dict and type(parts := turn.get("content")) is list:
            for part in parts:
                if type(part) is dict and "type" not in part:
                    return False
    return "messages" in body


def model_named(body: Body) -> str:
    return model if isinstance(model := body.get("model"), str) else ""


def objects_at(pointer: str, items: Any) -> Iterator[tuple[str, Body]]:
    return (pair for pair in items_of(pointer, items) if type(pair[1]) is dict)


def objects_in(items: Any) -> list[Body]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
