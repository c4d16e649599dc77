"""Which logged value belongs to which call.

A call takes its own fingerprint, wherever that stands in the log, unless it stands under another
call's `case`. Next, explaining.py pairs a call with a value that it can explain. The rest are
paired by `case`, and last of all in order.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import gcd

from samebytes.audit.sent_calls import Request
from samebytes.logs.named_values import NO_DIGEST, Logged


class Pairs:
    def __init__(self, calls: Mapping[int, Request], logged: Sequence[Logged]) -> None:
        self.values: dict[int, str | None] = {}  # by call
        self._calls = calls
        self._last_value: dict[Request, str | None] = {}

        # A case that no call has, as when the service sends no header, tells nothing.
        cases = {request.case for request in calls.values()}
        entries = [each if each.case in cases else each._replace(case=None) for each in logged]
        self._free = dict(enumerate(_without_repeats(entries, len(calls))))
        # The same lines, for finding them quickly: by value and case; and their hashes, by case.
        self._lines: dict[str | None, dict[str | None, deque[int]]] = {}
        self._hashes: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        for line, entry in self._free.items():
            self._lines.setdefault(entry.value, {}).setdefault(entry.case, deque()).append(line)
            self._count(entry, 1)

        for call in sorted(calls, key=lambda call: calls[call].case is None):
            for value in calls[call].passing_values:
                if self._lines_for(call, value):
                    self.values[call] = value  # with no line left, it shares one
                    self.take(call, value)
                    break

    def free_hashes(self, call: int) -> Collection[str]:
        """Those under its case if there are any, and else all."""
        return self._hashes.get(self._calls[call].case) or self._hashes[None]

    def take(self, call: int, value: str | None) -> None:
        """Pairs them, if a line with this value is free for the call."""
        if lines := next(filter(None, self._lines_for(call, value)), None):
            self.values[call] = self._last_value[self._calls[call]] = value
            self._count(self._free.pop(lines.popleft()), -1)

    def unpaired(self) -> list[int]:
        return [call for call in self._calls if call not in self.values]

    def pair_the_rest(self) -> None:
        waiting: defaultdict[str | None, list[int]] = defaultdict(list)
        free: defaultdict[str | None, list[Logged]] = defaultdict(list)
        for call in self.unpaired():
            waiting[self._calls[call].case].append(call)
        for entry in self._free.values():
            free[entry.case].append(entry)
        for case in filter(None, waiting):
            self._pair_in_order(waiting[case], free[case], free[case])
        self._pair_in_order(self.unpaired(), list(self._free.values()), self.unclaimed())
        for call in self.unpaired():  # a retry that has no line shares that of its other attempt
            if self._calls[call] in self._last_value:
                self.values[call] = self._last_value[self._calls[call]]

    def unclaimed(self) -> list[Logged]:
        """Free values that no call has, each once. Two that are no digest may have differed."""
        claimed = set(self.values.values())
        free = ((line, e) for line, e in self._free.items() if e.value not in claimed)
        return list({line if e.value == NO_DIGEST else e.value: e for line, e in free}.values())

    def _pair_in_order(self, calls: list[int], lines: list[Logged], fewer: list[Logged]) -> None:
        """If the counts differ, this leaves out retries; if they still do, it takes `fewer`."""
        if len(lines) != len(calls):
            firsts = {self._calls[call]: call for call in reversed(calls)}
            calls = sorted(c for request, c in firsts.items() if request not in self._last_value)
        for call, entry in zip(calls, lines if len(lines) == len(calls) else fewer, strict=False):
            self.take(call, entry.value)

    def _lines_for(self, call: int, value: str | None) -> list[deque[int]]:
        by_case, own = self._lines.get(value, {}), self._calls[call].case
        return [by_case[c] for c in (by_case if own is None else (own, None)) if c in by_case]

    def _count(self, entry: Logged, more: int) -> None:
        if entry.value is not None and entry.value != NO_DIGEST:
            for case in {entry.case, None}:
                self._hashes[case][entry.value] += more
                if not self._hashes[case][entry.value]:
                    del self._hashes[case][entry.value]


def _without_repeats(entries: list[Logged], calls: int) -> Iterator[Logged]:
    """Some services log each value at the request, and again at the response."""
    times = gcd(*Counter(e.value for e in entries).values()) if len(entries) > calls else 1
    met: Counter[str | None] = Counter()
    for entry in entries:
        if met[entry.value] % times == 0:
            yield entry
        met[entry.value] += 1
