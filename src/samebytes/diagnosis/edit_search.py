"""The guesses at what a service hashed in place of the body that it sent, the likeliest first.

A guess is some edits of the body (edits.py), and a way to write the result (writers.py). Each has
a cost. All the guesses that cost 0 come first, then all that cost 1, and so on.

Say that a service sent `{"model":"m","stream":true}` and hashed `{"model":"m","seed":null}`.
Removing `stream` is of the kind `added-by-sdk`, which costs 1. Adding `seed` costs 1, and its
kind, `null-for-absent`, 2. The canonical writer costs nothing, so the guess comes at a cost of 4.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from samebytes.diagnosis.clues import Clues
from samebytes.diagnosis.edits import KINDS, REORDERED
from samebytes.diagnosis.places import Change
from samebytes.diagnosis.writers import Writer, with_bare_undefined, writers_for

_HIGHEST_COST = 24
_FEW_NAMES = 3


class Edit(NamedTuple):
    kind: str
    cost: int
    change: Change


class Guess(NamedTuple):
    edits: tuple[Edit, ...]
    writer: Writer

    def applied_to(self, body: Any) -> Any:
        for edit in self.edits:
            body = edit.change(body)
        return body


class Choices(NamedTuple):
    """What guesses are made of."""

    edits: Sequence[Edit] = ()
    writers: Sequence[Writer] = ()


class _Group(NamedTuple):
    """The edits of one kind, the cheapest first."""

    cost: int  # of using the kind at all
    edits: list[Edit]


def choices_for(clues: Clues, order_is_known: bool) -> Choices:
    edits = [Edit(kind.name, *edit) for kind in KINDS for edit in kind.edits(clues)]
    writers = writers_for(clues.body)
    if not order_is_known and len(clues.names) <= _FEW_NAMES:
        # The service's own order may be sorted at the top by chance, so claim only `keys-unsorted`.
        writers = [each for each in writers if "sorts-top-level-only" not in each.faults]
    return Choices(edits, writers)


def guesses(
    body: Any, choices: Choices, earlier: Guess | None = None
) -> Iterator[tuple[Guess, bytes]]:
    """Each with its text. The parts of a guess that explained an `earlier` call cost nothing."""
    free = [edit._replace(cost=0) for edit in earlier.edits] if earlier else []
    writers = [earlier.writer._replace(cost=0), *choices.writers] if earlier else choices.writers
    groups = []
    for kind in KINDS:
        edits = [edit for edit in (*free, *choices.edits) if edit.kind == kind.name]
        cost = 0 if any(edit.kind == kind.name for edit in free) else kind.cost
        groups += [_Group(cost, sorted(edits, key=lambda edit: edit.cost))] if edits else []

    for total in range(_HIGHEST_COST + 1):
        for edits_made, value, left in _edited(body, (), groups, total):
            is_reordered = any(edit.kind == REORDERED for edit in edits_made)
            for writer in writers:
                if writer.cost == left and (writer.keeps_order or not is_reordered):
                    yield Guess(edits_made, writer), with_bare_undefined(writer.write(value))


def _edited(
    value: Any, made: tuple[Edit, ...], groups: list[_Group], left: int
) -> Iterator[tuple[tuple[Edit, ...], Any, int]]:
    """Each way to make more edits for at most `left`: the edits, the result, and what is left."""
    for index, group in enumerate(groups):
        for position, edit in enumerate(group.edits):
            cost = group.cost + edit.cost
            if cost > left:
                break
            later = [_Group(0, group.edits[position + 1 :]), *groups[index + 1 :]]
            yield from _edited(edit.change(value), (*made, edit), later, left - cost)
    yield made, value, left
