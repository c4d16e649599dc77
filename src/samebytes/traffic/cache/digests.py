"""One block as the model sees it, and its digest."""

from hashlib import sha256
from typing import Any

from msgspec import Raw

from samebytes.traffic.exact_json import decode, dump
from samebytes.traffic.providers import APIS
from samebytes.traffic.providers.common.api import Api

MAX_KNOWN = 16_384
_ENVELOPE_DEPTH = 8

Measure = tuple[str, int | None]  # a digest, and bytes; None if they say nothing of the tokens

# A conversation sends most of its blocks again in each call. By the hash of a block as it was
# sent, so that no prompt text is kept.
KNOWN: dict[bytes, Measure] = {}


def label(api: Api, level: str, tag: str) -> bytes:
    """What stands before a block's JSON in its text."""
    return f"{api.name} {level} {tag} ".encode()


def measured(api: Api, level: str, tag: str, piece: Any) -> Measure:
    """The digest is 16 digits blind to key order, then 8 that see it if the model does."""
    view = _View(api, piece)
    text = dump(view.value, True)
    digest = sha256(f"{level} {tag} ".encode() + text).hexdigest()[:16]
    if view.in_order:
        digest += sha256(view.text()).hexdigest()[:8]
    # A tool with no schema is built in, and its provider writes what the model reads of it.
    is_built_in = level == "tools" and type(piece) is dict and not view.in_order
    return digest, 0 if level == "model" else None if view.is_opaque or is_built_in else len(text)


def seen_value(text: bytes) -> Any:
    """Of one of an outline's texts: keys sorted, except where their order counts."""
    api_name, _, _, sent = text.split(b" ", 3)
    return decode(_View(APIS[api_name.decode()], decode(sent)).text())


class _View:
    """A copy without markers and nulls, in which text is always a list of parts."""

    __slots__ = ("_api", "in_order", "is_opaque", "value")

    def __init__(self, api: Api, piece: Any) -> None:
        self._api = api
        self.in_order: list[tuple[dict[str, Any], str]] = []
        self.is_opaque = False
        self.value = self._seen(api.respelled(piece), _ENVELOPE_DEPTH)

    def text(self) -> bytes:
        for holder, name in self.in_order:
            holder[name] = Raw(dump(holder[name]))
        return dump(self.value, True)

    def _seen(self, node: Any, depth: int) -> Any:
        if type(node) is list and depth:
            return [self._seen(item, depth - 1) for item in node]
        if type(node) is not dict or not depth:
            return node
        api, seen = self._api, node.copy()
        for name, value in node.items():
            if value is None or name in api.markers:
                del seen[name]
                continue
            if name in api.opaque or (
                name == "type" and type(value) is str and value in api.opaque
            ):
                self.is_opaque = True
            if name in api.in_order:
                self.in_order.append((seen, name))
            elif name not in api.envelope:
                continue
            elif type(value) is str and name in api.text_members:
                seen[name] = api.as_parts(node, value)
            else:
                seen[name] = self._seen(value, depth - 1)
        return seen
