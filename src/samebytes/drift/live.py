"""`drift --live`: what differs between two logs of different conversations, such as two deploys.

Each log is reduced to one prompt for each API: its blocks outside the turns. A block that is not
the same in every call becomes a placeholder. The two prompts are then compared as a pair of calls
would be, so a place that varies in both logs is equal, and one that varies in only one differs.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from samebytes.drift.block_changes import changed_blocks, level_at
from samebytes.drift.changes import not_ignored
from samebytes.drift.masks import NEEDS_BODIES
from samebytes.drift.options import Options
from samebytes.drift.outlines import refuse_several_keys
from samebytes.drift.runs import Logs
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.prompts.digested_prompt import UNSEEN, Block, Prompt
from samebytes.prompts.logged_blocks import BadBlocks, prompt_of
from samebytes.prompts.versions import comparable, family_of
from samebytes.providers.common.prompt import LEVELS
from samebytes.providers.common.splitting import ITEM
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem
from samebytes.values.pointers import is_ignored, steps_of
from samebytes.values.user_data import without_user_names

_VARIES = "varies"


class Live(NamedTuple):
    rows: list[dict[str, Any]]
    calls: list[int]  # of each log, like the next
    left_out: list[int]  # with no prompt that can be read
    same: set[str]  # places
    varying: set[str]  # within both logs


class _Deploy:
    """One log's calls to one API."""

    def __init__(self) -> None:
        self.calls = 0
        self.calls_at: Counter[str] = Counter()
        self._first = Prompt("", [], [])
        self._blocks: dict[object, Block] = {}
        self._calls_alike: Counter[object] = Counter()  # with the block that came first

    def add(self, prompt: Prompt) -> None:
        if not self.calls:
            self._first = prompt
        elif prompt.key_id != self._first.key_id:
            refuse_several_keys({prompt.key_id, self._first.key_id})
            raise Problem("a log has outlines for only some of its calls; --live needs one form")
        self.calls += 1
        blocks = {(block.slot, block.pointer): block for block in _outside_the_turns(prompt)}
        for place, block in blocks.items():
            self._calls_alike[place] += self._blocks.setdefault(place, block).digest == block.digest
        self.calls_at.update({block.pointer for block in blocks.values()})

    def prompt(self) -> Prompt:
        blocks = [
            block if self._calls_alike[place] == self.calls else block._replace(digest=_VARIES)
            for place, block in self._blocks.items()
        ]
        prefix = [block for block in blocks if block.level in LEVELS]
        rest = [block for block in blocks if block.level not in LEVELS]
        return replace(self._first, prefix=prefix, rest=rest, caching=None)

    def calls_with(self, pointer: str) -> int:
        return max((n for at, n in self.calls_at.items() if is_ignored(pointer, [at])), default=0)


def compare_live(logs: Logs, show_text: bool) -> Live:
    options = logs.options
    by_api: defaultdict[str, list[_Deploy]] = defaultdict(lambda: [_Deploy(), _Deploy()])
    calls, left_out = [0, 0], [0, 0]
    live = Live([], calls, left_out, set(), set())
    for side, log in enumerate(logs.calls):
        for call in log:
            calls[side] += 1
            if prompt := _prompt_of(call, logs.reader, options):
                by_api[family_of(prompt)][side].add(prompt)
            else:
                left_out[side] += 1

    if calls[0] > left_out[0] and calls[1] > left_out[1]:
        for family, deploys in by_api.items():
            _compare(family.partition("/")[0], deploys, options, show_text, live)
    return live


def _compare(
    api: str, deploys: list[_Deploy], options: Options, show_text: bool, live: Live
) -> None:
    if not all(calls := [deploy.calls for deploy in deploys]):
        kind = "added" if calls[1] else "removed"
        live.rows.append({"pointer": "", "kind": kind, "calls": calls, "api": api})
        return
    prompts = _comparable(deploys)
    old, new = (
        {
            block
            for block in each.prefix + each.rest
            if not is_ignored(block.pointer, options.ignore)
        }
        for each in prompts
    )
    for found in not_ignored(changed_blocks(*prompts), options.ignore):
        row = found.row(show_text) | level_at(found, *prompts)
        row["calls"] = [deploy.calls_with(found.pointer) for deploy in deploys]
        row["varies"] = [found.pointer in _varying(blocks) for blocks in (old, new)]
        live.rows.append(row | {"api": api})
    live.same.update(block.pointer for block in old & new if block.digest != _VARIES)
    live.varying.update(map(str if show_text else without_user_names, _varying(old & new)))


def _varying(blocks: set[Block]) -> set[str]:
    return {block.pointer for block in blocks if block.digest == _VARIES}


def _prompt_of(call: Call, reader: Reader, options: Options) -> Prompt | None:
    if options.cannot_mask(call):
        raise Problem(f"{call.file}: {NEEDS_BODIES}")
    call = options.prepared(call)
    try:
        return None if call.refused else prompt_of(call, call.has_true_body and call.body_value())
    except InputError as error:
        reader.reject_body(call, error.code)
    except BadBlocks as damage:
        reader.reject(call, str(damage))
    return None


def _outside_the_turns(prompt: Prompt) -> list[Block]:
    """The system prompt may stand among the turns. Any other block there follows from them."""
    turns = {steps_of(b.pointer)[0] for b in prompt.prefix if b.slot == ("messages", ITEM)}
    return [
        block
        for block in prompt.prefix + prompt.rest
        if block.tag != UNSEEN
        and (steps_of(block.pointer)[0] not in turns or block.slot == ("system", ITEM))
    ]


def _comparable(deploys: list[_Deploy]) -> tuple[Prompt, Prompt]:
    old, new = (deploy.prompt() for deploy in deploys)
    refuse_several_keys({old.key_id, new.key_id})
    if prompts := comparable(old, new):
        return prompts
    raise Problem("only one log has outlines; the other needs them too, or bodies and the key")
