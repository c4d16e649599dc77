"""A record's outline, standing in for its body."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from samebytes._fast import fingerprint
from samebytes.logs.call import Call
from samebytes.prompts.stubs import is_stub
from samebytes.reference.errors import InputError
from samebytes.reference.outline import RULES, outline
from samebytes.system.outline_key import KEY_VARIABLE, outline_key
from samebytes.system.problem import Problem
from samebytes.values.differences import Difference, differences
from samebytes.values.pointers import resolve


def has_only_an_outline(call: Call) -> bool:
    return not call.has_true_body and call.blocks is None and _has_outline(call)


def as_outline(call: Call) -> Call:
    """The call with only an outline, if it has one, or a body and there is a key to make one."""
    if _has_outline(call):
        return replace(call, body=None, blocks=None, request_fp=_fingerprint(call))
    if call.has_true_body and (key := outline_key()):
        with suppress(InputError):  # told when the body is read
            return as_outline(replace(call, outline=outline(call.body_value(), key)))
    return call


def refuse_several_keys(key_ids: set[str | None]) -> None:
    """REC-16"""
    if len(key_ids - {None}) > 1:
        raise Problem(
            "these outlines were made under different keys, so they cannot be compared; "
            f"give both runs, and this command if a log has bodies, one {KEY_VARIABLE}"
        )


def outline_differences(old: Any, new: Any) -> Iterator[Difference]:
    """A stub has no text to show, and only a stub keeps the order of names."""
    for found in differences(old["shape"], new["shape"]):
        sides = found.old, found.new
        if all(map(is_stub, sides)) and len({side.split(":")[0] for side in sides}) == 1:
            yield Difference(found.pointer, "key-order")
        elif any(is_stub(side) or isinstance(side, dict | list) for side in sides):
            if found.kind != "key-order":
                yield Difference(found.pointer, found.kind)
        else:
            yield found


def _has_outline(call: Call) -> bool:
    return bool(resolve(call.outline, "/rules") == RULES)


def _fingerprint(call: Call) -> str | None:
    if call.fingerprint is None and call.has_true_body:
        with suppress(InputError):
            return fingerprint(call.body_value())
    return call.request_fp
