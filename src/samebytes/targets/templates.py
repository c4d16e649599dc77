"""JSON text with a place in it for the input."""

import json
from pathlib import Path

from samebytes.reference.canonical import canonicalize_json
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem
from samebytes.system.reading import explained, label, read_text

_PLACE = '"$INPUT"'
_TURN = [{"role": "user", "content": "Hi"}]
# A schema's `const` is the one place in all three APIs where any JSON value is valid.
_SCHEMA = {"type": "object", "properties": {"a": {"const": "$INPUT"}}}
REQUESTS = {
    "chat": {
        "model": "gpt-4o",
        "messages": _TURN,
        "tools": [{"type": "function", "function": {"name": "f", "parameters": _SCHEMA}}],
    },
    "responses": {
        "model": "gpt-4o",
        "input": _TURN,
        "tools": [{"type": "function", "name": "f", "parameters": _SCHEMA, "strict": False}],
    },
    "anthropic": {
        "model": "claude-sonnet-4-5",
        "max_tokens": 16,
        "messages": _TURN,
        "tools": [{"name": "f", "input_schema": _SCHEMA}],
    },
}


def request_template(name: str) -> bytes:
    """What `--within` names: one of `REQUESTS`, or a file."""
    if name in REQUESTS:
        return json.dumps(REQUESTS[name], separators=(",", ":")).encode()
    if name != "-" and not Path(name).exists():
        raise Problem(f"--within takes {', '.join(REQUESTS)} or a file, and {label(name)} is none")
    return read_template(name)


def read_template(path: str) -> bytes:
    text = read_text(path).strip()
    if _PLACE not in text:
        raise Problem(f"{label(path)} has no {_PLACE}; write it, in quotes, where the input goes")
    try:
        canonicalize_json(text)
    except InputError as error:
        raise explained(error, label(path)) from None
    return text.encode()


def filled(template: bytes | None, text: bytes) -> bytes:
    return text if template is None else template.replace(_PLACE.encode(), text)
