"""The blocks of a generateContent request. docs/reference/cache.md has the sources."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from samebytes.providers.common import turns
from samebytes.providers.common.prompt import ALL, HARMLESS, UNKNOWN, PromptRules
from samebytes.providers.common.splitting import ITEM, TURN, Piece, Splitter, each, setting

# What these hold is the user's own, and its names are not the API's.
_USERS_OWN = {
    "args",
    "response",
    "parametersJsonSchema",
    "responseJsonSchema",
    "default",
    "example",
}
_SAMPLING = {
    "temperature", "topP", "topK", "seed", "presencePenalty", "frequencyPenalty",
    "candidateCount", "maxOutputTokens", "stopSequences",
}  # fmt: skip


_DEPTH = 64


def _camel(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.capitalize() for word in others)


def _both(name: str) -> list[str]:
    return [name, re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)]


def _in_camel_case(value: Any, depth: int = _DEPTH) -> Any:
    if type(value) is list and depth:
        return [_in_camel_case(item, depth - 1) for item in value]
    if type(value) is not dict or not depth:
        return value
    respelled = {}
    for name, item in value.items():
        name = _camel(name)
        if name == "properties" and type(item) is dict:
            item = {own: _in_camel_case(schema, depth - 1) for own, schema in item.items()}
        elif name not in _USERS_OWN:
            item = _in_camel_case(item, depth - 1)
        respelled[name] = item
    return respelled


def _tools(pointer: str, tools: Any) -> Iterator[Piece]:
    """Each function, however they are grouped, and each built-in tool."""
    if type(tools) is str:  # an outline's stub for tools that were not sent as a list
        yield pointer, ITEM, tools
    for place, tool in turns.objects_at(pointer, tools):
        for name, value in tool.items():
            if name in _both("functionDeclarations"):
                yield from each()(f"{place}/{name}", value)
            elif value is not None:
                yield place, ITEM, {name: value}


def _instruction(pointer: str, content: Any) -> Iterator[Piece]:
    """Its role is not read."""
    if type(content) is dict:
        yield from each()(f"{pointer}/parts", content.get("parts"))
    else:
        yield pointer, ITEM, {"text": content}


def _options(are_sampling: bool) -> Splitter:
    """One block for the options of sampling, or one for all the others."""

    def split(pointer: str, options: Any) -> Iterator[Piece]:
        members = options.items() if type(options) is dict else ()
        chosen = {
            name: item for name, item in members if (_camel(name) in _SAMPLING) == are_sampling
        }
        if chosen:
            yield pointer, ITEM, chosen

    return split


PROMPT = PromptRules(
    name="gemini",
    version=1,
    layout=(
        ("model", "/model", setting),
        ("tools", "/tools", _tools),
        *(("system", f"/{name}", _instruction) for name in _both("systemInstruction")),
        ("messages", "/contents", each(tag=TURN)),
        *((HARMLESS, f"/{name}", _options(True)) for name in _both("generationConfig")),
        *((UNKNOWN, f"/{name}", _options(False)) for name in _both("generationConfig")),
    ),
    parts=partial(turns.parts_with_roles, member="parts", replier="model"),
    harmless={"safetySettings", "safety_settings", "labels"},
    markers=set(),
    in_order={
        "parameters", "parametersJsonSchema", "args", "responseSchema", "responseJsonSchema",
    },
    ordered_stubs={"parameters_json_schema", "response_schema", "response_json_schema"},
    envelope={"functionCall", "functionResponse", "parts"},
    text_members=set(),
    as_parts=turns.text_parts,
    opaque={"inlineData", "fileData", "thoughtSignature"},
    respelled=_in_camel_case,
    held_on_server=dict.fromkeys(_both("cachedContent"), ALL),
)  # fmt: skip
