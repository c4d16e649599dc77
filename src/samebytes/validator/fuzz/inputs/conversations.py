"""Requests with all that code which tidies a conversation or a schema would change."""

from collections.abc import Callable
from random import Random
from typing import Any

from samebytes.validator.fuzz.inputs import scalars
from samebytes.validator.fuzz.inputs.words import SCHEMA_KEYWORDS, SETTINGS

_MODELS = ["gpt-4.1", "Qwen/Qwen3-32B", "openai/gpt-4o-2024-08-06", "claude-sonnet-4-5", "a:latest"]
_ROLES = ["user", "user", "assistant", "assistant", "system", "developer", "tool", "User"]
_SAYINGS = ["Hi", "Hi", "", " ", " Well,  no. \n", "<think>Hm.</think>Yes."]
_VALUES: list[object] = [
    None,
    True,
    False,
    0,
    1,
    1.0,
    0.7,
    -1,
    4096,
    "auto",
    "high",
    "",
    [],
    ["b", "a", "b"],
    {},
]
_TURN_MEMBERS = ["name", "id", "tool_call_id", "reasoning_content", "refusal", "cache_control"]


def _some(random: Random, names: list[str]) -> dict[str, Any]:
    return {name: random.choice(_VALUES) for name in random.sample(names, random.randint(1, 3))}


def _saying(random: Random) -> str:
    return random.choice(_SAYINGS) if random.random() < 0.7 else scalars.text(random)


_BLOCKS: list[Callable[[str], dict[str, Any]]] = [
    *[lambda text: {"type": "text", "text": text}] * 3,
    lambda text: {"type": "text", "text": text, "cache_control": {"type": "ephemeral"}},
    lambda text: {"type": "thinking", "thinking": text, "signature": "AAAA"},
    lambda text: {"type": "tool_result", "tool_use_id": "toolu_1", "content": text},
    lambda _: {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA+/"}},
]


def _blocks(random: Random) -> dict[str, Any]:
    makers = random.choices(_BLOCKS, k=random.randrange(3))
    return {"content": [block(_saying(random)) for block in makers]}


def _tool_calls(random: Random) -> dict[str, Any]:
    function = {"name": "now", "arguments": random.choice(["", '{"b": 1.0, "a": 2}'])}
    ids = random.sample(["call_1", "call_2"], random.randrange(3))
    return {"content": None, "tool_calls": [{"id": name, "function": function} for name in ids]}


_CONTENTS: list[Callable[[Random], dict[str, Any]]] = [
    *[lambda random: {"content": _saying(random)}] * 3,
    lambda random: {"content": _saying(random), **_some(random, _TURN_MEMBERS)},
    _blocks,
    _tool_calls,
]


def _turn(random: Random) -> dict[str, Any]:
    return {"role": random.choice(_ROLES), **random.choice(_CONTENTS)(random)}


def _tool(random: Random) -> dict[str, Any]:
    schema = {"properties": {"a": _some(random, SCHEMA_KEYWORDS)}, **_some(random, SCHEMA_KEYWORDS)}
    name = random.choice("ab")
    if random.random() < 0.5:
        return {"name": name, "input_schema": schema}
    return {"type": "function", "function": {"name": name, "parameters": schema}}


def _request(random: Random, turns: int) -> bytes:
    few = [_turn(random) for _ in range(min(turns, 6))]
    request = {"model": random.choice(_MODELS), "messages": random.choices(few, k=turns)}
    if random.random() < 0.4:
        request["tools"] = [_tool(random) for _ in range(random.randint(1, 2))]
    return scalars.unescaped(request | _some(random, SETTINGS)).encode()


def short(random: Random) -> bytes:
    return _request(random, random.randint(1, 3))


def long(random: Random) -> bytes:
    return _request(random, scalars.size(random, 5, 260))
