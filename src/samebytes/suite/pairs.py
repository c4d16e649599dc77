"""The pairs of requests that test a service's own key (spec/keys.md)."""

import json
from typing import Literal, NamedTuple

from samebytes.suite.resources import VECTORS

APIS = ("chat", "responses", "anthropic", "gemini")


class Request(NamedTuple):
    body: str
    url: str | None = None  # for an API that names the model there

    @property
    def line(self) -> bytes:
        """What a target is asked."""
        if self.url is None:
            return self.body.encode()
        return f'{{"url":{json.dumps(self.url)},"body":{self.body}}}'.encode()


class Pair(NamedTuple):
    id: str
    expect: Literal["different", "same", "free"]
    change: str  # how the two differ, such as "value" or "white-space"
    pointer: str  # where
    a: Request
    b: Request
    note: str = ""  # what comes of leaving out a free member
    is_private: bool = False  # made from a user's own request


def load_pairs(api: str) -> list[Pair]:
    pairs = []
    for stored in json.loads((VECTORS / f"keys-{api}.json").read_bytes())["pairs"]:
        a, b = map(Request, (stored["a"], stored["b"]), stored.get("urls", (None, None)))
        named = {name: stored[name] for name in ("id", "expect", "change", "pointer")}
        pairs.append(Pair(**named, a=a, b=b, note=stored.get("note", "")))
    return pairs
