"""A key that is too short collides by chance, which no fixed pair can show.

So where the keys seen could take few enough values, many small requests are asked, until two of
them have one key. For 32 bits that takes about 80,000.
"""

import math
import time
from collections.abc import Callable, Collection, Sequence
from itertools import zip_longest

from samebytes.suite.pairs import Pair, Request

_MOST_BITS = 38  # a 32-bit number in decimal looks like 36
_MOST_REQUESTS = 400_000
_MOST_SECONDS = 60
_FIRST_BATCH = 1000


def is_short(keys: Collection[str]) -> bool:
    """Judged by the characters seen at each position."""
    bits = 0.0
    for characters in zip_longest(*keys):
        if (bits := bits + math.log2(len(set(characters)))) > _MOST_BITS:
            return False
    return True


def chance_collision(
    pairs: Sequence[Pair], keys_of: Callable[[Sequence[Request]], Sequence[str | None]]
) -> Pair | None:
    template = next(pair for pair in pairs if pair.id.endswith("/user-text-number"))
    before, _, after = template.a.body.rpartition("1042")
    first_with: dict[str, Request] = {}
    asked, deadline = 0, time.monotonic() + _MOST_SECONDS
    while asked < _MOST_REQUESTS and time.monotonic() < deadline:
        numbers = range(asked, asked + min(asked + _FIRST_BATCH, 40_000))
        # Scattered, since a checksum never collides on texts that differ in a few digits.
        texts = (f"{before}{number * 0x9E3779B97F4A7C15 % 2**64:x}{after}" for number in numbers)
        requests = [template.a._replace(body=text) for text in texts]
        for request, key in zip(requests, keys_of(requests), strict=True):
            if key is not None and (first := first_with.setdefault(key, request)) != request:
                return template._replace(id="short/by-chance", change="chance", a=first, b=request)
        asked = numbers.stop
    return None
