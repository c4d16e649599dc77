"""Endless, seeded input for each operation.

Nothing that the spec leaves open is generated: no leading byte order mark, no nesting past 100, no
category with a letter newer than Unicode 6, no request larger than a vector's.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle
from random import Random

from samebytes.reference.operations import OPS_OF_KIND, Input
from samebytes.validator.fuzz.inputs import chains, conversations, documents

_Topic = Callable[[Random], Input]

_SMALL_AT_FIRST = 60
# One input in so many is large. It costs as much as about twenty small ones.
_LARGE_EVERY = 32
# One of the first returns, long after a cache would have given its place away.
_REPEAT_EVERY = 251
_KEYS = ["a key", " 00ff ", "cl\xe9", "longer than a block of SHA-256 " * 3]


def inputs_for(op: str, strict: bool, random: Random) -> Iterator[Input]:
    """Topics take turns, so that faults of one kind do not crowd out the search for another.

    With `strict`, there is also input that only a should clause covers.
    """
    small, large = map(cycle, _topics(op, strict))
    first: list[Input] = []
    for turn in count():
        if turn < _SMALL_AT_FIRST:
            first.append(next(small)(random))
            yield first[-1]
        elif turn % _REPEAT_EVERY == 0:
            yield first[turn // _REPEAT_EVERY % len(first)]
        else:
            yield next(small if turn % _LARGE_EVERY else large)(random)


def _topics(op: str, strict: bool) -> tuple[Sequence[_Topic], Sequence[_Topic]]:
    if op in OPS_OF_KIND["json"]:
        small = [*documents.SMALL, conversations.short, *documents.STRICT * strict]
        return small, [*documents.LARGE, conversations.long]
    if op == "outline":
        bodies = [conversations.short, conversations.short, *documents.SMALL]
        return list(map(_with_a_key, bodies)), [_with_a_key(conversations.long)]
    if op == "chain":
        prompts = [chains.prompt, *[chains.prompt_with_reserved_names] * strict]
        return prompts, [chains.many_fragments, chains.long_contents]
    return [chains.unrelated_pair, chains.edited_pair], [chains.long_pair]


def _with_a_key(body: _Topic) -> _Topic:
    return lambda random: {"json": body(random), "key": random.choice(_KEYS)}
