"""The keywords that an SDK has moved from a schema into its `description`.

SDKs do that with what a provider does not support, and still hold the reply to it. Anthropic's
write "{minimum: 2, format: uuid}", the AI SDK "min length: 2; format: uuid.", and pydantic-ai
"(minLength=2)".
"""

import json
import re
from contextlib import suppress
from typing import Any

from samebytes.recording.stand_in.patterns import in_python

_KINDS: dict[str, type | tuple[type, ...]] = {
    "minimum": (int, float),
    "maximum": (int, float),
    "exclusiveMinimum": (int, float),
    "exclusiveMaximum": (int, float),
    "multipleOf": (int, float),
    "minLength": int,
    "maxLength": int,
    "minItems": int,
    "maxItems": int,
    "uniqueItems": bool,
    "pattern": str,
    "format": str,
    "enum": list,
    "const": object,
}
_KEYWORDS = {keyword.lower(): keyword for keyword in _KINDS}
_NAME = re.compile(r"(?:^|[{(]|[,;] )([A-Za-z$]+(?: [a-z]+)?)(?:: |=)")


def described_keywords(schema: dict[str, Any]) -> dict[str, Any]:
    last_line = str(schema.get("description", "")).rpartition("\n")[2]
    _, *names_and_texts = _NAME.split(re.sub(r"[}).]$", "", last_line))
    found: dict[str, Any] = {}
    for name, text in zip(names_and_texts[::2], names_and_texts[1::2], strict=True):
        keyword = _KEYWORDS.get(name.replace(" ", "").lower())
        value: Any = text
        with suppress(ValueError):
            value = json.loads("true" if text == "True" else text)
        if keyword and isinstance(value, _KINDS[keyword]):
            found[keyword] = value
    try:
        re.compile(in_python(found.get("pattern", "")))
    except re.error:
        del found["pattern"]
    return found
