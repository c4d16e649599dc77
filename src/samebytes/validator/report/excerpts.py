"""A failure's input and outputs, cut to a line each, with invisible characters spelled out."""

import json
import re
from collections.abc import Sequence
from typing import Any

from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED
from samebytes.system.printable import clip, first_difference, visible_bytes
from samebytes.targets.secrets import hidden
from samebytes.targets.target import Reply

_INPUT_WIDTH = 240
_OUTPUT_BYTES = 84
_BYTES_BEFORE = 36
_MEMBER_ORDER = {"name": -5, "digest": -4, "index": -3, "category": -2, "kind": -1}


def json_text(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def text_of(given: Input) -> bytes:
    """The JSON text that an operation takes, or else its members as one."""
    if isinstance(given, bytes):
        return given
    return bytes(given["json"]) if "json" in given else json_text(given)


def shown_input(given: Input) -> str:
    if not isinstance(given, bytes):
        if "key" in given:
            return (
                f"{shown_input(given['json'])} with the key {shown_input(json_text(given['key']))}"
            )
        given = re.sub(rb'"name":(".*?"),"digest":"(\w{8})\w*"', rb'\1:"\2..."', json_text(given))
    return clip(visible_bytes(given[: _INPUT_WIDTH * 4 + 4]), _INPUT_WIDTH) or "(empty)"


def shown_outputs(expected: Any, reply: Reply, secrets: Sequence[str]) -> dict[str, Any]:
    """Both outputs, cut to the stretch around the first byte that differs."""
    if reply.failure:
        return {"expected": _whole(expected, ())}
    if expected is REFUSED or reply.outcome is REFUSED:
        return {"expected": _whole(expected, ()), "got": _whole(reply.outcome, secrets)}
    as_text = isinstance(expected, bytes | str) and isinstance(reply.outcome, bytes | str)
    right, wrong = _as_bytes(expected, as_text), _as_bytes(reply.outcome, as_text)
    offset = first_difference(right, wrong)
    start = 0 if len(right) <= _OUTPUT_BYTES else max(0, offset - _BYTES_BEFORE)
    start, split = _character_start(right, start), _character_start(right, offset)
    shared = ("..." if start else "") + visible_bytes(right[start:split])
    rest = max(start + _OUTPUT_BYTES - split, 12)
    return {
        "expected": shared + _stretch(right[split:], rest),
        "got": shared + _stretch(_hide(wrong, split, secrets), rest),
        "first_difference": {"byte": offset, "column": len(shared)},
    }


def _hide(wrong: bytes, split: int, secrets: Sequence[str]) -> bytes:
    """`wrong` from `split` on. A secret may begin earlier, by agreeing with the right bytes."""
    text = wrong.decode(errors="surrogateescape")
    return hidden(text, secrets).encode(errors="surrogateescape")[split:]


def _whole(outcome: Any, secrets: Sequence[str]) -> str:
    if outcome is REFUSED:
        return "(a refusal)"
    data = _as_bytes(outcome, isinstance(outcome, bytes | str))
    return _stretch(_hide(data, 0, secrets), _OUTPUT_BYTES) or "(nothing)"


def _stretch(data: bytes, size: int) -> str:
    end = _character_start(data, size)
    return visible_bytes(data[:end]) + ("..." if end < len(data) else "")


def _character_start(data: bytes, offset: int) -> int:
    starts = (at for at in range(offset, max(offset - 4, -1), -1) if not _continues(data, at))
    return next(starts, offset)


def _continues(data: bytes, offset: int) -> bool:
    return offset < len(data) and data[offset] & 0xC0 == 0x80


def _as_bytes(outcome: Any, as_text: bool) -> bytes:
    if isinstance(outcome, bytes):
        return outcome
    if as_text:
        return str.encode(outcome)
    return json_text(_in_order(outcome))


def _in_order(value: Any) -> Any:
    """The order of members does not count, so it must not look like the difference."""
    if isinstance(value, list):
        return [_in_order(item) for item in value]
    if isinstance(value, dict):
        names = sorted(value, key=lambda name: (_MEMBER_ORDER.get(name, 0), name))
        return {name: _in_order(value[name]) for name in names}
    return int(value) if isinstance(value, float) and value.is_integer() else value
