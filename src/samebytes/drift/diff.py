"""The two bodies that `diff` is asked about, and its report on them."""

from itertools import islice
from typing import Any

from samebytes._fast import fingerprint
from samebytes.drift.options import Options
from samebytes.drift.outlines import (
    as_outline,
    has_only_an_outline,
    outline_differences,
    refuse_several_keys,
)
from samebytes.drift.pairing import add_call, pair_up
from samebytes.drift.request import request_of
from samebytes.drift.store import new_store
from samebytes.logs.call import Call
from samebytes.logs.one_call import only_call
from samebytes.logs.reader import Reader, where
from samebytes.reference.errors import InputError
from samebytes.system.outline_key import KEY_VARIABLE
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, label
from samebytes.values.differences import differences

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
            calls, wanted = [only_call(reader, path)], "at all"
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
    silent = Reader(lambda _: None)  # the report tells of a bad body
    with new_store() as store:
        for side, calls in enumerate((old, new)):
            for call in calls:
                add_call(store, side, call, silent, Options())
        pair_up(store, Options())
        return [
            (was[a.number] if a else None, now[b.number] if b else None)
            for _, a, b in store.pairs()
        ]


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
    from_outlines = old.body is None or new.body is None
    if from_outlines:
        (old_outline, old_fp), (new_outline, new_fp) = _outline_of(old, new), _outline_of(new, old)
        refuse_several_keys({old_outline["key_id"], new_outline["key_id"]})
        every = outline_differences(old_outline, new_outline)
    else:
        (old_body, old_fp), (new_body, new_fp) = _body_of(old), _body_of(new)
        every = differences(old_body, new_body)
    found = [each.row(show_text=True) for each in every]
    if not found and any(call.altered and not call.fingerprint for call in (old, new)):
        raise Problem("what is left of the bodies is equal, and no request_fp shows the rest")
    if old_fp == new_fp and old.fingerprint and new.fingerprint not in (None, old.fingerprint):
        old_fp, new_fp = old.fingerprint, str(new.fingerprint)  # masked, though it does not say so
    return {
        "same_fingerprint": old_fp == new_fp,
        "fingerprints": [old_fp, new_fp],
        "from_records": [not old.is_bare, not new.is_bare],
        "body_altered": [old.altered, new.altered],
        "differences": found,
    } | ({"from_outlines": True} if from_outlines else {})


def _outline_of(call: Call, other: Call) -> tuple[Any, str]:
    outlined = as_outline(call)
    if not has_only_an_outline(outlined):
        if call.body is not None and other.outline is not None:
            raise Problem(f"{_place(call)}: set {KEY_VARIABLE} to compare a body with an outline")
        advice = "record with --keep-body or keep_body=True, or try drift"
        lacking = call if call.body is None else other
        raise Problem(f"{_place(lacking)}: this record has no body or outline; {advice}")
    faults: list[str] = []
    request = request_of(outlined, Reader(faults.append), Options())
    if faults or not request.logged:
        raise Problem(faults[0] if faults else f"{_place(call)}: this record has no fingerprint")
    return outlined.outline, request.logged


def _place(call: Call) -> str:
    return where(call.place()) if call.line else call.file


def _body_of(call: Call) -> tuple[Any, str]:
    try:
        body = call.body_value()
        hashed = fingerprint(body)
        return body, call.fingerprint if call.altered and call.fingerprint else hashed
    except InputError as error:
        marked = f" (the record says that it was {call.altered})" if call.altered else ""
        raise Problem(f"{_place(call)}: {error}{marked}") from None
