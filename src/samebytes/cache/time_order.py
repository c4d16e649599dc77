"""A log's calls in the order in which they were sent."""

import math
from bisect import bisect
from collections.abc import Iterable, Iterator
from operator import itemgetter

from samebytes.logs.call import Call

MIN_HELD = 200


def in_time_order(calls: Iterable[Call]) -> Iterator[Call]:
    """Holds back four times as many calls as any call has had to overtake.

    So a log that is nearly in order takes little memory, and one that is shuffled or newest first
    is held whole. A call with no time stays behind the one before it.
    """
    held: list[tuple[float, Call]] = []
    room, time, steps_forward = MIN_HELD, -math.inf, 0
    for call in calls:
        if call.time:
            before, time = time, call.time.timestamp()
            if before not in (time, -math.inf):
                steps_forward += 1 if time > before else -1
        place = bisect(held, time, key=itemgetter(0))
        room = max(room, 4 * (len(held) - place))
        held.insert(place, (time, call))
        if len(held) > room or time == -math.inf:
            yield held.pop(0)[1]
    if steps_forward < 0:  # newest first, and so are the calls of one second
        held.sort(key=lambda each: (each[0], -each[1].number))
    yield from (call for _, call in held)
