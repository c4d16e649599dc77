"""The two bodies that `diff` is asked about, and its report on them."""

from itertools import islice
from typing import Any

from samebytes._fast import fingerprint
from samebytes.drift.pairing import pair_up, shelve
from samebytes.drift.shelf import new_shelf
from samebytes.logs import cassettes, har
from samebytes.logs.call import Call
from samebytes.logs.cassettes import YAML_START
from samebytes.logs.forms import calls_in
from samebytes.logs.reader import Reader, where
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, explained, label, opened
from samebytes.values.differences import differences
from samebytes.values.exact_json import decode
from samebytes.values.pointers import resolve

Picked = tuple[Call | None, Call | None]


def pick_calls(
    reader: Reader, paths: tuple[Named, Named], case: str | None, numbers: tuple[int, int] | None
) -> list[Picked]:
    """The calls to compare; or none, when a file could not be read and the reader has said so."""
    picked = []
    for side, path in enumerate(paths):
        complaints = reader.complaints
        if numbers:
            found = (call for call in reader.calls([path]) if call.number == numbers[side])
            calls, wanted = list(islice(found, 1)), str(numbers[side])
        elif case is not None:
            calls = [call for call in reader.calls([path]) if call.case == case]
            wanted = f"of the case {case!r}"
        else:
            calls, wanted = [_only_call(reader, path)], "at all"
        if not calls and reader.complaints > complaints:
            return []
        if not calls:
            raise Problem(f"{label(path)} has no call {wanted}")
        picked.append(calls)
    old, new = picked
    return [(old[0], new[0])] if len(old) == len(new) == 1 else _paired(old, new)


def _paired(old: list[Call], new: list[Call]) -> list[Picked]:
    """As `drift` pairs them."""
    was, now = ({call.number: call for call in calls} for calls in (old, new))
    with new_shelf() as shelf:
        for side, calls in enumerate((old, new)):
            shelve(shelf, side, calls, Reader(lambda _: None))  # the report tells of a bad body
        pair_up(shelf)
        return [
            (was[a.request.number] if a else None, now[b.request.number] if b else None)
            for _, a, b in shelf.pairs()
        ]


def _only_call(reader: Reader, path: Named) -> Call:
    """A log of one call gives that call. Any other JSON text stands for itself."""
    name = label(path)
    with opened(path) as file:
        unpacked = reader.unpacked(file, path)
        if unpacked.starts_like(YAML_START):
            first, *more = islice(reader.calls_of(unpacked, name), 2)
            if more:
                raise Problem(f"{name} holds more than one call; pick one with --calls")
            return first
        text = bytes(unpacked.whole())
    if unpacked.damage:
        raise Problem(unpacked.damage)
    try:
        value = decode(text)
    except InputError as error:
        raise explained(error, name, "; pick a call with --case or --calls") from None
    entries = value if isinstance(value, list) else [value]
    found = list(islice((call for entry in entries for call in calls_in(entry)), 2))
    if len(found) == 1 and isinstance(found[0], Call) and _wraps_a_body(found[0]):
        call = found[0]
    elif any(map(_is_capture, entries)) or any(getattr(call, "url", None) for call in found[1:]):
        raise Problem(f"{name} is a capture of several calls, or none; pick one with --calls")
    else:
        call = Call(body=value if isinstance(value, dict | list) else text.decode(), is_bare=True)
    call.file = name
    return call


def _is_capture(value: Any) -> bool:
    """Its headers and URLs hold keys, so it is never compared as plain JSON."""
    is_entry = resolve(value, "/request/headers") is not None
    return is_entry or any(form.entries_in(value) is not None for form in (har, cassettes))


def _wraps_a_body(call: Call) -> bool:
    """Any document may have a member called body, such as an email's text."""
    is_json = not isinstance(call.body, str) or call.body.lstrip().startswith("{")
    return not call.is_bare and (call.request_fp is not None or is_json)


def diff_report(picked: list[Picked]) -> dict[str, Any]:
    """Of several pairs, each has its own report under `pairs`."""
    old, new = picked[0]
    if len(picked) == 1 and old and new:
        return {"format": 1, **_compared(old, new)}
    pairs: list[dict[str, Any]] = [
        {"calls": [old and old.number, new and new.number]}
        | (_compared(old, new) if old and new else {"same_fingerprint": False, "differences": []})
        for old, new in picked
    ]
    return {
        "format": 1,
        "same_fingerprint": all(pair["same_fingerprint"] for pair in pairs),
        "differences": [found for pair in pairs for found in pair["differences"]],
        "pairs": pairs,
    }


def _compared(old: Call, new: Call) -> dict[str, Any]:
    (old_body, old_fp), (new_body, new_fp) = _body_of(old), _body_of(new)
    found = [each.row(show_text=True) for each in differences(old_body, new_body)]
    logged = [old.fingerprint, new.fingerprint]
    if old.altered or new.altered:
        old_fp = (logged[0] or old_fp) if old.altered else old_fp
        new_fp = (logged[1] or new_fp) if new.altered else new_fp
        unknown = (old.altered and not logged[0]) or (new.altered and not logged[1])
        if unknown and not found:
            raise Problem("what is left of the bodies is equal, and no request_fp shows the rest")
    elif old_fp == new_fp and logged[0] and logged[1] and logged[0] != logged[1]:
        old_fp, new_fp = logged[0], logged[1]
    return {
        "same_fingerprint": old_fp == new_fp,
        "fingerprints": [old_fp, new_fp],
        "from_records": [not old.is_bare, not new.is_bare],
        "body_altered": [old.altered, new.altered],
        "differences": found,
    }


def _body_of(call: Call) -> tuple[Any, str]:
    place = where(call.place()) if call.line else call.file
    if call.body is None:
        advice = "record with --keep-body or keep_body=True, or try drift"
        raise Problem(f"{place}: this record has no body; {advice}")
    try:
        body = call.body_value()
        return body, fingerprint(body)
    except InputError as error:
        marked = f" (the record says that it was {call.altered})" if call.altered else ""
        raise Problem(f"{place}: {error}{marked}") from None
