"""`invalidation` and `divergence`: why two chains differ (spec/comparing-chains.md)."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Literal, TypedDict

from samebytes.reference.chain import PREFIX, Link
from samebytes.reference.errors import InputError, pointer_to

Chain = Sequence[Link] | Sequence[Mapping[str, str]] | Mapping[str, str]
Kind = Literal["changed", "removed", "added", "moved"]


class Divergence(TypedDict):
    index: int
    category: str
    kind: Kind


def invalidation_reason(current: Chain, previous: Chain | None) -> str | None:
    """The first category that changed, appeared or vanished, comparing by name."""
    now = _digests(current, "current")
    if previous is None:  # INV-1
        return None
    before = _digests(previous, "previous")
    changed = [name for name in now if now[name] != before.get(name)]  # INV-2
    vanished = [name for name in before if name not in now]  # INV-3
    return next(iter(changed + vanished), None)  # INV-4


def divergence(current: Chain, previous: Chain | None) -> Divergence | None:
    """Where two chains part, comparing by position. None exactly when their prefixes agree."""
    now = _digests(current, "current")
    if previous is None:  # DIV-1
        return None
    before = _digests(previous, "previous")
    for index, (c, p) in enumerate(zip_longest(now, before)):
        if c is None or p is None or now[c] != before[p]:  # DIV-2
            kind, name = _cause(c, p, now, before)
            return {"index": index, "category": name, "kind": kind}
    return None  # DIV-1


def _cause(
    c: str | None, p: str | None, now: dict[str, str], before: dict[str, str]
) -> tuple[Kind, str]:
    if c is not None and c == p:  # DIV-3
        return "changed", c
    if p is not None and p not in now:  # DIV-4
        return "removed", p
    if c is not None and c not in before:  # DIV-5
        return "added", c
    if c is None:  # DIV-6
        return "removed", next(name for name in before if name not in now)
    if p is None:  # DIV-7
        return "added", next(name for name in now if name not in before)
    return "moved", c  # DIV-8


def links_of(chain: object, argument: str) -> list[Link]:
    """The links of a chain that is given as a list, or as a mapping from name to digest."""
    if isinstance(chain, Mapping):
        chain = [{"name": name, "digest": digest} for name, digest in chain.items()]
    if not isinstance(chain, list | tuple):
        raise InputError("invalid-chain", "a chain is a list of links", pointer_to([argument]))
    links: dict[str, Link] = {}
    for index, link in enumerate(chain):
        match link:
            case {"name": str(name), "digest": str(digest)} if name not in links:
                links[name] = {"name": name, "digest": digest}
            case _:
                message = "a link is two strings: a name that no other link has, and a digest"
                raise InputError("invalid-chain", message, pointer_to([argument, index]))
    return list(links.values())


def _digests(chain: Chain, argument: str) -> dict[str, str]:
    """Each link's digest by its name, in order, less the `prefix` link."""
    links = links_of(chain, argument)
    return {link["name"]: link["digest"] for link in links if link["name"] != PREFIX}
