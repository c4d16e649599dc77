"""Which call of the new run is which of the old. Concurrent calls come in any order.

Within each case, calls pair by ever weaker evidence: the same bytes, the same request, the same
turns, and last of all the most blocks in common. So of the runs [A, B, C] and [C, B', A], the
two As and the two Cs pair at once, and B is left to pair with B'.
"""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from samebytes.drift.options import Options
from samebytes.drift.request import Request, request_of
from samebytes.drift.store import Store
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.providers.common.prompt import LEVELS

# Every two calls of a case are weighed if it has this few left, and else only those nearby.
_ALL_WEIGHED, _NEARBY = 500, 32
_FIRST_BLOCKS, _LAST_BLOCKS = 64, 192


def add_call(store: Store, side: int, call: Call, reader: Reader, options: Options) -> Request:
    request = request_of(call, reader, options)
    # A program's own retry may render the request again, with a new timestamp to ignore.
    blocks = options.ignore and request.blocks_less(options.ignore)
    store.add(side, call, request, (request.content or blocks or request.logged, request.url_model))
    return request


def pair_up(store: Store, options: Options) -> None:
    store.number_calls()
    store.pair_by(_all_that_was_sent)
    store.pair_by(lambda each: each.fingerprint and (each.fingerprint, each.url_model))
    store.pair_by(lambda each: each.content and (each.content, each.url_model))
    store.pair_by(lambda each: each.fingerprint)
    store.pair_by(lambda _: "the last of its case", only_if_alone=True)
    if options.ignore:
        store.pair_by(lambda each: each.blocks_less(options.ignore))
    store.pair_by(_turns, only_if_alone=True)
    for old, new in store.unpaired():
        store.pair(_most_alike(store, old, new))


def _all_that_was_sent(request: Request) -> object:
    """First, so that calls which share a fingerprint and not a key order keep their own pairs."""
    sent = request.text_digest or request.blocks, request.url, request.headers
    return request.fingerprint and (request.fingerprint, sent, request.template_version)


def _turns(request: Request) -> object:
    """What stays when the instructions, the tools or the model change in every call."""
    return [block.sorted_digest for block in request.blocks if block.level == LEVELS[-1]]


class _Waiting(NamedTuple):
    row: int
    place: int
    traits: frozenset[object]


def _most_alike(
    store: Store, old: dict[int, int | None], new: dict[int, int | None]
) -> Iterator[tuple[int, int]]:
    """Those that share most blocks; with nothing to choose between them, in order."""
    size = _ALL_WEIGHED if max(len(old), len(new)) <= _ALL_WEIGHED else _NEARBY

    def waiting(positions: dict[int, int | None]) -> Iterator[_Waiting]:
        for rank, (row, position) in enumerate(positions.items()):
            place = rank if position is None or len(old) == len(new) else position
            yield _Waiting(row, place, _traits(store.request(row)))

    queues = waiting(old), waiting(new)
    windows: list[list[_Waiting]] = [[], []]
    while old and new:
        for window, queue in zip(windows, queues, strict=True):
            window += islice(queue, size - len(window))
        if not all(windows):
            return
        # A call late in the window may have a better match just past its end.
        settled = [(i, j) for i, j in _best_first(*windows) if min(i, j) < size // 2]
        yield from ((windows[0][i].row, windows[1][j].row) for i, j in settled)
        for window, taken in zip(windows, map(set, zip(*settled, strict=True)), strict=True):
            window[:] = [call for index, call in enumerate(window) if index not in taken]


def _traits(request: Request) -> frozenset[object]:
    blocks = request.blocks[:_FIRST_BLOCKS] + request.blocks[-_LAST_BLOCKS:]
    labels = [("template", request.template_version), ("refused", request.refused)]
    return frozenset([*(block.sorted_digest for block in blocks), *labels])


def _best_first(old: list[_Waiting], new: list[_Waiting]) -> Iterator[tuple[int, int]]:
    def remoteness(pair: tuple[int, int]) -> tuple[float, int]:
        ours, theirs = old[pair[0]], new[pair[1]]
        shared = len(ours.traits & theirs.traits)
        likeness = shared / (len(ours.traits) + len(theirs.traits) - shared)
        return -likeness, abs(ours.place - theirs.place)

    free_old, free_new = set(range(len(old))), set(range(len(new)))
    for i, j in sorted(product(range(len(old)), range(len(new))), key=remoteness):
        if i in free_old and j in free_new:
            free_old.remove(i)
            free_new.remove(j)
            yield i, j
