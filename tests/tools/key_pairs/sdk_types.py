"""The SDKs' request types, as one kind of tree.

A node is an `Object`, `Array`, `Map`, `Choice` or `Words`, or one of `str`, `int`, `float`, `bool`
and `object` (any JSON).
"""

import datetime
import enum
import types
import typing
from typing import NamedTuple, NotRequired, Required

import pydantic
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from google.genai import types as genai
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from typing_extensions import get_type_hints, is_typeddict


class Member(NamedTuple):
    name: str
    node: object
    required: bool


class Object(NamedTuple):
    members: tuple


class Array(NamedTuple):
    item: object
    kind: str = "array"  # so that it equals no other node of one field


class Map(NamedTuple):
    value: object
    kind: str = "map"


class Choice(NamedTuple):
    options: tuple
    kind: str = "choice"


class Words(NamedTuple):
    words: tuple
    kind: str = "words"


# The SDK takes these with the body, and sends them as headers.
ANTHROPIC_HEADERS = {"user_profile_id", "workspace_id"}
# google-genai has one `config`, of which it keeps some, refuses some, and lifts some to the root.
GEMINI_UNSENT = {
    *("httpOptions", "shouldReturnHttpResponse", "automaticFunctionCalling"),
    *("automaticContinuation", "routingConfig", "modelSelectionConfig", "modelArmorConfig"),
    *("audioTimestamp", "generationOutputConfig", "personGeneration", "outputMimeType"),
}
GEMINI_LIFTED = {
    *("systemInstruction", "safetySettings", "tools", "toolConfig", "labels", "cachedContent"),
    *("serviceTier", "continuationToken", "store", "cacheControl"),
}
# Its fields that also take Python's own objects, as they are on the wire.
GEMINI_WIRE_TYPES = {
    "systemInstruction": genai.Content,
    "tools": list[genai.Tool],
    "responseSchema": genai.Schema,
    "speechConfig": genai.SpeechConfig,
}
# It marks nothing as required.
GEMINI_REQUIRED = {
    "Content": "role parts",
    "Blob": "mimeType data",
    "FunctionResponseBlob": "mimeType data",
    "FileData": "mimeType fileUri",
    "FunctionResponseFileData": "mimeType fileUri",
    "FunctionCall": "id name",
    "FunctionResponse": "id name response",
    "FunctionDeclaration": "name description",
    "ExecutableCode": "language code",
    "CodeExecutionResult": "outcome",
    "SafetySetting": "category threshold",
    "FileSearch": "fileSearchStoreNames",
    "ComputerUse": "environment",
    "Interval": "startTime endTime",
    "LatLng": "latitude longitude",
    "PrebuiltVoiceConfig": "voiceName",
    "SpeakerVoiceConfig": "speaker",
    "ToolCall": "toolType",
    "ToolResponse": "toolType",
}


def request_type(api):
    if api == "gemini":
        config = _tree(genai.GenerateContentConfig).members
        settings = Object(tuple(m for m in config if m.name not in GEMINI_LIFTED))
        return Object(
            (
                Member("contents", _tree(list[genai.Content]), True),
                Member("generationConfig", settings, False),
                *(member for member in config if member.name in GEMINI_LIFTED),
            )
        )
    root = {
        "chat": CompletionCreateParamsStreaming,
        "responses": ResponseCreateParamsStreaming,
        "anthropic": MessageCreateParamsStreaming,
    }[api]
    members = [m for m in _tree(root).members if m.name not in ANTHROPIC_HEADERS]
    # The SDKs have a type for each value of `stream`.
    return Object(
        tuple(Member("stream", bool, False) if m.name == "stream" else m for m in members)
    )


def _tree(hint, outer=()):
    """None for what has no JSON form, and for a type within itself."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (Required, NotRequired, typing.Annotated):
        return _tree(arguments[0], outer)
    if origin is typing.Literal:
        return Words(arguments)
    if origin in (typing.Union, types.UnionType):
        return _choice([_tree(option, outer) for option in arguments])
    if origin is dict:
        value = _tree(arguments[1], outer)
        return object if value is object else Map(value)
    if origin in (typing.IO, None) or hint in outer:
        return None if hint in outer else _named_type(hint, outer)
    return Array(_tree(arguments[0], outer))


def _named_type(hint, outer):
    if hint in (object, typing.Any, genai.Schema):
        return object
    if hint in (str, bytes, datetime.datetime):
        return str
    if hint in (int, float, bool):
        return hint
    if is_typeddict(hint):
        return Object(tuple(_typed_dict_members(hint, (*outer, hint))))
    if isinstance(hint, enum.EnumType):
        return Words(tuple(word.value for word in hint if "unspecified" not in word.name.lower()))
    is_model = isinstance(hint, type) and issubclass(hint, pydantic.BaseModel)
    if is_model and hint.__module__ == genai.__name__:
        return Object(tuple(_gemini_members(hint, (*outer, hint))))
    return None


def _typed_dict_members(hint, outer):
    for name, member in get_type_hints(hint, include_extras=True).items():
        yield Member(name, _tree(member, outer), typing.get_origin(member) is Required)


def _gemini_members(model, outer):
    required = GEMINI_REQUIRED.get(model.__name__, "").split()
    for field in model.model_fields.values():
        name, description = field.alias, " ".join((field.description or "").split())
        if name not in GEMINI_UNSENT and "not supported in Gemini API" not in description:
            node = _tree(GEMINI_WIRE_TYPES.get(name, field.annotation), outer)
            yield Member(name, node, name in required)


def _choice(options):
    options = [option for option in options if option is not None]
    if any(isinstance(option, Words) for option in options):  # the words that we know will do
        options = [option for option in options if option is not str]
    options = [object] if object in options else list(dict.fromkeys(options))
    return Choice(tuple(options)) if len(options) > 1 else next(iter(options), None)
