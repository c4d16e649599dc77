"""The earlier calls of a log, and which of them a call follows.

Take a call with the messages [Q1, A1, Q2, A2, Q3]. The first rule that finds a call decides:

1. The last call of its session, if it has one.
2. The call that it continues. Its history is [Q1, A1, Q2], all before its last reply. The call that
   holds most of those is taken, wherever they stand in it, so a changed system prompt or a dropped
   turn does not hide it. Among equals the shortest is taken, and then as in rule 3.
3. The call with the most leading blocks in common, and the latest among equals. But one that
   would share much more, were a short stretch the same, comes before the latest.

An index gives the latest call for each of a few keys, such as "starts with these blocks" or "ends
with this message". Only those calls are scored, so a search costs the same in any log.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from samebytes.cache.call_pair import CallPair
from samebytes.cache.losses import Conversation
from samebytes.cache.sent_prompt import SentPrompt
from samebytes.cache.stores import DiskIndex, Recent
from samebytes.cache.varying import landmarks
from samebytes.prompts.versions import family_of
from samebytes.providers.common.splitting import ITEM, REPLY
from samebytes.system.printable import first_difference

MAX_CALLS = 2000
MAX_BLOCKS = 50_000
MAX_TEXT_BYTES = 24 * 2**20
_LONG_BLOCK_BYTES = 200  # a block with a very long pointer counts as several
_ENDS = 4  # so many messages at each end of a call lead to it, or from it


@dataclass(eq=False, slots=True)
class LoggedCall:
    number: int
    sent: SentPrompt
    session: int | None
    starts: list[int]  # the key at n stands for its first n blocks
    messages: list[int]  # a key for each block of its turns
    history: int  # how many of those come before its last reply
    conversation: Conversation
    landmarks: list[int] = field(default_factory=list)  # only if it follows no other call
    known_start: int = 0  # how many of its leading blocks some earlier call had
    is_continued: bool = False

    @classmethod
    def of(
        cls, number: int, sent: SentPrompt, session: str | None, conversation: Conversation
    ) -> "LoggedCall":
        family, prefix = hash(family_of(sent.prompt)), sent.prompt.prefix
        starts = accumulate(prefix, lambda key, block: hash((key, block.digest)), initial=family)
        turns = [b for b in prefix if b.level == "messages" and b.tag in (ITEM, REPLY)]
        history = len(turns)
        while history and turns[history - 1].tag != REPLY:
            history -= 1
        while history and turns[history - 1].tag == REPLY:
            history -= 1
        messages = [hash((family, "message", block.digest)) for block in turns]
        session_key = None if session is None else hash((family, "session", session))
        return cls(number, sent, session_key, list(starts), messages, history, conversation)

    def own_keys(self) -> Iterator[int]:
        """What the next call of its conversation finds it by."""
        yield _ending(self.starts[-1])
        yield from map(_ending, self.messages[-1:])
        yield from _ends(self.messages)
        if self.session is not None:
            yield self.session

    def all_keys(self) -> list[int]:
        return [*self.starts, *self.messages, *self.landmarks, *self.own_keys()]

    @property
    def weight(self) -> int:
        blocks = self.sent.prompt.prefix + self.sent.prompt.rest
        return len(blocks) + sum([len(block.pointer) for block in blocks]) // _LONG_BLOCK_BYTES


class Earlier(NamedTuple):
    call: LoggedCall
    by: str  # "session", "history" or "prefix": the rule that chose it


class History:
    """Recent calls are in memory. Of older ones, each conversation's last waits on disk."""

    def __init__(self) -> None:
        self._texts: Recent[str, bytes] = Recent(MAX_TEXT_BYTES, len)  # of blocks, by digest
        self._recent: deque[LoggedCall] = deque()
        self._weight = 0
        self._latest: dict[int, LoggedCall] = {}
        self._older: DiskIndex[LoggedCall] = DiskIndex()

    def earlier(self, call: LoggedCall) -> Earlier | None:
        if call.session is not None and (found := self._find([call.session])):
            return Earlier(found[0], "session")
        known = [key for key in call.starts if key in self._latest]
        if continued := self._continued(call, known[-1:]):
            return Earlier(continued, "history")
        call.landmarks = landmarks(call.sent, max(len(known) - 1, 0))
        if not known:
            return None
        likely = {self._latest[key] for key in (known[-1], *call.landmarks) if key in self._latest}
        equals = [each for each in likely if _leading(each, call) == len(known) - 1]
        return Earlier(max(equals, key=partial(self._likeness, call)), "prefix")

    def text_of(self, call: SentPrompt, digest: str) -> bytes | None:
        return call.prompt.texts.get(digest) or self._texts.get(digest)

    def calls_sharing(self, call: LoggedCall, blocks: int) -> int:
        """How many recent calls start with that many of a call's blocks: 0, 1, or 2 for more."""
        latest = self._latest.get(call.starts[blocks]) if blocks < len(call.starts) else None
        return 0 if latest is None else 1 + (latest.known_start >= blocks)

    def remember(self, call: LoggedCall, earlier: Earlier | None) -> None:
        self._texts.update(call.sent.prompt.texts)
        call.sent = replace(call.sent, prompt=call.sent.prompt.digests_only())
        if earlier and earlier.by != "prefix" and _takes_over(call, earlier.call):
            earlier.call.is_continued = True
        call.known_start = sum(key in self._latest for key in call.starts) - 1
        self._latest.update(dict.fromkeys(call.all_keys(), call))
        self._recent.append(call)
        self._weight += call.weight
        while len(self._recent) > MAX_CALLS or self._weight > max(MAX_BLOCKS, call.weight):
            self._retire(self._recent.popleft())

    def close(self) -> None:
        self._older.close()

    def _continued(self, call: LoggedCall, keys: list[int]) -> LoggedCall | None:
        history = call.messages[: call.history]
        if not history:
            return None
        history_ends_at = len(call.starts) - 1 - len(call.messages) + call.history
        keys = [
            *keys,
            *_ends(history),
            *map(_ending, [*_ends(history), call.starts[history_ends_at]]),
        ]
        wanted = set(history)

        def merit(other: LoggedCall) -> tuple[int, int, int, int]:
            held = len(wanted.intersection(other.messages))
            return held, -len(other.messages), _leading(other, call), other.number

        holders = (each for each in self._find(keys) if not wanted.isdisjoint(each.messages))
        best = max(holders, key=merit, default=None)
        return None if best is None or _is_sibling(best, call) else best

    def _likeness(self, call: LoggedCall, other: LoggedCall) -> tuple[float, int]:
        """Text that is shared as it stands counts twice, and what follows a stretch once."""
        pair = CallPair(call.sent, other.sent, False, partial(self.text_of, call.sent))
        shared = call.sent.about(pair.shared, pair.shared_bytes[0])
        return shared + (pair.varying.tokens if pair.varying else shared), other.number

    def _find(self, keys: list[int]) -> list[LoggedCall]:
        recent = {self._latest[key] for key in keys if key in self._latest}
        return [*recent, *self._older.find([key for key in keys if key not in self._latest])]

    def _retire(self, call: LoggedCall) -> None:
        self._weight -= call.weight
        if not call.is_continued:
            self._older.add(call.number, call, call.own_keys())
        for key in call.all_keys():
            if self._latest.get(key) is call:
                del self._latest[key]


def _leading(one: LoggedCall, other: LoggedCall) -> int:
    return first_difference(one.starts, other.starts) - 1


def _is_sibling(other: LoggedCall, call: LoggedCall) -> bool:
    """Whether they differ only after their last reply, as two uses of one few-shot prompt do."""
    shared = _leading(other, call)
    rests = [each.sent.prompt.prefix[shared:] for each in (other, call)]
    return all(rest and all(block.tag != REPLY for block in rest) for rest in rests)


def _takes_over(call: LoggedCall, earlier: LoggedCall) -> bool:
    """Whether no later call needs the earlier one. Conversations may open alike, and then part."""
    if call.session is not None or earlier.session is not None:
        return call.session == earlier.session
    return len(earlier.messages) <= call.history


def _ending(key: int) -> int:
    return hash(("ends with", key))


def _ends(messages: list[int]) -> list[int]:
    return messages[:_ENDS] + messages[-_ENDS:]
