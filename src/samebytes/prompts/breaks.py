"""Where one call's blocks leave another's, and how."""

from typing import NamedTuple

from samebytes.prompts.digested_prompt import Block, Prompt
from samebytes.providers.common.prompt import ALL, LEVELS
from samebytes.providers.common.splitting import ITEM


class Break(NamedTuple):
    kind: str  # "changed", "added", "removed" or "moved"
    old: Block
    new: Block
    shared: int  # how many blocks come before it

    @property
    def level(self) -> str:
        return min(self.old.level, self.new.level, key=LEVELS.index)

    @property
    def block(self) -> Block:
        return self.old if self.kind == "removed" else self.new


def break_between(old: Prompt, new: Prompt) -> Break | None:
    """None when the blocks of one lead those of the other, as far as the bodies show them."""
    hidden = tuple(f"/{member}" for member in (old.held, new.held) if member)
    was, now = old.prefix, new.prefix
    if ALL in (old.held, new.held):
        was, now = ([b for b in blocks if b.level == LEVELS[0]] for blocks in (was, now))
    elif hidden:
        was, now = (
            [b for b in blocks if not b.pointer.startswith(hidden)] for blocks in (was, now)
        )
    for index, (ours, theirs) in enumerate(zip(was, now, strict=False)):
        if ours.digest != theirs.digest:
            return Break(_kind(was[index:], now[index:]), ours, theirs, index)
    # The hidden messages come after these, so a block more or less has moved them.
    if hidden and len(was) != len(now):
        shared = min(len(was), len(now))
        extra = max(was, now, key=len)[shared]
        return Break("added" if len(now) > len(was) else "removed", extra, extra, shared)
    return None


def _kind(was: list[Block], now: list[Block]) -> str:
    """Both lists begin where they differ."""
    old, new = was[0], now[0]
    if old.level != new.level:
        return "removed" if LEVELS.index(old.level) < LEVELS.index(new.level) else "added"
    if old.slot != new.slot:
        if all(block.slot != old.slot for block in now) and old.slot[1] != ITEM:
            return "removed"
        return "removed" if any(block.slot == new.slot for block in was) else "added"
    if old.sorted_digest == new.sorted_digest:
        return "changed"
    old_stays = old.sorted_digest in [block.sorted_digest for block in now]
    new_was_there = new.sorted_digest in [block.sorted_digest for block in was]
    if old_stays and new_was_there:
        return "moved"
    # A conversation repeats itself ("yes", "go on"), so the next block is the better evidence.
    if not (old_stays or new_was_there) or _same_next(was, now):
        return "changed"
    return "added" if old_stays else "removed"


def _same_next(was: list[Block], now: list[Block]) -> bool:
    return len(was) > 1 and len(now) > 1 and was[1].digest == now[1].digest
