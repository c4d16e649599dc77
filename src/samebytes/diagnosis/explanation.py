"""From a guess whose hash matched to what is said of it: kinds, known faults and differences."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from samebytes.diagnosis import substitutes
from samebytes.diagnosis.edit_search import Guess
from samebytes.diagnosis.edits import KINDS, REORDERED
from samebytes.diagnosis.observation import Observation
from samebytes.diagnosis.substitutes import Substitute
from samebytes.diagnosis.writers import Writer, as_json
from samebytes.faults.entries.catalogue import FAULTS, Names, in_order, model_with
from samebytes.faults.model.perform import perform
from samebytes.values.differences import fingerprint_differences

# The kinds of mistake that are no fault of a hash function. JSON output calls them `slips`.
CAUSES = {k.name: k.cause for k in KINDS if k.name not in FAULTS} | substitutes.CAUSES
_DROPPING_AT_TOP = ("drops-stream", "drops-user", "drops-metadata")
_USUAL_SORTS = ("sorts-by-code-point", "integer-keys-first", "sorts-by-locale")

Differences = tuple[tuple[str, str], ...]  # pointer and kind


class Explanation(NamedTuple):
    logged: str
    faults: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    differences: Differences = ()
    part: str | None = None  # the pointer of what was hashed all alone


def of_guess(body: Any, guess: Guess, logged: str, spelling: Names) -> Explanation | None:
    value = guess.applied_to(body)
    if (faults := _faults_of(guess.writer, value)) is None:
        return None
    for edit in guess.edits:  # one that an earlier call suggested may do nothing to this body
        fewer = guess._replace(edits=tuple(each for each in guess.edits if each is not edit))
        if guess.writer.write(fewer.applied_to(body)) == guess.writer.write(value):
            guess = fewer
    names = dict.fromkeys(edit.kind for edit in guess.edits)
    if REORDERED in names or "sorts-top-level-only" in faults:
        faults = _with_a_usual_sort(faults, _as_written(guess.writer, value))
    kinds = tuple(name for name in names if name in CAUSES)
    faults |= spelling.union(names.keys() & FAULTS.keys() - {REORDERED})
    if "renamed" not in kinds:
        faults |= _faults_that_drop(body, value)
    return Explanation(logged, in_order(faults), kinds, _differences(body, value))


def of_substitute(body: Any, found: Substitute, logged: str, spelling: Names) -> Explanation | None:
    if found.writer is None:
        return Explanation(logged, in_order(spelling), (found.kind,), (), found.part)
    if (faults := _faults_of(found.writer, found.value)) is None:
        return None
    differences = (("", "changed"),) if found.part else _differences(body, found.value)
    return Explanation(logged, in_order(faults | spelling), (found.kind,), differences, found.part)


def of_faults(sent: bytes, faults: Iterable[str], logged: str) -> Explanation:
    """For known faults that give the hash from the body as it was sent."""
    names, differences = frozenset(faults), Differences()
    if "hashes-raw-input" not in names:
        # The spec may refuse the body, and some faults write what is no JSON.
        with suppress(ValueError, TypeError, RecursionError):
            written = perform(model_with(names), "canonicalize", sent)
            differences = _differences(json.loads(sent), json.loads(written))
    return Explanation(logged, in_order(names), (), differences)


def _faults_of(writer: Writer, value: Any) -> Names | None:
    """Those of its faults that show in this value. None if the model does not bear them out."""
    if not writer.faults:
        return writer.faults
    seen = _as_written(writer, value)
    return seen.fewest(writer.faults) if seen.is_reproduced_by(writer.faults) else None


def _as_written(writer: Writer, value: Any) -> Observation:
    return Observation("canonicalize", as_json(value), writer.write(value))


def _with_a_usual_sort(faults: Names, seen: Observation) -> Names:
    """An order that a common way to sort gives is more likely that than a service's own."""
    others = faults - {REORDERED, "sorts-top-level-only"}
    if seen.is_reproduced_by(others):
        return others
    return next(filter(seen.is_reproduced_by, (others | {name} for name in _USUAL_SORTS)), faults)


def _faults_that_drop(body: Any, hashed: Any) -> Names:
    """Those that leave out just the missing members at the top, so that --accept can name them."""
    if type(body) is not dict or type(hashed) is not dict:
        return frozenset()
    missing, names, covered = body.keys() - hashed.keys(), set(), set()
    for name in _DROPPING_AT_TOP:
        kept = perform(model_with(frozenset({name})), "canonicalize", as_json(dict.fromkeys(body)))
        if (dropped := body.keys() - json.loads(kept)) and dropped <= missing:
            names.add(name)
            covered |= dropped
    return frozenset(names if covered == missing else ())


def _differences(body: Any, hashed: Any) -> Differences:
    return tuple(
        (found.pointer, "changed" if found.kind == "moved" else found.kind)
        for found in fingerprint_differences(body, hashed)
    )
