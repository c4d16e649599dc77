"""What two requests' blocks show, which is all there is to go on where a log has no bodies."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from samebytes.drift.request import Request
from samebytes.logs.call import Call
from samebytes.prompts.block_differences import changes_outside, inside
from samebytes.prompts.digested_prompt import Block, Prompt
from samebytes.prompts.logged_blocks import prompt_of
from samebytes.prompts.versions import comparable
from samebytes.providers.common.prompt import HARMLESS, UNKNOWN
from samebytes.providers.common.splitting import ITEM
from samebytes.values.alignment import align
from samebytes.values.differences import Difference

Prompts = tuple[Prompt, Prompt]


def under_one_rule(old: Request, new: Request) -> Prompts | None:
    for was in (old.prompt, old.older_prompt):
        for now in (new.prompt, new.older_prompt):
            if was and now and (was.rules, was.key_id) == (now.rules, now.key_id):
                return was, now
    return None


def under_like_rules(old: Request, new: Request) -> Prompts | None:
    """Under two versions of the rules, less the blocks that they cut differently."""
    was, now = old.prompt, new.prompt
    return under_one_rule(old, new) or (comparable(was, now) if was and now else None)


def changed_blocks(old: Prompt, new: Prompt) -> Iterator[Difference]:
    slots: defaultdict[object, tuple[list[Block], list[Block]]] = defaultdict(lambda: ([], []))
    texts = old.texts | new.texts
    for side, prompt in enumerate((old, new)):
        for block in prompt.prefix:
            slots[block.slot][side].append(block)
    for was, now in slots.values():
        for i, j, moved in align([b.sorted_digest for b in was], [b.sorted_digest for b in now]):
            if i is not None and j is not None:
                if moved:
                    yield Difference(now[j].pointer, "moved", origin=was[i].pointer)
                elif was[i].digest != now[j].digest:
                    yield from inside(was[i], now[j], texts.get, new.source)
            elif i is not None:
                yield Difference(was[i].pointer, "removed")
            elif j is not None:
                yield Difference(now[j].pointer, "added")
    yield from changes_outside(old, new, (HARMLESS, UNKNOWN))


def level_at(found: Difference, old: Prompt | None, new: Prompt | None) -> dict[str, str]:
    """A row's `level`, if the difference is in a tool, the system prompt, a turn or the output."""
    prompt = old if found.kind == "removed" else new
    place = f"{found.pointer}/"
    for block in prompt.prefix if prompt and found.pointer else ():
        at = f"{block.pointer}/"
        if not (place.startswith(at) or at.startswith(place)):
            continue
        if block.slot[1] == ITEM:
            return {"level": block.level}
        if block.has_schema:  # no other setting has one
            return {"level": "output"}
    return {}


def rounded_blocks(old: Prompt, new: Prompt) -> Iterator[Difference]:
    """Under one fingerprint. Blocks keep every digit of an integer, which it does not."""
    # The model's block may stand for the URL's path, which is compared apart.
    model = [block.pointer for block in new.prefix if block.level == "model"]
    for found in changed_blocks(old, new):
        if found.kind == "changed" and found.pointer not in model:
            yield found._replace(kind="precision")


def reordered_blocks(prompts: Prompts, bodies: list[Any], url: str | None) -> Iterator[Difference]:
    """Where the model saw names in another order. With bodies, the very object."""
    old, new = prompts
    was = {(block.slot, block.pointer): block for block in old.prefix + old.rest}
    pairs = [(was.get((b.slot, b.pointer), b), b) for b in new.prefix + new.rest]
    pairs = [(before, block) for before, block in pairs if before.digest != block.digest]
    calls = [Call(url=url, **{"outline" if new.key_id else "body": body}) for body in bodies]
    with_texts = [each for call in calls if pairs and (each := prompt_of(call, call.body))]
    texts = {digest: text for each in with_texts for digest, text in each.texts.items()}
    for before, block in pairs:
        found = inside(before, block, texts.get, with_texts[-1].source if with_texts else None)
        yield from (each for each in found if each.kind == "key-order")
