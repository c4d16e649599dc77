"""A sample of the distinct bodies in logs, for `--from`."""

import hashlib
import heapq
from collections.abc import Iterable
from typing import NamedTuple

from samebytes.logs.call import Call
from samebytes.logs.reader import where
from samebytes.system.problem import Problem

MOST_BODIES = 1000
MOST_BYTES = 32 * 2**20


class Body(NamedTuple):
    text: bytes  # as the log spells it
    url: str | None
    place: str  # such as "calls.jsonl:12"


class Sample(NamedTuple):
    bodies: list[Body]  # in the order of the logs
    distinct: int  # more than len(bodies) if some were left out


def sample_bodies(calls: Iterable[Call]) -> Sample:
    """Keeps the bodies with the highest digests: a fair sample, and the same on every run."""
    seen: set[bytes] = set()
    kept: list[tuple[bytes, int, Body]] = []
    size = 0
    for number, call in enumerate(call for call in calls if call.has_true_body):
        text = call.body_bytes()
        if (digest := hashlib.blake2b(text, digest_size=12).digest()) in seen:
            continue
        seen.add(digest)
        heapq.heappush(kept, (digest, number, Body(text, call.url, where(call.place()))))
        size += len(text)
        while len(kept) > MOST_BODIES or (size > MOST_BYTES and len(kept) > 1):
            size -= len(heapq.heappop(kept)[2].text)
    if not kept:
        raise Problem("--from needs a log whose calls have their bodies, whole")
    return Sample([body for _, _, body in sorted(kept, key=lambda each: each[1])], len(seen))
