"""Which logged value belongs to which call."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import gcd

from samebytes.logs.named_values import NO_DIGEST, Logged


@dataclass(eq=False, slots=True)
class Request:
    """One body under one case, however often it was sent."""

    right: str | None
    refused: str | None
    case: str | None
    url: str | None
    due: str | None  # the fingerprint of `text`
    text: bytes | None = None  # what is to be hashed; None if it was not kept
    has_body: bool = False  # in the capture
    excused: dict[str, tuple[str, ...]] = field(default_factory=dict)  # with the accepted faults

    @property
    def answers(self) -> list[str | None]:
        return [self.right, *self.excused]


class Pairs:
    """It starts with the calls whose answer was logged, in whatever order."""

    def __init__(self, calls: Mapping[int, Request], logged: Sequence[Logged]) -> None:
        self.values: dict[int, str | None] = {}
        self._calls = calls
        self._known: dict[Request, str | None] = {}
        # For each fingerprint, the first call that has it.
        self.owners = {r.right: call for call, r in reversed([*calls.items()]) if r.right}
        cases = {request.case for request in calls.values()}
        # A case that no call has, as when the service sends no header, tells nothing.
        entries = [e if e.case in cases else e._replace(case=None) for e in logged]
        self._free = dict(enumerate(_said_once(entries, len(calls))))
        self._lines: dict[str | None, dict[str | None, deque[int]]] = {}  # by value, then by case
        # Free digests by case; under None, all of them.
        self._offers: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        for line, entry in self._free.items():
            self._lines.setdefault(entry.value, {}).setdefault(entry.case, deque()).append(line)
            self._offer(entry, 1)
        for call in sorted(calls, key=lambda call: calls[call].case is None):
            for value in calls[call].answers:
                if self._queues(call, value):
                    self.values[call] = value  # with no line left, it shares one
                    self.take(call, value)
                    break

    def on_offer(self, call: int) -> Collection[str]:
        return self._offers.get(self._calls[call].case) or self._offers[None]

    def take(self, call: int, value: str | None) -> None:
        """Pairs them, if a line with this value is free for the call."""
        if queue := next(filter(None, self._queues(call, value)), None):
            self.values[call] = self._known[self._calls[call]] = value
            self._offer(self._free.pop(queue.popleft()), -1)

    def pair_the_rest(self) -> None:
        """By case, and then in order. A retry that has no line shares that of its other attempt."""
        waiting: defaultdict[str | None, list[int]] = defaultdict(list)
        free: defaultdict[str | None, list[Logged]] = defaultdict(list)
        for call in self._open():
            waiting[self._calls[call].case].append(call)
        for entry in self._free.values():
            free[entry.case].append(entry)
        for case in filter(None, waiting):
            self._in_order(waiting[case], free[case], free[case])
        self._in_order(self._open(), list(self._free.values()), self.unclaimed())
        self._share()

    def unclaimed(self) -> list[Logged]:
        """Free values that no call has, each once. Two that are no digest may have differed."""
        claimed = set(self.values.values())
        free = ((line, e) for line, e in self._free.items() if e.value not in claimed)
        return list({line if e.value == NO_DIGEST else e.value: e for line, e in free}.values())

    def _in_order(self, calls: list[int], entries: list[Logged], otherwise: list[Logged]) -> None:
        """A value that another call has too counts only if just so many are left as are wanted."""
        firsts = {self._calls[call]: call for call in reversed(calls)}
        new = sorted(call for request, call in firsts.items() if request not in self._known)
        if len(entries) != len(calls):
            calls, entries = new, entries if len(entries) == len(new) else otherwise
        for call, entry in zip(calls, entries, strict=False):
            self.take(call, entry.value)

    def _share(self) -> None:
        for call in self._open():
            if self._calls[call] in self._known:
                self.values[call] = self._known[self._calls[call]]

    def _open(self) -> list[int]:
        return [call for call in self._calls if call not in self.values]

    def _queues(self, call: int, value: str | None) -> list[deque[int]]:
        by_case, own = self._lines.get(value, {}), self._calls[call].case
        return [by_case[c] for c in (by_case if own is None else (own, None)) if c in by_case]

    def _offer(self, entry: Logged, more: int) -> None:
        if entry.value is not None and entry.value != NO_DIGEST:
            for offers in map(self._offers.__getitem__, {entry.case, None}):
                offers[entry.value] += more
                if not offers[entry.value]:
                    del offers[entry.value]


def _said_once(entries: list[Logged], calls: int) -> Iterator[Logged]:
    """Some services log each value at the request, and again at the response."""
    times = gcd(*Counter(e.value for e in entries).values()) if len(entries) > calls else 1
    met: Counter[str | None] = Counter()
    for entry in entries:
        if met[entry.value] % times == 0:
            yield entry
        met[entry.value] += 1
