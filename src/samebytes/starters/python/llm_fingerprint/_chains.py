"""The prefix chain, and the two ways to compare chains."""

import hashlib
from collections.abc import Iterable
from itertools import zip_longest
from typing import Literal, TypedDict

from llm_fingerprint._canonical import Refusal, utf8

_PREFIX = "prefix"
_TOOLS = "tool_schemas"


class Fragment(TypedDict):
    source: str
    content: str


class Link(TypedDict):
    name: str
    digest: str


class Divergence(TypedDict):
    index: int
    category: str
    kind: Literal["changed", "removed", "added", "moved"]


def chain(fragments: Iterable[Fragment], tool_serial: str | None = None) -> list[Link]:
    """A link for each category of the prompt, one for the tools, and one over them all."""
    contents: dict[str, list[str]] = {}  # CHAIN-3
    for fragment in fragments:
        contents.setdefault(_category(fragment["source"]), []).append(fragment["content"])
    links = [_link(name, "\n\n".join(texts)) for name, texts in contents.items()]  # CHAIN-4
    if tool_serial is not None:  # CHAIN-5
        links.append(_link(_TOOLS, tool_serial))
    if links:  # CHAIN-6
        links.append(_link(_PREFIX, "".join(link["digest"] for link in links)))
    return links


def invalidation(current: Iterable[Link], previous: Iterable[Link] | None) -> str | None:
    """The name of a link that differs, comparing by name. The empty string is a name."""
    if previous is None:  # INV-1
        return None
    now, before = _digests(current), _digests(previous)
    changed = [name for name in now if now[name] != before.get(name)]  # INV-2
    vanished = [name for name in before if name not in now]  # INV-3
    return next(iter(changed + vanished), None)  # INV-4


def divergence(current: Iterable[Link], previous: Iterable[Link] | None) -> Divergence | None:
    """Where two chains part and how, comparing by position."""
    if previous is None:  # DIV-1
        return None
    now, before = _digests(current), _digests(previous)
    pairs = enumerate(zip_longest(now.values(), before.values()))
    index = next((i for i, (left, right) in pairs if left != right), None)  # DIV-2
    if index is None:  # DIV-1
        return None

    c = list(now)[index] if index < len(now) else None
    p = list(before)[index] if index < len(before) else None
    added = [name for name in now if name not in before]
    removed = [name for name in before if name not in now]
    if c is not None and c == p:  # DIV-3
        return Divergence(index=index, category=c, kind="changed")
    if p is not None and p in removed:  # DIV-4
        return Divergence(index=index, category=p, kind="removed")
    if c is not None and c in added:  # DIV-5
        return Divergence(index=index, category=c, kind="added")
    if c is None:  # DIV-6
        return Divergence(index=index, category=removed[0], kind="removed")
    if p is None:  # DIV-7
        return Divergence(index=index, category=added[0], kind="added")
    return Divergence(index=index, category=c, kind="moved")  # DIV-8


def _category(source: str) -> str:
    utf8(source)  # CHAIN-7: a source is never hashed, so nothing else would refuse it.
    piece = next(filter(None, reversed(source.split("::"))), "")  # CHAIN-1
    # CHAIN-2: on a whole word, lower() would write a final sigma.
    name = "".join(char.lower() for char in piece)
    if name in (_PREFIX, _TOOLS):  # CHAIN-7
        raise Refusal("reserved-category", f"the category {name} is reserved")
    return name


def _link(name: str, text: str) -> Link:
    return Link(name=name, digest=hashlib.sha256(utf8(text)).hexdigest())


def _digests(links: Iterable[Link]) -> dict[str, str]:
    return {link["name"]: link["digest"] for link in links if link["name"] != _PREFIX}
