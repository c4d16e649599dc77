"""Hashing many bodies that differ in a few members at the top, through one running hash."""

from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from samebytes.diagnosis.explaining.edits import Choice
from samebytes.diagnosis.explaining.writing import Hasher, Writer
from samebytes.diagnosis.explaining.written_members import Effort, Piece

_BYTES_IN_A_UNIT = 1300
_LONG = 2**15  # a choice that stands before so much text is dear to hash, and comes later


class Option(NamedTuple):
    cost: int
    text: bytes  # empty if the member is absent
    choice: Choice
    piece: Piece | None


Slots = list[list[Option]]  # in the order written; in each, the first option costs nothing


def logged_choice(
    slots: Slots, writer: Writer, totals: range, logged: Collection[str], effort: Effort
) -> tuple[list[Option], str] | None:
    """Hashes each way to choose whose cost is among `totals`, until one was logged."""
    head, comma, tail = writer.layout or (b"{", b",", b"}")
    label, spell, most, width = writer.label, writer.hash_text, totals[-1], len(totals)
    sizes = (len(slot[0].text) for slot in slots)
    starts = [0, *accumulate(size and size + len(comma) for size in sizes)]
    others = []
    for index, slot in enumerate(slots):
        delay = min(3, ((starts[-1] - starts[index + 1]) // _LONG).bit_length())
        within = (option for option in slot[1:] if option.cost + delay <= most)
        if options := [(o.cost + delay, o.text and comma + o.text, o) for o in within]:
            others.append((index, options))
    effort.left -= 5 + 2 * len(slots)
    if totals[0] > sum(options[-1][0] for _, options in others):
        return None
    chosen = [slot[0] for slot in slots]
    text = memoryview(comma.join([b"", *(o.text for o in chosen if o.text)]) + tail)
    effort.left -= 8 + len(text) / 4000
    # A hash that cannot be shared pays for the whole text at every guess.
    toll = 2.5 if writer.is_incremental else 8 + len(text) / 200

    def finish(hasher: Hasher, done: int, skip: int) -> str | None:
        hasher.update(text[done + skip :] if done < starts[-1] else tail)
        effort.left -= toll + (len(text) - done) / _BYTES_IN_A_UNIT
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
                effort.left -= 0.5 + (starts[index] - done) / _BYTES_IN_A_UNIT
                done, skip = starts[index], 0
            for cost, piece, option in options:
                if cost > left:
                    break
                branch = hasher.copy()
                branch.update(piece[skip:])
                effort.left -= 1.5 + len(piece) / _BYTES_IN_A_UNIT
                end = starts[index + 1]
                if found := walk(branch, position + 1, end, left - cost, 0 if piece else skip):
                    chosen[index] = option
                    return found
        return finish(hasher, done, skip) if left < width else None

    start = writer.hasher()
    start.update(head)
    found = walk(start, 0, 0, most, len(comma))
    return (chosen, found) if found else None
