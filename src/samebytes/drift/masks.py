"""`--mask`: hiding what differs in every run inside a string, such as a date."""

import re
from contextlib import suppress
from typing import Any

from samebytes.logs.call import Call
from samebytes.providers import APIS
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem

MODEL_MEMBERS = {api.recognition.model_member for api in APIS.values()}
NEEDS_BODIES = (
    "--mask needs bodies, and a call here has none; record with --keep-body, "
    "or give a baseline its new mask with --update"
)
_WEEKDAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATES = (
    r"\d{4}[-/]\d{2}[-/]\d{2}",
    r"\d{1,2}[./]\d{1,2}[./]\d{4}",
    rf"{_MONTH} {_DAY},? \d{{4}}",
    rf"{_DAY} {_MONTH},? \d{{4}}",
)
_BUILT_IN = {
    "uuid": r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    "date": rf"(?<!\d)(?:{_WEEKDAY},? )?(?:{'|'.join(_DATES)})(?!\d)",
    "time": (
        r"(?<!\d)\d{1,2}:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?!\d)"
        r"(?:\s?[AaPp][Mm]\b)?(?:Z|[+-]\d{2}:?\d{2})?"
    ),
}


def checked_mask(mask: str) -> str:
    try:
        pattern = re.compile(_BUILT_IN.get(mask, mask))
    except (re.error, OverflowError, RecursionError) as error:
        raise Problem(f"--mask {mask} is not a regular expression: {error}") from None
    if pattern.search("") or not pattern.sub("", "Always refund the order.").strip(" ."):
        raise Problem(f"--mask {mask} matches any text; give a pattern for just what varies")
    return mask


def is_met(mask: str, call: Call) -> bool:
    with suppress(InputError, RecursionError):  # told when the body is read
        body = call.body_value() if call.has_true_body else None
        return bool(masked(body, [mask]) != body)
    return False


def masked(body: Any, masks: list[str]) -> Any:
    """A copy with a placeholder for each match, in the strings that are values.

    The model's name stays, since a date in it is its version.
    """
    copy = _masked(body, masks)
    for name in MODEL_MEMBERS & body.keys() if isinstance(body, dict) else ():
        copy[name] = body[name]
    return copy


def _masked(value: Any, masks: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: _masked(member, masks) for name, member in value.items()}
    if isinstance(value, list):
        return [_masked(item, masks) for item in value]
    for mask in masks if isinstance(value, str) else ():
        placeholder = f"<{mask}>" if mask in _BUILT_IN else "<masked>"
        value = re.sub(_BUILT_IN.get(mask, mask), placeholder, value)
    return value
