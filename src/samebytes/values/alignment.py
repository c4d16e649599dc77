"""Which element of one list is which of another, so that one insertion is one difference."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

Pair = tuple[int, int]
# The place in the old list, in the new one (None where it is absent), and whether it moved.
Step = tuple[int | None, int | None, bool]
Likeness = Callable[[int, int], float]

# Past these, a long list full of repeats or of edits is aligned well rather than best.
_MAX_EQUAL_PAIRS = 500_000
_MAX_WEIGHED_PAIRS = 400


def align(
    old: Sequence[Hashable], new: Sequence[Hashable], likeness: Likeness = lambda _i, _j: 0
) -> list[Step]:
    """Every element of both lists, once. Unequal elements in one step are an edit."""
    steps = list(_steps(old, new, likeness))
    if len(old) == len(new):
        edits = sum(i is None or j is None or moved or old[i] != new[j] for i, j, moved in steps)
        if sum(a != b for a, b in zip(old, new, strict=True)) < edits:
            return [(index, index, False) for index in range(len(old))]
    return steps


def _steps(old: Sequence[Hashable], new: Sequence[Hashable], likeness: Likeness) -> Iterator[Step]:
    kept = _kept(old, new)
    kept_old, kept_new = {i for i, _ in kept}, {j for _, j in kept}
    loose: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for i, key in enumerate(old):
        if i not in kept_old:
            loose[key].append(i)
    origins = {
        j: loose[key].popleft() for j, key in enumerate(new) if j not in kept_new and loose[key]
    }
    moved = set(origins.values())

    last_i = last_j = -1
    for next_i, next_j in [*kept, (len(old), len(new))]:
        if next_i - last_i > 1 or next_j - last_j > 1:
            gone = [i for i in range(last_i + 1, next_i) if i not in moved]
            come = [j for j in range(last_j + 1, next_j) if j not in origins]
            edited = {j: i for i, j in _edited(gone, come, likeness)}
            yield from ((i, None, False) for i in sorted(set(gone) - set(edited.values())))
            for j in range(last_j + 1, next_j):
                yield origins.get(j, edited.get(j)), j, j in origins
        if next_i < len(old):
            yield next_i, next_j, False
        last_i, last_j = next_i, next_j


def _kept(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """A longest common subsequence. difflib's is not the longest, and can take cubic time."""
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    middle = _hunt_szymanski(old[head : len(old) - tail], new[head : len(new) - tail])
    return [
        *((n, n) for n in range(head)),
        *((head + i, head + j) for i, j in middle),
        *((len(old) - n, len(new) - n) for n in range(tail, 0, -1)),
    ]


def _hunt_szymanski(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    places = defaultdict(list)
    for i, key in enumerate(old):
        places[key].append(i)
    reach = max(1, _MAX_EQUAL_PAIRS // (2 * len(new) + 1))
    seen: defaultdict[Hashable, int] = defaultdict(int)
    ends: list[int] = []  # for each length, the least place in `old` at which a subsequence ends
    chains: list[Any] = [None]
    for j, key in enumerate(new):
        rank, seen[key] = seen[key], seen[key] + 1
        for i in reversed(places[key][max(0, rank - reach) : rank + reach + 1]):
            length = bisect_left(ends, i)
            ends[length : length + 1] = [i]
            chains[length + 1 : length + 2] = [(i, j, chains[length])]
    pairs, link = [], chains[-1]
    while link:
        i, j, link = link
        pairs.append((i, j))
    return pairs[::-1]


def _edited(gone: list[int], come: list[int], likeness: Likeness) -> list[Pair]:
    """Of what left and what came at one place, the most alike are taken as edits, in order."""
    if not 1 < len(gone) * len(come) <= _MAX_WEIGHED_PAIRS:
        return list(zip(gone, come, strict=False))
    row: list[tuple[float, list[Pair]]] = [(0, [])] * (len(come) + 1)
    for i in gone:
        above, row = row, [(0, [])]
        for n, j in enumerate(come):
            score, pairs = above[n]
            paired = (score + 0.2 + likeness(i, j), [*pairs, (i, j)])
            row.append(max(row[n], above[n + 1], paired, key=lambda choice: choice[0]))
    return row[-1][1]
