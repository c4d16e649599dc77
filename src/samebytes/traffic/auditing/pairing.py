"""Which logged value belongs to which call, where no search is needed to tell."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import gcd

from samebytes.traffic.auditing.logged_values import Logged


@dataclass(eq=False, slots=True)
class Request:
    """One body under one case, however often it was sent."""

    right: str | None
    refused: str | None
    case: str | None
    url: str | None
    text: bytes | None  # what is to be hashed; None if it was not kept
    due: str | None  # its fingerprint
    excused: dict[str, tuple[str, ...]] = field(default_factory=dict)  # with the accepted faults
    times: int = 0

    @property
    def answers(self) -> list[str | None]:
        return [self.right, *self.excused]


class Pairs:
    def __init__(self, requests: Sequence[Request], logged: Sequence[Logged]) -> None:
        self.values: dict[Request, str | None] = {}
        self._requests = requests
        cases = {request.case for request in requests}
        # A case that no call has, as when the service sends no header, tells nothing.
        entries = [Logged(value, case if case in cases else None) for value, case in logged]
        self._entries = _said_once(entries, sum(request.times for request in requests))
        self._free: dict[str | None, dict[str | None, deque[int]]] = {}  # by value, then by case
        for index, (value, case) in enumerate(self._entries):
            self._free.setdefault(value, {}).setdefault(case, deque()).append(index)
        self._claimed: set[str | None] = set()
        for request in sorted(requests, key=lambda request: request.case is None):
            for value in request.answers:
                if self._queues(request, value):
                    self.take(request, value)
                    break

    @property
    def open(self) -> list[Request]:
        return [request for request in self._requests if request not in self.values]

    def _queues(self, request: Request, value: str | None) -> list[deque[int]]:
        by_case = self._free.get(value, {})
        cases = by_case if request.case is None else (request.case, None)
        return [by_case[case] for case in cases if case in by_case]

    def take(self, request: Request, value: str | None) -> None:
        """It uses up a line for each time that it was sent, if there are so many."""
        self.values[request] = value
        self._claimed.add(value)
        left = request.times
        for queue in self._queues(request, value):
            while queue and left:
                queue.popleft()
                left -= 1

    def on_offer(self, request: Request) -> set[str | None]:
        return {value for value in self._free if any(self._queues(request, value))}

    def free(self) -> list[Logged]:
        queues = (queue for by_case in self._free.values() for queue in by_case.values())
        return [self._entries[index] for index in sorted(i for queue in queues for i in queue)]

    def unclaimed(self) -> list[Logged]:
        """Free values that no call has, each once."""
        left = {entry.value: entry for entry in self.free() if entry.value not in self._claimed}
        return list(left.values())

    def by_case(self) -> None:
        of_case: dict[str | None, list[Logged]] = {}
        for entry in self.free():
            of_case.setdefault(entry.case, []).append(entry)
        waiting: dict[str | None, list[Request]] = {}
        for request in self.open:
            waiting.setdefault(request.case, []).append(request)
        for case, requests in waiting.items():
            values = {entry.value for entry in of_case.get(case, ())}
            if case is not None and len(requests) == len(values) == 1:
                self.take(requests[0], values.pop())

    def in_order(self) -> None:
        """A value that another call has counts only if just so many are left as are wanted."""
        waiting, free = self.open, self.free()
        wanted = (len(waiting), sum(request.times for request in waiting))
        entries = _without_retries(free, waiting) if len(free) in wanted else self.unclaimed()
        for request in waiting:
            fitting = (
                e for e in entries if None in (e.case, request.case) or e.case == request.case
            )
            if entry := next(fitting, None):
                entries.remove(entry)
                self.take(request, entry.value)


def _without_retries(entries: list[Logged], requests: Sequence[Request]) -> list[Logged]:
    if len(entries) == len(requests):
        return entries
    return distinct if len(distinct := list(dict.fromkeys(entries))) == len(requests) else entries


def _said_once(entries: list[Logged], calls: int) -> list[Logged]:
    """Some services log each value at the request, and again at the response."""
    counts = Counter(entry.value for entry in entries)
    times = gcd(*counts.values()) if len(entries) > calls else 1
    return entries if times < 2 else list(_every(times, entries))


def _every(times: int, entries: list[Logged]) -> Iterable[Logged]:
    met: Counter[str | None] = Counter()
    for entry in entries:
        if met[entry.value] % times == 0:
            yield entry
        met[entry.value] += 1
