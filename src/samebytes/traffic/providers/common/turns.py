"""What the APIs that send turns of a role and its content have in common."""

from typing import Any

from samebytes.traffic.providers.common.api import Body, names

ENVELOPE = names("content output source tool_calls tools function format json_schema")
TEXT_MEMBERS = names("content output")
# The official SDKs of both providers come from one generator.
RETRY_HEADER = "x-stainless-retry-count"


def text_parts(_holder: Body, text: str) -> list[Body]:
    return [{"type": "text", "text": text}]


def is_deferred(tool: Body) -> bool:
    return tool.get("defer_loading") is True


def has_typed_turns(body: Body) -> bool:
    turns = objects_in(body.get("messages"))
    parts = (part for turn in turns for part in objects_in(turn.get("content")))
    return "messages" in body and all("type" in part for part in parts)


def model_named(body: Body) -> str:
    return model if isinstance(model := body.get("model"), str) else ""


def objects_in(items: Any) -> list[Body]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
