"""Values for the members of the SDKs' types, by a member's name or `parent/name`."""

from tools.key_pairs.apis import PIXEL, SCHEMA, data_url

OTHER_PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
)
OTHER_SCHEMA = {"type": "object", "properties": {"port": {"type": "number"}}}
_GROUPS = {
    "text content input output instructions system thinking description": (
        "The tide is in.",
        "The tide is up.",
    ),
    "name tool_name": ("tide", "wind"),
    "id call_id tool_call_id tool_use_id": ("call_a", "call_b"),
    "arguments": ('{"port": "Brest"}', '{"port": "Dover"}'),
    "url image_url fileUri": (data_url(PIXEL), data_url(OTHER_PIXEL)),
    "file_data file_url": ("data:application/pdf;base64,QUFB", "data:application/pdf;base64,QkJC"),
    "audio_url": ("data:audio/wav;base64,QUFB", "data:audio/wav;base64,QkJC"),
    "data result": (PIXEL, OTHER_PIXEL),
    "signature thoughtSignature continuationToken voiceSampleAudio consentAudio": ("QUFB", "QkJC"),
    "mimeType": ("image/png", "image/jpeg"),
    "filename": ("tides.pdf", "winds.pdf"),
    "allowed_domains blocked_domains domain": ("one.invalid", "two.invalid"),
    "stop stop_sequences stopSequences": ("END", "FIN"),
    "city": ("Brest", "Dover"),
    "country": ("FR", "GB"),
    "timezone": ("Europe/Paris", "Europe/London"),
    "languageCode languageCodes": ("fr-FR", "en-GB"),
    "voiceName": ("Kore", "Puck"),
    "aspectRatio": ("4:3", "3:4"),
    "imageSize": ("1K", "2K"),
    "startOffset": ("1s", "2s"),
    "endOffset timeout sseReadTimeout": ("8s", "9s"),
    "startTime": ("2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"),
    "endTime deadline current_time retrieved_at": ("2026-02-01T00:00:00Z", "2026-02-02T00:00:00Z"),
    "responseMimeType": ("text/plain", "application/json"),
    "responseModalities": ("TEXT", "AUDIO"),
    "cachedContent": ("cachedContents/a1", "cachedContents/b2"),
    "inference_geo": ("us", "global"),
    "moderation/model": ("omni-moderation-latest", "text-moderation-latest"),
    "context_management/type": ("compaction", "compaction"),
    "role": ("user", "user"),
}
STRINGS = {name: values for names, values in _GROUPS.items() for name in names.split()}
INTEGERS = dict.fromkeys(
    [
        *("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"),
        *("budget_tokens", "thinkingBudget", "compact_threshold", "display_width"),
        *("display_height", "max_content_tokens"),
    ],
    (2048, 3072),
)
FLOATS = {"topK": (20, 40), "start_seconds": (0.25, 0.5), "end_seconds": (8.25, 8.5)}
SCHEMA_NAMES = {"parameters", "schema", "response"}  # and any name that ends in "schema"
ANY_JSON = ({"port": "Brest"}, {"port": "Dover"})
SCHEMAS = (SCHEMA, OTHER_SCHEMA)
# Members whose types say too little of what is valid.
WHOLE = {
    ("chat", "modalities"): (["text"], ["text", "audio"]),
    ("chat", "tool_choice", "allowed_tools", "tools"): [
        [{"type": "function", "function": {"name": name}}] for name in STRINGS["name"]
    ],
    ("responses", "tool_choice", "tools"): [
        [{"type": "function", "name": name}] for name in STRINGS["name"]
    ],
}

_TOOLS = {
    "chat": [{"type": "function", "function": {"name": name}} for name in STRINGS["name"]],
    "responses": [
        {"type": "function", "name": name, "parameters": SCHEMA, "strict": False}
        for name in STRINGS["name"]
    ],
    "anthropic": [{"name": name, "input_schema": SCHEMA} for name in STRINGS["name"]],
    "gemini": [
        {
            "functionDeclarations": [
                {"name": name, "description": "A table."} for name in STRINGS["name"]
            ]
        }
    ],
}
_MEDIA = {"inlineData": {"mimeType": "image/png", "data": PIXEL}}
_TEXT = {"text": STRINGS["text"][0]}
_JSON_OUT = {"responseMimeType": "application/json"}


def companions(api):
    """The members that a member needs beside it. Only those of its own type are added."""
    tools = {"tools": _TOOLS[api]}
    return {
        **dict.fromkeys(["tool_choice", "parallel_tool_calls", "toolConfig"], tools),
        "function_call": {"functions": [{"name": name} for name in STRINGS["name"]]},
        "top_logprobs": {"logprobs": True},
        "logprobs": {"responseLogprobs": True},
        "stream_options": {"stream": True},
        "background_options": {"background": True},
        "audio": {"modalities": ["text", "audio"]},
        "webSearch": {"imageSearch": {}},
        "modalities": {"audio": {"format": "wav", "voice": "alloy"}},
        "prompt_cache_breakpoint": {"file_id": "file_id_one"},
        "name": {"content": STRINGS["text"][0]},
        "filename": {"file_data": STRINGS["file_data"][0]},
        "file_data": {"filename": "tides.pdf"},
        "detail": {"image_url": data_url(PIXEL), "file_id": "file_id_one"},
        **dict.fromkeys(["responseSchema", "responseJsonSchema"], _JSON_OUT),
        **dict.fromkeys(["thought", "thoughtSignature", "partMetadata", "speechMetadata"], _TEXT),
        **dict.fromkeys(["mediaResolution", "mediaProcessing", "videoMetadata"], _MEDIA),
        **dict.fromkeys(["documentMetadata", "spreadsheetMetadata", "audioMetadata"], _MEDIA),
        "imageMetadata": _MEDIA,
    }
