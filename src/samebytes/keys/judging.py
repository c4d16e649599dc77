"""Asking for the keys of pairs, and what the answers show."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from samebytes.keys.short_keys import chance_collision, is_short
from samebytes.suite.pairs import Pair, Request
from samebytes.targets.target import Reply

# Each call to a command starts a new process.
Ask = Callable[[Sequence[Request]], list[Reply]]
Kind = Literal["collision", "split", "left-out", "refused"]

# What it means if a pair with that expectation has one key, or has two.
_KINDS: dict[tuple[str, bool], Kind] = {
    ("different", True): "collision",
    ("free", True): "left-out",
    ("same", False): "split",
}


class Result(NamedTuple):
    pair: Pair
    kind: Kind | None  # None if the key is as expected
    failure: str = ""  # for a refused pair, if the target broke down and did not refuse


class Run(NamedTuple):
    results: list[Result]
    has_short_keys: bool = False


def judge(pairs: Sequence[Pair], built_in: Sequence[Pair], ask: Ask) -> Run:
    requests = list(dict.fromkeys(request for pair in pairs for request in (pair.a, pair.b)))
    replies = dict(zip(requests, ask(requests), strict=True))
    results = [
        _result(pair, replies[pair.a], replies[pair.b]) for pair in pairs if pair.a != pair.b
    ]

    repeats = [pair for pair in pairs if pair.a == pair.b]
    again = ask([request for pair in repeats for request in (pair.a, pair.b)])
    for pair, first, second in zip(repeats, again[::2], again[1::2], strict=True):
        results.append(_result(pair, first, second if pair.change == "again" else replies[pair.a]))

    keys = {key for reply in replies.values() if (key := _key(reply))}
    # A key that leaves members out has few values for that reason, and its collisions come first.
    if any(result.kind == "collision" for result in results) or len(keys) < 100:
        return Run(results)
    if is_short(keys):
        found = chance_collision(built_in, lambda some: list(map(_key, ask(some))))
        if found:  # its two keys may have come from two processes
            results.append(_result(found, *ask([found.a, found.b])))
    return Run(results, is_short(keys))


def _result(pair: Pair, a: Reply, b: Reply) -> Result:
    if _key(a) is None or _key(b) is None:
        failures = [f"{reply.failure}: {reply.detail}" for reply in (a, b) if reply.failure]
        return Result(pair, "refused", failures[0] if failures else "")
    return Result(pair, _KINDS.get((pair.expect, a.outcome == b.outcome)))


def _key(reply: Reply) -> str | None:
    return reply.outcome if isinstance(reply.outcome, str) and reply.outcome.strip() else None
