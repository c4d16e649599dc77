"""Which call of the new run is which of the old. Concurrent calls come in any order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from samebytes.drift.request import Opened, request_of
from samebytes.drift.shelf import Shelf
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.providers.common.prompt import LEVELS
from samebytes.values.pointers import is_ignored

# Every two calls of a case are weighed if it has this few left, and else only those nearby.
_ALL_WEIGHED, _NEARBY = 500, 32
_FIRST_BLOCKS, _LAST_BLOCKS = 64, 192


def shelve(
    shelf: Shelf, side: int, calls: Iterable[Call], reader: Reader, ignore: tuple[str, ...] = ()
) -> None:
    for call in calls:
        request = request_of(call, reader, ignore, shelf.keep)
        # A program's own retry may render the request again, with a new timestamp in it.
        blocks = (
            ignore and not request.heeded and _heeded_blocks(Opened(request, shelf.fetch), ignore)
        )
        identity = request.heeded or blocks or request.logged, request.url_model
        shelf.add(side, request, identity, call)


def pair_up(shelf: Shelf, ignore: tuple[str, ...] = ()) -> None:
    """Within each case, by ever weaker evidence."""
    shelf.number_calls()
    shelf.pair_by(_exact)
    shelf.pair_by(_and_model(lambda call: call.request.fingerprint))
    if ignore:
        shelf.pair_by(_and_model(lambda call: call.request.heeded))
    shelf.pair_by(lambda call: call.request.fingerprint)
    shelf.pair_by(lambda _: "the last of its case", only_if_alone=True)
    if ignore:
        shelf.pair_by(lambda call: _heeded_blocks(call, ignore))
    shelf.pair_by(_conversation, only_if_alone=True)
    for old, new in shelf.unpaired():
        shelf.pair(_most_alike(shelf, old, new))


def _exact(call: Opened) -> object:
    """First, so that calls which share a fingerprint and not a key order keep their own pairs."""
    request = call.request
    sent = request.fingerprint, request.body_key or request.blocks_key, request.url
    return (sent, request.headers, request.template_version) if request.fingerprint else None


def _and_model(key_of: Callable[[Opened], str | None]) -> Callable[[Opened], object]:
    return lambda call: (key := key_of(call)) and (key, call.request.url_model)


def _heeded_blocks(call: Opened, ignore: tuple[str, ...]) -> object:
    blocks = call.outline.prefix + call.outline.rest if call.outline else []
    heeded = (block.sorted_digest for block in blocks if not is_ignored(block.pointer, ignore))
    return sorted(heeded) or None


def _conversation(call: Opened) -> object:
    """What stays when the instructions, the tools or the model change in every call."""
    blocks = call.outline.prefix if call.outline else []
    return [block.sorted_digest for block in blocks if block.level == LEVELS[-1]] or None


class _Waiting(NamedTuple):
    row: int
    place: int
    traits: frozenset[int]


def _most_alike(shelf: Shelf, old: Sequence[int], new: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Those that share most blocks; with nothing to choose between them, in order."""
    size = _ALL_WEIGHED if max(len(old), len(new)) <= _ALL_WEIGHED else _NEARBY

    def waiting(rows: Sequence[int]) -> Iterator[_Waiting]:
        for rank, row in enumerate(rows):
            position, call = shelf.at(row)
            yield _Waiting(row, rank if len(old) == len(new) else position, _traits(call))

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


def _traits(call: Opened) -> frozenset[int]:
    blocks = call.outline.rest + call.outline.prefix if call.outline else []
    digests = [block.sorted_digest for block in blocks[:_FIRST_BLOCKS] + blocks[-_LAST_BLOCKS:]]
    labels = [("template", call.request.template_version), ("refused", call.request.refused)]
    return frozenset(map(hash, [*digests, *labels]))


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
