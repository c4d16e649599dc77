"""The two bodies that `diff` is asked about, and its report on them."""

from itertools import islice
from typing import Any

from samebytes._fast import fingerprint
from samebytes.files.printable import count
from samebytes.files.problem import Problem
from samebytes.files.reading import Named, explained, label, opened
from samebytes.reference.errors import InputError
from samebytes.traffic.comparing.differences import differences
from samebytes.traffic.exact_json import decode
from samebytes.traffic.logs.call import Call
from samebytes.traffic.logs.forms import calls_in
from samebytes.traffic.logs.reader import Reader, where
from samebytes.traffic.logs.retries import last_attempts


def pick_calls(
    reader: Reader, paths: tuple[Named, Named], case: str | None, numbers: tuple[int, int] | None
) -> list[Call]:
    """One from each file; or none, when a file could not be read and the reader has said so."""
    picked = []
    for side, path in enumerate(paths):
        complaints = reader.complaints
        if numbers:
            found = (call for call in reader.calls([path]) if call.number == numbers[side])
            call, wanted = next(found, None), str(numbers[side])
        elif case is not None:
            call, wanted = _call_of_case(reader, path, case), f"of the case {case!r}"
        else:
            call, wanted = _only_call(reader, path), "at all"
        if call is None and reader.complaints > complaints:
            return []
        if call is None:
            raise Problem(f"{label(path)} has no call {wanted}")
        picked.append(call)
    return picked


def _only_call(reader: Reader, path: Named) -> Call:
    """A log of one call gives that call. Any other JSON text stands for itself."""
    name = label(path)
    with opened(path) as file:
        unpacked = reader.unpacked(file, path)
        text = bytes(unpacked.whole())
    if unpacked.damage:
        raise Problem(unpacked.damage)
    try:
        value = decode(text)
    except InputError as error:
        raise explained(error, name, "; pick a call with --case or --calls") from None
    entries = value if isinstance(value, list) else [value]
    calls = list(islice((call for entry in entries for call in calls_in(entry)), 2))
    if len(calls) == 1 and isinstance(calls[0], Call) and _wraps_a_body(calls[0]):
        call = calls[0]
    else:
        call = Call(body=value if isinstance(value, dict | list) else text.decode(), is_bare=True)
    call.file = name
    return call


def _wraps_a_body(call: Call) -> bool:
    """Any document may have a member called body, such as an email's text."""
    is_json = not isinstance(call.body, str) or call.body.lstrip().startswith("{")
    return not call.is_bare and (call.request_fp is not None or is_json)


def _call_of_case(reader: Reader, path: Named, case: str) -> Call | None:
    found = last_attempts(call for call in reader.calls([path]) if call.case == case)
    if len(found) > 1:
        numbers = ", ".join(str(call.number) for call in found[:10])
        raise Problem(
            f"{label(path)} has {count(len(found), 'call')} of that case ({numbers}); "
            "pick one with --calls"
        )
    return found[0] if found else None


def diff_report(old: Call, new: Call) -> dict[str, Any]:
    (old_body, old_fp), (new_body, new_fp) = _body_of(old), _body_of(new)
    return {
        "format": 1,
        "same_fingerprint": old_fp == new_fp,
        "fingerprints": [old_fp, new_fp],
        "from_records": [not old.is_bare, not new.is_bare],
        "body_altered": [old.altered, new.altered],
        "differences": [found.row(show_text=True) for found in differences(old_body, new_body)],
    }


def _body_of(call: Call) -> tuple[Any, str]:
    place = where(call.place()) if call.line else call.file
    if call.body is None:
        raise Problem(f"{place}: this record has no body; record with keep_body=True, or try drift")
    try:
        body = call.body_value()
        return body, fingerprint(body)
    except InputError as error:
        marked = f" (the record says that it was {call.altered})" if call.altered else ""
        raise Problem(f"{place}: {error}{marked}") from None
