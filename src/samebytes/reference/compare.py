"""`invalidation` and `divergence`: why two chains differ (spec/comparing-chains.md)."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Literal, TypedDict

from samebytes.reference.chain import Link
from samebytes.reference.errors import InputError
from samebytes.reference.stored_chains import stored_chain

Chain = Sequence[Link] | Sequence[Mapping[str, str]] | Mapping[str, str]
Kind = Literal["changed", "removed", "added", "moved"]


class Divergence(TypedDict):
    index: int
    category: str
    kind: Kind


def invalidation_reason(current: Chain, previous: Chain | None) -> str | None:
    """The first category that changed, appeared or vanished, comparing by name."""
    now, prefix, certain = stored_chain(current, "current")
    if previous is None:  # INV-1
        return None
    before, old_prefix, old_certain = stored_chain(previous, "previous")
    in_doubt = not (certain and old_certain)
    if in_doubt and prefix == old_prefix and sorted(now.values()) != sorted(before.values()):
        return None  # The digests that differ cannot be ones that `prefix` covers.
    changed = [name for name in now if now[name] != before.get(name)]  # INV-2
    vanished = [name for name in before if name not in now]  # INV-3
    return next(iter(changed + vanished), None)  # INV-4


def divergence(current: Chain, previous: Chain | None) -> Divergence | None:
    """Where two chains part, comparing by position. None exactly when their prefixes agree."""
    now, prefix, certain = stored_chain(current, "current")
    if previous is None:  # DIV-1
        return None
    before, old_prefix, old_certain = stored_chain(previous, "previous")
    if not (certain and old_certain):
        if prefix == old_prefix:
            return None
        message = "the chain was reordered or edited, and its order is lost; store chains as lists"
        raise InputError("invalid-chain", message, "/previous" if certain else "/current")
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
