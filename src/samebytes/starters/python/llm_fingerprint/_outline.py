"""The outline: a body with its shape kept and its text replaced by keyed digests."""

import hmac
import re
from collections.abc import Iterator
from typing import Any, TypedDict

from llm_fingerprint._canonical import Refusal, read, write

RULES = "outline/1"


def _by_place(*rows: tuple[str, str, str]) -> dict[tuple[str, str], str]:
    return {
        (kind, name): rule
        for kinds, names, rule in rows
        for kind in kinds.split()
        for name in names.split()
    }


# fmt: off
OPENED = _by_place(  # OUT-2: in these kinds, these members are opened as this
    ("request", "messages input contents", "[turn]"),
    ("request", "systemInstruction system_instruction", "turn"),
    ("request", "system", "[part]"),
    ("request", "toolConfig", "tool"),
    ("request", """reasoning text output_format response_format tool_choice thread
        prompt_cache_options generationConfig generation_config inferenceConfig
        additionalModelRequestFields""", "settings"),
    ("request settings", "thinking", "settings"),
    ("request turn", "output_config", "settings"),
    ("request turn tool",
        "tools functions tool_calls functionDeclarations function_declarations", "[tool]"),
    ("turn", "content parts", "[part]"),
    ("turn", "output", "[result]"),
    ("part", "content", "[result]"),
    ("part", "toolUse functionCall function_call", "tool"),
    ("part", "citations", "settings"),
    ("tool", "function toolSpec", "tool"),
    ("tool", "toolChoice", "settings"),
    ("settings", "format json_schema thinkingConfig thinking_config auto", "settings"),
    ("request turn part result tool",
        "cache_control prompt_cache_breakpoint cachePoint", "settings"),
)
KEPT = _by_place(  # OUT-3: in these kinds, these members are kept if they are this
    ("request", "model modelId", "string"),
    ("turn", "role type", "string"),
    ("part result tool", "type", "string"),
    ("request settings", """temperature top_p top_k topP topK seed n frequency_penalty
        presence_penalty max_tokens max_completion_tokens max_output_tokens maxTokens
        maxOutputTokens budget_tokens thinkingBudget thinking_budget type mode ttl effort
        reasoning_effort verbosity service_tier speed tool_choice prompt_cache_retention""",
        "setting"),
)
# fmt: on
RESULT_TYPES = ("text", "image", "input_text", "input_image")
WORD_OR_DURATION = re.compile(
    "none|minimal|low|medium|high|xhigh|max|auto|any|required|tool|function|enabled|disabled"
    "|adaptive|text|json_object|json_schema|ephemeral|default|implicit|explicit|in_memory"
    "|standard|fast|flex|priority|create|[0-9]{1,4}[smh]"
)


class Outline(TypedDict):
    rules: str
    key_id: str
    shape: Any


def outline(text: bytes | str, key: str) -> Outline:
    """The outline of one JSON text. It holds no prompt text."""
    body = read(text)
    write(body)  # OUT-6: it refuses what has no canonical form
    return outline_of(body, key)


def outline_of(body: object, key: str) -> Outline:
    """The outline of a value that `read` gave and `write` took."""
    if not key or re.search("[\ud800-\udfff]", key):  # OUT-6
        raise Refusal("invalid-key", "the key is empty, or has a lone surrogate")
    key_id = _digest(write(RULES), key)[:8]  # OUT-1
    return Outline(rules=RULES, key_id=key_id, shape=_shape(body, "request", key))


def _shape(value: object, kind: str, key: str) -> object:
    if kind.startswith("["):
        if isinstance(value, list) and all(isinstance(element, dict) for element in value):
            return [_shape(element, kind[1:-1], key) for element in value]
    elif (
        kind and isinstance(value, dict) and (kind != "result" or value.get("type") in RESULT_TYPES)
    ):
        return {name: _member(member, (kind, name), key) for name, member in value.items()}
    return _stub(value, key)


def _member(value: object, place: tuple[str, str], key: str) -> object:
    match value, KEPT.get(place):
        case (None | True | False | "", _) | (str(), "string"):
            return value
        case float(number), "setting":
            return int(number) if number.is_integer() else number  # 1024 is logged as sent
        case str(text), "setting" if WORD_OR_DURATION.fullmatch(text):
            return text
    return _shape(value, OPENED.get(place, ""), key)


def _stub(value: object, key: str) -> str:  # OUT-4
    canonical = write(value)
    stub = f"#{_digest(canonical, key)[:16]}:{len(canonical)}"
    if isinstance(value, dict | list):
        return f"{stub}:{_digest(write(list(_names(value))), key)[:8]}"
    return f"{stub}:billing" if canonical.startswith(b'"x-anthropic-billing-header:') else stub


def _names(value: object) -> Iterator[str]:  # OUT-5
    if isinstance(value, list):
        for element in value:
            yield from _names(element)
    elif isinstance(value, dict):
        digits = sorted(name for name in value if name.isascii() and name.isdigit())
        for name in dict.fromkeys([*digits, *value]):
            yield name
            yield from _names(value[name])


def _digest(canonical: bytes, key: str) -> str:
    return hmac.digest(key.encode(), canonical, "sha256").hex()
