"""Asking a target many times, and knowing when to give up on it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samebytes.reference.operations import Input
from samebytes.targets.target import Breakdown, GaveUp, Reply, Target

_STREAK = 2
_MOST = {"timeout": 10, "crash": 300, "error": 300}
_EASIEST: dict[str, Input] = {
    "canonicalize": b"{}",
    "fingerprint": b"{}",
    "chain": {"fragments": [], "tool_serial": None},
    "invalidation": {"current": [], "previous": None},
    "divergence": {"current": [], "previous": None},
    "outline": {"json": b"{}", "key": "a key"},
}


class Request(NamedTuple):
    id: str
    op: str
    input: Input


class Session:
    """A breakdown comes back as a reply, and too many of them raise GaveUp.

    A streak of breakdowns proves nothing, since many targets crash on each invalid input and are
    otherwise sound. So after a streak, the `easy` input decides.
    """

    def __init__(self, target: Target, easy: Input | None = None) -> None:
        self._target = target
        op = target.hello.ops[0]
        self._easy = Request("still-there", op, easy or _EASIEST[op])
        self._totals: Counter[str] = Counter()
        self._streak = 0

    def ask_all(self, requests: Sequence[Request]) -> Iterator[Reply]:
        """A reply to each, in order."""
        if self._target.ask_many:
            replies = self._target.ask_many([request.input for request in requests])
        else:
            replies = map(self._attempt, requests)
        for _ in requests:
            self._give_up_if_hopeless()
            reply = next(replies)
            if isinstance(reply, Breakdown):
                self._streak += 1
                self._totals[reply.failure] += 1
                yield Reply(failure=reply.failure, detail=str(reply))
            else:
                self._streak = 0
                yield reply

    def _attempt(self, request: Request) -> Reply | Breakdown:
        try:
            return self._target.ask(*request)
        except Breakdown as breakdown:
            return breakdown

    def _give_up_if_hopeless(self) -> None:
        for failure, total in self._totals.items():
            if total >= _MOST[failure]:
                raise GaveUp(f"{total} requests ended in {failure}")
        if self._streak >= _STREAK:
            if isinstance(reply := self._attempt(self._easy), Breakdown):
                raise GaveUp(f"it fails even the easiest request: {reply}")
            self._streak = 0
