"""`outline` (spec/outline.md)."""

import hmac
import json
import re
from typing import Any, TypedDict

import rfc8785

from samebytes.reference.canonical import checked
from samebytes.reference.errors import InputError
from samebytes.reference.parse import parse

RULES = "outline/1"
BILLING = "x-anthropic-billing-header:"

# fmt: off
# OUT-2: in objects of these kinds, these members are opened, as this. "[turn]" is an array of them.
OPENED = (
    (["request"], ["messages", "input", "contents"], "[turn]"),
    (["request"], ["systemInstruction", "system_instruction"], "turn"),
    (["request"], ["system"], "[part]"),
    (["request"], ["toolConfig"], "tool"),
    (["request"], ["reasoning", "text", "output_format", "response_format", "tool_choice", "thread",
                   "prompt_cache_options", "generationConfig", "generation_config",
                   "inferenceConfig", "additionalModelRequestFields"], "settings"),
    (["request", "settings"], ["thinking"], "settings"),
    (["request", "turn"], ["output_config"], "settings"),
    (["request", "turn", "tool"], ["tools", "functions", "tool_calls", "functionDeclarations",
                                   "function_declarations"], "[tool]"),
    (["turn"], ["content", "parts"], "[part]"),
    (["turn"], ["output"], "[result]"),
    (["part"], ["content"], "[result]"),
    (["part"], ["toolUse", "functionCall", "function_call"], "tool"),
    (["part"], ["citations"], "settings"),
    (["tool"], ["function", "toolSpec"], "tool"),
    (["tool"], ["toolChoice"], "settings"),
    (["settings"], ["format", "json_schema", "thinkingConfig", "thinking_config", "auto"],
     "settings"),
    (["request", "turn", "part", "result", "tool"],
     ["cache_control", "prompt_cache_breakpoint", "cachePoint"], "settings"),
)
RESULT_TYPES = ("text", "image", "input_text", "input_image")

# OUT-3
LABELS = {
    "request": ("model", "modelId"),
    "turn": ("role", "type"),
    "part": ("type",),
    "result": ("type",),
    "tool": ("type",),
}
SETTINGS = (
    "temperature", "top_p", "top_k", "topP", "topK", "seed", "n", "frequency_penalty",
    "presence_penalty", "max_tokens", "max_completion_tokens", "max_output_tokens", "maxTokens",
    "maxOutputTokens", "budget_tokens", "thinkingBudget", "thinking_budget", "type", "mode", "ttl",
    "effort", "reasoning_effort", "verbosity", "service_tier", "speed", "tool_choice",
    "prompt_cache_retention",
)
WORDS = (
    "none", "minimal", "low", "medium", "high", "xhigh", "max", "auto", "any", "required", "tool",
    "function", "enabled", "disabled", "adaptive", "text", "json_object", "json_schema",
    "ephemeral", "default", "implicit", "explicit", "in_memory", "standard", "fast", "flex",
    "priority", "create",
)
# fmt: on
_KIND_OF = {(kind, name): to for kinds, names, to in OPENED for kind in kinds for name in names}
_DURATION = re.compile("[0-9]{1,4}[smh]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WHOLE_NUMBER = re.compile("[0-9]+")


class Outline(TypedDict):
    rules: str
    key_id: str
    shape: Any


def outline_json(text: bytes | str, key: str) -> Outline:
    """One JSON text with its shape kept, and its text replaced by digests under `key`."""
    return outline(parse(text), key)


def outline(value: object, key: str) -> Outline:
    if not isinstance(key, str) or not key or _SURROGATE.search(key):  # OUT-6
        raise InputError("invalid-key", "an outline needs a key that is text, and not empty")
    secret = key.encode()
    shape = _outlined(checked(value), "request", secret)
    return {"rules": RULES, "key_id": _digest(RULES, secret)[:8], "shape": shape}  # OUT-1


def _outlined(value: Any, kind: str, key: bytes) -> Any:
    """`kind` is what the table expects here, or "" at a place that it does not list."""
    if not _is_opened(value, kind):
        return _stub(value, key)
    if isinstance(value, list):
        return [_outlined(item, kind.strip("[]"), key) for item in value]
    shape = {}
    for name, member in value.items():
        if _is_kept(kind, name, member):
            shape[name] = json.loads(rfc8785.dumps(member))  # so that 5.0 is written as 5
        else:
            shape[name] = _outlined(member, _KIND_OF.get((kind, name), ""), key)
    return shape


def _is_opened(value: Any, kind: str) -> bool:
    """OUT-2"""
    if kind.startswith("["):
        return isinstance(value, list) and all(isinstance(item, dict) for item in value)
    if not kind or not isinstance(value, dict):
        return False
    return kind != "result" or value.get("type") in RESULT_TYPES


def _is_kept(kind: str, name: str, value: Any) -> bool:
    """OUT-3"""
    if value is None or isinstance(value, bool) or value == "":
        return True
    if kind in ("request", "settings") and name in SETTINGS:
        is_word = isinstance(value, str) and (value in WORDS or bool(_DURATION.fullmatch(value)))
        return is_word or isinstance(value, float)
    return isinstance(value, str) and name in LABELS.get(kind, ())


def _stub(value: Any, key: bytes) -> str:
    """OUT-4"""
    stub = f"#{_digest(value, key)[:16]}:{len(rfc8785.dumps(value))}"
    if isinstance(value, dict | list):
        return f"{stub}:{_digest(_names(value), key)[:8]}"
    return f"{stub}:billing" if isinstance(value, str) and value.startswith(BILLING) else stub


def _names(value: Any) -> list[str]:
    """OUT-5"""
    if isinstance(value, list):
        return [name for item in value for name in _names(item)]
    if not isinstance(value, dict):
        return []
    numbers = sorted(filter(_WHOLE_NUMBER.fullmatch, value))
    others = [name for name in value if not _WHOLE_NUMBER.fullmatch(name)]
    return [found for name in numbers + others for found in (name, *_names(value[name]))]


def _digest(value: Any, key: bytes) -> str:
    return hmac.new(key, rfc8785.dumps(value), "sha256").hexdigest()
