"""The differences within two calls' blocks."""

from collections.abc import Callable, Iterator

from samebytes.files.pointers import existing_part
from samebytes.traffic.cache.blocks import Block, Outline
from samebytes.traffic.comparing.differences import Difference, differences
from samebytes.traffic.exact_json import decode

TextOf = Callable[[str], bytes | None]


def inside(old: Block, new: Block, text_of: TextOf, body: object) -> Iterator[Difference]:
    """How `new` differs from the block that it replaced. `body` is the one it was cut from."""
    old_text, new_text = text_of(old.digest), text_of(new.digest)
    if old_text is None or new_text is None or body is None:
        same_but_for_order = old.sorted_digest == new.sorted_digest
        yield Difference(new.pointer, "key-order" if same_but_for_order else "changed")
        return
    for found in differences(decode(old_text), decode(new_text), old.pointer, new.pointer):
        if found.kind != "removed":
            # A block spells a string as a list of one text part, which the body does not have.
            pointer = max(existing_part(body, found.pointer), new.pointer, key=len)
            found = found._replace(pointer=pointer)
        yield found


def changes_outside(old: Outline, new: Outline, levels: tuple[str, ...]) -> Iterator[Difference]:
    """Among the members that are no part of the prefix."""
    was = {block.pointer: block for block in old.rest if block.level in levels}
    now = {block.pointer: block for block in new.rest if block.level in levels}
    for pointer in {**was, **now}:
        if pointer not in was or pointer not in now:
            yield Difference(pointer, "added" if pointer in now else "removed")
        elif was[pointer].sorted_digest != now[pointer].sorted_digest:
            yield Difference(pointer, "changed")
