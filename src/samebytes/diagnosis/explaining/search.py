"""The search for the edits of a body that give a logged hash, the least surprising first.

A guess is a style (some edits, which bear on every member) and a choice for each member at the
top. Styles are few and dear. Choices are many and cheap, since they share a running hash.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from samebytes.diagnosis.explaining.choosing import Option, Slots, logged_choice
from samebytes.diagnosis.explaining.edits import ABSENT, Choice, Edit, Hints, choices_for, edits_for
from samebytes.diagnosis.explaining.writing import Writer, writer_with
from samebytes.diagnosis.explaining.written_members import Effort, OutOfReach, Piece
from samebytes.faults.entries.catalogue import Names, adding
from samebytes.providers.common.splitting import Body

Habit = frozenset[str]  # the keys of the edits and choices that explained other calls
Style = tuple[Edit, ...]

_TO_BREAK_A_HABIT = 2
_SHARE_FALLS = 3  # with each point that a style costs
_DEAREST_CHOICES = 24
_FIRST_HURRIED_RUNG = 4  # below it, the least cost strictly comes first


class Hit(NamedTuple):
    logged: str
    value: Any
    faults: Names
    slips: tuple[str, ...]
    habit: Habit = frozenset()
    part: str | None = None


@dataclass(slots=True)
class _Table:
    cost: int
    style: Style
    writer: Writer
    slots: Slots
    untried: int = 0  # the least total of choices that has not been hashed
    spent: float = 0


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
        self._options: dict[object, dict[str, list[Option]]] = {}
        self._pieces: dict[str, Piece] = {}
        self._orders: dict[object, list[str]] = {}

    def bears(self, edit: Edit) -> bool:
        if edit.key not in self._bearing:
            self._bearing[edit.key] = self._bears(edit)
        return self._bearing[edit.key]

    def _bears(self, edit: Edit) -> bool:
        if edit.group in ("mode", "case", "order"):  # these bear on members that were not sent, too
            return True
        if edit.rewrite:
            return any(piece.after(edit) is not piece for piece in self._sent.values())
        self.effort.left -= 50 + len(self._plain) / 3
        writer = writer_with(edit.faults)
        return not writer.is_incremental or writer.write(self.sample) not in (self._plain, None)

    def slots(self, style: Style, writer: Writer, habit: Habit) -> Slots:
        mode = next((edit.key for edit in style if edit.group == "mode"), None)
        rewrites = [edit for edit in style if edit.rewrite]
        faults = [edit.faults for edit in style if edit.faults]
        slots = {}
        unedited = self._unedited(mode, habit)
        first = [name for edit in style for name in edit.first if name in unedited]
        for name in dict.fromkeys([*first, *unedited]):
            bare = unedited[name]
            self.effort.left -= 1.5 + len(bare) * (1 + len(rewrites) / 4 + len(faults))
            options: dict[bytes, Option] = {}
            written = name
            for option in bare:
                if piece := option.piece:
                    for edit in rewrites:
                        piece = piece.after(edit)
                    bearing = tuple(filter(piece.is_altered_by, faults))
                    option = Option(
                        option.cost, piece.text(_with_all(bearing)), option.choice, piece
                    )
                    written = piece.name
                options.setdefault(option.text, option)
            if written not in slots or name in self._sent:  # two names may be renamed to one
                slots[written] = list(options.values())
        key = (writer, *slots)
        if key not in self._orders:
            self.effort.left -= 40 + 4 * len(slots)
            self._orders[key] = writer.in_order(list(slots))
        return [slots[name] for name in self._orders[key]]

    def _unedited(self, mode: str | None, habit: Habit) -> dict[str, list[Option]]:
        if (mode, habit) not in self._options:
            self._options[mode, habit] = {
                name: sorted(self._options_of(name, choices, habit), key=lambda each: each.cost)
                for name, choices in choices_for(self._body, self._hints, mode).items()
            }
        return self._options[mode, habit]

    def _options_of(self, name: str, choices: list[Choice], habit: Habit) -> Iterator[Option]:
        usual = next((choice for choice in choices if choice.key in habit), None)
        for choice in choices:
            if choice.value is not ABSENT and choice.key not in self._pieces:
                self._pieces[choice.key] = (
                    Piece.of(name, choice.value, self.effort) if choice.slip else self._sent[name]
                )
            yield Option(_cost(choice, usual), b"", choice, self._pieces.get(choice.key))

    def hit(self, table: _Table, chosen: list[Option], logged: str) -> Hit:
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
        self._rung = 0
        self._share = 0.0  # the effort for the choices of a style that costs nothing
        self._hashing = self._building = 0.0  # the effort spent on each
        self._usual = {e.key for e in guesses.edits if e.key in habit and guesses.bears(e)}
        self._rank = {edit.key: rank for rank, edit in enumerate(guesses.edits)}
        self._by_key = {edit.key: edit for edit in guesses.edits}
        self._changes: list[tuple[int, Edit]] = []  # to take up an edit, or to give a usual one up

    def climb(self, rung: int, logged: Collection[str]) -> Hit | None:
        """Tries the styles that cost just so much. Rungs are climbed in order, from 0."""
        self._rung = rung
        if hit := self._hash(self._tables, logged):
            return hit
        effort = self._guesses.effort
        before = effort.left
        for table in self._new_tables(rung):
            self._building += before - effort.left
            if hit := self._hash([table], logged) or self._deepen(logged):
                return hit
            before = effort.left
        return None

    def _deepen(self, logged: Collection[str]) -> Hit | None:
        """Raises every table's share, until choices have had as much effort as styles."""
        while self._rung >= _FIRST_HURRIED_RUNG and self._hashing < self._building:
            if self._share > _SHARE_FALLS**self._rung * self._building:
                break
            self._share = max(2 * self._share, self._building / 8)
            if hit := self._hash(self._tables, logged):
                return hit
        return None

    def _hash(self, tables: Iterable[_Table], logged: Collection[str]) -> Hit | None:
        effort = self._guesses.effort
        for table in tables:
            is_hurried = self._rung >= _FIRST_HURRIED_RUNG
            due = (
                max(1, _FIRST_HURRIED_RUNG - table.cost) if is_hurried else self._rung - table.cost
            )
            share = self._share / _SHARE_FALLS**table.cost
            while (table.untried <= due or table.spent < share) and (before := effort.left) > 0:
                if table.untried > _DEAREST_CHOICES:
                    break
                totals = range(table.untried, max(due, table.untried) + 1)
                found = logged_choice(table.slots, table.writer, totals, logged, effort)
                table.untried = totals.stop
                table.spent += before - effort.left
                self._hashing += before - effort.left
                if found:
                    return self._guesses.hit(table, *found)
        return None

    def each_fault_alone(self, logged: Collection[str]) -> Hit | None:
        """Each recipe and each fault, with nothing else: first those that are quick to write."""
        effort, edits = self._guesses.effort, [e for e in self._guesses.edits if e.faults]
        for longest in (effort.left / 8, effort.left):
            effort.longest_step = longest
            for edit in sorted(edits, key=lambda edit: edit.cost):
                with suppress(OutOfReach):
                    may_try = effort.left > 0 and self._guesses.bears(edit)
                    if may_try and (hit := self._hash(self._tables_of((edit,), 0), logged)):
                        return hit
        return None

    def _new_tables(self, rung: int) -> Iterator[_Table]:
        effort = self._guesses.effort
        for edit in self._guesses.edits:
            cost = _TO_BREAK_A_HABIT if edit.key in self._usual else edit.cost
            if cost == rung and effort.left > 0 and self._guesses.bears(edit):
                self._changes.append((cost, edit))
        for changed in _adding_up_to(rung, self._changes):
            effort.left -= 6
            if effort.left <= 0:
                return
            keys = self._usual ^ {edit.key for edit in changed}
            style = tuple(self._by_key[key] for key in sorted(keys, key=self._rank.__getitem__))
            groups = [edit.group for edit in style if edit.group]
            if len(set(groups)) == len(groups) and all(e.needs & keys for e in style if e.needs):
                with suppress(OutOfReach):
                    yield from self._tables_of(style, rung)

    def _tables_of(self, style: Style, cost: int) -> Iterator[_Table]:
        for spelling in self._guesses.spellings:
            writer = _with_all((*(edit.faults for edit in style if edit.faults), spelling))
            slots = self._guesses.slots(style, writer, self._habit)
            look = (writer.look, *(option.text for slot in slots for option in slot))
            if writer.layout and look not in self._met:
                self._met.add(look)
                self._tables.append(_Table(cost, style, writer, slots))
                yield self._tables[-1]


@lru_cache(maxsize=2048)
def _with_all(sets: tuple[Names, ...]) -> Writer:
    """A fault of a later set takes the place of its rival in an earlier one."""
    return writer_with(reduce(adding, map(sorted, sets[1:]), sets[0] if sets else frozenset()))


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
