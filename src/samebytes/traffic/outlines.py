"""A call's blocks, from its body or its record, and what lies between two calls' blocks."""

from collections.abc import Callable, Iterator

from samebytes.traffic.apis import APIS, Api, api_of
from samebytes.traffic.blocks import Block, Outline, cut, is_stored_outline, restore
from samebytes.traffic.calls import Call
from samebytes.traffic.diff import Difference, differences
from samebytes.traffic.values import decode, dig, dump

TextOf = Callable[[str], bytes | None]


class BadBlocks(Exception):
    """A record's `blocks` is not as the rules that it names would have written it."""


def outline_of(call: Call, body: object, api: Api | None = None) -> Outline | None:
    """From the body where there is one, since today's rules may be better than the record's."""
    if call.has_true_body:
        api = api or api_of(body, call.url)
        if api and isinstance(body, dict):
            return cut(api, body, call.url)
        dump(body)  # a body that the spec refuses is an InputError, whatever its API
    if is_stored_outline(call.blocks):
        return restore(call.blocks)
    if any(dig(call.blocks, ["rules"]) == known.rules for known in APIS.values()):
        raise BadBlocks("the record's blocks are damaged")
    return None


def inside(old: Block, new: Block, text_of: TextOf, body: object) -> Iterator[Difference]:
    """How `new` differs from the block that it replaced. `body` is the one it was cut from."""
    old_text, new_text = text_of(old.digest), text_of(new.digest)
    if old_text is None or new_text is None or body is None:
        same_but_for_order = old.sorted_digest == new.sorted_digest
        yield Difference(new.pointer, "key-order" if same_but_for_order else "changed")
        return
    for found in differences(decode(old_text), decode(new_text), old.pointer, new.pointer):
        if found.kind != "removed":
            pointer = max(_as_far_as_it_goes(found.pointer, body), new.pointer, key=len)
            found = found._replace(pointer=pointer)
        yield found


def _as_far_as_it_goes(pointer: str, body: object) -> str:
    """A block spells a string as a list of one text part, which the body does not have."""
    steps = pointer.split("/")
    for depth, step in enumerate(steps[1:], 1):
        name = step.replace("~1", "/").replace("~0", "~")
        if isinstance(body, dict) and name in body:
            body = body[name]
        elif isinstance(body, list) and name.isdecimal() and int(name) < len(body):
            body = body[int(name)]
        else:
            return "/".join(steps[:depth])
    return pointer


def changes_outside(old: Outline, new: Outline, levels: tuple[str, ...]) -> Iterator[Difference]:
    """Among the members that are no part of the prefix."""
    was = {block.pointer: block for block in old.rest if block.level in levels}
    now = {block.pointer: block for block in new.rest if block.level in levels}
    for pointer in {**was, **now}:
        if pointer not in was or pointer not in now:
            yield Difference(pointer, "added" if pointer in now else "removed")
        elif was[pointer].sorted_digest != now[pointer].sorted_digest:
            yield Difference(pointer, "changed")
