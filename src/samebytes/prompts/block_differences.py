"""The differences within two calls' blocks."""

from collections.abc import Callable, Iterator

from samebytes.prompts.digested_prompt import Block, Prompt
from samebytes.prompts.stubs import is_stub
from samebytes.reference.errors import pointer_to
from samebytes.values.differences import Difference, differences
from samebytes.values.exact_json import decode
from samebytes.values.pointers import existing_part, resolve, steps_of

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
            pointer = max(
                existing_part(body, _as_spelled(body, found.pointer)), new.pointer, key=len
            )
            found = found._replace(pointer=pointer)
        yield _of_stubs(found) if is_stub(found.old) or is_stub(found.new) else found


def _of_stubs(found: Difference) -> Difference:
    """A stub has no text to show, and two that differ only in their last piece were reordered."""
    was, now = (str(side).split(":")[:2] for side in (found.old, found.new))
    return Difference(found.pointer, "key-order" if was == now else found.kind)


def _as_spelled(body: object, pointer: str) -> str:
    """Where an API takes camelCase and snake_case alike, a block has one, and the body either."""
    spelled, holder = "", body
    for step in steps_of(pointer):
        if isinstance(holder, dict) and step not in holder:
            step = next((name for name in holder if name.replace("_", "") == step.lower()), step)
        spelled += pointer_to([step])
        holder = resolve(holder, pointer_to([step]))
    return spelled


def changes_outside(old: Prompt, new: Prompt, levels: tuple[str, ...]) -> Iterator[Difference]:
    """Among the members that are no part of the prefix."""
    if old.rest == new.rest:
        return
    was, now = _digests_outside(old, levels), _digests_outside(new, levels)
    for pointer in {**was, **now}:
        if pointer not in was or pointer not in now:
            yield Difference(pointer, "added" if pointer in now else "removed")
        elif was[pointer] != now[pointer]:
            yield Difference(pointer, "changed")


def _digests_outside(prompt: Prompt, levels: tuple[str, ...]) -> dict[str, str]:
    digests: dict[str, str] = {}
    for block in prompt.rest:
        if block.level in levels:  # one member may be cut into a block at each level
            digests[block.pointer] = digests.get(block.pointer, "") + block.sorted_digest
    return digests
