"""One pair of requests, before it is stored."""

import json
from dataclasses import dataclass

from samebytes.reference.errors import pointer_to


@dataclass
class Pair:
    name: str
    change: str
    a: object  # a request, or its JSON text where the spelling matters
    b: object
    expect: str = "different"
    place: tuple | None = None  # by default, the smallest value that holds every difference
    urls: tuple | None = None

    @property
    def pointer(self):
        return pointer_to(place_of(self.a, self.b) if self.place is None else self.place)


def text_of(request):
    if isinstance(request, str):
        return request
    return json.dumps(request, ensure_ascii=False, separators=(",", ":"))


def place_of(a, b):
    if isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        a, b = dict(enumerate(a)), dict(enumerate(b))
    if not (isinstance(a, dict) and isinstance(b, dict)):
        return ()
    changed = [n for n in a | b if n not in a or n not in b or text_of([a[n]]) != text_of([b[n]])]
    if len(changed) != 1:
        return ()
    return (changed[0], *place_of(a.get(changed[0]), b.get(changed[0])))
