"""The search for the edits of a body that give a logged hash, the least surprising first.

A guess is a style (some edits, which bear on every member) and a choice for each member at the
top. Styles are few and dear. Choices are many and cheap, since they share a running hash.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any, NamedTuple

from samebytes.faults.entries.catalogue import Names, adding
from samebytes.traffic.explaining.edits import ABSENT, Choice, Edit, Hints, choices_for, edits_for
from samebytes.traffic.explaining.pieces import Effort, OutOfReach, Piece
from samebytes.traffic.explaining.writing import Hasher, Writer, writer_with
from samebytes.traffic.providers.common.api import Body

Habit = frozenset[str]  # the keys of the edits and choices that explained other calls
Style = tuple[Edit, ...]

_TO_BREAK_A_HABIT = 2
_BYTES_HASHED_IN_A_UNIT = 1500


class Hit(NamedTuple):
    logged: str
    value: Any
    faults: Names
    slips: tuple[str, ...]
    habit: Habit = frozenset()
    part: str | None = None


class _Option(NamedTuple):
    cost: int
    text: bytes  # with the separator before it; empty if the member is absent
    choice: Choice
    piece: Piece | None


class _Table(NamedTuple):
    cost: int
    style: Style
    writer: Writer
    slots: list[list[_Option]]  # in the order written; in each, the first option costs nothing


class Guesses:
    """All that is known of one body, which the searches from each habit share."""

    def __init__(self, body: Body, hints: Hints, spellings: list[Names], effort: Effort) -> None:
        self.effort, self.spellings = effort, spellings
        self._body, self._hints = body, hints
        self._sent = {name: Piece.of(name, value, effort) for name, value in body.items()}
        self.sample = {name: piece.sample for name, piece in self._sent.items()}
        self.edits = edits_for(self.sample, hints)
        self._plain = writer_with(frozenset()).write(self.sample) or b""
        self._bearing: dict[str, bool] = {}
        self._choices: dict[str | None, dict[str, list[Choice]]] = {}
        self._pieces: dict[str, Piece] = {}
        self._orders: dict[object, list[str]] = {}

    def bears(self, edit: Edit) -> bool:
        if edit.key not in self._bearing:
            self._bearing[edit.key] = self._bears(edit)
        return self._bearing[edit.key]

    def _bears(self, edit: Edit) -> bool:
        if edit.group in ("mode", "case"):  # these bear on members that were not sent, too
            return True
        if edit.rewrite:
            return any(piece.after(edit) is not piece for piece in self._sent.values())
        self.effort.left -= 50 + len(self._plain) / 3
        writer = writer_with(edit.faults)
        return not writer.is_incremental or writer.write(self.sample) not in (self._plain, None)

    def slots(self, style: Style, writer: Writer, habit: Habit) -> list[list[_Option]]:
        mode = next((edit.key for edit in style if edit.group == "mode"), None)
        if mode not in self._choices:
            self._choices[mode] = choices_for(self._body, self._hints, mode)
        rewrites = [edit for edit in style if edit.rewrite]
        slots = {}
        for name, choices in self._choices[mode].items():
            self.effort.left -= 3 + (2 + len(rewrites)) * len(choices) / 2
            usual = next((c for c in choices if c.key in habit), None) if habit else None
            options: dict[bytes, _Option] = {}
            for cost, choice in sorted((_cost(c, usual), i) for i, c in enumerate(choices)):
                try:
                    option = self._option(name, choices[choice], cost, rewrites, writer)
                except OutOfReach:
                    if not options:
                        raise
                else:
                    options.setdefault(option.text, option)
            written = next((o.piece.name for o in options.values() if o.piece), name)
            if written not in slots or b"" not in options or name in self._sent:
                slots[written] = list(options.values())
        key = (writer, *slots)
        if key not in self._orders:
            self.effort.left -= 40 + 4 * len(slots)
            self._orders[key] = writer.in_order(list(slots))
        return [slots[name] for name in self._orders[key]]

    def _option(
        self, name: str, choice: Choice, cost: int, rewrites: list[Edit], writer: Writer
    ) -> _Option:
        if choice.value is ABSENT:
            return _Option(cost, b"", choice, None)
        if choice.key not in self._pieces:
            is_sent = choice.slip is None
            self._pieces[choice.key] = (
                self._sent[name] if is_sent else Piece.of(name, choice.value, self.effort)
            )
        piece = self._pieces[choice.key]
        for edit in rewrites:
            piece = piece.after(edit)
        return _Option(cost, piece.text(writer), choice, piece)

    def hit(self, table: _Table, chosen: list[_Option], logged: str) -> Hit:
        present = [option for option in chosen if option.piece]
        pieces = [self._pieces[option.choice.key] for option in present]
        slips = [option.choice.slip for option in chosen]
        for edit in table.style:
            before, pieces = pieces, [piece.after(edit) for piece in pieces]
            slips += [edit.slip] if pieces != before else []
        keys = {edit.key for edit in table.style}
        keys |= {option.choice.key for option in chosen if option.choice.slip or option.choice.cost}
        value = {piece.name: piece.value for piece in pieces}
        named = tuple(filter(None, dict.fromkeys(slips)))
        return Hit(logged, value, table.writer.faults, named, frozenset(keys))


def _cost(choice: Choice, usual: Choice | None) -> int:
    if usual is None or choice is usual:
        return 0 if usual else choice.cost
    return choice.cost or _TO_BREAK_A_HABIT


class Ladder:
    """The guesses that start from one habit, a rung for each total cost."""

    def __init__(self, guesses: Guesses, habit: Habit) -> None:
        self._guesses, self._habit = guesses, habit
        self._tables: list[_Table] = []
        self._met: set[object] = set()
        self._usual = {e.key for e in guesses.edits if e.key in habit and guesses.bears(e)}
        self._rank = {edit.key: rank for rank, edit in enumerate(guesses.edits)}
        self._by_key = {edit.key: edit for edit in guesses.edits}
        self._changes: list[tuple[int, Edit]] = []  # to take up an edit, or to give a usual one up

    def climb(self, rung: int, logged: Collection[str]) -> Hit | None:
        """Tries the guesses that cost just so much. Rungs are climbed in order, from 0."""
        effort = self._guesses.effort
        for edit in self._guesses.edits:
            cost = _TO_BREAK_A_HABIT if edit.key in self._usual else edit.cost
            if cost == rung and effort.left > 0 and self._guesses.bears(edit):
                self._changes.append((cost, edit))
        for table in self._each_table(rung):
            if effort.left <= 0:
                break
            if found := _hash_choices(table, rung - table.cost, logged, effort):
                return self._guesses.hit(table, *found)
        return None

    def _each_table(self, rung: int) -> Iterator[_Table]:
        yield from tuple(self._tables)
        for changed in _adding_up_to(rung, self._changes):
            self._guesses.effort.left -= 6
            if self._guesses.effort.left <= 0:
                return
            keys = self._usual ^ {edit.key for edit in changed}
            style = tuple(self._by_key[key] for key in sorted(keys, key=self._rank.__getitem__))
            groups = [edit.group for edit in style if edit.group]
            if len(set(groups)) == len(groups) and all(e.needs in keys for e in style if e.needs):
                yield from self._new_tables(rung, style)

    def _new_tables(self, cost: int, style: Style) -> Iterator[_Table]:
        faults: Names = frozenset()
        for edit in style:
            faults = adding(faults, sorted(edit.faults)) if faults else edit.faults
        for spelling in self._guesses.spellings:
            writer = writer_with(adding(faults, spelling))
            with suppress(OutOfReach):
                slots = self._guesses.slots(style, writer, self._habit)
                texts = (option.text for slot in slots for option in slot)
                look = (writer.fingerprint_of(b""), *(writer.layout or ()), *texts)
                if writer.layout and look not in self._met:
                    self._met.add(look)
                    self._tables.append(_Table(cost, style, writer, slots))
                    yield self._tables[-1]


def _adding_up_to(total: int, changes: Sequence[tuple[int, Edit]]) -> Iterator[Style]:
    """`changes` are in order of cost."""
    if total == 0:
        yield ()
    for index, (cost, edit) in enumerate(changes):
        if cost == total:
            yield (edit,)
        elif 2 * cost <= total:
            for more in _adding_up_to(total - cost, changes[index + 1 :]):
                yield (edit, *more)
        elif cost > total:
            return


def _hash_choices(
    table: _Table, total: int, logged: Collection[str], effort: Effort
) -> tuple[list[_Option], str] | None:
    """Hashes each way to choose that costs just `total`, until one was logged."""
    writer, slots = table.writer, table.slots
    head, comma, tail = writer.layout or (b"{", b",", b"}")
    label, spell = writer.label, writer.hash_text
    usual = [slot[0].text and comma + slot[0].text for slot in slots]
    text = memoryview(b"".join([*usual, tail]))
    starts = [0, *accumulate(map(len, usual))]
    others = [
        (index, [(o.cost, o.text and comma + o.text, o) for o in slot[1:] if o.cost <= total])
        for index, slot in enumerate(slots)
        if len(slot) > 1 and slot[1].cost <= total
    ]
    # A hash that cannot be shared pays for the whole text at every guess.
    toll = 2 if writer.is_incremental else 8 + len(text) / 200
    effort.left -= 10 + len(slots) + len(text) / 8000
    chosen = [slot[0] for slot in slots]

    def finish(hasher: Hasher, done: int, skip: int) -> str | None:
        hasher.update(text[done + skip :] if done < starts[-1] else tail)
        effort.left -= toll + (len(text) - done) / _BYTES_HASHED_IN_A_UNIT
        value = label + spell(hasher.digest())
        return value if value in logged else None

    def walk(hasher: Hasher, first: int, done: int, left: int, skip: int) -> str | None:
        """`text` is hashed up to `done`. `skip` leaves out the comma before the first member."""
        for position in range(first, len(others)):
            index, options = others[position]
            effort.left -= 0.2
            if options[0][0] > left or effort.left <= 0:
                continue
            if done < starts[index]:
                hasher.update(text[done + skip : starts[index]])
                effort.left -= 0.4 + (starts[index] - done) / _BYTES_HASHED_IN_A_UNIT
                done, skip = starts[index], 0
            for cost, piece, option in options:
                if cost > left:
                    break
                branch, end = hasher.copy(), starts[index + 1]
                branch.update(piece[skip:])
                effort.left -= 1 + len(piece) / _BYTES_HASHED_IN_A_UNIT
                if found := (
                    walk(branch, position + 1, end, left - cost, 0 if piece else skip)
                    if cost < left
                    else finish(branch, end, 0 if piece else skip)
                ):
                    chosen[index] = option
                    return found
        return None

    start = writer.hasher()
    start.update(head)
    found = walk(start, 0, 0, total, len(comma)) if total else finish(start, 0, len(comma))
    return (chosen, found) if found else None
