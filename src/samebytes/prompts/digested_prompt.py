"""A call's prompt as digests of its blocks, and the form in which a record keeps them."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from samebytes.providers.common.prompt import HARMLESS, LEVELS, UNKNOWN
from samebytes.providers.common.splitting import ITEM, REPLY
from samebytes.values.pointers import resolve

UNSEEN = "unseen"  # the tag of a default that was spelled out, or of what the host discards
_STORED_BLOCK = re.compile(
    rf"({'|'.join((*LEVELS, HARMLESS, UNKNOWN))}) (\S+) ([0-9a-f]{{16,64}}) (/.*)", re.DOTALL
)


class Block(NamedTuple):
    level: str
    tag: str
    digest: str  # 16 digits blind to key order, then 8 that see it if the model does
    pointer: str

    @property
    def sorted_digest(self) -> str:
        return self.digest[:16]

    @property
    def has_schema(self) -> bool:
        """Or a tool's input: something whose order of names the model sees."""
        return self.digest != self.sorted_digest

    @property
    def slot(self) -> tuple[str, str]:
        """Blocks of one slot stand in for each other: two tools, or two values of a setting."""
        return self.level, ITEM if self.tag == REPLY else self.tag


class Mark(NamedTuple):
    """A provider's `Marker`, placed in the prefix."""

    blocks: int  # how many it closes
    position: int
    lifetime: int | None
    counts: bool
    is_inner: bool


class Caching(NamedTuple):
    """What causes need to know of a request."""

    model: str | None
    sizes: list[int | None]  # of the prefix's blocks, in bytes
    marks: list[Mark]
    needs_markers: bool
    lifetime: int | None
    headers: str | None  # a digest of those that shape the prompt: "" for none, None if not known


@dataclass
class Prompt:
    rules: str
    prefix: list[Block]
    rest: list[Block]
    # Present when text is held on the server: the member that carries on from it, "", or ALL.
    held: str | None = None
    key_id: str | None = None  # of the outline that it was cut from
    # Only one cut from a body or an outline has these two: that body, and each block by digest.
    source: Any = None
    texts: dict[str, bytes] = field(default_factory=dict)
    caching: Caching | None = None  # not in the records of samebytes 1.0

    @property
    def has_text(self) -> bool:
        return self.source is not None and self.key_id is None

    def digests_only(self) -> "Prompt":
        return replace(self, source=None, texts={})

    def stored(self) -> dict[str, Any]:
        """The `blocks` member of a record."""
        stored: dict[str, Any] = {
            "rules": self.rules,
            "digests": list(map(" ".join, self.prefix + self.rest)),
        }
        if self.held is not None:
            stored["held"] = self.held
        if self.caching is not None:
            marks = [mark._asdict() for mark in self.caching.marks]
            stored["caching"] = self.caching._asdict() | {"marks": marks}
        return stored


def restore(stored: Any) -> Prompt:
    """A ValueError if it is not as `stored` writes it."""
    lines = resolve(stored, "/digests")
    if not (
        isinstance(lines, list)
        and isinstance(stored.get("rules"), str)
        and isinstance(stored.get("held", ""), str)
        and all(isinstance(line, str) and _STORED_BLOCK.fullmatch(line) for line in lines)
    ):
        raise ValueError("no digests")
    blocks = [Block(*line.split(" ", 3)) for line in lines]
    prefix = [block for block in blocks if block.level in LEVELS]
    rest = [block for block in blocks if block.level not in LEVELS]
    caching = _caching(stored["caching"], len(prefix)) if "caching" in stored else None
    return Prompt(stored["rules"], prefix, rest, stored.get("held"), caching=caching)


def _caching(stored: Any, blocks: int) -> Caching:
    try:
        caching = Caching(*map(stored.get, Caching._fields))
        marks = [Mark(*map(mark.get, Mark._fields)) for mark in stored["marks"]]
        numbers = [caching.lifetime, *stored["sizes"], *(mark.lifetime for mark in marks)]
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("not the members of `caching`") from error
    if not (
        isinstance(caching.model, str | None)
        and isinstance(caching.headers, str | None)
        and type(caching.sizes) is list
        and len(caching.sizes) == blocks
        and all(number is None or _is_count(number) for number in numbers)
        and all(_is_count(m.position) and _is_count(m.blocks) and m.blocks <= blocks for m in marks)
    ):
        raise ValueError("not the values of `caching`")
    return caching._replace(marks=marks)


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**53
