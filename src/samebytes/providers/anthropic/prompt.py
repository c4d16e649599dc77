"""The blocks of a Messages request. docs/reference/cache.md has the sources."""

import re
from collections.abc import Iterator
from typing import Any

from samebytes.providers.common import turns
from samebytes.providers.common.prompt import ALL, HARMLESS, UNKNOWN, PromptRules
from samebytes.providers.common.splitting import (
    ITEM,
    REPLY,
    TURN,
    Body,
    Piece,
    Splitter,
    each,
    items_of,
    setting,
)
from samebytes.providers.common.turns import is_deferred
from samebytes.reference.errors import pointer_to
from samebytes.reference.outline import BILLING
from samebytes.values.pointers import resolve

HOST = "api.anthropic.com"
_ROLE_AND_CONTENT = {"role", "content"}
# What a system message may say beside its content, and the value that says nothing.
_TURN_SETTINGS = {"clear_at": "never", "output_config": {}}
_MEDIUM_BY_DEFAULT = re.compile(r"(opus|haiku)-5[-.]5(?!\d)")


def _text_blocks(pointer: str, value: Any) -> Iterator[Piece]:
    for place, block in items_of(pointer, value):
        yield place, ITEM, as_block(block)


def _content_blocks(place: str, message: Any) -> Iterator[Piece]:
    """Each block carries its role and nothing else of its turn, so split turns equal one."""
    if type(message) is not dict:
        yield place, ITEM, message
        return
    role, content = message.get("role"), message.get("content")
    tag = REPLY if role == "assistant" else ITEM
    if role == "system":
        for name, default in _TURN_SETTINGS.items():
            if message.get(name) not in (None, default):
                yield f"{place}/{name}", name, message[name]
    if type(content) is list:
        for index, block in enumerate(content):
            yield f"{place}/content/{index}", tag, {**as_block(block), "role": role}
    else:
        yield f"{place}/content", tag, {**as_block(content), "role": role}


def _beside_content(pointer: str, messages: Any) -> Iterator[Piece]:
    """What `_content_blocks` leaves out."""
    for index, message in enumerate(messages if type(messages) is list else ()):
        if type(message) is dict and not message.keys() <= _ROLE_AND_CONTENT:
            settings = _TURN_SETTINGS if message.get("role") == "system" else ()
            for name, value in message.items():
                if name not in _ROLE_AND_CONTENT and name not in settings and value is not None:
                    yield pointer + pointer_to([index, name]), ITEM, value


def _whether(tag: str, member: str, value: object) -> Splitter:
    """A setting that is on when any content block has this member. It points at the first."""

    def search(blocks: list[Any], depth: int) -> str | None:
        for block in blocks:
            if type(block) is not dict:
                continue
            if member in block and block[member] == value:
                return f"/{blocks.index(block)}"
            inner = block.get("content")
            if type(inner) is list and depth and (path := search(inner, depth - 1)):
                return f"/{blocks.index(block)}/content{path}"
        return None

    def split(pointer: str, messages: Any) -> Iterator[Piece]:
        if type(messages) is list and (path := search(messages, depth=3)):
            yield pointer + path, tag, True

    return split


def as_block(block: Any) -> dict[str, Any]:
    return block if isinstance(block, dict) else {"type": "text", "text": block}


def _web_tool(tool: dict[str, Any]) -> bool:
    kind = tool.get("type")
    return isinstance(kind, str) and kind.startswith(("web_search", "web_fetch"))


def _defaults(model: str) -> list[tuple[str, Any]]:
    return [
        ("/output_config/effort", "medium" if _MEDIUM_BY_DEFAULT.search(model) else "high"),
        ("/output_config", {}),
        ("/speed", "standard"),
        ("/service_tier", "auto"),
        ("/thread", {"type": "create"}),
    ]


def _billing_block(body: Body, host: str | None) -> list[str]:
    """Other hosts keep it. A body with no URL is taken to have gone to Anthropic."""
    text = resolve(body, "/system/0/text")
    is_billing = isinstance(text, str) and text.startswith(BILLING)
    return ["/system/0"] if is_billing and host in (HOST, None) else []


PROMPT = PromptRules(
    name="anthropic",
    version=2,
    compatible_versions=(1,),
    layout=(
        ("model", "/model", setting),
        ("tools", "/tools", each(lambda tool: not is_deferred(tool) and not _web_tool(tool))),
        ("system", "/tools", each(lambda tool: not is_deferred(tool) and _web_tool(tool), "web")),
        ("system", "/speed", setting),
        ("system", "/messages", _whether("citations", "citations", {"enabled": True})),
        ("system", "/system", _text_blocks),
        ("messages", "/tool_choice", setting),
        ("messages", "/thinking", setting),
        ("messages", "/output_config", setting),
        ("messages", "/messages", _whether("images", "type", "image")),
        ("messages", "/output_format", setting),
        ("messages", "/context_management", setting),
        ("messages", "/messages", each(tag=TURN)),
        (HARMLESS, "/tools", each(is_deferred)),
        (UNKNOWN, "/messages", _beside_content),
    ),
    parts=_content_blocks,
    harmless={
        "max_tokens", "temperature", "top_p", "top_k", "stop_sequences", "stream", "metadata",
        "container", "diagnostics",
    },
    markers={"cache_control"},
    in_order={"input_schema", "input", "schema"},
    envelope=turns.ENVELOPE,
    text_members=turns.TEXT_MEMBERS,
    as_parts=turns.text_parts,
    opaque={
        "source", "file_id", "encrypted_content", "tool_reference", "mcp_servers", "container",
    },
    defaults=_defaults,
    discarded=_billing_block,
    notes={
        "citations": "turning citations on or off changes the system prompt",
        "images": "the first image of a prompt, or the loss of its last, changes all its messages",
    },
    held_on_server={"thread": ALL},
)  # fmt: skip
